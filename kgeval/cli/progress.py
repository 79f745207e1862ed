"""Draw the library's progress and warnings on stderr."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import click

from kgeval.progress import DISPLAY, Advance
from kgeval.reports.plain_text import for_a_log

_QUIET_SECONDS = 0.5


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        lead = "warning: " if record.levelno >= logging.WARNING else ""
        click.echo(lead + for_a_log(record.getMessage()), err=True)


def show_progress() -> None:
    logger = logging.getLogger("kgeval")
    logger.handlers, logger.propagate = [_Warnings()], False
    logger.setLevel(logging.INFO)
    # rdflib logs a traceback for each literal that it can't convert.
    logging.getLogger("rdflib").setLevel(logging.ERROR)
    if sys.stderr.isatty():
        DISPLAY.set(_bar)


@contextmanager
def _bar(description: str, total: int) -> Iterator[Advance]:
    """Show a progress bar, unless the work ends at once."""
    started, done = time.monotonic(), 0
    draw: Callable[..., None] | None = None

    def advance(steps: int) -> None:
        nonlocal done, draw
        done += steps
        if draw is None and time.monotonic() - started > _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            draw = partial(bar.update, bar.add_task(description, total=total, completed=done))
        if draw is not None:
            draw(completed=done)

    with ExitStack() as stack:
        yield advance
