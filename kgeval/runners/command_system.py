"""A user's wiki pipeline, driven through its own commands."""

import contextlib
import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from kgeval.errors import KgevalError
from kgeval.io.processes import child_process, split_command

Command = str | Sequence[str]
LONGEST_ANSWER = 1_000_000


class CommandSystem:
    """A command is split into arguments once, and never seen by a shell, so a question can't become code."""

    def __init__(self, ingest: Command, ask: Command | None, seconds: float) -> None:
        self._ingest, self._seconds = _arguments(ingest, ("{doc}", "{wiki}")), seconds
        self._ask = [] if ask is None else _arguments(ask, ("{question}", "{wiki}"))
        self.can_ask = ask is not None
        self.name = json.dumps([self._ingest, self._ask])

    def ingest(self, document: Path, wiki: Path) -> None:
        self._run(_filled(self._ingest, {"doc": str(document), "wiki": str(wiki)}), subprocess.DEVNULL)

    def ask(self, question: str, wiki: Path) -> object:
        with TemporaryFile() as stdout:
            self._run(_filled(self._ask, {"question": question, "wiki": str(wiki)}), stdout)
            if stdout.tell() > LONGEST_ANSWER:
                raise KgevalError(f"`{self._ask[0]}` printed over {LONGEST_ANSWER:,} bytes", "Print only the answer.")
            printed = _end_of(stdout, LONGEST_ANSWER)
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(printed), dict) and "answer" in reply:
                return reply
        return printed

    def _run(self, arguments: list[str], stdout: IO[bytes] | int) -> None:
        """Run a command with its output in files: a pipe would fill memory, and stay open for a child left running."""
        program = arguments[0]
        with TemporaryFile() as stderr:
            try:
                with child_process(arguments, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr) as process:
                    process.wait(self._seconds)
            except (OSError, ValueError) as error:
                raise KgevalError(f"`{program}` can't be run ({error})", "Check the command.") from None
            except subprocess.TimeoutExpired:
                raise KgevalError(f"`{program}` was stopped after {self._seconds:g} s", "Raise --timeout.") from None
            if process.returncode:
                last_line = _end_of(stderr, 500).splitlines()[-1:]
                raise KgevalError(": ".join([f"`{program}` exited with {process.returncode}", *last_line]))


def _filled(template: list[str], values: dict[str, str]) -> list[str]:
    placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
    if not any(map(placeholder.search, template)):
        return [*template, *values.values()]
    return [placeholder.sub(lambda found: values[found[1]], part) for part in template]


def _end_of(file: IO[bytes], size: int) -> str:
    file.seek(max(0, file.tell() - size))
    return file.read(size).decode("utf-8-sig", errors="replace").strip()


def _arguments(command: Command, placeholders: Sequence[str]) -> list[str]:
    try:
        arguments = split_command(command) if isinstance(command, str) else [str(part) for part in command]
    except ValueError as error:
        problem = f"the command `{command}` can't be split into arguments ({error})"
        raise KgevalError(problem, "Close its quotes.") from None
    if not arguments or {"|", "&&", ";", ">", "<"} & set(arguments):
        raise KgevalError(f"`{command}` is not one command with arguments", "No shell runs it: put it in a script.")
    for part in arguments:
        if re.fullmatch(r"\{\w+\}", part) and part not in placeholders:
            raise KgevalError(f"`{command}` has the unknown placeholder {part}", f"Use {' and '.join(placeholders)}.")
    return arguments
