"""A user's wiki pipeline, driven as a Python object."""

import asyncio
import importlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any, Protocol

from kgeval.errors import KgevalError
from kgeval.io.time_limits import OutOfTime, alarm_after, has_an_alarm


class WikiSystem(Protocol):
    """It may also have `ask(question, wiki)`, which returns text or `{"answer", "citations"}`."""

    def ingest(self, document: Path, wiki: Path) -> object: ...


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
        # The object stays in its process and thread, so only an alarm can stop it.
        time_limit = alarm_after(self._seconds) if has_an_alarm() else nullcontext()
        try:
            with _users_code(f"`{method}`"), time_limit:
                result = getattr(self._system, method)(*arguments)
                return asyncio.run(result) if inspect.iscoroutine(result) else result
        except OutOfTime:
            raise KgevalError(f"`{method}` was stopped after {self._seconds:g} s", "Raise --timeout.") from None


@contextmanager
def _users_code(what: str, remedy: str = "") -> Iterator[None]:
    try:
        # What it prints must not end up in the report on stdout.
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise KgevalError(f"{what} raised {type(error).__name__}: {error}", remedy) from error


def _imported(name: str) -> Any:
    here = str(Path.cwd())
    # As under `python -m`. It stays, since the pipeline may import more of its own modules later.
    if here not in sys.path:
        sys.path.insert(0, here)
    module, _, attribute = name.partition(":")
    found = getattr(importlib.import_module(module), attribute) if attribute else importlib.import_module(module)
    return found() if isinstance(found, type) else found
