"""A half-open stretch of time, with its precision."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from msgspec import Struct

Precision = Literal["century", "decade", "year", "quarter", "month", "day", "time"]

START_OF_TIME = datetime(1, 1, 1, tzinfo=UTC)

END_OF_TIME = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)


class Period(Struct, frozen=True):
    start: datetime
    end: datetime
    precision: Precision

    def contains(self, other: "Period") -> bool:
        return self.start <= other.start and other.end <= self.end

    @property
    def last_day(self) -> date:
        return (self.end - timedelta(microseconds=1)).date()

    def __str__(self) -> str:
        year = self.start.year
        match self.precision:
            case "century":
                return f"century {year // 100 + 1}"
            case "decade":
                return f"{year}s"
            case "quarter":
                return f"{year}-Q{self.start.month // 3 + 1}"
            case "time":
                return timestamp(self.start)
        return self.start.date().isoformat()[: {"year": 4, "month": 7, "day": 10}[self.precision]]


@lru_cache(maxsize=4096)
def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def valid_until(start: Period | None, end: Period) -> datetime:
    """Where valid time stops. It is half-open, but `from` and `to` in one period mean through that period."""
    if start is not None and end.start <= start.start < end.end:
        return end.end
    return end.start


def valid_span(start: Period | None, end: Period | None) -> tuple[datetime, datetime]:
    """Return the half-open valid time of these bounds. One that is not given is open."""
    return start.start if start else START_OF_TIME, valid_until(start, end) if end else END_OF_TIME
