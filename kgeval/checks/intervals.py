"""How far a score would move on other documents of the same kind."""

import random
from collections import defaultdict
from collections.abc import Iterable
from statistics import quantiles

from kgeval.model.results import CheckResult


def score_interval(checks: Iterable[CheckResult], seed: int = 0, resamples: int = 2000) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval of a report's score; None with fewer than two scored documents.

    Whole documents are drawn, since the checks of one are correlated. Each check keeps the weight that it has.
    """
    earned: dict[str, float] = defaultdict(float)
    possible: dict[str, float] = defaultdict(float)
    for check in checks:
        weight = 1 if check.weight is None else check.weight
        earned[check.document] += weight * check.earned
        possible[check.document] += weight * check.possible
    documents = [(earned[slug], possible[slug]) for slug in sorted(possible) if possible[slug]]
    if len(documents) < 2:
        return None
    chance = random.Random(seed)
    scores = [_score(chance.choices(documents, k=len(documents))) for _ in range(resamples)]
    cuts = quantiles(scores, n=40, method="inclusive")
    return round(cuts[0], 2), round(cuts[-1], 2)


def _score(documents: list[tuple[float, float]]) -> float:
    return max(0.0, 100 * sum(earned for earned, _ in documents) / sum(possible for _, possible in documents))
