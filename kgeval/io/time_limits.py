"""Two ways to stop waiting: interrupt Python code with an alarm, or leave a call behind in a thread."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")


class OutOfTime(BaseException):
    """Not an Exception, which the interrupted code's own retries would swallow."""


def has_an_alarm() -> bool:
    """Only Unix's main thread can be interrupted by a signal."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


@contextmanager
def alarm_after(seconds: float) -> Iterator[None]:
    """Raise OutOfTime inside the block once the time is up, even in a regular expression. It needs `has_an_alarm`."""
    deadline = time.monotonic() + seconds

    def ring(*_: object) -> None:
        if time.monotonic() >= deadline:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise OutOfTime

    # It also rings early, since other threads get their turn beside a regular expression only then.
    interval = min(seconds, 0.25)
    earlier_handler = signal.signal(signal.SIGALRM, ring)
    earlier_timer = signal.setitimer(signal.ITIMER_REAL, interval, interval)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier_timer)
        signal.signal(signal.SIGALRM, earlier_handler)


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Start work in a thread that never keeps the process alive, so that a time limit or a signal ends the wait."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
