"""Read a JSON report."""

from pathlib import Path

import msgspec

from kgeval.errors import KgevalError
from kgeval.formats.text import AnyPath, read_text
from kgeval.model.report import SCHEMA, Report


def read_report(given: AnyPath | Report) -> Report:
    if isinstance(given, Report):
        return given
    try:
        data = msgspec.json.decode(read_text(Path(given)))
        if isinstance(data, dict) and isinstance(data.get("schema"), int) and data["schema"] > SCHEMA:
            raise KgevalError(f"is a report of schema {data['schema']}", "Upgrade kgeval.", given)
        return msgspec.convert(data, Report)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise KgevalError(f"is not a report ({error})", "Make one with `kgeval check --format json`.", given) from None
