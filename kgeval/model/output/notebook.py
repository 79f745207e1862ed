"""Results in a notebook: as a fragment of HTML, and as a pandas DataFrame."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from msgspec import UNSET, structs

from kgeval.errors import KgevalError, place
from kgeval.model.output.results import CheckResult, Finding

_ROWS_SHOWN = 10


def html_fragment(headline: str, **parts: object) -> str:
    """Return notebook.html, filled in. Every value is escaped, and every colour is the notebook's own."""
    from jinja2 import Template

    source = Path(__file__).with_name("notebook.html").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(parts, headline=headline, most=_ROWS_SHOWN, place=place)


def dataframe(rows: Sequence[Sequence[object]], columns: Sequence[str]) -> Any:
    """Return the rows as a pandas DataFrame, or raise if pandas is not installed."""
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise KgevalError("to_dataframe needs pandas", "Install it: pip install pandas") from None
    return pandas.DataFrame(rows, columns=columns)


def records_dataframe(records: Iterable[CheckResult | Finding], kind: type[CheckResult | Finding]) -> Any:
    """Return a DataFrame with a row for each record, and a column for each field of their kind."""
    rows = [[None if value is UNSET else value for value in structs.astuple(record)] for record in records]
    # A missing line would otherwise make every line a float.
    return dataframe(rows, kind.__struct_fields__).astype({"line": "Int64", "known": bool})
