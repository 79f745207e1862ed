"""How the command ends when something goes wrong: with a message and an exit code, never a traceback."""

import contextlib
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import click

from kgeval.cli.options import show_error
from kgeval.cli.project_options import project_defaults
from kgeval.errors import KgevalError
from kgeval.io.overwriting import guarding_inputs

_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
# CI cancels a job with the first, and a closed terminal sends the second.
_STOPPING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Terminated(KeyboardInterrupt):
    """A signal, by its number. Like Ctrl-C, it should stop the workers and remove unfinished files."""


class Commands(click.Group):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with _ending_in_words():
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with _ending_in_words(), _stopping_cleanly(), guarding_inputs():
            context.default_map = project_defaults(self)
            return super().invoke(context)


@contextlib.contextmanager
def _ending_in_words() -> Iterator[None]:
    # Python leaves it None where the caller closed it.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    try:
        yield
    except (click.ClickException, click.exceptions.Exit, click.Abort):
        raise
    except KeyboardInterrupt as interrupt:
        with contextlib.suppress(OSError):
            click.echo("Interrupted.", err=True)
        sys.exit(128 + interrupt.args[0] if isinstance(interrupt, _Terminated) else _INTERRUPTED)
    except BrokenPipeError:
        _leave(_PIPE_CLOSED)
    except Exception as error:
        if os.environ.get("KGEVAL_DEBUG"):
            raise
        # Python's own exit code for this would be 1, which says that the checks ran and failed.
        show_error(_in_words(error))
        _leave(_COULD_NOT_RUN)


def _in_words(error: Exception) -> str:
    match error:
        case KgevalError():
            return str(error)
        case OSError():
            where = f"{error.filename}: " if error.filename else ""
            return f"{where}{error.strerror or error}. Check the paths, and the free space."
        case ValueError() if undecoded := [each for each in sys.argv if re.search("[\udc80-\udcff]", each)]:
            return f"the argument {undecoded[-1]} is not UTF-8. Type it again in a UTF-8 terminal."
        case MemoryError():
            return "out of memory. Split the input, or lower --workers."
    return f"a fault in kgeval itself ({type(error).__name__}: {error}). Set KGEVAL_DEBUG=1 for a traceback to report."


def _leave(code: int) -> NoReturn:
    """Exit, dropping a broken stdout: Python would flush it again on the way out, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


@contextlib.contextmanager
def _stopping_cleanly() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def terminate(number: int, _: object) -> None:
        raise _Terminated(number)

    with contextlib.ExitStack() as stack:
        for number in _STOPPING_SIGNALS:
            # As under nohup.
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, terminate))
        yield
