"""The commands of `kgeval shell`, and its loop."""

import signal
import sys
import time
from collections.abc import Callable, Iterator

import click

from kgeval.api.query import QuerySession, times_for
from kgeval.cli.interactive.shell_prompt import ShellCompleter, is_complete, prompt_reader
from kgeval.cli.options import RESULT_FORMATS, emit, named_values, show_error
from kgeval.errors import KgevalError, choose_from, require_one_of
from kgeval.graph.sparql.saved import find_query, is_sparql, save_query, saved_queries
from kgeval.io.processes import split_command
from kgeval.reports.plain_text import printable
from kgeval.reports.query_results import render_query_list, render_result

_HELP = """\
Type SPARQL. A whole query on one line runs at once; end a longer one with ; or an empty line.
NAME [PARAM=VALUE]...   run a saved query or a query file
:list                   list the saved queries
:show NAME              print a saved query
:save NAME [PURPOSE]    save the last query in your queries folder
:valid-at [TIME]        see only what holds at a time; with no time, at any
:known-at [TIME]        see the store as it was; with no time, as it is
:format [FORMAT]        table, csv, tsv, json or turtle
:quit                   leave; so does Ctrl-D. Ctrl-C stops a query.
"""


class Shell:
    def __init__(self, session: QuerySession, valid_at: str | None, known_at: str | None, form: str | None) -> None:
        times_for(valid_at, known_at)
        self._session = session
        self._valid_at, self._known_at = valid_at, known_at
        self._format = form
        self._last_query: str | None = None
        self._commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: emit(_HELP, None),
            "list": lambda _: emit(render_query_list(saved_queries(session.folder), None, sys.stdout.isatty()), None),
            "show": lambda name: emit(printable(find_query(name, session.folder).text), None),
            "run": self._run_saved,
            "save": self._save,
            "valid-at": lambda when: self._set_times(when, self._known_at),
            "known-at": lambda when: self._set_times(self._valid_at, when),
            "format": self._set_format,
        }

    def loop(self) -> None:
        # Ctrl-C stops only a query here, and SIGTERM must not pass for it.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        entries = self._typed() if sys.stdin.isatty() else _piped()
        for entry in entries:
            if entry.strip().lstrip(":.\\") in ("quit", "exit", "q"):
                return
            try:
                self._execute(entry)
            except KgevalError as error:
                show_error(error)
            except KeyboardInterrupt:
                click.echo("Stopped.", err=True)

    def _typed(self) -> Iterator[str]:
        click.echo("kgeval shell. Type :help for the commands.")
        read = prompt_reader(ShellCompleter(self._session, [*self._commands, "quit"]), self._status)
        while True:
            try:
                yield read()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def _status(self) -> str:
        return f"valid at: {self._valid_at or 'any time'} | known at: {self._known_at or 'now'}"

    def _execute(self, entry: str) -> None:
        text = entry.rstrip().removesuffix(";")
        word, _, rest = text.strip().partition(" ")
        if word[:1] in (":", ".", "\\") and not word.startswith("./"):
            if word[1:] not in self._commands:
                raise KgevalError(f"there is no command {word}", choose_from(word[1:], self._commands, "commands"))
            self._commands[word[1:]](rest.strip())
        elif word == "help":
            emit(_HELP, None)
        elif is_sparql(text):
            self._run(text, {})
            self._last_query = text
        elif word:
            self._run_saved(text)

    def _run_saved(self, text: str) -> None:
        try:
            name, *pairs = split_command(text)
        except ValueError:
            raise KgevalError("that is not a query with its parameters", "Write NAME PARAM='a value'.") from None
        self._run(name, named_values(pairs))

    def _run(self, query: str, params: dict[str, str]) -> None:
        started = time.perf_counter()
        result = self._session.run(query, params, self._valid_at, self._known_at)
        seconds = time.perf_counter() - started
        emit(render_result(result, self._format, sys.stdout.isatty()), None)
        click.secho(f"({seconds * 1000:,.0f} ms)", dim=True, err=True)

    def _save(self, text: str) -> None:
        if self._last_query is None:
            raise KgevalError("there is no query to save", "Run one first.")
        name, _, purpose = text.partition(" ")
        click.echo(f"Saved as {save_query(name, self._last_query, purpose.strip(), self._session.folder)}.")

    def _set_times(self, valid_at: str | None, known_at: str | None) -> None:
        valid_at, known_at = (None if when in ("", "off") else when for when in (valid_at, known_at))
        times_for(valid_at, known_at)
        self._valid_at, self._known_at = valid_at, known_at
        click.echo(self._status())

    def _set_format(self, name: str) -> None:
        if name:
            require_one_of(name, RESULT_FORMATS, "format")
        self._format = name or None


def _piped() -> Iterator[str]:
    entry = ""
    for line in sys.stdin:
        entry += line.rstrip("\n")
        if is_complete(entry):
            yield entry
            entry = ""
        else:
            entry += "\n"
    yield entry
