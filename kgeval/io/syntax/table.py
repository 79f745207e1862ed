"""Read CSV and TSV as spreadsheets save them."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.text import composed, read_text
from kgeval.limits import MAX_FILE_BYTES
from kgeval.model.files import File

_DELIMITERS = ",;\t"
_HEADER_WITHIN = 20


class Row(NamedTuple):
    line: int
    # By the header's names, as `column_name` gives them.
    cells: dict[str, str]


class Table(NamedTuple):
    columns: list[str]
    delimiter: str
    rows: list[Row]


def read_table(path: File, *required: str | tuple[str, ...], optional: Collection[str] = ()) -> Table:
    """Return the rows below the first line that has the required columns. A tuple asks for any one of its names."""
    text = composed(read_text(path))
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    used = {*optional, *(name for names in wanted for name in names)}
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        for delimiter in _DELIMITERS:
            header = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            columns = [column_name(name) for name in next(header, [])]
            if all(set(names) & set(columns) for names in wanted):
                if repeated := [name for name in used if columns.count(name) > 1]:
                    raise KgevalError(f"has the column '{min(repeated)}' twice", "Remove or rename one.", path, number)
                body = "".join(text.split("\n", number)[number:])
                return Table(columns, delimiter, list(_named(body, columns, delimiter, path, number)))
    listed = " and ".join(" or ".join(f"'{name}'" for name in names[:3]) for names in wanted)
    remedy = f"Put one above the rows, within the first {_HEADER_WITHIN} lines, parted by commas, semicolons or tabs."
    raise KgevalError(f"has no header with the columns {listed}", remedy, path)


def read_any_table(path: File) -> Table:
    """Return the rows below the first line, whatever columns it names."""
    header, _, body = composed(read_text(path)).partition("\n")
    delimiter = max(_DELIMITERS, key=header.count)
    columns = [column_name(name) for _, cells in _rows(header, delimiter, path, 0) for name in cells]
    if not columns:
        raise KgevalError("has no header", "Name the columns on its first line.", path, 1)
    return Table(columns, delimiter, list(_named(body, columns, delimiter, path, 1)))


def column_name(written: str) -> str:
    """Return a column's name in lower snake case: `Valid From` and `valid-from` are `valid_from`."""
    return "_".join(written.lower().replace("-", " ").split())


def read_rows(path: File, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row of a file that has no header."""
    return _rows(read_text(path), delimiter, path, 0)


def table_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _named(text: str, columns: list[str], delimiter: str, path: File, above: int) -> Iterator[Row]:
    for line, cells in _rows(text, delimiter, path, above):
        if any(cell.strip() for cell in cells[len(columns) :]):
            problem = f"has {len(cells)} cells, and the header has {len(columns)}"
            raise KgevalError(problem, f"Put double quotes round a cell that holds {delimiter!r}.", path, line)
        # Tables that were joined end to end repeat their header.
        if column_name(cells[0]) != columns[0] or list(map(column_name, cells)) != columns:
            yield Row(line, dict(zip(columns, cells + [""] * len(columns), strict=False)))


def _rows(text: str, delimiter: str, path: File, above: int) -> Iterator[tuple[int, list[str]]]:
    # A cell may hold a whole document, and the module has only this global setting.
    csv.field_size_limit(MAX_FILE_BYTES)
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), above + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise KgevalError(f"is not valid CSV ({error})", "Check the double quotes there.", path, line) from error
