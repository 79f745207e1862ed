"""Rank finished runs, each only against those of its own tier and signature."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from kgeval.model.output.redacted import Totals
from kgeval.pipeline.signature import digest
from kgeval.server.contest.records import RunRecord


class Place(Struct, frozen=True):
    rank: int
    run_id: str
    runner_name: str
    hosted: bool
    submitted: int
    totals: Totals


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
    ordered = sorted(group, key=lambda pair: (-pair[1].score_range[0], pair[0].finished_at))
    places = []
    for position, (run, totals) in enumerate(ordered, 1):
        rank = first_with.setdefault(totals.score_range[0], position)
        places.append(Place(rank, run.id, run.runner_name, run.hosted, run.submitted, totals))
    return places
