"""What only the operator may do with runs, from the command line."""

from datetime import UTC, datetime

from msgspec import Struct, structs

from kgeval.errors import KgevalError
from kgeval.server.contest.records import RunRecord
from kgeval.server.contest.runs import Runs


class ListedRun(Struct, frozen=True, kw_only=True):
    id: str
    runner: str
    tier: str
    state: str
    submitted: int
    documents: int
    score: float | None
    active_at: str

    @property
    def cells(self) -> list[str]:
        return ["" if value is None else str(value) for value in structs.astuple(self)]


class FailedCall(Struct, frozen=True):
    # None for the failure that stopped the run.
    document: str | None
    error: str
    # The body of a reply that could not be used.
    reply: str | None = None


def listed_runs(runs: Runs) -> list[ListedRun]:
    return [
        ListedRun(
            id=run.id,
            runner=run.runner_name,
            tier=run.tier,
            state="abandoned" if run.is_abandoned else run.state,
            submitted=run.submitted,
            documents=run.documents,
            score=run.totals.ranked_score if run.totals else None,
            active_at=f"{datetime.fromtimestamp(run.active_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
        )
        for run in runs.every()
    ]


def failures_of(runs: Runs, id_start: str) -> list[FailedCall]:
    run = _run_starting(runs, id_start)
    failures = [
        FailedCall(each.slug, each.delivery.error, each.delivery.reply)
        for each in runs.assignments(run.id)
        if each.delivery and each.delivery.error
    ]
    if stop := runs.stop_detail(run.id) or run.stop_cause:
        failures.append(FailedCall(None, stop))
    return failures


def remove_run(runs: Runs, id_start: str, even_if_finished: bool) -> str:
    """Delete a run, and return its whole id."""
    run = _run_starting(runs, id_start)
    if run.totals and not even_if_finished:
        raise KgevalError(f"the run {run.id} has a score", "Pass --finished to take it out of the standings for good.")
    runs.remove(run.id)
    return run.id


def _run_starting(runs: Runs, id_start: str) -> RunRecord:
    found = [run for run in runs.every() if id_start and run.id.startswith(id_start)]
    if len(found) != 1:
        problem = f"{len(found) or 'no'} runs have an id that starts with '{id_start}'"
        raise KgevalError(problem, "`kgeval contest runs` lists the ids.")
    return found[0]
