"""GraphRAG's tables. Its relationships have prose and no predicate; its claims (covariates) have quotes and dates."""

import re
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.formats.documents import slug_of
from kgeval.formats.importers.records import add_record
from kgeval.formats.table import read_table
from kgeval.formats.text import child_named, composed
from kgeval.model.imports import Imported

Row = tuple[int | None, dict[str, Any]]


def recognises(path: Path) -> bool:
    return path.is_dir() and _file(path, "relationships") is not None


def read(folder: Path) -> Imported:
    if not recognises(folder):
        raise KgevalError("has no relationships.parquet", "Give GraphRAG's output folder.", folder)
    imported = Imported(frozenset({"flags", "direction", "predicates"}))
    slugs = {}
    for _, row in _rows(folder, "documents", "id", "title", "text")[1]:
        slugs[row["id"]] = slug_of(Path(str(row["title"])))
        imported.texts[slugs[row["id"]]] = composed(str(row["text"]).removeprefix("\ufeff"))
    units = {
        row["id"]: slugs.get(row.get("document_id") or next(iter(row.get("document_ids") or ()), None))
        for _, row in _rows(folder, "text_units", "id")[1]
    }
    name, rows = _rows(folder, "relationships", "source", "target")
    for line, row in rows:
        fields = {"s": row["source"], "p": "relatedTo", "o": row["target"]}
        add_record(imported, fields, name, line, imported.lacks | {"anchors", "times"}, row.get("description") or "")
    name, rows = _rows(folder, "covariates", "subject_id", "type")
    for line, row in rows:
        add_record(
            imported,
            _claim(row, units),
            name,
            line,
            frozenset() if _given(row, "source_text") else frozenset({"anchors"}),
        )
    return imported


def _claim(row: dict[str, Any], units: dict[str, str | None]) -> dict[str, Any]:
    status = _given(row, "status")
    # GraphRAG writes every date as a midnight, whatever the text said.
    start, end = (re.sub(r"T00:00:00Z?$", "", _given(row, key) or "") for key in ("start_date", "end_date"))
    fields = {
        "s": _given(row, "subject_id"),
        "p": _given(row, "type"),
        "o": _given(row, "object_id") or _given(row, "description"),
    }
    flags = {"not": status == "FALSE", "h": status == "SUSPECTED", "from": start, "to": end}
    return {**fields, **flags, "a": _given(row, "source_text"), "doc": units.get(row.get("text_unit_id", ""))}


def _given(row: dict[str, Any], key: str) -> str | None:
    return None if row.get(key) in (None, "", "NONE") else str(row[key])


def _file(folder: Path, table: str) -> Path | None:
    names = (f"{table}.parquet", f"create_final_{table}.parquet", f"{table}.csv")
    return next(filter(None, (child_named(folder, name) for name in names)), None)


def _rows(folder: Path, table: str, *columns: str) -> tuple[str, list[Row]]:
    """A table's file and rows; a parquet row's number stands for its line."""
    path = _file(folder, table)
    if path is None:
        return "", []
    if path.suffix.lower() == ".csv":
        return path.name, [(row.line, row.cells) for row in read_table(path, *columns).rows]
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading GraphRAG's parquet", "graphrag") from None
    try:
        found = pyarrow.parquet.read_table(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise KgevalError(f"is not a parquet file ({error})", "Export it again.", path) from None
    for column in (column for column in columns if column not in found.column_names):
        raise KgevalError(f"has no column '{column}'", "Give a table that GraphRAG wrote.", path)
    return path.name, list(enumerate(found.to_pylist(), 1))
