"""Pair answers with gold objects, one to one, and measure the result."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgeval.model.answers import Answer, AnswerVerdict, PairedAnswer


class Marks(NamedTuple):
    verdict: AnswerVerdict
    # None where it is undefined: no answer was given.
    precision: float | None
    recall: float
    message: str = ""

    @property
    def f1(self) -> float:
        precision = self.precision or 0
        return 2 * precision * self.recall / (precision + self.recall) if precision + self.recall else 0


def paired(answers: Sequence[Answer], repeats_count: bool) -> list[PairedAnswer]:
    """Give each answer at most one object. Unless `repeats_count`, a second name for an object is no wrong answer."""
    pairs = _best_pairs({index: each.options for index, each in enumerate(answers)})
    objects = {index: place for place, index in pairs.items()}
    if not repeats_count:
        objects = {index: each.options[0] for index, each in enumerate(answers) if each.options} | objects
    return [PairedAnswer(each, objects.get(index)) for index, each in enumerate(answers)]


def marks_for(is_correct: bool, answers: Sequence[PairedAnswer], objects: int, message: str) -> Marks:
    hits = len({each.object for each in answers} - {None})
    count = hits + sum(each.object is None for each in answers)
    verdict: AnswerVerdict = "partly correct" if hits else "wrong"
    precision = hits / count if count else 1
    recall = hits / objects if objects else 1
    return Marks("correct" if is_correct else verdict, precision, recall, message)


def _best_pairs(options: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """The answer for each object, in a largest pairing. Aliases overlap, so the first fit is not always best."""
    pairs: dict[int, int] = {}

    def place(answer: int, tried: set[int]) -> bool:
        for target in options[answer]:
            if target not in tried:
                tried.add(target)
                if target not in pairs or place(pairs[target], tried):
                    pairs[target] = answer
                    return True
        return False

    for answer in options:
        place(answer, set())
    return pairs
