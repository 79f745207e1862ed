"""A user's wiki pipeline, driven as a Python object."""

import asyncio
import importlib
import inspect
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, Protocol

from kgeval.errors import KgevalError


class WikiSystem(Protocol):
    """It may also have `ask(question, wiki)`, which returns text or `{"answer", "citations"}`."""

    def ingest(self, document: Path, wiki: Path) -> object: ...


class _OutOfTime(BaseException):
    """Not an Exception, which a pipeline's own retries would swallow."""


class PythonSystem:
    def __init__(self, system: WikiSystem | str, seconds: float) -> None:
        self.name = system if isinstance(system, str) else getattr(system, "__name__", type(system).__qualname__)
        with _users_code(f"loading '{self.name}'", "Mend it, or name it as MODULE or MODULE:OBJECT."):
            self._system = _imported(system) if isinstance(system, str) else system
        if not hasattr(self._system, "ingest"):
            raise KgevalError(f"'{self.name}' has no ingest", "Give it ingest(document, wiki).")
        self._seconds = seconds
        self.can_ask = hasattr(self._system, "ask")

    def ingest(self, document: Path, wiki: Path) -> None:
        self._call("ingest", document, wiki)

    def ask(self, question: str, wiki: Path) -> object:
        return self._call("ask", question, wiki)

    def _call(self, method: str, *arguments: object) -> object:
        try:
            with _users_code(f"`{method}`"), _time_limit(self._seconds):
                result = getattr(self._system, method)(*arguments)
                return asyncio.run(result) if inspect.iscoroutine(result) else result
        except _OutOfTime:
            raise KgevalError(f"`{method}` was stopped after {self._seconds:g} s", "Raise --timeout.") from None


@contextmanager
def _users_code(what: str, remedy: str = "") -> Iterator[None]:
    try:
        # What it prints must not end up in the report on stdout.
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise KgevalError(f"{what} raised {type(error).__name__}: {error}", remedy) from error


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Limit the time by a signal, so the object stays in its process and thread. Only Unix's main thread can."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise _OutOfTime

    earlier_handler = signal.signal(signal.SIGALRM, expire)
    earlier_timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier_timer)
        signal.signal(signal.SIGALRM, earlier_handler)


def _imported(name: str) -> Any:
    here = str(Path.cwd())
    # As under `python -m`. It stays, since the pipeline may import more of its own modules later.
    if here not in sys.path:
        sys.path.insert(0, here)
    module, _, attribute = name.partition(":")
    found = getattr(importlib.import_module(module), attribute) if attribute else importlib.import_module(module)
    return found() if isinstance(found, type) else found
