"""Work on documents in this process, in a pool of processes, or on a Dask cluster. The results are the same."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

from kgeval.garbage import trim_caches
from kgeval.model.runs import Parallelism
from kgeval.pipeline.executors import Cluster, cores, interrupts_held, process_pool
from kgeval.progress import progress


class Shared(Protocol):
    """All that a worker needs beside its documents. It travels with them, so no disk is shared."""

    def only(self, slugs: list[str]) -> Self:
        """Return it without what is about other documents."""


Job = TypeVar("Job")
Result = TypeVar("Result")
Setup = TypeVar("Setup", bound=Shared)

# A process takes about a second to start, in which this one grades about so many claims.
_CLAIMS_PER_WORKER = 1500
_SHARD_CLAIMS = 1000
# A document costs about as much as so many claims, however few it has.
_DOCUMENT_COST = 10
# Enough that no worker waits, and no more, so that the input is never all in memory.
_SHARDS_AHEAD_PER_WORKER = 4


class Shards(ExitStack):
    """Shares out work among processes, which start when they are first needed and stop on exit."""

    def __init__(self, parallelism: Parallelism) -> None:
        super().__init__()
        self._parallelism = parallelism
        self._pool: Any = None
        self._cluster: Cluster | None = None

    @property
    def cluster(self) -> Cluster | None:
        if self._parallelism.scheduler and self._cluster is None:
            self._cluster = self.enter_context(Cluster(self._parallelism.scheduler))
        return self._cluster

    def start_early(self, claims: int, documents: int, warm_up: Callable[[], None]) -> None:
        """Start the pool for about so much work, so that it gets ready while the input is still being read."""
        workers = self._workers(claims, documents)
        if workers > 1 and not self._parallelism.scheduler:
            self._pool = self.enter_context(process_pool(workers))
            with interrupts_held():
                for _ in range(workers):
                    self._pool.submit(warm_up)

    def map(
        self,
        stage: Callable[[Setup, Iterable[Job]], Iterator[Result]],
        setup: Setup,
        jobs: Iterable[Job],
        sizes: Mapping[str, int],
        share_a_corpus: bool = False,
    ) -> Iterator[Result]:
        """Yield the stage's result for each job, in order. `sizes` has each job's document, and its count of claims.

        Where the documents share a corpus, all of it travels with each shard, so the shards are few and large.
        """
        if not sizes:
            return
        workers = self.cluster.threads if self.cluster else self._workers(sum(sizes.values()), len(sizes))
        if self.cluster or workers > 1:
            waiting = iter(jobs)
            shards = _shards(sizes, workers, sys.maxsize if share_a_corpus else _SHARD_CLAIMS)
            calls = ((stage, setup.only(slugs), list(islice(waiting, len(slugs)))) for slugs in shards)
            results = self._shared_out(calls, workers)
        else:
            results = stage(setup, jobs)
        with progress("Checking", len(sizes)) as advance:
            for result in results:
                yield result
                advance(1)

    def _workers(self, claims: int, documents: int) -> int:
        that_pay = (claims + _DOCUMENT_COST * documents) // _CLAIMS_PER_WORKER
        return min(self._parallelism.workers or min(cores(), that_pay), documents)

    def _shared_out(self, calls: Iterable[tuple[Any, ...]], workers: int) -> Iterator[Any]:
        if not self.cluster:
            self._pool = self._pool or self.enter_context(process_pool(workers))
        executor = self.cluster or self._pool
        # Not the pool's `map`: on an error it cancels its futures, and loky then fails to stop its workers.
        under_way: deque[Future[list[Any]]] = deque()
        for call in calls:
            with interrupts_held():
                under_way.append(executor.submit(_run, *call))
            if len(under_way) > _SHARDS_AHEAD_PER_WORKER * workers:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()


def _run(stage: Callable[[Setup, Iterable[Job]], Iterator[Result]], setup: Setup, shard: list[Job]) -> list[Result]:
    trim_caches()
    return list(stage(setup, shard))


def _shards(sizes: Mapping[str, int], workers: int, largest: int) -> Iterator[list[str]]:
    """Yield the documents in groups, which get smaller towards the end so that the workers finish together."""
    left = sum(sizes.values()) + _DOCUMENT_COST * len(sizes)
    least = min(largest // 4, left // (8 * max(2, workers)))
    shard, cost = [], 0
    for slug, size in sizes.items():
        shard.append(slug)
        cost += size + _DOCUMENT_COST
        if cost >= min(largest, max(least, left // (4 * workers))):
            yield shard
            shard, cost, left = [], 0, left - cost
    if shard:
        yield shard
