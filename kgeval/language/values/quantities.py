"""Numbers, amounts and ranges, as people spell them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from text_to_num import alpha2digit

from kgeval.language.values.units import CURRENCIES, Unit, unit_named
from kgeval.language.word_lists import any_of, word_map, word_set
from kgeval.language.words import FUNCTION_WORDS, stem, words

_INFINITY = Decimal("Infinity")
_SCALES = {word: int(power) for word, power in word_map("stored_values.scales").items()}
_MONEY_SCALES = {"m": 6, "b": 9}

_NUMBER = (
    r"[-+]?(?:\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d{1,3}(?!\d))?"
    r"(?![\d⁰¹²³⁴⁵⁶⁷⁸⁹])"
)
_SIGN = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_AMOUNT = re.compile(rf"(?:(?P<sign>(?i:{_SIGN}))\.? ?)?(?P<number>{_NUMBER})(?P<gap>[ -]?)(?P<rest>.*)")
_RANGE = re.compile(r"(?i:between (.+?) and (.+)|(?:from )?(.*?\d.*?)(?: to | or | ?(?:[-–—]|\.\.) ?)(\D{0,4}\d.*))")
_ROUGHLY = re.compile(rf"(?i:{any_of('stored_values.roughly')} |[~≈] ?)")
_AT_LEAST = re.compile(rf"(?i:{any_of('stored_values.at_least')} |(?:>=?|≥) ?)")
_AT_MOST = re.compile(rf"(?i:{any_of('stored_values.at_most')} |(?:<=?|≤) ?)")
_CLOCK = re.compile(r"(?i)(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([ap])\.?m\.?")
_TIME_OF_DAY = Unit("time of day", Decimal(1))
_ONE_SYMBOL = {frozenset(map(unit_named, pair)) for pair in word_map("values.other_readings").items()}
_SAME_WORD = word_map("stored_values.same_word")
_PERIODS = word_set("stored_values.periods")
_CIRCUMSTANCE = re.compile(r"\(|(?:at|during|for|in|on)$")
# text2num takes quadratic time over a long run of number words.
_LONGEST_SPELT_OUT = 10_000
SPELT_OUT = re.compile(r"(?i:\b(?:zero|one|two|thr|four|fi[fv]|six|seven|eight|nine|t[ew][ne]|ele|thi|for|hun|tho))")


class Quantity(NamedTuple):
    """From `low` to `high`, which are equal for one number."""

    low: Decimal
    high: Decimal
    unit: Unit | None = None
    # The stems of the words that follow: `loom` in "42 looms", `month` in "€300 a month".
    counted: frozenset[str] = frozenset()

    @property
    def in_base_unit(self) -> tuple[Decimal, Decimal]:
        if self.unit is None:
            return self.low, self.high
        return self.low * self.unit.factor + self.unit.offset, self.high * self.unit.factor + self.unit.offset

    @property
    def every(self) -> frozenset[str]:
        """The period of a rate: `month` in "€300 a month"."""
        return self.counted & _PERIODS

    @property
    def magnitudes(self) -> set[tuple[Decimal, Decimal]]:
        """Two quantities can agree only if they share one of these."""
        found = {(self.low, self.high), self.in_base_unit}
        if self.unit and self.unit.dimension == "percent":
            found.add((self.low / 100, self.high / 100))
        return found

    def agrees_with(self, other: "Quantity") -> bool:
        # One may say more than the other, but not something else: a 5% increase is no 5% decrease.
        if not (self.counted <= other.counted or other.counted <= self.counted):
            return False
        # A plain "$" does not say that the dollars are Canadian.
        if self.unit and other.unit and self.unit.dimension == "dollar" and not self.unit.issuer and other.unit.issuer:
            return other.unit == CURRENCIES["usd"] and self[:2] == other[:2]
        if frozenset((self.unit, other.unit)) in _ONE_SYMBOL:
            return self[:2] == other[:2]
        if self.unit and other.unit:
            return self.unit.converts_to(other.unit) and self.in_base_unit == other.in_base_unit
        if (self.unit or self.counted) and (other.unit or other.counted):
            return bool(self.counted & other.counted) and self[:2] == other[:2]
        # One is a bare number: its unit is often in the predicate, as in `lengthKm`.
        measured, bare = (self, other) if self.unit else (other, self)
        if measured.unit and measured.unit.dimension == "percent":
            return bare[:2] in measured.magnitudes
        return self[:2] == other[:2]


def parse_quantity(text: str, stored: bool = False) -> Quantity | None:
    """The quantity that the whole text gives, if it gives one."""
    if len(text) > 80:
        return None
    text = in_digits(" ".join(text.replace("−", "-").replace("’", "'").split()))
    text = re.sub(r"(?i)^minus (?=\d)", "-", text)
    if found := _CLOCK.fullmatch(text):
        hours = int(found[1]) % 12 + 12 * (found[3] in "pP") + Decimal(found[2] or 0) / 60
        return Quantity(hours, hours, _TIME_OF_DAY)
    if found := _ROUGHLY.match(text):
        text = text[found.end() :]
    if (found := _AT_LEAST.match(text)) and (amount := _amount(text[found.end() :], stored)):
        return amount._replace(high=_INFINITY)
    if (found := _AT_MOST.match(text)) and (amount := _amount(text[found.end() :], stored)):
        return amount._replace(low=-_INFINITY)
    return _amount(text, stored) or _range(text, stored)


def periods_in(predicate: Sequence[str]) -> frozenset[str]:
    """The period of a rate, where a predicate's words give it: `annualSalary`, `salaryPerYear`."""
    after_per = (word for before, word in pairwise(predicate) if before == "per")
    return _PERIODS.intersection((*after_per, *(_SAME_WORD.get(word) for word in predicate)))


