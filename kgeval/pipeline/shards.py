"""Work on documents in this process, in a pool of processes, or on a Dask cluster. The results are the same."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import islice
from typing import Any, Generic, Protocol, Self, TypeVar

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


class Shards(ExitStack, Generic[Setup]):
    """Shares out work among processes, which start when they are first needed and stop on exit."""

    def __init__(self, setup: Setup, parallelism: Parallelism, share_a_corpus: bool = False) -> None:
        """Where the documents share a corpus, all of it travels with each shard, so the shards are few and large."""
        super().__init__()
        self._setup = setup
        self._parallelism = parallelism
        self._largest = sys.maxsize if share_a_corpus else _SHARD_CLAIMS
        self._pool: Any = None
        self._cluster: Cluster | None = None

    @property
    def cluster(self) -> Cluster | None:
        if self._parallelism.scheduler and self._cluster is None:
            self._cluster = self.enter_context(Cluster(self._parallelism.scheduler))
        return self._cluster

    def map(
        self,
        stage: Callable[[Setup, Iterable[Job]], Iterator[Result]],
        jobs: Iterable[Job],
        sizes: Mapping[str, int],
    ) -> Iterator[Result]:
        """Yield the stage's result for each job, in order. `sizes` has each job's document, and its count of claims."""
        if not sizes:
            return
        total = sum(sizes.values()) + _DOCUMENT_COST * len(sizes)
        workers = min(self._parallelism.workers or min(cores(), total // _CLAIMS_PER_WORKER), len(sizes))
        if self.cluster:
            results = self._shared_out(self.cluster.submit, self.cluster.threads, stage, iter(jobs), sizes)
        elif workers > 1:
            self._pool = self._pool or self.enter_context(process_pool(workers))
            results = self._shared_out(self._pool.submit, workers, stage, iter(jobs), sizes)
        else:
            results = stage(self._setup, jobs)
        with progress("Checking", len(sizes)) as advance:
            for result in results:
                yield result
                advance(1)

    def _shared_out(
        self,
        submit: Callable[..., Future[list[Result]]],
        workers: int,
        stage: Callable[[Setup, Iterable[Job]], Iterator[Result]],
        jobs: Iterator[Job],
        sizes: Mapping[str, int],
    ) -> Iterator[Result]:
        # Not the pool's `map`: on an error it cancels its futures, and loky then fails to stop its workers.
        under_way: deque[Future[list[Result]]] = deque()
        for slugs in _shards(sizes, workers, self._largest):
            shard = list(islice(jobs, len(slugs)))
            with interrupts_held():
                under_way.append(submit(_run, stage, self._setup.only(slugs), shard))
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
