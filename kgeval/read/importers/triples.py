"""Triples in CSV, TSV or JSON, under the names that their columns usually have."""

import difflib
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.syntax.decimal_commas import use_decimal_points
from kgeval.io.syntax.json_lines import json_rows
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES, first_keys
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.syntax.table import Row, read_table
from kgeval.io.syntax.yaml_tree import Location
from kgeval.io.text import name_as_text, opening_of
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.fields import COLUMNS, columns_among, field_name, field_value
from kgeval.read.importers.json_file import records_in
from kgeval.read.importers.property_graph import GraphBuilder
from kgeval.read.importers.records import triple_fields

# The column that holds the text of a row's document.
SOURCE_TEXT = "document_text"
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_WRAPPERS = ("triples", "triplets")
_JSON = re.compile(
    r'\s*+(?:\{\s*"trip(?:le|let)s"\s*:\s*+)?'
    r'(?:\[\s*\[\s*"|\[?\s*\{[^{}]*"(?:subject|sub|subj|head|entity1|source)"\s*:\s*+(?!"ex:))',
    re.IGNORECASE,
)

_log = logging.getLogger(__name__)


def recognises(path: File) -> bool:
    opening = opening_of(path)
    if path.suffix.lower() in TABLE_SUFFIXES or (
        _JSON.match(opening) and not re.search(r'"(?:s|claims)"\s*:', opening)
    ):
        return True
    records = records_in(path)
    return len(records) > 0 and (_is_a_triple(records[0]) or any(map(_list_of_triples, records)))


def opens_with_a_triple(path: File) -> bool:
    """Return whether the first object of a JSON file has a subject, a predicate and an object."""
    return columns_among(first_keys(path)).keys() >= set("spo")


def read(path: File) -> Imported:
    graph = GraphBuilder(name_as_text(path.name))
    for line, row in _rows(path, graph):
        fields = _fields(row)
        if isinstance(row, dict):
            cells = {field_name(key): value for key, value in row.items() if value not in (None, "")}
            used = set(columns_among(list(map(field_name, row))).values())
            fields["doc"] = (
                graph.document(cells.get(SOURCE_TEXT), fields.get("doc")) if SOURCE_TEXT in cells else fields.get("doc")
            )
            fields.setdefault("q", cells.get("properties"))
            graph.drop(cells.keys() - used - {"properties", SOURCE_TEXT}, line)
        graph.row(fields, line)
    return graph.imported()


def triple_rows(path: File) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Yield each row's line, and its cells by the keys of a claim."""
    return ((line, _fields(row)) for line, row in _rows(path))


def _fields(row: Any) -> dict[str, Any]:
    if not isinstance(row, dict):
        return triple_fields(row)
    cells = {field_name(key): value for key, value in row.items()}
    return {key: _cell(key, name, cells[name]) for key, name in columns_among(cells).items()}


def _is_a_triple(row: object) -> bool:
    """Under `s`, or with a subject such as ex:ana, it is a claim in kgeval's own form."""
    fields = _fields(row) if isinstance(row, dict) and "s" not in row else {}
    return fields.keys() >= set("spo") and not str(fields["s"]).startswith("ex:")


def _list_of_triples(wrapper: dict[str, Any]) -> str | None:
    """Return the key under which an object has its triples, whatever other keys it has."""
    named = (key for key in wrapper if key.lower() in _WRAPPERS and wrapper[key] == [])
    return next(
        (key for key, rows in wrapper.items() if isinstance(rows, list) and any(map(_is_a_triple, rows[:5]))),
        next(named, None),
    )


def _rows(path: File, graph: GraphBuilder | None = None) -> Iterator[tuple[int | None, Any]]:
    """With a `graph`, a line that can't be read is a finding of its. Otherwise it is an error."""
    if path.suffix.lower() in JSON_LINES_SUFFIXES:
        for line, row in json_rows(path):
            if isinstance(row, KgevalError) and graph is None:
                raise row
            if isinstance(row, KgevalError) and graph:
                graph.lose(f"This line {row.advice}", line)
            else:
                yield from ((line, each) for _, each in _unwrapped(row))
    elif opening_of(path).lstrip().startswith(("[", "{")) and path.suffix.lower() not in TABLE_SUFFIXES:
        file = StructuredFile(path)
        items = (
            [((place,), each) for place, each in enumerate(file.data)]
            if isinstance(file.data, list)
            else [((), file.data)]
        )
        yield from ((file.line((*outer, *inner)), row) for outer, item in items for inner, row in _unwrapped(item))
    else:
        yield from _table_rows(path)


def _unwrapped(item: Any) -> list[tuple[Location, Any]]:
    """Return the triples that an object wraps, each with the document that the object names; or else the item."""
    if not isinstance(item, dict) or _is_a_triple(item):
        return [((), item)]
    key = _list_of_triples(item) or next((key for key in item if key.lower() in _WRAPPERS), None)
    if key is None:
        return [((), item)]
    shared = {
        name: value for name, value in item.items() if field_name(name) in COLUMNS["doc"] and isinstance(value, str)
    }
    shared |= {SOURCE_TEXT: item["text"]} if isinstance(item.get("text"), str) and shared else {}
    rows = item[key] if isinstance(item[key], list) else [item[key]]
    return [((key, place), shared | row if isinstance(row, dict) else row) for place, row in enumerate(rows)]


def _table_rows(path: File) -> list[Row]:
    known = {name for names in COLUMNS.values() for name in names}
    table = read_table(path, *(COLUMNS[key] for key in "spo"), optional=known)
    absent = known.difference(table.columns)
    for column in table.columns:
        if column not in known and (meant := difflib.get_close_matches(column, absent, n=1, cutoff=0.85)):
            _log.warning("%s: the column '%s' is not read. Did you mean '%s'?", path.name, column, meant[0])
    numeric = [name for key, name in columns_among(table.columns).items() if key in ("o", "c")]
    use_decimal_points(table, numeric, path)
    return table.rows


def _cell(key: str, name: str, value: Any) -> Any:
    """A table holds qualifiers as JSON. Anything else there is left as it is, for the claim's reader to refuse."""
    if key == "q" and isinstance(value, str):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(value, type=dict[str, Any])
    return field_value(name, value)
