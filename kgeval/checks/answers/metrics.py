"""Precision, recall and F1 as means over questions, beside what guessing would get."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, get_args

from kgeval.checks.answers.knowledge import knowledge_metrics
from kgeval.checks.answers.pairing import Marks
from kgeval.model.answers import AnswerVerdict, QuestionItem
from kgeval.model.output.results import points


def answer_metrics(marked: Mapping[QuestionItem, Marks]) -> dict[str, Any]:
    guesses = _guessing(list(marked))

    def figures(items: Sequence[QuestionItem]) -> dict[str, float]:
        scored = [marked[item] for item in items if marked[item].verdict != "unscored"]
        columns = {
            "precision": [each.precision for each in scored if each.precision is not None],
            "recall": [each.recall for each in scored],
            "f1": [each.f1 for each in scored],
            "baseline_f1": [guesses[item].f1 for item in items],
        }
        return {"questions": len(items), **{name: points(fmean(values or [0])) for name, values in columns.items()}}

    def by(field: str) -> dict[str, dict[str, float]]:
        groups = defaultdict(list)
        for item in marked:
            groups[getattr(item, field)].append(item)
        return {name: figures(groups[name]) for name in sorted(groups) if name}

    verdicts = Counter(marks.verdict for marks in marked.values())
    counts = {verdict: verdicts[verdict] for verdict in get_args(AnswerVerdict)}
    return {
        **figures(list(marked)),
        "verdicts": counts,
        "knowledge": knowledge_metrics(marked, guesses),
        "by_domain": by("category"),
        "by_relation": by("relation"),
    }


def _guessing(items: Sequence[QuestionItem]) -> dict[QuestionItem, Marks]:
    """What each item gives to a model that always says the commonest answer of its domain and relation."""
    tallies: dict[tuple[str, str], Counter[object]] = defaultdict(Counter)
    for item in items:
        tallies[item.category, item.relation].update(item.objects or [None])
    commonest = {key: tally.most_common(1)[0][0] for key, tally in tallies.items()}
    return {item: _marks_of_guess(commonest[item.category, item.relation], item) for item in items}


def _marks_of_guess(guess: object, item: QuestionItem) -> Marks:
    if guess is None and not item.objects:
        return Marks("correct", 1, 1)
    if guess not in item.objects:
        return Marks("wrong", 0, 0)
    return Marks("correct" if len(item.objects) == 1 else "partly correct", 1, 1 / len(item.objects))
