"""Rows of JSON Lines, or of one JSON array, each with its line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.formats.text import composed, read_text


def json_rows(path: Path) -> Iterator[tuple[int, dict[str, Any] | KgevalError]]:
    """A row that can't be read comes as its error, so that the caller may go on. Numbers stay as written."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        rows = _decoded(text, path, 1)
        yield from ((1, _checked(row, path, 1)) for row in (rows if isinstance(rows, list) else [rows]))
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, _checked(_decoded(line, path, number), path, number)


def _decoded(text: str, path: Path, line: int) -> Any:
    try:
        value = json.loads(composed(text), parse_int=str, parse_float=str, strict=False)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        return KgevalError(f"is not valid JSON: {error.msg}", "Mend the syntax there.", path, line + error.lineno - 1)
    except (RecursionError, UnicodeEncodeError):
        return KgevalError("nests too deeply, or has half of a \\u surrogate pair", "Mend the row.", path, line)
    return value


def _checked(row: Any, path: Path, line: int) -> dict[str, Any] | KgevalError:
    if isinstance(row, dict | KgevalError):
        return row
    return KgevalError("is not a JSON object", "Write one object a line.", path, line)
