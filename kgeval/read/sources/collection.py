"""Documents that are the rows of one file, each with an id and a text."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import sound_json_rows
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES
from kgeval.io.syntax.table import column_name, read_table
from kgeval.model.files import File
from kgeval.read.importers.parquet import parquet_rows

_IDS = ("id", "doc_id", "document_id", "slug", "custom_id", "doc", "name", "file_name", "title")
_TEXTS = ("text", "content", "page_content", "body", "document")


def documents_in(path: File) -> dict[str, str]:
    """Return each document's text, by its id."""
    found: dict[str, str] = {}
    for line, row in _rows(path):
        cells = {column_name(key): value for key, value in row.items() if value is not None}
        slug, text = (next((cells[name] for name in names if name in cells), None) for names in (_IDS, _TEXTS))
        if slug in (None, "") or not isinstance(text, str):
            raise KgevalError(
                "this row lacks its id or its text", "Give each document an `id` and a `text`.", path, line
            )
        if found.setdefault(str(slug), text) != text:
            raise KgevalError(f"has two texts with the id {slug}", "Give each document its own.", path, line)
    return found


def _rows(path: File) -> Iterable[tuple[int, dict[str, Any]]]:
    suffix = path.suffix.lower()
    if suffix == ".parquet" and isinstance(path, Path):
        return enumerate(parquet_rows(path, (), (*_IDS, *_TEXTS)), 1)
    if suffix in (".csv", ".tsv"):
        return read_table(path, _IDS, _TEXTS).rows
    if suffix in (".json", *JSON_LINES_SUFFIXES):
        return sound_json_rows(path)
    raise KgevalError(
        "is not a folder", "Give one document with --doc; or JSON Lines, CSV or parquet of ids and texts.", path
    )
