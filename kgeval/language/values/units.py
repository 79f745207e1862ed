"""Units of measure, as people spell them. A table, since a units library takes longer to import than a check."""

import tomllib
from decimal import Decimal
from typing import NamedTuple

from kgeval.bundled import LANGUAGE_DATA
from kgeval.language.word_lists import word_map

_TABLES: dict[str, dict[str, list[str]]] = tomllib.loads((LANGUAGE_DATA / "units.toml").read_text(encoding="utf-8"))
_ISSUERS = word_map("stored_values.issuers")
_IN_RATIOS = frozenset(("mass", "volume", "area", "length", "energy"))


class Unit(NamedTuple):
    dimension: str
    factor: Decimal
    # Whose dollar or krone it is, where the name says.
    issuer: str = ""
    offset: Decimal = Decimal(0)
    # For a ratio: the mg of mg/kg.
    numerator: "Unit | None" = None

    def converts_to(self, other: "Unit") -> bool:
        return self.dimension == other.dimension and len({self.issuer, other.issuer} - {""}) < 2

    def is_rival_of(self, other: "Unit") -> bool:
        """Whether one number means different amounts of one thing in the two: km and miles, euros and dollars."""
        if self.converts_to(other):
            return self.factor != other.factor
        return {self.dimension, other.dimension} <= _TABLES["currencies"].keys()


def _by_name(table: str) -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for dimension, rows in _TABLES[table].items():
        for scale, *names in map(str.split, rows):
            factor, _, offset = scale.partition("+")
            units |= {
                name: Unit(dimension, Decimal(factor), _ISSUERS.get(name, ""), Decimal(offset or 0)) for name in names
            }
    return units


CURRENCIES = _by_name("currencies")
_CASED = _by_name("cased")
_STORED = CURRENCIES | _by_name("units")
_ALL = _STORED | _by_name("more")


def unit_named(word: str, stored: bool = False) -> Unit | None:
    """Return the unit that the word names. With `stored`, know only the units that stored keys know."""
    if word in _CASED:
        return _CASED[word]
    units, name = _STORED if stored else _ALL, word.lower().rstrip(".")
    if name in units:
        return units[name]
    if word.count("/") == 1 and not stored:
        return _ratio(*word.split("/"))
    return units.get(name[:-1]) if len(name) > 2 and name.endswith("s") else None


def _ratio(above: str, below: str) -> Unit | None:
    """Return a unit such as mg/dL or t/ha. One that is for a time, as in mg/day, makes a rate instead."""
    top, bottom = unit_named(above), unit_named(below)
    if top is None or bottom is None or not _IN_RATIOS.issuperset((top.dimension, bottom.dimension)):
        return None
    return Unit(f"{top.dimension} per {bottom.dimension}", top.factor / bottom.factor, numerator=top)
