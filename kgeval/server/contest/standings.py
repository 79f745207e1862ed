"""Rank finished runs, each only against those of its own tier and signature."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from kgeval.model.output.redacted import Totals
from kgeval.pipeline.signature import digest
from kgeval.server.contest.comparing import paired_difference
from kgeval.server.contest.records import RunRecord


class Place(Struct, frozen=True):
    rank: int
    run_id: str
    runner_name: str
    hosted: bool
    submitted: int
    totals: Totals
    finished_at: float | None
    # Whether it is better than the next run by more than chance. None for the last, or if that can't be tested.
    beats_next: bool | None


class Ranking(Struct, frozen=True):
    tier: str
    signature_id: str
    signature: dict[str, Any]
    places: list[Place]


def rankings(runs: Iterable[RunRecord]) -> list[Ranking]:
    """Return a ranking for each tier and signature, the one with the latest finish first."""
    groups: dict[tuple[str, str], list[tuple[RunRecord, Totals]]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: -(run.finished_at or 0)):
        if run.totals:
            groups[run.tier, digest(run.totals.signature)].append((run, run.totals))
    return [Ranking(tier, key, group[0][1].signature, _places(group)) for (tier, key), group in groups.items()]


def _places(group: list[tuple[RunRecord, Totals]]) -> list[Place]:
    """Rank runs by the score they are sure of, so that failed calls on hard documents lift none. Ties share a rank."""
    first_with: dict[float, int] = {}
    ordered = sorted(group, key=lambda pair: (-pair[1].ranked_score, pair[0].finished_at))
    places = []
    for position, (run, totals) in enumerate(ordered, 1):
        rank = first_with.setdefault(totals.ranked_score, position)
        beats_next = _beats(totals, ordered[position][1]) if position < len(ordered) else None
        places.append(
            Place(rank, run.id, run.runner_name, run.hosted, run.submitted, totals, run.finished_at, beats_next)
        )
    return places


def _beats(totals: Totals, other: Totals) -> bool | None:
    """Return whether a run is better than the next, or None if the paired test does not bear on their order."""
    # Their order counts unscored checks as failed, and the test leaves those out.
    if totals.counts.unscored or other.counts.unscored:
        return None
    difference = paired_difference(totals.by_document, other.by_document)
    # The next may be the better one where both scores stop at 0.
    if difference is None or difference.interval is None or difference.verdict == "better":
        return None
    return difference.verdict == "worse"
