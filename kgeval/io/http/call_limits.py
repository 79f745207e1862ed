"""Limits on a whole call. An HTTP library's timeout is for each read, so a server that drips can outlast any."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from kgeval.io.time_limits import OutOfTime, in_background

Result = TypeVar("Result")

_DEADLINE: ContextVar[float] = ContextVar("deadline")


class TooLarge(BaseException):
    """Not an Exception, after which a client would ask again."""


def by_deadline(deadline: float, call: Callable[[], Result]) -> Result:
    """Return the call's result, or raise OutOfTime at that reading of the monotonic clock."""

    def run() -> Result:
        _DEADLINE.set(deadline)
        return call()

    future = in_background(run)
    try:
        future.exception(deadline - time.monotonic())
    except TimeoutError:
        raise OutOfTime from None
    return future.result()


def stop_if_late() -> None:
    """End a call that nobody waits for any more."""
    if time.monotonic() > _DEADLINE.get():
        raise OutOfTime


def limited(chunks: Iterable[bytes], most_bytes: int) -> Iterator[bytes]:
    """Yield a reply's chunks, inside `by_deadline`. Raises TooLarge past the limit."""
    size = 0
    for chunk in chunks:
        stop_if_late()
        size += len(chunk)
        if size > most_bytes:
            raise TooLarge
        yield chunk
