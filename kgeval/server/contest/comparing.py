"""Tell whether two runs really differ: the test of `kgeval compare`, from the points of each document."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from kgeval.checks.intervals import Points, change, paired_interval, verdict_of
from kgeval.model.output.redacted import DocumentScore, Totals
from kgeval.server.contest.records import RunRecord
from kgeval.server.contest.refusals import ConflictError


class RunComparison(Struct, frozen=True, kw_only=True):
    """The second run against the first."""

    verdict: Literal["better", "worse", "inconclusive"]
    change: float
    # At 95%. None with one document, since there is then nothing to resample.
    interval: tuple[float, float] | None
    documents: int
    # Documents with an unscored check in either run, which are not compared.
    left_out: int


def compare_runs(first: RunRecord, second: RunRecord) -> RunComparison:
    one, other = _totals(first), _totals(second)
    if first.tier != second.tier or one.signature != other.signature:
        problem = "These runs are of different tiers, or were graded under different signatures"
        raise ConflictError(problem, "Choose two from one table of the standings.")
    comparison = paired_difference(one.by_document, other.by_document)
    if comparison is None:
        raise ConflictError("No document was scored in both runs", "Choose runs with fewer failed calls.")
    return comparison


# The board asks for each pair of neighbours at every refresh.
@lru_cache(maxsize=4096)
def paired_difference(first: tuple[DocumentScore, ...], second: tuple[DocumentScore, ...]) -> RunComparison | None:
    """Return the comparison over the documents that were scored whole in both runs, or None if there are none."""
    one, other = ({each.slug: each for each in scores if not each.has_unscored} for scores in (first, second))
    points = [
        Points(one[slug].earned, one[slug].possible, other[slug].earned, other[slug].possible)
        for slug in sorted(one.keys() & other.keys())
    ]
    if not points:
        return None
    interval = paired_interval(points)
    low, high = (round(end, 2) for end in interval or (0, 0))
    return RunComparison(
        verdict=verdict_of(low, high),
        change=round(change(points), 2),
        interval=(low, high) if interval else None,
        documents=len(points),
        left_out=len(first) - len(points),
    )


def _totals(run: RunRecord) -> Totals:
    if run.totals is None:
        raise ConflictError(f"The run {run.short_id} has no score", "Choose a finished run.")
    if not run.totals.by_document:
        problem = f"The run {run.short_id} was graded by a release that kept no score for each document"
        raise ConflictError(problem, "Enter its claims again.")
    return run.totals
