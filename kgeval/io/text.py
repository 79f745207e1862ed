"""The one place where files are found and bytes become text."""

import os
import re
import stat
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.limits import MAX_FILE_BYTES, MAX_PIPE_BYTES, too_large
from kgeval.model.files import AnyPath, File, InMemory

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# UTF-8's accented letters and curly quotes, as they look when it is taken for Windows-1252.
_MOJIBAKE = re.compile("Ã[\u00a1-\u00bf]|â€")
# Hidden files, Office's lock files, and what macOS adds to an archive.
_STRAY = (".", "~$", "__MACOSX")
_AS_TEXT = "Save it as plain text in UTF-8: a spreadsheet as CSV, and an archive unpacked."


class Listing(NamedTuple):
    files: list[Path]
    # An error for each entry that may not be read.
    refused: list[KgevalError]


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def read_text(path: File, limit: int = MAX_FILE_BYTES) -> str:
    """Return a file's text, with no byte-order mark and with LF line ends. `limit` is in bytes."""
    text = path.text.encode(errors="replace").decode() if isinstance(path, InMemory) else _read_decoded(path, limit)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise KgevalError("has a NUL byte, so it is not text", _AS_TEXT, path, line)
    return _with_line_feeds(text.removeprefix("\ufeff"))


def _read_decoded(path: Path, limit: int) -> str:
    try:
        data = _read_bytes(path, limit)
    except OSError as error:
        raise unreadable(path, error) from error
    text, encoding = _decode(data)
    if encoding is None or (encoding == "cp1252" and _MOJIBAKE.search(text)):
        raise KgevalError("is not text in one of UTF-8, UTF-16 and Windows-1252", _AS_TEXT, path)
    return text


def unreadable(path: File, error: OSError) -> KgevalError:
    return KgevalError(f"can't be read ({error.strerror})", "Check the path.", path)


def opening_of(path: File, size: int = 4000) -> str:
    """Return the start of a file: enough to tell its format by. A pipe has none, as it can be read once."""
    if isinstance(path, InMemory):
        return path.text[:size]
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return ""
    try:
        with path.open("rb") as file:
            return _decode(file.read(size))[0]
    except OSError:
        return ""


def _read_bytes(path: Path, limit: int) -> bytes:
    status = path.stat()
    if stat.S_ISFIFO(status.st_mode):
        return _read_pipe(path, min(limit, MAX_PIPE_BYTES))
    if not stat.S_ISREG(status.st_mode):
        kind = "folder" if stat.S_ISDIR(status.st_mode) else "device"
        raise KgevalError(f"is a {kind}, not a file", "Give a file.", path)
    if status.st_size > limit:
        raise KgevalError(too_large(limit), "Split it, or check that it is the right file.", path)
    with path.open("rb", buffering=0) as file:
        return file.readall()


def _read_pipe(path: Path, limit: int) -> bytes:
    # A plain open would wait for ever for a writer.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as pipe:
        os.set_blocking(pipe.fileno(), True)
        data = pipe.read(limit + 1)
    if not data or len(data) > limit:
        problem = too_large(limit) if data else "gave nothing"
        raise KgevalError(f"is a pipe that {problem}", "Save its content to a file, and give that.", path)
    return data


def _decode(data: bytes) -> tuple[str, str | None]:
    """Return the text and its encoding, which is None if the bytes are not text."""
    # chardet would slow a check of many small files by a quarter, and takes ASCII with colour codes for binary.
    # UTF-16 with no byte-order mark can be valid UTF-8, but opens with a NUL.
    if b"\0" not in data[:2]:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), "utf-8"
    import chardet

    # By default it looks at only 200 kB, and would misread a file whose first accent comes later.
    encoding = chardet.detect(
        data, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]
    # Output may be cut in mid-character.
    return data.decode(encoding, errors="replace") if encoding else "", encoding


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def composed(text: str) -> str:
    """Return text in the form that is compared: NFC, with LF line ends."""
    return unicodedata.normalize("NFC", _with_line_feeds(text))


def name_as_text(name: str) -> str:
    """Return a file's name in the form that is compared, whatever the encoding that it is stored in."""
    if name.isascii():
        return name
    stored = name.encode(errors="surrogateescape")
    try:
        return composed(stored.decode())
    except UnicodeDecodeError:
        return stored.decode("cp1252", errors="backslashreplace")


def files_in(folder: Path, suffixes: Collection[str], *, recursive: bool = False) -> list[Path]:
    """Return the files with one of these suffixes, in any letter case, sorted. Raises if one may not be read."""
    listing = list_folder(folder, suffixes, recursive=recursive)
    if listing.refused:
        raise listing.refused[0]
    return listing.files


def members_of(folder: File, suffixes: Collection[str]) -> Sequence[File]:
    """Return the files directly in a folder, on disk or in memory, that have one of these suffixes."""
    if isinstance(folder, Path):
        return files_in(folder, suffixes)
    if folder.files is None:
        raise KgevalError("is not a folder", "Give a folder's path, or a dict by document.", folder)
    return [file for file in folder.files if file.suffix in suffixes]


def list_folder(folder: Path, suffixes: Collection[str], *, recursive: bool = False) -> Listing:
    """List the files with these suffixes, less stray ones. A link is followed only to a file inside the folder."""
    if not folder.is_dir():
        raise KgevalError("is not a folder", "Check the path.", folder)
    listing, endings = Listing([], []), tuple(suffixes)
    waiting = [(folder, entry) for entry in reversed(_entries(folder))]
    while waiting:
        parent, entry = waiting.pop()
        is_wanted = entry.name.lower().endswith(endings)
        try:
            if entry.is_symlink():
                if is_wanted or (recursive and os.path.isdir(entry)):  # noqa: PTH112
                    _check_link(parent / entry.name, folder)
            elif recursive and entry.is_dir():
                inner = parent / entry.name
                waiting += ((inner, each) for each in reversed(_entries(inner)))
            if is_wanted and entry.is_file():
                listing.files.append(parent / entry.name)
            elif is_wanted and not entry.is_dir():
                raise KgevalError("is a pipe or a device, not a file", "Move it out of the folder.", entry.path)
        except KgevalError as error:
            listing.refused.append(error)
    return listing


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            kept = [entry for entry in entries if not entry.name.startswith(_STRAY)]
    except OSError as error:
        raise unreadable(folder, error) from error
    return sorted(kept, key=lambda entry: (name_as_text(entry.name), entry.name))


def _check_link(link: Path, folder: Path) -> None:
    try:
        target = Path(os.path.realpath(link, strict=True))
    except OSError as error:
        raise KgevalError(f"is a broken link ({error.strerror})", "Mend it, or delete it.", link) from error
    if not target.is_relative_to(folder.resolve()):
        raise KgevalError("is a link that leads out of its folder", "Copy what it leads to into the folder.", link)


def child_named(folder: Path, *names: str) -> Path | None:
    """Return the one entry of a folder that has one of these names, in any letter case."""
    found = [entry.name for entry in _entries(folder) if entry.name.lower() in names]
    if len(found) > 1:
        raise KgevalError(f"has both {found[0]} and {found[1]}", "Keep one of them.", folder)
    return folder / found[0] if found else None
