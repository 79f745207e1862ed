"""A user's wiki pipeline, driven through its own commands."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from kgeval.errors import KgevalError

Command = str | Sequence[str]


class CommandSystem:
    """A command is split into arguments once, and never seen by a shell, so a question can't become code."""

    def __init__(self, ingest: Command, ask: Command | None, seconds: float) -> None:
        self._ingest, self._seconds = _arguments(ingest), seconds
        self._ask = _arguments(ask) if ask else None
        self.can_ask = ask is not None

    def ingest(self, document: Path, wiki: Path) -> None:
        self._run(self._ingest, {"doc": str(document), "wiki": str(wiki)})

    def ask(self, question: str, wiki: Path) -> object:
        assert self._ask
        printed = self._run(self._ask, {"question": question, "wiki": str(wiki)}).strip()
        with contextlib.suppress(ValueError):
            if isinstance(reply := json.loads(printed), dict) and "answer" in reply:
                return reply
        return printed

    def _run(self, template: list[str], values: dict[str, str]) -> str:
        placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
        arguments = [placeholder.sub(lambda found: values[found[1]], part) for part in template]
        if not any(map(placeholder.search, template)):
            arguments += values.values()
        try:
            process = subprocess.Popen(
                arguments,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise KgevalError(f"`{template[0]}` can't be run ({error})", "Check the command.") from None
        with process:
            try:
                printed, complaint = process.communicate(timeout=self._seconds)
            except BaseException as error:
                # Its children go with it.
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                if isinstance(error, subprocess.TimeoutExpired):
                    raise KgevalError(
                        f"`{template[0]}` was stopped after {self._seconds:g} s", "Raise --timeout."
                    ) from None
                raise
        if process.returncode:
            last = complaint.decode(errors="replace").strip().splitlines()[-1:]
            raise KgevalError(": ".join([f"`{template[0]}` exited with {process.returncode}", *last]))
        return printed.decode(errors="replace")


def _arguments(command: Command) -> list[str]:
    try:
        arguments = shlex.split(command) if isinstance(command, str) else [str(part) for part in command]
    except ValueError as error:
        raise KgevalError(
            f"the command `{command}` can't be split into arguments ({error})", "Close its quotes."
        ) from None
    if not arguments or {"|", "&&", ";", ">", "<"} & set(arguments):
        raise KgevalError(f"`{command}` is not one command with arguments", "No shell runs it: put it in a script.")
    return arguments
