"""Grade documents in this process, in a pool of processes, or on a Dask cluster. The results are the same."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from kgeval.checks.claims.grader import ClaimsGrader, Graded
from kgeval.errors import KgevalError, missing_extra
from kgeval.garbage import collect_seldom
from kgeval.model.gold.suite import Suite
from kgeval.model.judging import Docket
from kgeval.model.runs import Parallelism, QueryLimits
from kgeval.model.tasks import DocumentTask, Rules
from kgeval.progress import progress

Work = tuple[DocumentTask, Docket]

# A process takes about a second to start, in which this one grades about so many claims.
_CLAIMS_PER_WORKER = 1500
_SHARD_CLAIMS = 2000
# A document costs about as much as so many claims, however few it has.
_DOCUMENT_COST = 10


@dataclass(frozen=True)
class Setup:
    """All that a worker needs beside its documents. It travels with them, so no disk is shared."""

    suite: Suite | None
    rules: Rules
    limits: QueryLimits
    exporting: bool

    def grader(self) -> ClaimsGrader:
        return ClaimsGrader(self.suite, self.rules, self.limits, self.exporting)

    def only(self, slugs: set[str]) -> "Setup":
        """Without the gold of other documents, which may be most of its size."""
        if self.suite is None or self.suite.extensions.queries:
            return self
        gold = msgspec.structs.replace(
            self.suite.gold, documents={slug: self.suite.gold.documents[slug] for slug in slugs}
        )
        return replace(self, suite=msgspec.structs.replace(self.suite, gold=gold))


@contextmanager
def graders(setup: Setup, parallelism: Parallelism) -> Iterator[Callable[[Sequence[Work]], list[Graded]]]:
    """A function that grades documents, and keeps their order."""
    with setup.grader() as own, ExitStack() as stack:

        def grade(work: Sequence[Work]) -> list[Graded]:
            size = sum(map(_cost, work))
            workers = min(parallelism.workers or min(_cores(), size // _CLAIMS_PER_WORKER), len(work))
            if work and (parallelism.scheduler or workers > 1):
                shards = list(_shards(work, min(_SHARD_CLAIMS, size // (4 * max(2, workers)))))
                pool = stack.enter_context(_cluster(parallelism.scheduler) if parallelism.scheduler else _pool(workers))
                setups = [setup.only({task.slug for task, _ in shard}) for shard in shards]
                with _interrupts_held():
                    # Not `map`: on an error it cancels its futures, and loky then fails to stop its workers.
                    futures = [pool.submit(grade_shard, *each) for each in zip(setups, shards, strict=True)]
                parts = (future.result() for future in futures)
            else:
                parts = ([own.grade(*each)] for each in work)
            graded: list[Graded] = []
            with progress("Checking", len(work)) as advance:
                for part in parts:
                    graded += part
                    advance(len(part))
            return graded

        yield grade


def grade_shard(setup: Setup, shard: Sequence[Work]) -> list[Graded]:
    with setup.grader() as grader:
        return [grader.grade(task, docket) for task, docket in shard]


def _cost(work: Work) -> int:
    return _DOCUMENT_COST + len(work[0].submission.claims if work[0].submission else ())


def _shards(work: Sequence[Work], size: int) -> Iterator[list[Work]]:
    shard, cost = [], 0
    for each in work:
        shard.append(each)
        cost += _cost(each)
        if cost >= size:
            yield shard
            shard, cost = [], 0
    if shard:
        yield shard


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start now inherit this. Ctrl-C then reaches only the parent, which stops them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    # It would start with the first worker, and starting it lifts the mask.
    resource_tracker.ensure_running()
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


@contextmanager
def _pool(workers: int) -> Iterator[Any]:
    # Unlike multiprocessing, loky does not run the caller's own script again in each process.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=collect_seldom)
    try:
        yield pool
    except BrokenProcessPool:
        raise KgevalError("a worker process died", "It may have run out of memory: lower --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("--scheduler", "cluster") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise KgevalError(
            f"has no scheduler with a worker ({error})", "Start them, with kgeval installed.", address
        ) from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise KgevalError(
                "one shard killed every worker that took it", "Give the workers more memory.", address
            ) from None
