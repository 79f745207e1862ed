"""Triples in CSV, TSV or JSON, under the names that their columns usually have."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.formats.importers.records import add_record
from kgeval.formats.json_lines import json_rows
from kgeval.formats.structured import StructuredFile
from kgeval.formats.table import read_table
from kgeval.formats.text import opening_of
from kgeval.model.claims import Capability
from kgeval.model.imports import Imported

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

# The first of a key's names that a table has is the one that is used.
_COLUMNS = {
    "s": ("subject", "s", "sub", "subj", "head", "entity1", "source"),
    "p": ("predicate", "p", "relation", "rel", "pred", "relationship", "property", "edge", "type"),
    "o": ("object", "o", "obj", "tail", "entity2", "target", "value"),
    "a": ("quote", "anchor", "a"),
    "c": ("confidence", "c"),
    "h": ("hypothesis", "h"),
    "not": ("negated", "not"),
    "from": ("valid_from", "from"),
    "to": ("valid_to", "to"),
    "doc": ("document", "doc", "slug", "doc_id"),
}
_CARRIED_BY: dict[Capability, tuple[str, ...]] = {"anchors": ("a",), "flags": ("h", "not"), "times": ("from", "to")}
_JSON = re.compile(
    r'\s*(?:\{\s*"trip(?:le|let)s"\s*:\s*)?(?:\[\s*\[\s*"|\[?\s*\{[^{}]*"(?i:subject|sub|subj|head|source)"\s*:\s*"(?!ex:))'
)


def recognises(path: Path) -> bool:
    opening = opening_of(path)
    return path.suffix.lower() in TABLE_SUFFIXES or bool(
        _JSON.match(opening) and not re.search(r'"(?:s|claims)"\s*:', opening)
    )


def read(path: Path) -> Imported:
    rows = list(triple_rows(path))
    present = {key for _, fields in rows for key in fields}
    imported = Imported(frozenset(capability for capability, keys in _CARRIED_BY.items() if present.isdisjoint(keys)))
    for line, fields in rows:
        add_record(imported, fields, path.name, line)
    return imported


def triple_rows(path: Path) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Each row's line, and its cells by the keys of a claim."""
    for line, row in _rows(path):
        if isinstance(row, dict):
            cells = {key.strip().lower(): value for key, value in row.items()}
            found = {key: next((name for name in names if name in cells), None) for key, names in _COLUMNS.items()}
            yield line, {key: _cell(cells[name]) for key, name in found.items() if name}
        else:
            yield line, dict(zip("spo", row, strict=True)) if isinstance(row, list) and len(row) == 3 else {"s": row}


def _rows(path: Path) -> Iterator[tuple[int | None, Any]]:
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        for line, row in json_rows(path):
            if isinstance(row, KgevalError):
                raise row
            yield line, row
    elif opening_of(path).lstrip().startswith(("[", "{")) and path.suffix.lower() not in TABLE_SUFFIXES:
        file = StructuredFile(path)
        at = tuple(key for key in ("triples", "triplets") if isinstance(file.data, dict) and key in file.data)[:1]
        rows = file.data[at[0]] if at else file.data
        yield from (
            (file.line((*at, index)), row) for index, row in enumerate(rows if isinstance(rows, list) else [rows])
        )
    else:
        table = read_table(path, *(_COLUMNS[key] for key in "spo"))
        for line, cells in table.rows:
            # A spreadsheet that parts its cells with semicolons writes decimal commas.
            commas = {name: cell.replace(",", ".") for name, cell in cells.items() if re.fullmatch(r"-?\d+,\d+", cell)}
            yield line, cells | commas if table.delimiter == ";" else cells


def _cell(value: Any) -> Any:
    return (value.strip() or None) if isinstance(value, str) else value
