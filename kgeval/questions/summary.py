"""What a stage tells its user."""

from typing import Any

import msgspec
from msgspec import Struct

from kgeval.reports.plain_text import printable
from kgeval.reports.text_table import text_table

_ROWS_SHOWN = 15


class Summary(Struct, frozen=True):
    message: str
    counts: dict[str, int | float | None] = {}
    tables: dict[str, list[dict[str, Any]]] = {}
    passed: bool = True

    def __add__(self, other: "Summary") -> "Summary":
        message = f"{self.message}\n{other.message}"
        return Summary(message, self.counts | other.counts, self.tables | other.tables, self.passed and other.passed)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def to_text(self, terminal: bool = False, everything: bool = False) -> str:
        parts = []
        for name, rows in self.tables.items():
            if shown := rows if everything else rows[:_ROWS_SHOWN]:
                table = text_table(list(shown[0]), [[str(cell) for cell in row.values()] for row in shown], terminal)
                more = f"… and {len(rows) - len(shown):,} more; --all lists them.\n" if len(shown) < len(rows) else ""
                parts.append(f"{name.replace('_', ' ').capitalize()}\n{table}{more}")
        return "\n".join([*parts, "".join(f"{printable(line)}\n" for line in self.message.split("\n"))])
