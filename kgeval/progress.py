"""Progress of long work. The library only reports it; the command line decides whether to draw it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int) -> Iterator[Advance]:
    yield lambda _: None


DISPLAY: ContextVar[Display] = ContextVar("display", default=_silent)


def progress(description: str, total: int) -> AbstractContextManager[Advance]:
    return DISPLAY.get()(description, total)
