"""Read a JSON report."""

from pathlib import Path

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_text import parse_json
from kgeval.io.text import read_text
from kgeval.model.files import AnyPath
from kgeval.model.output.report import SCHEMA, Report

_MOST_POINTS = 1e9


def read_report(given: AnyPath | Report) -> Report:
    if isinstance(given, Report):
        return given
    text = read_text(Path(given))
    try:
        data = msgspec.json.decode(text)
        if isinstance(data, dict) and isinstance(data.get("schema"), int) and data["schema"] > SCHEMA:
            raise KgevalError(f"is a report of schema {data['schema']}", "Upgrade kgeval.", given)
        report = msgspec.convert(data, Report)
    except (msgspec.MsgspecError, RecursionError) as error:
        # If the fault is in the JSON, the slower reader tells its line and cause.
        if text.lstrip().startswith(("{", "```")):
            parse_json(text, Path(given))
        raise KgevalError(f"is not a report ({error})", "Make one with `kgeval check --format json`.", given) from None
    if any(abs(points) > _MOST_POINTS for check in report.checks for points in (check.earned, check.possible)):
        raise KgevalError("has a check of more points than any can have", "Make the report again.", given)
    return report
