"""How far a score, or a change of score, could be chance. Documents are resampled: their checks fall together."""

import math
import random
from collections.abc import Iterable, Sequence
from statistics import pstdev
from typing import Literal, NamedTuple

from kgeval.model.grouping import grouped
from kgeval.model.output.results import CheckResult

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


def weighted_points(checks: Sequence[CheckResult]) -> tuple[float, float]:
    """Return the weighted points that were earned, and those that were possible."""
    weights = [1 if check.weight is None else check.weight for check in checks]
    earned = sum(weight * check.earned for weight, check in zip(weights, checks, strict=True))
    return earned, sum(weight * check.possible for weight, check in zip(weights, checks, strict=True))


def score_interval(checks: Iterable[CheckResult]) -> tuple[float, float] | None:
    """Return the 95% interval of a score, taken as its change from nothing."""
    decided = (check for check in checks if check.outcome in ("pass", "fail"))
    by_document = grouped(decided, lambda check: check.document)
    interval = paired_interval([Points(0, 0, *weighted_points(by_document[slug])) for slug in sorted(by_document)])
    return interval and (round(max(0, interval[0]), 2), round(max(0, interval[1]), 2))


def paired_interval(documents: Sequence[Points], seed: int = 0, resamples: int = 2000) -> tuple[float, float] | None:
    """Return the 95% interval by the bootstrap's standard error and Student's t.

    The bootstrap's percentiles are too narrow for few documents.
    """
    size = len(documents)
    if size < 2:
        return None
    chance, count = random.Random(seed), max(200, min(resamples, 2_000_000 // size))
    spread = pstdev([change(chance.choices(documents, k=size)) for _ in range(count)]) * math.sqrt(size / (size - 1))
    margin = _student_t(size - 1) * spread
    return max(-100, change(documents) - margin), min(100, change(documents) + margin)


def verdict_of(low: float, high: float) -> Literal["better", "worse", "inconclusive"]:
    """Return what the interval of a change says of it."""
    if low > 0:
        return "better"
    return "worse" if high < 0 else "inconclusive"


def _student_t(freedom: int) -> float:
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _T.get(freedom) or _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
