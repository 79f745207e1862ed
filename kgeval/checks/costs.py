"""What checks cost the score, in points out of 100."""

from collections import defaultdict
from collections.abc import Sequence

from kgeval.checks.intervals import weighted_points
from kgeval.model.output.results import CheckResult


class Costs:
    """The costs of all checks sum to 100 less the score; or to more, where penalties would take it below 0."""

    def __init__(self, checks: Sequence[CheckResult]) -> None:
        self._checks = checks
        _, self._possible = weighted_points(checks)

    def of(self, check: CheckResult) -> float:
        earned, possible = weighted_points([check])
        return 100 * (possible - earned) / self._possible if self._possible else 0

    def by_document(self) -> dict[str, float]:
        costs: dict[str, float] = defaultdict(float)
        for check in self._checks:
            costs[check.document] += self.of(check)
        return dict(costs)

    def by_dimension(self) -> dict[str, float]:
        """Return each dimension's cost. A check that is in two dimensions counts in both."""
        costs: dict[str, float] = defaultdict(float)
        for check in self._checks:
            for name in dimensions_of(check):
                costs[name] += self.of(check)
        return dict(costs)


def dimensions_of(check: CheckResult) -> tuple[str, ...]:
    return (check.dimension, check.also_in) if check.also_in else (check.dimension,)


def share_earned(checks: Sequence[CheckResult]) -> float | None:
    """Return the score of these checks alone, or None if they are worth no points."""
    earned, possible = weighted_points(checks)
    return round(max(0, 100 * earned / possible), 2) if possible else None
