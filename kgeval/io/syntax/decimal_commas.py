"""Rewrite the numbers of a table that was saved with decimal commas."""

import re
from collections.abc import Collection

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import Table
from kgeval.model.files import File

_AMOUNT = re.compile(r"(?P<before>[-−+€$£ ]{0,4})(?P<number>\d[\d.,]*+)(?P<after>[%€]?(?:\s\D*)?|[eE][-+]?\d+)")
# 1,500 and 1.500 are each 1500 in one country, and 1.5 in another.
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+),\d+")
_DECIMAL_POINT = re.compile(r"(?:\d+|\d{1,3}(?:,\d{3})+)\.\d+")


def use_decimal_points(table: Table, columns: Collection[str], path: File) -> None:
    """Rewrite decimal commas as points. Other numbers tell how to read 1,500; with none, only semicolons cast doubt."""
    amounts = [
        (row, column, found)
        for row in table.rows
        for column in columns
        if (found := _AMOUNT.fullmatch(row.cells[column].strip()))
    ]
    telling = {found["number"] for *_, found in amounts if not _EITHER.fullmatch(found["number"])}
    has_commas, has_points = (any(map(form.fullmatch, telling)) for form in (_DECIMAL_COMMA, _DECIMAL_POINT))
    in_doubt = has_commas == has_points and (has_commas or table.delimiter == ";")
    for row, column, found in amounts:
        number = found["number"]
        if in_doubt and _EITHER.fullmatch(number):
            whole, part = re.split("[.,]", number)
            problem = f"'{number}' is ambiguous: its mark could part thousands or decimals"
            raise KgevalError(problem, f"Write {whole}{part} or {whole}.{part}0.", path, row.line)
        if has_commas and (_EITHER.fullmatch(number) or _DECIMAL_COMMA.fullmatch(number)):
            row.cells[column] = found["before"] + number.replace(".", "").replace(",", ".") + found["after"]
