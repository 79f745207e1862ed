"""Read a labels file: JSON Lines, or a table from a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import sound_json_rows
from kgeval.io.syntax.table import read_table
from kgeval.io.text import read_text
from kgeval.model.labels import LABELS, Label, LabelRow

DELIMITERS = {".csv": ",", ".tsv": "\t"}
_JSON_LINES = (".jsonl", ".ndjson")


def read_labels(path: Path) -> list[LabelRow]:
    """Return the file's rows, one for each claim. Raises KgevalError at a row that can't be understood."""
    rows: dict[str, LabelRow] = {}
    for line, cells in _numbered_rows(path):
        row = _row(cells, path, line)
        earlier = rows.setdefault(row.id, row)
        if earlier.label and row.label and earlier.label != row.label:
            problem = f"labels the claim {row.id} {row.label}, and an earlier row labels it {earlier.label}"
            raise KgevalError(problem, "Delete one of the two rows.", path, line)
        if row.label:
            rows[row.id] = row
    return list(rows.values())


def check_labels_name(path: Path) -> None:
    if path.suffix.lower() not in (*DELIMITERS, *_JSON_LINES):
        remedy = "Name it .jsonl or .csv. From a spreadsheet, save it as CSV."
        raise KgevalError("is not named as a labels file is", remedy, path)


def _numbered_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    check_labels_name(path)
    if not read_text(path).strip():
        return
    if path.suffix.lower() in _JSON_LINES:
        yield from sound_json_rows(path)
    else:
        yield from read_table(path, "id", "label", optional=("seed", "sampled")).rows


def _row(cells: dict[str, Any], path: Path, line: int) -> LabelRow:
    claim_id, label, seed, sampled = (_text(cells.get(name)) for name in ("id", "label", "seed", "sampled"))
    if not claim_id:
        raise KgevalError("has no id", "Restore it, or delete the row: a label finds its claim by that.", path, line)
    known: dict[str, Label] = {each: each for each in LABELS}
    if label and label not in known:
        raise KgevalError(f"has the label '{label}'", "Write right, wrong or unsure, or leave it empty.", path, line)
    # A data frame writes a column that has gaps as decimals.
    seed = seed.removesuffix(".0")
    if seed and not (seed.isascii() and seed.isdecimal() and len(seed) < 19):
        raise KgevalError(f"has the seed '{seed}'", "Restore the whole number that was there.", path, line)
    return LabelRow(claim_id, known.get(label), int(seed) if seed else None, sampled != "no", cells)


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip().lower()
