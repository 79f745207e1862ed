"""Units of measure, as people spell them. A table, since a units library takes longer to import than a check."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    factor: Decimal
    # Whose dollar or krone it is, where the name says.
    issuer: str = ""

    def converts_to(self, other: "Unit") -> bool:
        return self.dimension == other.dimension and len({self.issuer, other.issuer} - {""}) < 2

    def is_rival_of(self, other: "Unit") -> bool:
        """Whether one number means different amounts of one thing in the two: km and miles, euros and dollars."""
        if self.converts_to(other):
            return self.factor != other.factor
        dimensions = {self.dimension, other.dimension}
        return dimensions <= _CURRENCIES.keys() or dimensions == {"celsius", "fahrenheit"}


_TABLE = {
    "length": {
        "1e-9": "nm nanometre nanometer",
        "1e-6": "µm μm um micrometre micrometer micron",
        "0.001": "mm millimetre millimeter",
        "0.01": "cm centimetre centimeter",
        "1": "m metre meter",
        "1000": "km kilometre kilometer",
        "0.0254": "inch inches",
        "0.3048": "ft foot feet",
        "0.9144": "yd yard",
        "1609.344": "mi mile",
    },
    "mass": {
        "1e-9": "ng nanogram",
        "1e-6": "µg μg ug mcg microgram",
        "0.001": "mg milligram",
        "1": "g gram gramme",
        "1000": "kg kilo kilogram",
        "1e6": "t tonne ton",
        "453.59237": "lb",
        "28.349523125": "oz ounce",
    },
    "volume": {
        "1e-6": "µl μl ul microlitre microliter",
        "0.001": "ml millilitre milliliter",
        "1": "l litre liter",
        "1000": "m3 m³",
    },
    "area": {"1": "m2 m² sqm", "1e4": "ha hectare hectárea hektar", "1e6": "km2 km²", "4046.8564224": "acre"},
    "duration": {
        "0.001": "ms millisecond",
        "1": "s sec second",
        "60": "min minute",
        "3600": "h hr hour",
        "86400": "day",
        "604800": "wk week",
    },
    "calendar time": {"1": "month", "12": "yr year", "120": "decade"},
    "power": {"1": "w watt", "1000": "kw kilowatt", "1e6": "mw megawatt", "1e9": "gw gigawatt"},
    "data": {
        "1": "byte",
        "1000": "kb kilobyte",
        "1e6": "mb megabyte",
        "1e9": "gb gigabyte",
        "1e12": "tb terabyte",
    },
    "data rate": {"1000": "kbps kbit/s", "1e6": "mbps mbit/s", "1e9": "gbps gbit/s"},
    "molar": {"1e-6": "µmol/l μmol/l", "0.001": "mmol/l", "1": "mol/l"},
    "percent": {"1": "% percent pct"},
    "celsius": {"1": "°c ℃ celsius centigrade c"},
    "fahrenheit": {"1": "°f ℉ fahrenheit f"},
}
_CURRENCIES = {
    "dollar": "$ us$ usd aud cad hkd nzd sgd dollar",
    "euro": "€ eur euro",
    "pound": "£ gbp pound sterling",
    "yen": "¥ 円 jpy yen",
    "rupee": "₹ inr rupee",
    "krone": "kr nok sek dkk krone kroner krona kronor",
    "franc": "chf franc",
    "yuan": "元 cny rmb yuan",
}

_ISSUERS = {"us$": "usd"} | {code: code for code in ("usd", "aud", "cad", "hkd", "nzd", "sgd", "nok", "sek", "dkk")}
# Where the case of a letter changes the unit.
_CASED = {
    "molar": {"1e-9": "nM", "1e-6": "µM μM uM", "0.001": "mM", "1": "M"},
    "power": {"0.001": "mW"},
    "data": {"125000": "Mb", "125e6": "Gb"},
    "data rate": {"1000": "kb/s", "1e6": "Mb/s", "1e9": "Gb/s", "8000": "kB/s", "8e6": "MB/s", "8e9": "GB/s"},
}


def _by_name(table: dict[str, dict[str, str]]) -> dict[str, Unit]:
    return {
        name: Unit(dimension, Decimal(factor))
        for dimension, factors in table.items()
        for factor, names in factors.items()
        for name in names.split()
    }


CURRENCIES = {
    name: Unit(money, Decimal(1), _ISSUERS.get(name, ""))
    for money, names in _CURRENCIES.items()
    for name in names.split()
}
_UNITS, _CASED_UNITS = CURRENCIES | _by_name(_TABLE), _by_name(_CASED)


def unit_named(word: str) -> Unit | None:
    if word in _CASED_UNITS:
        return _CASED_UNITS[word]
    word = word.lower().rstrip(".")
    return _UNITS.get(word) or (_UNITS.get(word[:-1]) if len(word) > 2 and word.endswith("s") else None)
