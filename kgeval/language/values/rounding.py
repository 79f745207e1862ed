"""Whether one amount follows from another, allowing for rounding and for conversion between units."""

from decimal import Decimal

from kgeval.language.values.quantities import Quantity

# Units that convert only roughly: the factor that takes each dimension's base unit to that of another.
_ROUGH_CONVERSIONS = {("calendar time", "duration"): Decimal(2_629_800), ("pound", "mass"): Decimal("453.59237")}
# How far off an amount may be: after a conversion, or with zeros that may be rounding; and with "about".
_CLOSE = Decimal("0.05")
_ROUGH = Decimal("0.15")


def in_units_of(given: Quantity, wanted: Quantity) -> tuple[Decimal, Decimal] | None:
    """Return the ends of `given` in the unit of `wanted`, or None if they measure different things."""
    if given.every and wanted.every and given.every != wanted.every:
        return None
    if given.unit is None or wanted.unit is None or given.unit == wanted.unit:
        return given.low, given.high
    # Beside "5 mg/kg", the rest of "5 mg" may stand in a predicate or in other words.
    if given.unit.numerator and not wanted.unit.numerator:
        return in_units_of(given._replace(unit=given.unit.numerator), wanted)
    if wanted.unit.numerator and not given.unit.numerator:
        return in_units_of(given, wanted._replace(unit=wanted.unit.numerator))
    dimensions = (given.unit.dimension, wanted.unit.dimension)
    if given.unit.converts_to(wanted.unit):
        factor = Decimal(1)
    elif dimensions in _ROUGH_CONVERSIONS:
        factor = _ROUGH_CONVERSIONS[dimensions]
    elif dimensions[::-1] in _ROUGH_CONVERSIONS:
        factor = 1 / _ROUGH_CONVERSIONS[dimensions[1], dimensions[0]]
    else:
        return None
    low, high = ((end * factor - wanted.unit.offset) / wanted.unit.factor for end in given.in_base_unit)
    return low, high


def rounds_to(exact: Decimal, rounded: Decimal, is_rough: bool = False, is_converted: bool = False) -> bool:
    """Return whether `rounded` is `exact` with fewer digits. 4.2 rounds to 4, but 28 to 30 only if that is rough."""
    if exact == rounded or not (exact.is_finite() and rounded.is_finite()):
        return exact == rounded
    error = abs(exact - rounded)
    if error <= abs(exact) * (_CLOSE if is_converted else 0) or (is_rough and error <= abs(exact) * _CLOSE):
        return True
    written = Decimal(1).scaleb(int(rounded.as_tuple().exponent))
    if error <= written / 2 and rounded:
        return True
    # The zeros of 4,000 may be rounding too.
    significant = Decimal(1).scaleb(int(rounded.normalize().as_tuple().exponent))
    return error <= significant / 2 and error <= abs(exact) * (_ROUGH if is_rough else _CLOSE)
