"""How far a change of score could be chance. Documents are resampled, since their checks stand or fall together."""

import math
import random
from collections.abc import Sequence
from statistics import pstdev
from typing import NamedTuple

# Student's t at 97.5%, by degrees of freedom. Past these, a series is good to three places.
_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
_Z = 1.959964


class Points(NamedTuple):
    """One document's weighted points."""

    earned_before: float
    possible_before: float
    earned_after: float
    possible_after: float


def change(documents: Sequence[Points]) -> float:
    earned_before, possible_before, earned_after, possible_after = map(sum, zip(*documents, strict=True))
    return 100 * float(earned_after / (possible_after or 1) - earned_before / (possible_before or 1))


def paired_interval(documents: Sequence[Points], seed: int = 0, resamples: int = 2000) -> tuple[float, float] | None:
    """The bootstrap's standard error, with Student's t. Its own percentiles are too narrow for a few documents."""
    size = len(documents)
    if size < 2:
        return None
    chance, count = random.Random(seed), max(200, min(resamples, 2_000_000 // size))
    spread = pstdev([change(chance.choices(documents, k=size)) for _ in range(count)]) * math.sqrt(size / (size - 1))
    margin = _student_t(size - 1) * spread
    return max(-100, change(documents) - margin), min(100, change(documents) + margin)


def _student_t(freedom: int) -> float:
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _T.get(freedom) or _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
