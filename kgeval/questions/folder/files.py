"""The JSON, JSON Lines and CSV files that pass between stages, as typed values."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.output import replacing, write_text
from kgeval.io.syntax.json_lines import json_rows
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.syntax.table import table_text
from kgeval.model.output.report import to_json
from kgeval.reports.plain_text import spreadsheet_text

T = TypeVar("T")


def read_json(path: Path, schema: type[T], remedy: str) -> T:
    try:
        data = StructuredFile(path).data
    except KgevalError as error:
        raise _with_remedy(error, remedy) from None
    return _converted(data, schema, remedy, path, None)


def read_lines(path: Path, schema: type[T], remedy: str) -> Iterator[T]:
    return (row for _, row in read_numbered_lines(path, schema, remedy))


def read_numbered_lines(path: Path, schema: type[T], remedy: str) -> Iterator[tuple[int, T]]:
    for line, row in json_rows(path):
        if isinstance(row, KgevalError):
            raise _with_remedy(row, remedy)
        yield line, _converted(row, schema, remedy, path, line)


def write_json(path: Path, value: object) -> None:
    write_text(path, to_json(value))


def write_lines(path: Path, rows: Iterable[object]) -> None:
    """Write JSON Lines, with slashes escaped as in MUSART's files."""
    with replacing(path) as file:
        file.writelines(msgspec.json.encode(row).replace(b"/", b"\\/") + b"\n" for row in rows)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, table_text([header, *([spreadsheet_text(str(cell)) for cell in row] for row in rows)]))


def _converted(value: object, schema: type[T], remedy: str, path: Path, line: int | None) -> T:
    try:
        # The readers keep numbers as text.
        return msgspec.convert(value, schema, strict=False)
    except msgspec.ValidationError as error:
        raise KgevalError(f"can't be read: {error}", remedy, path, line) from error


def _with_remedy(error: KgevalError, remedy: str) -> KgevalError:
    return KgevalError(error.problem, f"{error.remedy} {remedy}", error.file, error.line)
