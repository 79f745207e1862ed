"""GraphRAG's tables. Its relationships have prose and no predicate; its claims (covariates) have quotes and dates."""

import re
from collections.abc import Container
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeGuard

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import read_table
from kgeval.io.text import composed, files_in
from kgeval.model.claims import Capability
from kgeval.model.files import File, is_folder
from kgeval.model.imports import Imported
from kgeval.read.documents import slug_of
from kgeval.read.importers.parquet import parquet_rows
from kgeval.read.importers.records import add_record

Row = tuple[int | None, dict[str, Any]]

_BETWEEN_QUOTES = re.compile(r"""["“”]|\[?(?:\.\.\.|…)\]?|; |(?<=[.!?]) (?=[A-Z])""")
_OPTIONAL_COLUMNS = {
    "documents": ("text", "raw_content"),
    "text_units": ("document_id", "document_ids"),
    "relationships": ("description",),
    "covariates": ("object_id", "description", "status", "start_date", "end_date", "source_text", "text_unit_id"),
}


def recognises(path: File) -> TypeGuard[Path]:
    return is_folder(path) and _file(path, "relationships") is not None


def read(folder: File) -> Imported:
    if not recognises(folder):
        raise KgevalError("has no relationships.parquet", "Give GraphRAG's output folder.", folder)
    imported = Imported(frozenset({"flags", "direction", "predicates"}))
    slugs: dict[str, str] = {}
    name, rows = _rows(folder, "documents", "id", "title")
    for line, row in rows:
        text = row.get("text", row.get("raw_content"))
        if text is None:
            raise KgevalError("has no column 'text'", "Give a table that GraphRAG wrote.", folder / name, line)
        slug = slugs[str(row["id"])] = _new_slug(str(row["title"]), imported.texts)
        imported.texts[slug] = composed(str(text).removeprefix("\ufeff"))
    units = {str(row["id"]): slugs.get(_document_id(row)) for _, row in _rows(folder, "text_units", "id")[1]}
    name, rows = _rows(folder, "relationships", "source", "target")
    for line, row in rows:
        fields = {"s": _text(row, "source"), "p": "relatedTo", "o": _text(row, "target")}
        add_record(imported, fields, name, line, imported.lacks | {"anchors", "times"}, _text(row, "description"))
    name, rows = _rows(folder, "covariates", "subject_id", "type")
    for line, row in rows:
        lacks: frozenset[Capability] = frozenset() if _given(row, "source_text") else frozenset({"anchors"})
        fields = _claim(row, units)
        if fields["a"] and fields["doc"] in imported.texts:
            fields["a"] = _one_quote(fields["a"], imported.texts[fields["doc"]])
        add_record(imported, fields, name, line, lacks)
    return imported


def _new_slug(title: str, taken: Container[str]) -> str:
    """Titles repeat: files of one name lie in several folders, and each row of news.csv is `news.csv (0)` and so on."""
    row = re.search(r" \((\d+)\)$", title)
    slug = f"{slug_of(Path(title[: row.start()]))}-{row[1]}" if row else slug_of(Path(title))
    return next(each for each in chain([slug], (f"{slug}-{number}" for number in count(2))) if each not in taken)


def _one_quote(written: str, document: str) -> str:
    """GraphRAG joins several quotes. Return one that the document lacks, or else the longest, as it stands there."""
    if written in document:
        return written
    found = []
    for piece in (each for each in _BETWEEN_QUOTES.split(written) if len(each.split()) > 2):
        place = re.search(r"\W{1,5}".join(map(re.escape, re.findall(r"\w+", piece)[:200])), document, re.IGNORECASE)
        if place is None:
            return str(piece).strip()
        found.append(place[0])
    return max(found, key=len, default=written)


def _claim(row: dict[str, Any], units: dict[str, str | None]) -> dict[str, Any]:
    status = _given(row, "status")
    # GraphRAG writes every date as a midnight, whatever the text said.
    start, end = (re.sub(r"T00:00:00Z?$", "", _given(row, key) or "") for key in ("start_date", "end_date"))
    value = _given(row, "object_id") or _given(row, "description")
    fields = {"s": _given(row, "subject_id"), "p": _given(row, "type"), "o": value}
    flags = {"not": status == "FALSE", "h": status == "SUSPECTED", "from": start, "to": end}
    return {**fields, **flags, "a": _given(row, "source_text"), "doc": units.get(_text(row, "text_unit_id"))}


def _document_id(unit: dict[str, Any]) -> str:
    """Return the id of a text unit's first document. In CSV, a list of ids is written as Python prints it."""
    found = re.search(r"""[^\s,'"\[\]]+""", _text(unit, "document_ids"))
    return _text(unit, "document_id") or (found[0] if found else "")


def _text(row: dict[str, Any], key: str) -> str:
    return "" if row.get(key) is None else str(row[key])


def _given(row: dict[str, Any], key: str) -> str | None:
    return None if _text(row, key) in ("", "NONE") else _text(row, key)


def _file(folder: Path, table: str) -> Path | None:
    files = {file.name.lower(): file for file in files_in(folder, (".parquet", ".csv"))}
    names = (f"{table}.parquet", f"create_final_{table}.parquet", f"{table}.csv")
    return next((files[name] for name in names if name in files), None)


def _rows(folder: Path, table: str, *columns: str) -> tuple[str, list[Row]]:
    """Return a table's file and rows; a parquet row's number stands for its line."""
    path = _file(folder, table)
    if path is None:
        return "", []
    optional = _OPTIONAL_COLUMNS.get(table, ())
    if path.suffix.lower() == ".csv":
        return path.name, [(row.line, row.cells) for row in read_table(path, *columns, optional=optional).rows]
    return path.name, list(enumerate(parquet_rows(path, columns, optional), 1))
