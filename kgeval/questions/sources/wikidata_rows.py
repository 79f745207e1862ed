"""Make sense of the rows that Wikidata's RDF model gives."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from msgspec import Struct

from kgeval.model.grouping import grouped
from kgeval.questions.knowledge import UNKNOWN_TIME, Names, Statement
from kgeval.questions.times import DAY, YEAR, time_text
from kgeval.questions.values import NO_VALUE, date_key, quantity_key

Row = dict[str, dict[str, str]]

_TIME = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)")
_GREGORIAN, _NO_UNIT = "Q1985727", "Q199"


class Subject(Struct, frozen=True):
    statements: list[Statement]
    revision: int | None
    sitelinks: int | None = None


class Entity(Struct, frozen=True):
    names: Names
    merged_into: str | None = None


def entity_id(term: dict[str, str]) -> str:
    return term["value"].rpartition("/")[2]


def subject_from(rows: list[Row]) -> Subject:
    # Several qualifiers multiply a statement's rows.
    groups = grouped((row for row in rows if "statement" in row), lambda row: row["statement"]["value"]).values()
    preferred = {entity_id(row["property"]) for row, *_ in groups if _rank(row) == "preferred"}
    statements = {_statement(each, key, preferred) for each in groups if (key := _object(each))}
    revision = max((int(row["revision"]["value"]) for row in rows if "revision" in row), default=None)
    sitelinks = max((int(row["sitelinks"]["value"]) for row in rows if "sitelinks" in row), default=None)
    # RDF has lost the order of the statements, so any fixed one will do.
    ordered = sorted(statements, key=lambda each: (each.pid, len(each.object), each.object, str(each)))
    return Subject(ordered, revision, sitelinks)


def entity_from(rows: list[Row]) -> Entity:
    def texts(column: str) -> list[str]:
        """Return a column's texts, English before the default for all languages."""
        found = sorted((row[column].get("xml:lang") != "en", row[column]["value"]) for row in rows if column in row)
        return list(dict.fromkeys(text for _, text in found))

    names = Names(tuple(texts("label")[:1]), tuple(texts("alias")), next(iter(texts("title")), None))
    return Entity(names, next((entity_id(row["target"]) for row in rows if "target" in row), None))


def _rank(row: Row) -> str:
    return row["rank"]["value"].rpartition("#")[2].removesuffix("Rank").lower()


def _object(rows: list[Row]) -> str | None:
    """Return a statement's object, or None if the value is unknown or is not one that can be asked for."""
    row = {column: term for each in rows for column, term in each.items()}
    if "value" in row:
        return entity_id(row["value"])
    if "amount" in row:
        unit = entity_id(row["unit"])
        return quantity_key(f"{Decimal(row['amount']['value']).normalize():f}", None if unit == _NO_UNIT else unit)
    if "noValue" in row:
        return NO_VALUE
    if times := _times([row], "date"):
        (year, _, _), text = times[0]
        precision = int(row["datePrecision"]["value"])
        # The RDF moves a Julian day into the Gregorian calendar, so it is not the day that any source gives.
        is_moved = precision >= DAY and _is_julian(row, "date")
        if precision >= YEAR and 1 <= year <= 9999 and not is_moved:
            return date_key(text)
    return None


def _statement(rows: list[Row], key: str, preferred: set[str]) -> Statement:
    pid, rank = entity_id(rows[0]["property"]), _rank(rows[0])
    start, end = min(_times(rows, "start"), default=None), max(_times(rows, "end"), default=None)
    # An end whose value is unknown is still an end.
    unknown_end = UNKNOWN_TIME if any("anyEnd" in row for row in rows) else None
    end_text = end[1] if end else unknown_end
    return Statement(
        pid,
        key,
        best=rank == ("preferred" if pid in preferred else "normal"),
        ended=end[0] <= datetime.now(UTC).timetuple()[:3] if end else end_text is not None,
        rank=rank,
        start=start[1] if start else None,
        end=end_text,
    )


def _times(rows: list[Row], column: str) -> list[tuple[tuple[int, int, int], str]]:
    """Return each date, with its text at its own precision. Python's dates can't hold every year that occurs."""
    times = []
    for row in rows:
        term = row.get(column) or (row.get("anyEnd") if column == "end" else None)
        if term and (found := _TIME.match(term["value"])):
            year, month, day = map(int, found.groups())
            precision = int(row[f"{column}Precision"]["value"]) if column in row else DAY
            times.append(((year, month, day), time_text(year, month, day, precision, _is_julian(row, column))))
    return times


def _is_julian(row: Row, column: str) -> bool:
    calendar = row.get(f"{column}Calendar")
    return calendar is not None and entity_id(calendar) != _GREGORIAN
