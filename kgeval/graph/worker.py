"""A process that can be killed. A running query can't be interrupted, may fill the memory, or crash its process."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from kgeval.errors import KgevalError
from kgeval.io.processes import child_process, kill_with_children
from kgeval.limits import MAX_QUERY_BYTES, MEGABYTE

State = TypeVar("State")
Result = TypeVar("Result")
P = ParamSpec("P")

_MEMORY_SETTING = "KGEVAL_QUERY_MEMORY"
# What Rust and C++ say before they abort.
_NO_MEMORY = (b"memory allocation", b"bad_alloc", b"MemoryError")


class TimeLimitError(KgevalError):
    """The work was stopped at its time limit."""


class Worker(Generic[State]):
    """Holds one `State` in another process, which starts on first use and again after it is stopped."""

    def __init__(self, state: type[State], time_limit: float) -> None:
        self._state = state
        self.time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._resources = ExitStack()

    @property
    def running(self) -> bool:
        return self._process is not None

    def call(self, method: Callable[Concatenate[State, P], Result], *args: P.args, **kwargs: P.kwargs) -> Result:
        """Run a method of the state, within the limits on time and memory."""
        result: Result = self._request(self.time_limit, _memory_limit(), method, args, kwargs)
        return result

    def prepare(self, method: Callable[Concatenate[State, P], None], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run a method that is no query of a user's, whatever it takes."""
        self._request(0, 0, method, args, kwargs)

    def stop(self) -> None:
        self._process = None
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _request(self, seconds: float, memory: int, *call: object) -> Any:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            kill_with_children(process)

        timer = threading.Timer(seconds, expire)
        try:
            if seconds:
                timer.start()
            pickle.dump((self._state, memory, *call), process.stdin)
            process.stdin.flush()
            result = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            error = _too_slow(seconds) if expired.is_set() else self._why_it_died()
            self.stop()
            raise error from None
        except BaseException:
            self.stop()
            raise
        finally:
            timer.cancel()
        if isinstance(result, Exception):
            raise result
        return result

    def _start(self) -> "subprocess.Popen[bytes]":
        self._stderr = self._resources.enter_context(TemporaryFile())  # noqa: SIM115
        # Not multiprocessing, which would run the caller's own script again.
        process = child_process(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        return self._resources.enter_context(process)

    def _why_it_died(self) -> KgevalError:
        self._stderr.seek(0)
        last_words = self._stderr.read()
        if not any(sign in last_words for sign in _NO_MEMORY):
            return KgevalError("the query crashed the engine", "Nest it less deeply, or narrow it.")
        problem = f"the query ran out of memory (its limit is {_memory_limit() // MEGABYTE:,} MB)"
        remedy = f"Bind more of its variables, or raise the limit: set {_MEMORY_SETTING} to a number of MB."
        return KgevalError(problem, remedy)


def _too_slow(seconds: float) -> TimeLimitError:
    remedy = "Bind more of its variables, or raise --timeout."
    return TimeLimitError(f"the query was stopped after {seconds:g} s", remedy)


def _memory_limit() -> int:
    given = os.environ.get(_MEMORY_SETTING)
    if not given:
        return MAX_QUERY_BYTES
    if not given.isdecimal() or not 0 < int(given) < 10**9:
        raise KgevalError(f"{_MEMORY_SETTING} is '{given}'", "Set it to a whole number of MB, such as 4000.")
    return int(given) * MEGABYTE


def serve() -> None:
    state = None
    while True:
        try:
            make_state, memory, method, args, kwargs = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            state = state or make_state()
            with _growing_by_at_most(memory):
                result = method(state, *args, **kwargs)
        except MemoryError:
            raise
        except Exception as error:
            result = error
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


@contextmanager
def _growing_by_at_most(memory: int) -> Iterator[None]:
    """Let this process take so many bytes beyond the data that it holds. Only Linux can limit that."""
    sizes = Path("/proc/self/statm")
    if not memory or not sizes.exists():
        yield
        return
    import resource

    held = int(sizes.read_text().split()[5]) * resource.getpagesize()
    earlier, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = held + memory if earlier == resource.RLIM_INFINITY else min(earlier, held + memory)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
    # The abort at the limit is no crash to be looked into.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (earlier, hard))
