"""Find the dates and amounts in running text."""

import re
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from kgeval.language.values.dates import MONTHS, month_name
from kgeval.language.values.spellings import respelled
from kgeval.language.values.units import CURRENCIES, unit_named
from kgeval.language.values.value import Value, parse_value
from kgeval.language.word_lists import any_of, word_map, word_set
from kgeval.language.words import FUNCTION_WORDS, stem

_TOKEN = re.compile(r"[^\s()\[\]*|\"“”;=`]+")
_DASH_AT_A_WORD = re.compile(r"—(?=[^\W\d])|(?<=[^\W\d])—")
_NUMBER_WORDS = word_set("values.number_words")
_HAS_A_NUMBER = re.compile(rf"(?i)\d|\b{any_of('values.number_words')}\b")
_BOUNDS = ("stored_values.roughly", "stored_values.at_least", "stored_values.at_most", "values.bounds")
_CURRENCY = f"(?:{'|'.join(map(re.escape, CURRENCIES))})"
_OPENING = re.compile(
    rf"(?i)(?<![\w.])(?:(?:{any_of(*_BOUNDS)}|between|minus|a(?= [a-z])|[<>≤≥]=?) )?"
    rf"(?:{any_of('stored_values.months')}\.? |{_CURRENCY} )?$"
)
_CONTINUING = word_set("values.continuing").union(
    _NUMBER_WORDS,
    MONTHS,
    word_map("stored_values.scales"),
    *(phrase.split() for name in ("values.spellings", "values.closing_bounds") for phrase in word_map(name)),
)
_MOST_TOKENS = 7
_SHORT_PERIODS = frozenset(map(stem, ("second", "minute")))
_FULL_MONTHS = {month_name(number).lower() for number in range(1, 13)}
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DAYS = rf"{_DAY}(?:(?: ?[-–] ?| to | and ){_DAY})?"
_WITHOUT_A_YEAR = re.compile(
    rf"\b(?P<before>{_DAYS} (?:of )?)?(?=[A-Z])(?P<month>(?i:{any_of('stored_values.months')}))\b\.?"
    rf"(?(before)|(?P<after> {_DAYS}\b)?+)(?!,? \d{{4}})"
)
_EITHER_ORDER = re.compile(r"\b(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)\b")


class Figure(NamedTuple):
    start: int
    end: int
    value: Value


@lru_cache(maxsize=4096)
def figures_in(text: str, open_ranges: bool = True) -> tuple[Figure, ...]:
    """Return each date or amount, whole: not the 3 of "3 April 2026", nor the 300 of "over 300".

    Without `open_ranges`, "from 5 to 7" is read as a change, and gives both numbers.
    """
    # Bulletins part their figures with dots, as in "65 MPH...100 KM/H"; and a dash may lead straight into a word.
    text = _DASH_AT_A_WORD.sub(";", text.replace("...", " ; "))
    tokens, found, reached = list(_TOKEN.finditer(text)) if _HAS_A_NUMBER.search(text) else [], [], 0
    for index, token in enumerate(tokens):
        if token.start() >= reached and _is_number(token[0]):
            figure = _longest(text, tokens, index, reached, open_ranges)
            if figure:
                found.append(figure)
                reached = figure.end
    return tuple(found)


def _is_number(token: str) -> bool:
    return any(map(str.isdigit, token)) or token.lower().rstrip(".,:!?").partition("-")[0] in _NUMBER_WORDS


def _may_continue_a_figure(word: str) -> bool:
    # A unit may end in a period of time: mg/kg/day.
    unit = respelled(word).partition(" ")[0]
    return word.lower() in _CONTINUING or _is_number(word) or unit_named(unit) is not None


def _longest(text: str, tokens: list[re.Match[str]], index: int, reached: int, open_ranges: bool) -> Figure | None:
    """Return the longest run of words around a number that reads as one value."""
    at = tokens[index].start()
    opening = _OPENING.search(text, max(reached, at - 40), at)
    starts = [
        token.start() for token in tokens[max(0, index - 5) : index] if opening and token.start() >= opening.start()
    ]
    ends = [tokens[index].end()]
    for before, token in pairwise(tokens[index : index + _MOST_TOKENS]):
        word = token[0].rstrip(".,:!?")
        if token.start() > before.end() + 1 or not _may_continue_a_figure(word):
            break
        if word == "to" and not open_ranges:
            break
        ends.append(token.end())
    for end, start in product(reversed(ends), (*starts, at)):
        run = text[start:end].rstrip(".,:!?")
        value = None if run.rpartition(" ")[2].lower() in FUNCTION_WORDS - {"am", "s"} else parse_value(run)
        if value and not (value.quantity and value.quantity.counted - value.quantity.every - _SHORT_PERIODS):
            return Figure(start, start + len(run), value)
    return None


class LooseDate(NamedTuple):
    """A date as running text gives it, with any part left out: "on 14 April", "in June"."""

    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None


@lru_cache(maxsize=4096)
def loose_dates_in(text: str) -> tuple[LooseDate, ...]:
    """Return the dates that are no whole value: those with no year, and both readings of 03/04/2026."""
    dates: list[LooseDate] = []
    for found in _WITHOUT_A_YEAR.finditer(text):
        days = re.findall(r"\d+", found["before"] or found["after"] or "")
        if days or (found["month"].lower() in _FULL_MONTHS and found.start() > 0):
            month = MONTHS[found["month"].lower()]
            dates += (LooseDate(*found.span(), None, month, day) for day in map(int, days))
            dates += [] if days else [LooseDate(*found.span(), None, month, None)]
    for found in _EITHER_ORDER.finditer(text):
        one, other, year = map(int, found.groups())
        full_year = year if year > 99 else None
        dates += (LooseDate(*found.span(), full_year, *order) for order in ((one, other), (other, one)))
    return tuple(dates)
