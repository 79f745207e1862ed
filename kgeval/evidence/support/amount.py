"""An amount in its sentence, and whether one follows from another."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from kgeval.evidence.support.layout import tokens_of
from kgeval.language.negation import denial_in
from kgeval.language.values.figures import figures_in, loose_dates_in
from kgeval.language.values.quantities import Quantity
from kgeval.language.values.rounding import in_units_of, rounds_to
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import Value
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import FUNCTION_WORDS

ROUGHLY = re.compile(rf"(?i)[~≈]|\b(?:{any_of('stored_values.roughly')}|nearly|almost|estimated|rounded)(?!\w)")

_STRICT = re.compile(rf"(?i)[<>](?!=)|(?<!no )(?<!not )\b{any_of('support.strict_bounds')}\b")

_SCALED = re.compile(r"(?i)\b(?:thousand|million|billion)s?\b|[$€£] ?(?:m|bn|k|000)\b|'000")
_LATER_UNIT = re.compile(r"(?: \(\d[\d,.]*\)|\))? ([a-z]+(?: [a-z]+)?)")
# After one of these, a unit is not that of the number: "five per day", "30 business days".
_BEFORE_A_UNIT = (
    FUNCTION_WORDS | word_set("concepts.changes_amount") | {"per", "each", "every", "times", "last", "next"}
)


class Amount(NamedTuple):
    quantity: Quantity
    text: str
    # The text that it stands in, and where.
    within: str
    start: int

    @property
    def is_bound(self) -> bool:
        return not (self.quantity.low.is_finite() and self.quantity.high.is_finite())

    @property
    def ends(self) -> set[Decimal]:
        return {end for end in self.quantity[:2] if end.is_finite()}

    @property
    def is_denied(self) -> bool:
        """Whether a denial turns its bound round: "never fell below 97%"."""
        return bool(denial_in(" ".join(self.within[: self.start].split()[-3:])))

    @property
    def may_be_scaled(self) -> bool:
        """Whether it may be in thousands or millions: a table's cell is, without saying so."""
        return bool(_SCALED.search(self.within)) or self.within[: self.start].endswith(": ")

    @property
    def near_roots(self) -> set[str]:
        """The words that say what it is an amount of."""
        before, after = self.within[: self.start], self.within[self.start + len(self.text) :]
        return {token.root for token in (*tokens_of(before[-60:])[-3:], *tokens_of(after[:60])[:3])}


def amounts_in(text: str) -> list[Amount]:
    """Return the amounts of a text, without its years, times of day and days of the month."""
    dates = [(date.start, date.end) for date in loose_dates_in(text)]
    amounts = []
    for figure in figures_in(text):
        quantity, written = figure.value.quantity, text[figure.start : figure.end]
        if quantity is None or any(start < figure.end and figure.start < end for start, end in dates):
            continue
        if not (is_year(figure.value) or (quantity.unit and quantity.unit.dimension == "time of day")):
            amounts.append(_with_a_later_unit(Amount(quantity, written, text, figure.start)))
    return amounts


def _with_a_later_unit(amount: Amount) -> Amount:
    """Read the unit of "thirty (30) days", "30 days' notice" and "five unused days"."""
    found = None if amount.quantity.unit else _LATER_UNIT.match(amount.within, amount.start + len(amount.text))
    said = found[1].split() if found else []
    for place, word in enumerate(said):
        if (unit := unit_named(word)) and len(word) > 3 and _BEFORE_A_UNIT.isdisjoint(said[:place]):
            return amount._replace(quantity=amount.quantity._replace(unit=unit))
    return amount


def is_year(value: Value) -> bool:
    return bool(value.period and 1400 <= value.period.start.year <= 2100)


def follows(claimed: Amount, given: Amount) -> bool:
    """Return whether the source's amount makes the claim's amount true, or leaves it open."""
    mine, ends = claimed.quantity, in_units_of(given.quantity, claimed.quantity)
    if ends is None:
        # One symbol may stand for two units.
        return bool(mine.unit and given.quantity.unit) and given.quantity.agrees_with(mine)
    is_rough = bool(ROUGHLY.search(claimed.text) or ROUGHLY.search(given.text))
    is_converted = bool(mine.unit and given.quantity.unit) and ends != given.quantity[:2]
    for low, high in _readings(ends, claimed, given):
        same = [rounds_to(theirs, own, is_rough, is_converted) for theirs in (low, high) for own in mine[:2]]
        if claimed.is_bound:
            only_reaches = low == high and low in claimed.ends and _STRICT.search(claimed.text)
            if (mine.low <= low and high <= mine.high and not only_reaches) or (given.is_bound and same[0] and same[3]):
                return True
        elif mine.low < mine.high:
            if (same[0] and same[3]) or (low == high and mine.low <= low <= mine.high):
                return True
        elif any(same) or (not given.is_bound and low <= mine.low <= high):
            return True
    return False


def _readings(ends: tuple[Decimal, Decimal], claimed: Amount, given: Amount) -> Iterator[tuple[Decimal, Decimal]]:
    """Yield what the source's amount may mean: a table's 62.3 may be millions, and "down 5" may be -5."""
    low, high = ends
    if given.is_bound and given.is_denied != claimed.is_denied:
        low, high = (high, Decimal("Infinity")) if high.is_finite() else (Decimal("-Infinity"), low)
    yield low, high
    if low == high and claimed.quantity.low == claimed.quantity.high:
        yield -high, -low
    mine, theirs = claimed.quantity.unit, given.quantity.unit
    if mine and not theirs and mine.dimension == "percent":
        yield low * 100, high * 100
    if theirs and not mine and theirs.dimension == "percent":
        yield low / 100, high / 100
    for power in () if claimed.is_bound else (3, 6, 9):
        if not _SCALED.search(given.text) and given.may_be_scaled:
            yield low.scaleb(power), high.scaleb(power)
        if not _SCALED.search(claimed.text) and _SCALED.search(claimed.within):
            yield low.scaleb(-power), high.scaleb(-power)
