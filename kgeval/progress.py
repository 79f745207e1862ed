"""Progress of long work. The library only reports it; the command line decides whether to draw it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], None]
Display = Callable[[str, int], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int) -> Iterator[Advance]:
    yield lambda _: None


DISPLAY: ContextVar[Display] = ContextVar("display", default=_silent)


def progress(description: str, total: int) -> AbstractContextManager[Advance]:
    return DISPLAY.get()(description, total)


def tracked(description: str, items: Collection[Item]) -> Iterator[Item]:
    """The items, each counted as done when the next is asked for."""
    with progress(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
