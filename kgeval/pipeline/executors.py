"""Where work is sent: a pool of processes on this machine, or a Dask cluster."""

import gc
import mmap
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from kgeval.errors import KgevalError, missing_extra
from kgeval.garbage import collect_seldom
from kgeval.io.processes import end_with_parent
from kgeval.limits import MEGABYTE
from kgeval.version import __version__

Result = TypeVar("Result")

_MOST_BYTES_FORKED = 100 * MEGABYTE
_SAME_VERSION = f"Install kgeval {__version__} on every worker: another version grades by other rules."


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def interrupts_held() -> Iterator[None]:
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
def process_pool(workers: int) -> Iterator[Any]:
    # Unlike multiprocessing, loky does not run the caller's own script again in each process.
    from multiprocessing import get_context

    from loky import BrokenProcessPool, ProcessPoolExecutor

    context = get_context("fork") if _should_fork() else None
    pool = ProcessPoolExecutor(workers, context=context, initializer=_prepare_worker, initargs=(os.getpid(),))
    try:
        yield pool
    except BrokenProcessPool:
        raise KgevalError("a worker process died", "It may have run out of memory: lower --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)


def _should_fork() -> bool:
    """A forked worker need not import kgeval again. It is safe only on Linux, and if no thread can hold a lock.

    It also keeps all that this process holds by then, such as a very large gold, so that must be little.
    """
    sizes = Path("/proc/self/statm")
    if sys.platform != "linux" or threading.active_count() > 1 or not sizes.exists():
        return False
    return int(sizes.read_text().split()[1]) * mmap.PAGESIZE <= _MOST_BYTES_FORKED


def _prepare_worker(parent: int) -> None:
    end_with_parent(parent)
    collect_seldom()
    # What a fork inherits is never garbage, and a collection would make it copy every page.
    gc.freeze()


class Cluster:
    """A Dask cluster whose workers all have this kgeval. Dask gives a dead worker's work to another."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        self._address = address
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
            self._client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            problem = f"has no scheduler with a worker ({error})"
            raise KgevalError(problem, "Start them, with kgeval installed.", address) from None
        self._executor = self._client.get_executor(pure=False)
        self.threads = max(1, sum(self._client.nthreads().values()))

    def __enter__(self) -> Self:
        # Dask compares only its own packages. A lambda travels by value, so any kgeval can run it.
        versions = self._client.run(lambda: __import__("kgeval").__version__, on_error="return")
        for worker, version in sorted(versions.items()):
            if isinstance(version, ImportError) or (isinstance(version, str) and version != __version__):
                self._client.close()
                problem = f"its worker {worker} has {f'kgeval {version}' if isinstance(version, str) else 'no kgeval'}"
                raise KgevalError(problem, _SAME_VERSION, self._address)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        from distributed import KilledWorker

        self._client.close()
        if isinstance(error, KilledWorker):
            problem = "one shard killed every worker that took it"
            raise KgevalError(problem, "Give the workers more memory.", self._address) from None

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        # As a partial, so that Dask does not search the arguments for keys and futures of its own.
        future: Future[Result] = self._executor.submit(partial(_in_version, __version__, work, *arguments))
        return future


def _in_version(version: str, work: Callable[..., Result], *arguments: object) -> Result:
    """A worker may join after the versions were compared."""
    if version != __version__:
        raise KgevalError(f"a worker has kgeval {__version__}", f"Install kgeval {version} on every worker.")
    return work(*arguments)
