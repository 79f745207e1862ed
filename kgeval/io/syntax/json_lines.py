"""Rows of JSON Lines, or of one JSON array, each with its line."""

import re
from collections.abc import Iterator
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_text import lines_in_json, parse_json
from kgeval.io.text import read_text
from kgeval.model.files import File

Row = dict[str, Any]


def json_rows(path: File) -> Iterator[tuple[int, Row | KgevalError]]:
    """Yield each line's number and its row, or its error so that the caller may go on. Numbers stay as written."""
    text = read_text(path)
    if text.strip() and "{" not in text and "[" not in text:
        raise KgevalError("is not JSON Lines", "Write one JSON object a line.", path, 1)
    if re.match(r"\s*\[\s*[\[{\]]", text):
        rows, lines = _decoded(text, path, 1), lines_in_json(text)
        items = rows if isinstance(rows, list) else [rows]
        numbered: Iterator[tuple[int, Any]] = ((lines.get((index,), 1), row) for index, row in enumerate(items))
    else:
        numbered = ((line, _decoded(row, path, line)) for line, row in enumerate(text.split("\n"), 1) if row.strip())
    for line, row in numbered:
        if not isinstance(row, dict | KgevalError):
            row = KgevalError("is not a JSON object", "Write one object a line.", path, line)
        yield line, row


def sound_json_rows(path: File) -> Iterator[tuple[int, Row]]:
    """Yield each line's number and its row, and raise at the first row that can't be read."""
    for line, row in json_rows(path):
        if isinstance(row, KgevalError):
            raise row
        yield line, row


def _decoded(text: str, path: File, line: int) -> Any:
    try:
        return parse_json(text, path, line)
    except KgevalError as error:
        return error
