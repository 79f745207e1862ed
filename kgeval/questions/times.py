"""The start or end of a statement: as text that says no more than Wikidata knows, and as a period."""

from datetime import date

from kgeval.language.values.dates import parse_period
from kgeval.model.periods import Period

# Wikidata's precisions.
DAY, MONTH, YEAR, DECADE, CENTURY, MILLENNIUM = 11, 10, 9, 8, 7, 6

_JULIAN = " (Julian)"
# 1 March of the year 0 in the Julian calendar, as a Gregorian ordinal.
_JULIAN_EPOCH = -307


def time_text(year: int, month: int, day: int, precision: int, is_julian: bool = False) -> str:
    """Return a time of Wikidata's RDF at its own precision, such as "1891-03" or "19th century".

    The RDF has a Julian day in the Gregorian calendar. The text has it as its source gives it.
    """
    if precision >= DAY and is_julian:
        if not 1 < year <= date.max.year:
            return time_text(year, month, day, YEAR)
        return "{:04}-{:02}-{:02}".format(*_in_julian(date(year, month, day))) + _JULIAN
    if precision >= YEAR:
        parts = (f"{year:04}" if year >= 0 else f"{year:05}", f"{month:02}", f"{day:02}")
        return "-".join(parts[: min(precision, DAY) - DECADE])
    era = " BCE" if year < 0 else ""
    if precision == DECADE:
        return f"{abs(year) // 10 * 10}s{era}"
    if precision >= MILLENNIUM:
        name, years = ("century", 100) if precision == CENTURY else ("millennium", 1000)
        return f"{_ordinal(max(1, -(-abs(year) // years)))} {name}{era}"
    return f"about {abs(year):,}{era}"


def period_of(text: str | None) -> Period | None:
    """Return the period of such a text, if valid time can hold it."""
    if text and text.endswith(_JULIAN):
        year, month, day = map(int, text.removesuffix(_JULIAN).split("-"))
        return parse_period(_in_gregorian(year, month, day).isoformat())
    return parse_period(text) if text else None


def _in_gregorian(year: int, month: int, day: int) -> date:
    # Counted from March, a year ends with its leap day.
    years, months = divmod(year * 12 + month - 3, 12)
    return date.fromordinal(_JULIAN_EPOCH + years * 1461 // 4 + (153 * months + 2) // 5 + day - 1)


def _in_julian(gregorian: date) -> tuple[int, int, int]:
    days = gregorian.toordinal() - _JULIAN_EPOCH
    years = (4 * days + 3) // 1461
    day_of_year = days - years * 1461 // 4
    months = (5 * day_of_year + 2) // 153
    year, month = divmod(years * 12 + months + 2, 12)
    return year, month + 1, day_of_year - (153 * months + 2) // 5 + 1


def _ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
