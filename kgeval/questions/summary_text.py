"""A stage's summary, for the terminal."""

from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import printable
from kgeval.reports.terminal.text_table import text_table

_ROWS_SHOWN = 15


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
