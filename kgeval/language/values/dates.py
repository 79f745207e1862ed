"""Read a date as people write it."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from kgeval.errors import KgevalError
from kgeval.language.word_lists import word_map
from kgeval.model.periods import END_OF_TIME, Period, Precision, timestamp


def in_words(period: Period) -> str:
    """For a sentence: "in March 2026", "on 2026-03-04"."""
    if period.precision == "month":
        return f"in {month_name(period.start.month)} {period.start.year}"
    return f"{ {'day': 'on', 'time': 'at'}.get(period.precision, 'in') } {period}"


MONTHS = {name: int(number) for name, number in word_map("stored_values.months").items()}
_QUARTERS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}

_FILLER = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun|the|of|on|in|de|ad|ce)\b|,"
)
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b")
_NAME = r"(?P<name>[^\W\d]+)\.?"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<year>\d{3,4})",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
        r"(?P<year>\d{4})[-/. ](?P<month>\d\d?)[-/. ](?P<day>\d\d?)",
        r"(?P<year>\d{4})年(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?)?",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        rf"(?:(?P<day>\d\d?)\.?[- /]?)?{_NAME}[- /](?P<year>\d{{3,4}})",
        rf"{_NAME}[- ](?P<day>\d\d?)[- ](?P<year>\d{{3,4}})",
        rf"(?P<year>\d{{4}})[- ]{_NAME}(?:[- ](?P<day>\d\d?))?",
        r"(?P<decade>\d{3}0)['’]?s",
        r"(?P<century>\d\d?)[- ]century",
        r"q(?P<quarter>[1-4])[- /]?(?P<year>\d{4})",
        r"(?P<year>\d{4})[- /]?q(?P<quarter>[1-4])",
        r"(?P<quarter>[1-4]|first|second|third|fourth) quarter (?P<year>\d{4})",
    )
]
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_SHORT_YEAR = re.compile(r"(?:0?[1-9]|[12]\d|3[01])/(?:0?[1-9]|[12]\d|3[01])/\d\d")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?!.*[AaPp]\.?[Mm])")
# As spreadsheets and mail write a time after any date.
_DATE_AND_TIME = re.compile(
    r"(?P<date>.+?),?\s(?:at\s)?(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d)?)(?:\s?(?P<half>[ap])\.?m\.?)?(?:\s(?:utc|gmt))?",
    re.IGNORECASE,
)
_LONGEST_DATE = 60


def is_ambiguous_date(text: str) -> bool:
    """Whether day or month could come first, as in 03/04/2026, or the century is left out. Dots mean day-first."""
    day = _without_time(text)
    if _SHORT_YEAR.fullmatch(day):
        return True
    found = _DAY_AND_MONTH.fullmatch(day)
    if not found or found[2] == ".":
        return False
    first, second = int(found[1]), int(found[3])
    return first != second and 1 <= first <= 12 and 1 <= second <= 12


def _without_time(text: str) -> str:
    text = text.strip()
    found = _DATE_AND_TIME.fullmatch(text) if ":" in text and len(text) <= _LONGEST_DATE else None
    return found["date"] if found else text


def why_not_a_date(text: str) -> str:
    if _SHORT_YEAR.fullmatch(_without_time(text)):
        return f"'{text}' is ambiguous: its year has only two digits"
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text.strip()):
        return f"'{text}' is not a date, but may be a spreadsheet's number for one"
    if is_ambiguous_date(text):
        return f"'{text}' is ambiguous: the day or the month could come first"
    return f"'{text}' is not a date between the years 100 and 9999"


DATE_REMEDY = "Write it as 2026, 2026-03, 2026-03-04 or 2026-03-04T09:30:00Z."


@lru_cache(maxsize=65536)
def parse_period(text: str) -> Period | None:
    """The period that the whole text names; None for anything else, an ambiguous date included."""
    text = text.strip()
    if len(text) > _LONGEST_DATE or is_ambiguous_date(text):
        return None
    try:
        if _ISO_TIME.match(text):
            return _moment(text)
        found = _DATE_AND_TIME.fullmatch(text) if ":" in text else None
        return _moment_of_day(found) if found else _calendar_period(text)
    except (ValueError, OverflowError):
        return None


def _moment(text: str) -> Period:
    moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return Period(moment, moment + timedelta(microseconds=1), "time")


def _moment_of_day(found: re.Match[str]) -> Period | None:
    day, hour = _calendar_period(found["date"]), int(found["hour"])
    if day is None or day.precision != "day" or (found["half"] and not 1 <= hour <= 12):
        return None
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "pP" else 0)
    return _moment(f"{day}T{hour:02}{found['rest']}")


def _calendar_period(text: str) -> Period | None:
    text = " ".join(_FILLER.sub(" ", _ORDINAL_ENDING.sub("", text.lower().replace("\u2011", "-"))).split())
    if found := _DAY_AND_MONTH.fullmatch(text):
        day, month = int(found[1]), int(found[3])
        return _day(int(found[4]), day, month) if month > 12 else _day(int(found[4]), month, day)
    for form in _FORMS:
        if found := form.fullmatch(text):
            parts = {key: value for key, value in found.groupdict().items() if value}
            if "name" not in parts or parts["name"] in MONTHS:
                return _from_parts(parts)
    return None


def _from_parts(parts: dict[str, str]) -> Period:
    if "decade" in parts:
        return _months(int(parts["decade"]), 1, 120, "decade")
    if "century" in parts:
        return _months(int(parts["century"]) * 100 - 99, 1, 1200, "century")
    year = int(parts["year"])
    if "quarter" in parts:
        return _months(year, int(_QUARTERS.get(parts["quarter"], parts["quarter"])) * 3 - 2, 3, "quarter")
    if "name" not in parts and "month" not in parts:
        return _months(year, 1, 12, "year")
    month = MONTHS[parts["name"]] if "name" in parts else int(parts["month"])
    return _day(year, month, int(parts["day"])) if "day" in parts else _months(year, month, 1, "month")


def _months(year: int, month: int, length: int, precision: Precision) -> Period:
    end_year, end_month = divmod(year * 12 + month - 1 + length, 12)
    end = END_OF_TIME if end_year > 9999 else datetime(end_year, end_month + 1, 1, tzinfo=UTC)
    return Period(datetime(year, month, 1, tzinfo=UTC), end, precision)


def _day(year: int, month: int, day: int) -> Period:
    start = datetime(year, month, day, tzinfo=UTC)
    return Period(start, END_OF_TIME if start.date() == END_OF_TIME.date() else start + timedelta(1), "day")


def parse_epoch(text: str) -> Period | None:
    """Seconds or milliseconds since 1970, as some editors keep their times."""
    if not re.fullmatch(r"[0-9]{10}|[0-9]{13}", text):
        return None
    return parse_period(timestamp(datetime.fromtimestamp(int(text[:10]), UTC)))


def at_precision(period: Period, precision: str) -> Period | None:
    """The year, quarter, month or day that a date lies in; None if the date is coarser than that."""
    start = period.start
    texts = {
        "decade": f"{start.year // 10}0s",
        "year": f"{start.year:04}",
        "quarter": f"{start.year}-Q{(start.month + 2) // 3}",
    }
    texts |= {
        "month": f"{start.year:04}-{start.month}",
        "day": f"{start.date()}",
        "century": f"{(start.year + 99) // 100} century",
    }
    around = period if precision == period.precision else parse_period(texts.get(precision, ""))
    return around if around and around.contains(period) else None


def instant(when: str | datetime | None) -> datetime:
    """The first instant of a time that a user gives; the clock's time for None."""
    if when is None:
        return datetime.now(UTC)
    if isinstance(when, datetime):
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    return required_period(str(when)).start


def required_period(text: str) -> Period:
    period = parse_period(text)
    if period is None:
        raise KgevalError(why_not_a_date(text), DATE_REMEDY)
    return period


def month_name(number: int) -> str:
    """Return the month's English name, whatever the locale."""
    return next(name for name, each in MONTHS.items() if each == number).title()
