"""Aligned columns. rich's tables take seconds for the thousands of rows that a query may give."""

import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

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
