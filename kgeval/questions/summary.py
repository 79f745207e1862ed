"""What a stage tells its user."""

from typing import Any

from msgspec import Struct

from kgeval.model.output.report import to_json
from kgeval.reports.plain_text import printable
from kgeval.reports.terminal.text_table import text_table

_ROWS_SHOWN = 15


class Summary(Struct, frozen=True):
    message: str
    counts: dict[str, int | float | None] = {}
    tables: dict[str, list[dict[str, Any]]] = {}
    passed: bool = True

    def to_json(self) -> str:
        return to_json(self)


def combined(*summaries: Summary) -> Summary:
    return Summary(
        "\n".join(each.message for each in summaries),
        {name: count for each in summaries for name, count in each.counts.items()},
        {name: rows for each in summaries for name, rows in each.tables.items()},
        all(each.passed for each in summaries),
    )


def render_summary(summary: Summary, terminal: bool = False, everything: bool = False) -> str:
    parts = []
    for name, rows in summary.tables.items():
        shown = rows if everything else rows[:_ROWS_SHOWN]
        if shown:
            header = [column.replace("_", " ") for column in shown[0]]
            table = text_table(header, [[str(cell) for cell in row.values()] for row in shown], terminal)
            more = f"… and {len(rows) - len(shown):,} more; --all lists them.\n" if len(shown) < len(rows) else ""
            parts.append(f"{name.replace('_', ' ').capitalize()}\n{table}{more}")
    return "\n".join([*parts, f"{printable(summary.message)}\n"])
