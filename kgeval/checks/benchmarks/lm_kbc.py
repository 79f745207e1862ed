"""The rules of the LM-KBC challenge."""

import re
import string

from kgeval.checks.answers.pairing import Marks, best_pairs, marks_for
from kgeval.model.answers import GivenAnswer, QuestionItem

_TOLERANCE = 0.05
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def mark_lm_kbc(item: QuestionItem, given: GivenAnswer | None) -> Marks:
    """Return an answer's marks. An empty prediction has precision 1, and empty gold has recall 1."""
    objects, answers = item.objects, given.lines if given else ()
    if given and given.ids is not None and item.object_ids is not None:
        objects, answers = tuple((each,) for each in dict.fromkeys(item.object_ids)), given.ids
    answers = tuple({_plain(answer) if _number(answer) is None else answer: answer for answer in answers}.values())
    options = {
        index: [place for place, names in enumerate(objects) if any(_same(answer, name) for name in names)]
        for index, answer in enumerate(answers)
    }
    hits = len(best_pairs(options))
    message = f"{hits} of {len(answers)} predictions are among {len(objects)} gold objects."
    marks = marks_for(hits, len(answers), len(objects), message)
    return marks._replace(verdict="abstained") if objects and not answers else marks


def _same(answer: str, name: str) -> bool:
    given, wanted = _number(answer), _number(name)
    if given is not None and wanted is not None:
        return abs(given - wanted) <= _TOLERANCE * abs(wanted) + 1e-12
    return _plain(answer) == _plain(name)


def _plain(text: str) -> str:
    return " ".join(text.lower().translate(_NO_PUNCTUATION).split())


def _number(text: str) -> float | None:
    return float(text.replace(",", "")) if re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?", text) else None
