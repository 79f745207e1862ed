"""What a reader is given: a path, or a value that stands in for a file or a folder."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeGuard

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class InMemory:
    """A file's text, or a folder's files, with as much of a Path's interface as the readers use."""

    name: str
    stem: str
    suffix: str = ""
    text: str = ""
    files: tuple["InMemory", ...] | None = None

    def is_dir(self) -> bool:
        return self.files is not None

    def is_file(self) -> bool:
        return self.files is None

    def __str__(self) -> str:
        return self.name


File = Path | InMemory


def is_folder(file: File) -> TypeGuard[Path]:
    """Return whether this is a folder on disk."""
    return isinstance(file, Path) and file.is_dir()
