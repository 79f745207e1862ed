"""A benchmark's own figures, for people."""

from collections.abc import Mapping
from typing import Any

from kgeval.reports.terminal.text_table import text_table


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
