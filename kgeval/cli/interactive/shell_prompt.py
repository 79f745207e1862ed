"""Editing at the shell's prompt: when an entry is whole, completion, highlighting and history."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from propcache import cached_property
from pygments.lexers.rdf import SparqlLexer

from kgeval.api.query import QuerySession
from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES
from kgeval.graph.sparql.parameters import declared_parameters
from kgeval.graph.sparql.saved import is_sparql, saved_queries
from kgeval.graph.sparql.templates import QueryTemplate

_KEYWORDS = str.split(
    "SELECT DISTINCT ASK CONSTRUCT DESCRIBE WHERE FILTER OPTIONAL UNION GRAPH VALUES BIND EXISTS GROUP ORDER "
    "HAVING LIMIT OFFSET COUNT PREFIX"
)


def is_complete(entry: str) -> bool:
    """Return whether an entry can run. A longer query needs `;` or an empty line: ORDER BY may follow its brace."""
    if not is_sparql(entry) or entry.lstrip()[:1] in ":.\\":
        return True
    braces = [token["brace"] for token in QueryTemplate("", entry).tokens if token["brace"]]
    if braces.count("{") > braces.count("}"):
        return bool(re.search(r"\n\s*\n\s*$", entry))
    if entry.rstrip().endswith(";"):
        return True
    if "\n" in entry:
        return bool(re.search(r"\n[ \t]*$", entry)) and (bool(braces) or bool(re.search(r"\n\s*\n\s*$", entry)))
    is_template = re.match(r"(?i)\s*CONSTRUCT\s*\{[^{]*$", entry)
    return (bool(braces) and not is_template) or bool(re.match(r"(?i)\s*DESCRIBE [^?]", entry))


class ShellCompleter(Completer):
    def __init__(self, session: QuerySession, commands: Iterable[str]) -> None:
        self._session = session
        self._commands = [f":{name}" for name in commands]

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        word = re.split(r"[\s{}()/|^,;]", before)[-1]
        for candidate in self._candidates(before[: len(before) - len(word)].split(), word):
            if candidate.lower().startswith(word.lower()):
                yield Completion(candidate, -len(word))

    def _candidates(self, earlier: list[str], word: str) -> Iterable[str]:
        try:
            saved = saved_queries(self._session.folder)
            if not earlier or earlier in ([":run"], [":show"]):
                return [*saved, *self._commands, *sorted(_KEYWORDS)]
            if name := next((name for name in earlier[:2] if name in saved), None):
                return [f"{parameter.name}=" for parameter in declared_parameters(saved[name])]
            return self._predicates if ":" in word else [*(f"{prefix}:" for prefix in PREFIXES), *sorted(_KEYWORDS)]
        except KgevalError:
            # A busy store or a bad file is reported when a query runs, not in the middle of typing.
            return []

    @cached_property
    def _predicates(self) -> list[str]:
        return self._session.predicates()


def prompt_reader(completer: Completer, status: Callable[[], str]) -> Callable[[], str]:
    keys = KeyBindings()

    @keys.add("enter")
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    session: PromptSession[str] = PromptSession(
        "kgeval> ",
        multiline=True,
        prompt_continuation="    ... ",
        lexer=PygmentsLexer(SparqlLexer),
        completer=completer,
        complete_while_typing=False,
        history=_history(),
        key_bindings=keys,
        bottom_toolbar=lambda: f"{status()} | ; or an empty line runs a longer query | Tab completes",
    )
    return session.prompt


def _history() -> History:
    try:
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "kgeval"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "history").touch(0o600)
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(folder / "history")
