"""Pair answers with gold objects, one to one, and measure the result."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgeval.model.answers import AnswerVerdict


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


def best_pairs(options: Mapping[int, Sequence[int]]) -> dict[int, int]:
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


def marks_for(hits: int, answers: int, objects: int, message: str = "") -> Marks:
    verdict: AnswerVerdict = "correct" if hits == answers == objects else "partly correct" if hits else "wrong"
    return Marks(verdict, hits / answers if answers else 1, hits / objects if objects else 1, message)
