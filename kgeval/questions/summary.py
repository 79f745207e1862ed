"""What a stage tells its user."""

from typing import Any

from msgspec import Struct

from kgeval.model.output.report import to_json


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
