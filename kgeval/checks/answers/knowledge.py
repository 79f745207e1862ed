"""What the model knows: the share of correct replies, by domain, relation and the subject's popularity."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kgeval.checks.answers.pairing import Marks
from kgeval.model.answers import QuestionItem
from kgeval.model.grouping import grouped
from kgeval.model.output.results import points
from kgeval.model.output.support import wilson_interval

_BANDS = 4
_SHARES = ("partly correct", "outdated", "abstained", "wrong")

Marked = Mapping[QuestionItem, Marks]


def knowledge_metrics(marked: Marked, guesses: Marked) -> dict[str, Any]:
    """`guesses` has the marks that the commonest answer gets."""

    def by(name_of: Callable[[QuestionItem], str], items: Sequence[QuestionItem]) -> dict[str, Any]:
        return {name: _figures(own, marked, guesses) for name, own in grouped(items, name_of).items() if name}

    items = list(marked)
    measure, popularity = _popularity(items)
    bands = _bands(list(popularity.values()))
    ranked = sorted(items, key=lambda item: popularity.get(item, float("inf")))
    return {
        "overall": _figures(items, marked, guesses),
        "by_domain": by(lambda item: item.category, sorted(items, key=lambda item: item.category)),
        "by_relation": by(lambda item: item.relation, sorted(items, key=lambda item: item.relation)),
        "by_popularity": by(lambda item: bands[popularity[item]] if item in popularity else "not given", ranked),
        "popularity": measure,
    }


def _figures(items: Sequence[QuestionItem], marked: Marked, guesses: Marked) -> dict[str, float | None]:
    """Return the shares of the scored questions. With none scored, each is None."""
    scored = [item for item in items if marked[item].verdict != "unscored"]
    verdicts = Counter[str](marked[item].verdict for item in scored)

    def share(count: int) -> float | None:
        return points(count / len(scored)) if scored else None

    low, high = _interval(scored, marked) if scored else (None, None)
    return {
        "questions": len(items),
        "accuracy": share(verdicts["correct"]),
        "low": low,
        "high": high,
        "baseline": share(sum(guesses[item].verdict == "correct" for item in scored)),
        **{verdict.replace(" ", "_"): share(verdicts[verdict]) for verdict in _SHARES},
        "unscored": len(items) - len(scored),
    }


def _interval(items: Sequence[QuestionItem], marked: Marked) -> tuple[float, float]:
    """Return the 95% Wilson interval of accuracy.

    A model that knows a subject gets all of its questions right, so they count for fewer than their number: the
    sample is divided by its design effect.
    """
    correct = {item for item in items if marked[item].verdict == "correct"}
    accuracy = len(correct) / len(items)
    subjects = grouped(items, lambda item: item.subject).values()
    if 0 < accuracy < 1:
        spread = sum((len(correct.intersection(own)) - accuracy * len(own)) ** 2 for own in subjects)
        design_effect = max(1, spread / (len(items) * accuracy * (1 - accuracy)))
    else:
        design_effect = len(items) / len(subjects)
    return wilson_interval(len(correct) / design_effect, len(items) / design_effect)


def _popularity(items: Sequence[QuestionItem]) -> tuple[str, dict[QuestionItem, float]]:
    """Return the name of a measure, and each item's popularity by it.

    If no item gives its own, that is the number of the benchmark's facts in which its subject stands, at either end.
    """
    if given := {item: item.popularity for item in items if item.popularity is not None}:
        return "given", given
    facts = Counter(name for item in items for names in item.objects for name in set(names))
    own = Counter(item.subject for item in items for _ in item.objects or [None])
    return "facts", {item: own[item.subject] + facts[item.subject_title or item.subject] for item in items}


def _bands(values: list[float]) -> dict[float, str]:
    """Return the name of each value's quartile, such as "3–7". Equal values share one, so there may be fewer."""
    ordered = sorted(values)
    quartiles = grouped(dict.fromkeys(ordered), lambda value: bisect_left(ordered, value) * _BANDS // len(ordered))
    names: dict[float, str] = {}
    for own in quartiles.values():
        ends = dict.fromkeys(f"{points(value):,}" for value in (own[0], own[-1]))
        names |= dict.fromkeys(own, "–".join(ends))
    return names
