"""Aligned columns. rich's tables take seconds for the thousands of rows that a query may give."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len, chop_cells

from kgeval.reports.plain_text import one_line

_GAP = 2
_NARROWEST = 12


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], terminal: bool = False) -> str:
    """Return the rows in aligned columns. In a terminal, the widest columns wrap until the table fits."""
    cells = [[one_line(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size().columns - _GAP * (len(widths) - 1)
    while terminal and sum(widths) > room and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    lines = [_line(row, widths) for row in cells]
    lines.insert(1, _line(["─" * width for width in widths], widths))
    return "\n".join(lines) + "\n"


def _line(row: Sequence[str], widths: Sequence[int]) -> str:
    pieces = [_wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
    lines = []
    for parts in zip_longest(*pieces, fillvalue=""):
        padded = (part + " " * (width + _GAP - cell_len(part)) for part, width in zip(parts, widths, strict=True))
        lines.append("".join(padded))
    return "\n".join(line.rstrip() for line in lines)


def _wrapped(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    # textwrap counts characters, and some take two columns.
    return [piece for line in textwrap.wrap(cell, width) for piece in chop_cells(line, width)]


def render_metrics(metrics: Mapping[str, Any], terminal: bool) -> str:
    """Return a line each for single figures and verdicts, and a table for each `by_…`. The rest is only in the JSON."""
    singles = {name: value for name, value in metrics.items() if isinstance(value, int | float)}
    lines = [
        ", ".join(f"{name} {_number(value)}" for name, value in row.items()) + "\n"
        for row in (singles, metrics.get("verdicts", {}))
        if row
    ]
    parts = ["".join(lines)] if lines else []
    for name, rows in metrics.items():
        if name.startswith("by_") and rows:
            header = (name.removeprefix("by_"), *next(iter(rows.values())))
            cells = [(key, *map(_number, row.values())) for key, row in rows.items()]
            parts.append(text_table(header, cells, terminal))
    return "".join(f"\n{part}" for part in parts)


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
