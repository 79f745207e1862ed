"""Triples in CSV, TSV or JSON, under the names that their columns usually have."""

import difflib
import logging
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from kgeval.io.decimal_commas import use_decimal_points
from kgeval.io.json_lines import sound_json_rows
from kgeval.io.json_text import JSON_LINES_SUFFIXES, first_keys
from kgeval.io.structured import StructuredFile
from kgeval.io.table import Row, column_name, read_table
from kgeval.io.text import name_as_text, opening_of
from kgeval.model.claims import Capability
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.namesakes import split_namesakes
from kgeval.read.importers.records import add_record, triple_fields

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

# The first of a key's names that a table has is the one that is used.
_COLUMNS = {
    "s": ("subject", "s", "sub", "subj", "head", "entity1", "source"),
    "p": ("predicate", "p", "relation", "rel", "pred", "relationship", "property", "edge", "type"),
    "o": ("object", "o", "obj", "tail", "entity2", "target", "value"),
    "s_type": ("subject_type", "head_type", "source_type", "entity1_type"),
    "o_type": ("object_type", "tail_type", "target_type", "entity2_type"),
    "a": ("quote", "anchor", "a"),
    "c": ("confidence", "c"),
    "h": ("hypothesis", "h"),
    "not": ("negated", "not"),
    "from": ("valid_from", "from"),
    "to": ("valid_to", "to"),
    "q": ("qualifiers", "q"),
    "doc": ("document", "doc", "slug", "doc_id", "document_id"),
}
_WRAPPERS = ("triples", "triplets")
_CARRIED_BY: dict[Capability, tuple[str, ...]] = {"anchors": ("a",), "flags": ("h", "not"), "times": ("from", "to")}
_JSON = re.compile(
    r'\s*+(?:\{\s*"trip(?:le|let)s"\s*:\s*+)?'
    r'(?:\[\s*\[\s*"|\[?\s*\{[^{}]*"(?:subject|sub|subj|head|entity1|source)"\s*:\s*+(?!"ex:))',
    re.IGNORECASE,
)

_log = logging.getLogger(__name__)


def recognises(path: File) -> bool:
    opening = opening_of(path)
    is_json = _JSON.match(opening) and not re.search(r'"(?:s|claims)"\s*:', opening)
    return path.suffix.lower() in TABLE_SUFFIXES or bool(is_json)


def opens_with_a_triple(path: File) -> bool:
    """Return whether the first object of a JSON file has a subject, a predicate and an object."""
    return _columns_among(first_keys(path)).keys() >= set("spo")


def read(path: File) -> Imported:
    rows = list(triple_rows(path))
    present = {key for _, fields in rows for key in fields}
    imported = Imported(frozenset(capability for capability, keys in _CARRIED_BY.items() if present.isdisjoint(keys)))
    imported.findings += split_namesakes(rows, name_as_text(path.name))
    for line, fields in rows:
        add_record(imported, fields, name_as_text(path.name), line)
    return imported


def triple_rows(path: File) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Yield each row's line, and its cells by the keys of a claim."""
    for line, row in _rows(path):
        if isinstance(row, dict):
            cells = {column_name(key): value for key, value in row.items()}
            yield line, {key: _cell(key, cells[name]) for key, name in _columns_among(cells).items()}
        else:
            yield line, triple_fields(row)


def _columns_among(present: Collection[str]) -> dict[str, str]:
    """Return the column that is used for each key of a claim."""
    return {key: name for key, names in _COLUMNS.items() for name in reversed(names) if name in present}


def _rows(path: File) -> Iterator[tuple[int | None, Any]]:
    if path.suffix.lower() in JSON_LINES_SUFFIXES:
        yield from sound_json_rows(path)
    elif opening_of(path).lstrip().startswith(("[", "{")) and path.suffix.lower() not in TABLE_SUFFIXES:
        yield from _json_rows(StructuredFile(path))
    else:
        yield from _table_rows(path)


def _json_rows(file: StructuredFile) -> list[tuple[int | None, Any]]:
    rows, location = file.data, []
    if isinstance(rows, dict) and (wrappers := [key for key in rows if key.lower() in _WRAPPERS]):
        rows, location = rows[wrappers[0]], wrappers[:1]
    rows = rows if isinstance(rows, list) else [rows]
    return [(file.line((*location, index)), row) for index, row in enumerate(rows)]


def _table_rows(path: File) -> list[Row]:
    known = {name for names in _COLUMNS.values() for name in names}
    table = read_table(path, *(_COLUMNS[key] for key in "spo"), optional=known)
    absent = known.difference(table.columns)
    for column in table.columns:
        if column not in known and (meant := difflib.get_close_matches(column, absent, n=1, cutoff=0.85)):
            _log.warning("%s: the column '%s' is not read. Did you mean '%s'?", path.name, column, meant[0])
    numeric = [name for key, name in _columns_among(table.columns).items() if key in ("o", "c")]
    use_decimal_points(table, numeric, path)
    return table.rows


def _cell(key: str, value: Any) -> Any:
    """A table holds qualifiers as JSON. Anything else there is left as it is, for the claim's reader to refuse."""
    if key == "q" and isinstance(value, str):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(value, type=dict[str, Any])
    return (value.strip() or None) if isinstance(value, str) else value
