"""A slip in naming an output must not cost the user a file that the command reads.

The guard goes by the files that the process opens, so it holds for every command and option with no list of them.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError


class _Clash(BaseException):
    """Not an Exception: a reader would take that for one bad file, and go on."""


@dataclass
class _Guard:
    # Each output, with the option that names it.
    outputs: dict[Path, str] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)
    trees: set[Path] = field(default_factory=set)


# One, while a command runs. A program that calls the library has none.
_guards: list[_Guard] = []


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Raise KgevalError as soon as one file is known to be both an input and an output, in either order."""
    _listen_for_opened_files()
    _guards.append(_Guard())
    try:
        yield
    except _Clash as clash:
        output, option = clash.args
        raise KgevalError("is an input of this command", f"Give {option} another place.", output) from None
    finally:
        _guards.pop()


def note_output(path: Path, option: str) -> None:
    for guard in _guards:
        guard.outputs[path] = option
        is_read = os.path.isfile(path) and any(_is_same_file(path, each) for each in list(guard.files))  # noqa: PTH113
        if is_read or any(_is_inside(path, tree) for tree in guard.trees):
            raise _Clash(path, option)


def note_input(path: str | Path) -> None:
    """Files that Python opens are noted by themselves. This is for one that belongs to the input, and is not opened."""
    for guard in _guards:
        guard.files.add(os.fspath(path))
        for output, option in guard.outputs.items():
            if _is_same_file(output, path):
                raise _Clash(output, option)


def note_input_tree(path: Path) -> None:
    """Note a path and all that is or will be below it, for a library that opens files without Python."""
    for guard in _guards:
        guard.trees.add(path)
        for output, option in guard.outputs.items():
            if _is_inside(output, path):
                raise _Clash(output, option)


def _is_same_file(output: Path, other: str | Path) -> bool:
    try:
        return output.is_file() and output.samefile(other)
    except (OSError, ValueError):
        return False


def _is_inside(output: Path, tree: Path) -> bool:
    return Path(os.path.realpath(output)).is_relative_to(os.path.realpath(tree))


@cache
def _listen_for_opened_files() -> None:
    def listen(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
                note_input(os.fsdecode(arguments[0]))
        elif event == "sqlite3.connect":
            note_input(os.fsdecode(arguments[0]))

    sys.addaudithook(listen)
