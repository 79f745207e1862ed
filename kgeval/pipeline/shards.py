"""Grade documents in this process, in a pool of processes, or on a Dask cluster. The results are the same."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec

from kgeval.checks.claims.grader import ClaimsGrader
from kgeval.errors import KgevalError, missing_extra
from kgeval.garbage import collect_seldom
from kgeval.io.processes import end_with_parent
from kgeval.model.evaluation import Keep
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.model.runs import Parallelism, QueryLimits, Run
from kgeval.model.tasks import DocumentTask, Rules
from kgeval.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")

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
    run: Run
    limits: QueryLimits
    keep: Keep
    # A wiki's gold stays with the parent process, and only its lexicon travels.
    extensions: Extensions = field(default_factory=Extensions)

    def grader(self) -> ClaimsGrader:
        return ClaimsGrader(self.suite, self.rules, self.run, self.limits, self.keep)

    def only(self, slugs: set[str]) -> "Setup":
        """Without the gold of other documents, which may be most of its size."""
        if self.suite is None or self.suite.extensions.queries:
            return self
        gold = msgspec.structs.replace(
            self.suite.gold, documents={slug: self.suite.gold.documents[slug] for slug in slugs}
        )
        return replace(self, suite=msgspec.structs.replace(self.suite, gold=gold))


class Shards(ExitStack):
    """Shares out work among processes, which start when they are first needed and stop on exit."""

    def __init__(self, setup: Setup, parallelism: Parallelism) -> None:
        super().__init__()
        self._setup = setup
        self._parallelism = parallelism
        self._pool: Any = None

    def map(
        self, stage: Callable[[Setup, Iterable[Job]], Iterator[Result]], jobs: Sequence[tuple[DocumentTask, Job]]
    ) -> list[Result]:
        """Return the stage's result for each job, in order. Each job comes with the document that it is about."""
        size = sum(_cost(task) for task, _ in jobs)
        workers = min(self._parallelism.workers or min(_cores(), size // _CLAIMS_PER_WORKER), len(jobs))
        if not jobs:
            return []
        if self._parallelism.scheduler or workers > 1:
            scheduler = self._parallelism.scheduler
            self._pool = self._pool or self.enter_context(_cluster(scheduler) if scheduler else _pool(workers))
            shards = list(_shards(jobs, min(_SHARD_CLAIMS, size // (4 * max(2, workers)))))
            with _interrupts_held():
                # Not `map`: on an error it cancels its futures, and loky then fails to stop its workers.
                futures = [self._pool.submit(_run, stage, self._setup.only(set(each)), each) for each in shards]
            parts = (future.result() for future in futures)
        else:
            parts = ([result] for result in stage(self._setup, [job for _, job in jobs]))
        results: list[Result] = []
        with progress("Checking", len(jobs)) as advance:
            for part in parts:
                results += part
                advance(len(part))
        return results


def _run(
    stage: Callable[[Setup, Iterable[Job]], Iterator[Result]], setup: Setup, shard: Mapping[str, Job]
) -> list[Result]:
    return list(stage(setup, shard.values()))


def _cost(task: DocumentTask) -> int:
    return _DOCUMENT_COST + len(task.submission.claims if task.submission else ())


def _shards(jobs: Sequence[tuple[DocumentTask, Job]], size: int) -> Iterator[dict[str, Job]]:
    """Yield jobs by their document's slug, about `size` claims at a time."""
    shard, cost = {}, 0
    for task, job in jobs:
        shard[task.slug] = job
        cost += _cost(task)
        if cost >= size:
            yield shard
            shard, cost = {}, 0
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


def _prepare_worker(parent: int) -> None:
    end_with_parent(parent)
    collect_seldom()


@contextmanager
def _pool(workers: int) -> Iterator[Any]:
    # Unlike multiprocessing, loky does not run the caller's own script again in each process.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(os.getpid(),))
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