def in_digits(text: str) -> str:
    if len(text) > _LONGEST_SPELT_OUT or not SPELT_OUT.search(text) or re.search(r"\d", text):
        return text
    return str(alpha2digit(re.sub(r"(?i)^a (?=hundred|thousand)", "one ", text), "en", threshold=0))


def _range(text: str, stored: bool) -> Quantity | None:
    found = _RANGE.fullmatch(text)
    if not found:
        return None
    first, second = (part for part in found.groups() if part)
    low, high = _amount(first, stored), _amount(second, stored)
    if not low or not high:
        return None
    # In "2 to 3 million", the scale belongs to both.
    if (
        (tail := _AMOUNT.fullmatch(second))
        and (shared := _amount(f"{first} {tail['rest']}", stored))
        and shared.low < high.low
    ):
        low = shared
    if low.low >= high.low or (low.unit and high.unit and low.unit[:2] != high.unit[:2]):
        return None
    return Quantity(low.low, high.low, high.unit or low.unit, high.counted)


def _amount(text: str, stored: bool) -> Quantity | None:
    found = _AMOUNT.fullmatch(text)
    value = _number(found["number"]) if found else None
    if not found or value is None:
        return None
    rest = re.sub(
        r"(?i)per cent|(?:degrees?|°) (?=[cf])|(?:square|sq\.?) (k?)(?:ilo)?m\w*", _unit_word, found["rest"]
    ).split()
    unit = unit_named(found["sign"]) if found["sign"] else None
    is_money = unit or (len(rest) > 1 and rest[1].lower().removesuffix("s") in CURRENCIES)
    scales = _SCALES | _MONEY_SCALES if is_money else _SCALES
    glued = bool(rest) and not found["gap"]
    if rest and rest[0].lower().rstrip(".") in scales and (rest[0] != "K" or glued):
        value, glued = value.scaleb(scales[rest.pop(0).lower().rstrip(".")]), False
    if rest and rest[0].replace(".", "") in ("BC", "BCE"):
        value, glued = -value, False
        rest.pop(0)
    if rest and (named := unit_named(rest[0], stored)):
        unit, glued = named, False
        rest.pop(0)
    # "76ers" and "20 Bank Street" are names, but "80 °C for 3 hours" is a temperature.
    has_circumstance = unit and rest and _CIRCUMSTANCE.match(rest[0])
    if glued or len(rest) > 4 or not (has_circumstance or all(_may_follow_a_number(word, unit) for word in rest)):
        return None
    said = (_SAME_WORD.get(word, word) for word in words(" ".join(rest)) if word not in FUNCTION_WORDS)
    return Quantity(value, value, unit, frozenset(map(stem, said)))


def _unit_word(found: re.Match[str]) -> str:
    return "%" if found[0][0] in "pP" else "" if found[1] is None else f"{found[1]}m2"


def _may_follow_a_number(word: str, unit: Unit | None) -> bool:
    return not any(map(str.isdigit, word)) and (unit is not None or not word.istitle() or len(word) == 1)


def _number(text: str) -> Decimal | None:
    """1,500 is 1500 and 1.500 is 1.5, as in English; 1,5 and 1.500,5 can only have a decimal comma."""
    digits, _, exponent = re.sub("[ ']", "", text).lower().partition("e")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d\d\d?)*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[-+]?\d{1,3}(\.\d{3})+,\d+|[-+]?\d{1,3}(\.\d{3}){2,}|[-+]?\d+,\d+", digits):
        digits = digits.replace(".", "").replace(",", ".")
    # 01234 is a code, and not the same as 1234.
    if "," in digits or digits.count(".") > 1 or re.fullmatch(r"0\d{3,}", digits):
        return None
    return Decimal(f"{digits}e{exponent or 0}")
