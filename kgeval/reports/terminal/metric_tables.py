"""A benchmark's own figures, for people."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kgeval.reports.terminal.text_table import text_table

_POPULARITY = {
    "given": "By the subject's popularity, in quartiles",
    "facts": "By the subject's popularity: the number of the benchmark's facts that name it, in quartiles",
}
_SHARES = ("partly_correct", "outdated", "abstained", "wrong")


class MetricTable(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def render_metrics(metrics: Mapping[str, Any], terminal: bool) -> str:
    """Return a line each for single figures and verdicts, and then the tables. The rest is only in the JSON."""
    singles = {name: value for name, value in metrics.items() if isinstance(value, int | float)}
    lines = [
        ", ".join(f"{name} {_number(value)}" for name, value in row.items()) + "\n"
        for row in (singles, metrics.get("verdicts", {}))
        if row
    ]
    parts = ["".join(lines)] if lines else []
    for table in metric_tables(metrics):
        title = f"{table.title}\n" if table.title else ""
        parts.append(title + text_table(table.header, table.rows, terminal))
    return "".join(f"\n{part}" for part in parts)


def metric_tables(metrics: Mapping[str, Any]) -> list[MetricTable]:
    """Return the tables of what a model knows, if it answered questions, and one for each `by_…`."""
    tables = list(_knowledge_tables(metrics["knowledge"])) if "knowledge" in metrics else []
    for name, rows in metrics.items():
        if name.startswith("by_") and rows:
            key = name.removeprefix("by_")
            cells = [(label, *map(_number, row.values())) for label, row in rows.items()]
            tables.append(MetricTable(f"Scores by {key}", (key, *next(iter(rows.values()))), cells))
    return tables


def _knowledge_tables(knowledge: Mapping[str, Any]) -> Iterator[MetricTable]:
    sections = (
        ("What does the model know? The baseline always gives the commonest answer", "", {"all": knowledge["overall"]}),
        ("By domain", "domain", knowledge["by_domain"]),
        ("By relation", "relation", knowledge["by_relation"]),
        (_POPULARITY[knowledge["popularity"]], "popularity", knowledge["by_popularity"]),
    )
    for title, key, rows in sections:
        # A table of one row would only repeat the first.
        if len(rows) > 1 or not key:
            header = (key or "items", "questions", "accuracy", "95% interval", "baseline", "partly", *_SHARES[1:])
            yield MetricTable(title, header, [(name, *_knowledge_cells(row)) for name, row in rows.items()])


def _knowledge_cells(row: Mapping[str, Any]) -> tuple[str, ...]:
    questions = _number(row["questions"]) + (f" ({row['unscored']:,} unscored)" if row["unscored"] else "")
    if row["accuracy"] is None:
        return questions, "not measured", *[""] * (2 + len(_SHARES))
    interval = f"{100 * row['low']:.1f}–{row['high']:.1%}"
    return questions, f"{row['accuracy']:.1%}", interval, *(f"{row[name]:.1%}" for name in ("baseline", *_SHARES))


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
