"""The one place where files are found and bytes become text."""

import codecs
import unicodedata
from collections.abc import Collection
from os import PathLike
from pathlib import Path

from kgeval.errors import KgevalError

AnyPath = str | PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def read_text(path: Path) -> str:
    """A file's text, with no byte-order mark and with LF line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise KgevalError(f"can't be read ({error.strerror})", "Check the path.", path) from error
    text = _decode(data)
    if text is None:
        raise KgevalError("is not text in UTF-8, UTF-16 or Windows-1252", "Save it as UTF-8.", path)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def opening_of(path: Path) -> str:
    """The start of a file, roughly decoded: enough to tell its format by."""
    try:
        with path.open("rb") as file:
            return file.read(4000).replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")
    except OSError:
        return ""


def _decode(data: bytes) -> str | None:
    if b"\0" not in data:
        try:
            # Incremental, so that output cut in mid-character is still read as UTF-8.
            decoder = codecs.getincrementaldecoder("utf-8")()
            text = decoder.decode(data)
            if not decoder.getstate()[0]:
                return text
            if not text.isascii():
                return text + "\ufffd"
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return None if best is None or "\0" in str(best) else str(best)


def composed(text: str) -> str:
    """Text in the form that is compared: NFC, with LF line ends."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def files_in(folder: Path, suffixes: Collection[str], *, recursive: bool = False) -> list[Path]:
    """The files with one of these suffixes, in any letter case, sorted. Hidden files are passed over."""
    if not folder.is_dir():
        raise KgevalError("is not a folder", "Check the path.", folder)
    return sorted(
        path
        for path in (folder.rglob("*") if recursive else folder.iterdir())
        if path.suffix.lower() in suffixes
        and not any(part.startswith(".") or part == "__MACOSX" for part in path.relative_to(folder).parts)
        and path.is_file()
    )


def child_named(folder: Path, *names: str) -> Path | None:
    """The one entry of a folder that has one of these names, in any letter case."""
    found = sorted(path for path in folder.iterdir() if path.name.lower() in names)
    if len(found) > 1:
        raise KgevalError(f"has both {found[0].name} and {found[1].name}", "Keep one of them.", folder)
    return found[0] if found else None
