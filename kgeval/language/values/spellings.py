"""Rewrite the less usual spellings of a value as the usual ones."""

import re

from kgeval.language.values.quantities import SPELT_OUT, parse_quantity
from kgeval.language.values.units import unit_named
from kgeval.language.word_lists import any_of, word_map

_BOUNDS = word_map("values.bounds")
_CLOSING_BOUNDS = word_map("values.closing_bounds")
_SPELLINGS = word_map("values.spellings")
_AMOUNTS = word_map("values.amounts")
_ORDINALS = word_map("values.ordinals")
_BOUND = re.compile(rf"(?ia)^{any_of('values.bounds')}(?= )")
_CLOSING_BOUND = re.compile(rf"(?ia)(.+) ({any_of('values.closing_bounds')})")
_PLUS = re.compile(r"(\d[\d,.]*)\+( .+)?")
_PENCE = re.compile(r"(?<![\w.])(\d{1,3}(?:\.\d+)?)p\b(?!\.m)")
_PER = re.compile(r"([^\W\d]+) per (?:(square|cubic) )?([^\W\d]+\d?)")
_POWERS = {"square": 2, "cubic": 3}
_SPELLING = re.compile(rf"(?ia){any_of('values.spellings')}(?!\w)")
_AMOUNT = re.compile(rf"(?ia)^(\D*? )??({any_of('values.amounts')})(?!\w)")
_CENTURY = re.compile(rf"(?ia)\b({any_of('values.ordinals')})(?=[- ]century)")
_NUMBER = re.compile(rf"\d|{SPELT_OUT.pattern}|(?i:\b{any_of('values.amounts', 'values.ordinals')})")


def may_have_a_number(text: str) -> bool:
    """Return False for most names, and True for any text that gives a number in digits or in words."""
    return bool(_NUMBER.search(text))


def respelled(text: str) -> str:
    """Return "at least 5 km/h" for "5 kilometres per hour or more"."""
    if text.isdigit() or text.isalpha():
        return text
    text = _SPELLING.sub(lambda found: _SPELLINGS[found[0].lower()], text)
    text = _PER.sub(_as_a_ratio, _PENCE.sub(r"\1 pence", text))
    text = _BOUND.sub(lambda found: _BOUNDS[found[0].lower()], text)
    text = _CENTURY.sub(lambda found: f"{_ORDINALS[found[0].lower()]}th", text)
    if found := _CLOSING_BOUND.fullmatch(text):
        return f"{_CLOSING_BOUNDS[found[2].lower()]} {found[1]}"
    if found := _PLUS.fullmatch(text):
        return f"at least {found[1]}{found[2] or ''}"
    if (found := _AMOUNT.match(text)) and not parse_quantity(found[1] or ""):
        return f"{found[1] or ''}{_AMOUNTS[found[2].lower()]}{text[found.end() :]}"
    return text


def _as_a_ratio(found: re.Match[str]) -> str:
    """Return "mg/litre" for "mg per litre", and leave "miles per trip" as it is."""
    above, power, below = found.groups()
    if power and unit_named(below) == unit_named("m"):
        below = f"m{_POWERS[power]}"
    elif power:
        return found[0]
    ratio = f"{above}/{below}"
    return ratio if unit_named(ratio) else found[0]
