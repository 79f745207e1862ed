"""The rules of the LM-KBC challenge."""

import re
import string

from msgspec.structs import replace

from kgeval.checks.answers.pairing import Marks, marks_for, paired
from kgeval.graph.answer_graph import AnswerGraph
from kgeval.model.answers import Answer, AnswerAlignment, GivenAnswer, QuestionItem

_TOLERANCE = 0.05
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def as_it_is_graded(item: QuestionItem, given: GivenAnswer | None) -> QuestionItem:
    """Return the item with ids for its objects, if the prediction has ids too."""
    if given is None or given.ids is None or item.object_ids is None:
        return item
    return replace(item, objects=tuple((each,) for each in dict.fromkeys(item.object_ids)))


def align_lm_kbc(item: QuestionItem, given: GivenAnswer) -> AnswerAlignment:
    texts = given.texts if given.ids is None or item.object_ids is None else given.ids
    answers = []
    distinct = {_plain(each) if _number(each) is None else each: each for each in texts}
    for text in distinct.values():
        options = tuple(place for place, names in enumerate(item.objects) if any(_same(text, name) for name in names))
        reason = "the same by LM-KBC's rules" if options else "it names no gold object"
        answers.append(Answer(text=text, options=options, reason=reason))
    return AnswerAlignment(answers=tuple(answers))


def mark_lm_kbc(item: QuestionItem, given: GivenAnswer, aligned: AnswerAlignment, graph: AnswerGraph) -> Marks:
    """Return a prediction's marks. An empty one has precision 1, and empty gold has recall 1."""
    answers = paired(aligned.answers, repeats_count=True)
    abstains = bool(item.objects) and not answers
    graph.add_reply(given, answers, abstains)
    hits = sum(each.object is not None for each in answers)
    message = f"{hits} of {len(answers)} predictions are among {len(item.objects)} gold objects."
    marks = marks_for(graph.is_correct(), answers, len(item.objects), message)
    return marks._replace(verdict="abstained") if abstains else marks


def _same(answer: str, name: str) -> bool:
    given, wanted = _number(answer), _number(name)
    if given is not None and wanted is not None:
        return abs(given - wanted) <= _TOLERANCE * abs(wanted) + 1e-12
    return _plain(answer) == _plain(name)


def _plain(text: str) -> str:
    return " ".join(text.lower().translate(_NO_PUNCTUATION).split())


def _number(text: str) -> float | None:
    return float(text.replace(",", "")) if re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?", text) else None
