"""A process that can be killed. A running query can't be interrupted, and a deep one crashes its process."""

import contextlib
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from kgeval.errors import KgevalError

State = TypeVar("State")
Result = TypeVar("Result")
P = ParamSpec("P")


class Worker(Generic[State]):
    """Holds one `State` in another process, which starts on first use and again after it is stopped."""

    def __init__(self, state: type[State], time_limit: float) -> None:
        self._state = state
        self.time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._process is not None

    def call(self, method: Callable[Concatenate[State, P], Result], *args: P.args, **kwargs: P.kwargs) -> Result:
        """Run a method of the state, within the time limit."""
        result: Result = self._request(self.time_limit, method, args, kwargs)
        return result

    def prepare(self, method: Callable[Concatenate[State, P], None], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run a method that is no query of a user's, however long it takes."""
        self._request(0, method, args, kwargs)

    def stop(self) -> None:
        if self._process is not None:
            process, self._process = self._process, None
            process.kill()
            with contextlib.suppress(OSError):
                process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _request(self, seconds: float, *call: object) -> Any:
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(seconds, expire)
        try:
            if seconds:
                timer.start()
            pickle.dump((self._state, seconds, *call), process.stdin)
            process.stdin.flush()
            result = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if expired.is_set():
                remedy = "Bind more of its variables, or raise --timeout."
                raise KgevalError(f"the query was stopped after {seconds:g} s", remedy) from None
            raise KgevalError("the query crashed the engine", "Nest it less deeply, or narrow it.") from None
        except BaseException:
            self.stop()
            raise
        finally:
            timer.cancel()
        if isinstance(result, Exception):
            raise result
        return result


def _start() -> "subprocess.Popen[bytes]":
    # Not multiprocessing, which would run the caller's own script again. In a session of its own,
    # Ctrl-C reaches only the parent, which then stops the worker.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )


def serve() -> None:
    state = None
    while True:
        try:
            make_state, seconds, method, args, kwargs = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        _die_after(math.ceil(seconds) + 5 if seconds else 0)
        try:
            state = state or make_state()
            result = method(state, *args, **kwargs)
        except Exception as error:
            result = error
        _die_after(0)
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _die_after(seconds: int) -> None:
    """Set an alarm that ends this process, so that a query does not run for ever when the parent has been killed."""
    if hasattr(signal, "alarm"):
        signal.alarm(seconds)
