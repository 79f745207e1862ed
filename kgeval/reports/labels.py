"""Write a labels file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kgeval.io.output import write_text
from kgeval.io.syntax.table import table_text
from kgeval.model.labels import LabelRow
from kgeval.model.listed_claims import ListedClaim
from kgeval.read.labels import DELIMITERS
from kgeval.reports.plain_text import one_line, spreadsheet_text

_COLUMNS = ("id", "document", "file", "line", "claim", "evidence", "label", "seed", "sampled")
# Without it, Excel reads UTF-8 in the system's own encoding.
_BYTE_ORDER_MARK = "\ufeff"
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_CELL = 30_000


def claim_cells(listed: ListedClaim) -> dict[str, Any]:
    """Return the columns that show a claim. Its verdict is not among them: it would sway the person."""
    claim, evidence = listed.claim, listed.support.evidence if listed.support else None
    times = [f"{word} {end}" for word, end in (("from", claim.valid_from), ("to", claim.valid_to)) if end]
    return {
        "document": listed.document,
        "file": claim.file,
        "line": claim.line,
        "claim": " ".join((str(claim), *times)),
        "evidence": evidence.text if evidence else "",
    }


def write_labels(path: Path, rows: Sequence[LabelRow]) -> None:
    """Replace the file, whole or not at all."""
    records = [_record(row) for row in rows]
    delimiter = DELIMITERS.get(path.suffix.lower())
    if delimiter is None:
        write_text(path, "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records))
        return
    columns = list(dict.fromkeys((*_COLUMNS, *(name for each in records for name in each))))
    table = [[_cell(each.get(name)) for name in columns] for each in records]
    write_text(path, _BYTE_ORDER_MARK + table_text([list(map(_cell, columns)), *table], delimiter))


def _record(row: LabelRow) -> dict[str, Any]:
    own = {"id": row.id, "label": row.label or "", "seed": row.seed, "sampled": "yes" if row.is_sampled else "no"}
    return dict.fromkeys(_COLUMNS) | row.cells | own


def _cell(value: object) -> str:
    return "" if value is None else spreadsheet_text(one_line(str(value), _LONGEST_CELL))
