"""A claim's object read as a date, an interval or a quantity."""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kgeval.language.values.dates import at_precision, parse_period
from kgeval.language.values.quantities import Quantity, parse_quantity
from kgeval.language.values.spellings import may_have_a_number, respelled
from kgeval.model.gold.lexicon import ObjectKind
from kgeval.model.periods import Period
from kgeval.model.terms import Term

THING: frozenset[ObjectKind] = frozenset({"thing"})

_ROUGHLY = re.compile(r"(?i:(?:about|around|circa|ca?\.|year|early|late|mid|~)[ -]?)")
_BETWEEN = re.compile(r"(?i: (?:to|until|through|and) )| ?[-–—/] ?|\.\.")
_DAYS = re.compile(r"(\d\d?) ?(?:[-–]|to) ?(\d\d?)( \D+ \d{4})|(\D+ )(\d\d?) ?(?:[-–]|to) ?(\d\d?)(,? \d{4})")
_LONGEST = 80
_FINEST_FIRST = ("time", "day", "month", "quarter", "year", "decade", "century")


class Value(NamedTuple):
    """1868 is both a year and a number."""

    period: Period | None
    quantity: Quantity | None

    @property
    def kinds(self) -> frozenset[ObjectKind]:
        readings: dict[ObjectKind, object] = {"date": self.period, "number": self.quantity}
        return frozenset(kind for kind, reading in readings.items() if reading is not None)

    @property
    def is_range(self) -> bool:
        if self.period:
            return not _is_one_unit(self.period)
        return (
            self.quantity is not None
            and all(end.is_finite() for end in self.quantity[:2])
            and self.quantity.low < self.quantity.high
        )

    def keys(self) -> Iterator[Hashable]:
        """Where to file this value, so that `lookup_keys` of any value that states it will find it."""
        if self.period:
            yield self.period.start, self.period.end
        if self.quantity:
            yield from self.quantity.magnitudes

    def lookup_keys(self) -> Iterator[Hashable]:
        yield from self.keys()
        yield from _spans_around(self.period) if self.period else ()

    def states(self, gold: "Value") -> str | None:
        """Why this value gives the gold's, if it does. A finer date gives a coarser one."""
        if self.quantity and gold.quantity and self.quantity.agrees_with(gold.quantity):
            return "the same number"
        if self.period and gold.period and gold.period.contains(self.period):
            if self.period.contains(gold.period):
                return "the same date"
            # One year of a stated interval is the interval collapsed, not a finer date for it.
            if _is_one_unit(gold.period) and self.period.precision != gold.period.precision:
                return "a finer date"
        return None


@lru_cache(maxsize=65536)
def parse_value(text: str) -> Value | None:
    """Return the date or quantity that the whole text gives, if it gives one."""
    if len(text) > _LONGEST or not may_have_a_number(text):
        return None
    return _parsed(respelled(text.strip()), stored=False)


@lru_cache(maxsize=65536)
def stored_value(text: str) -> Value | None:
    """Return the value as stored keys read it. This reading never changes; `parse_value` may learn more spellings."""
    return _parsed(text.strip(), stored=True) if may_have_a_number(text) else None


def _parsed(text: str, stored: bool) -> Value | None:
    if len(text) > _LONGEST:
        return None
    quantity = parse_quantity(text, stored)
    period = _date(text) if any(map(str.isdigit, text)) else None
    if period and quantity and quantity.low == quantity.high and not text[-1].isdigit():
        quantity = None
    return Value(period, quantity) if period or quantity else None


@lru_cache(maxsize=65536)
def value_of(term: Term, parse: Callable[[str], Value | None] = parse_value) -> Value | None:
    value = parse(term.name)
    if term.kind != "node":
        return value
    # A node is a value only if it can be nothing else: ex:1891-03 is, ex:20-bank-street is not.
    return value if value and (value.period or (value.quantity and not value.quantity.counted)) else None


@lru_cache(maxsize=4096)
def _spans_around(period: Period) -> list[Hashable]:
    around = (at_precision(period, precision) for precision in _FINEST_FIRST[1:])
    return [(each.start, each.end) for each in around if each]


def _date(text: str) -> Period | None:
    if found := _ROUGHLY.match(text):
        text = text[found.end() :]
    return parse_period(text) or _interval(re.sub(r"(?i)^(?:from|between) ", "", text))


def _interval(text: str) -> Period | None:
    for first, second in _ends(text):
        start, end = parse_period(first), parse_period(second)
        if start and end and start.start < end.start:
            return Period(start.start, end.end, min(start.precision, end.precision, key=_FINEST_FIRST.index))
    return None


def _ends(text: str) -> Iterator[tuple[str, str]]:
    if days := _DAYS.fullmatch(text):
        month, first, last, year = days.group(4, 5, 6, 7) if days[4] else ("", *days.group(1, 2, 3))
        yield month + first + year, month + last + year
    for gap in _BETWEEN.finditer(text):
        first, second = text[: gap.start()], text[gap.end() :]
        yield first, second
        if re.fullmatch(r"\d{4}", first) and re.fullmatch(r"\d\d", second):
            yield first, first[:2] + second
        elif re.search(r"[^\W\d]", first) and re.search(r" \d{4}$", second):
            yield first + second[-5:], second


def _is_one_unit(period: Period) -> bool:
    return period.precision == "century" or parse_period(str(period)) == period
