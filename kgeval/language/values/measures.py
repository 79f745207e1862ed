"""Where a predicate says how to read its number: `lengthInMiles`, `annualSalary`, `version`."""

import re

from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.quantities import periods_in
from kgeval.language.values.units import Unit, unit_named
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import word_set

_NUMBERED_IN_PARTS = word_set("values.numbered_in_parts")
_TWO_PARTS = re.compile(r"(\d+)\.(\d{1,9})")


def unit_mismatch_reason(claimed: str, given: str, gold: str, wanted: str) -> str | None:
    """Why two values that are the same number differ under these predicates, if they do."""
    parts = [_TWO_PARTS.fullmatch(text) for text in (given, wanted)]
    if parts[0] and parts[1] and _NUMBERED_IN_PARTS.intersection(wording_of(gold).words):
        return f"{gold} {given} is not {wanted}" if int(parts[0][2]) != int(parts[1][2]) else None
    mine, theirs = (value.quantity if (value := parse_value(text)) else None for text in (given, wanted))
    if not mine or not theirs:
        return None
    rates = [each.every or periods_in(wording_of(name).words) for each, name in ((mine, claimed), (theirs, gold))]
    if all(rates) and rates[0] != rates[1]:
        return f"{claimed} {given} and {gold} {wanted} are for different periods"
    if mine.unit and theirs.unit:
        return None
    one, other = mine.unit or unit_in(claimed), theirs.unit or unit_in(gold)
    if one and other and one.is_rival_of(other):
        return f"{claimed} {given} and {gold} {wanted} are in different units"
    return None


def unit_in(predicate: str) -> Unit | None:
    """Return the unit that a predicate ends in, as `lengthKm` does."""
    *before, last = wording_of(predicate).words
    return unit_named(last) if before and before[-1] != "per" else None
