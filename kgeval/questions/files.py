"""The JSON, JSON Lines and CSV files that pass between stages."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from kgeval.errors import KgevalError
from kgeval.formats.output import replacing, write_text
from kgeval.formats.table import table_text
from kgeval.formats.text import read_text

T = TypeVar("T")


def read_json(path: Path, schema: type[T], remedy: str) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=schema)
    except (msgspec.DecodeError, RecursionError) as error:
        raise KgevalError(f"can't be read: {error}", remedy, path) from error


def read_lines(path: Path, schema: type[T], remedy: str) -> Iterator[T]:
    decoder = msgspec.json.Decoder(schema)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                yield decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise KgevalError(f"can't be read: {error}", remedy, path, number) from error


def write_json(path: Path, value: object) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")


def write_lines(path: Path, rows: Iterable[object]) -> None:
    """Slashes are escaped, as in MUSART's files."""
    with replacing(path) as file:
        file.writelines(msgspec.json.encode(row).replace(b"/", b"\\/") + b"\n" for row in rows)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, table_text([header, *rows]))
