"""Whether an amount that the source does not write may be worked out from those that it does."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, permutations, product

from kgeval.evidence.support.amount import ROUGHLY, Amount, amounts_in, is_year
from kgeval.evidence.support.focus import Focus
from kgeval.evidence.support.statement import Statement
from kgeval.language.values.figures import figures_in, loose_dates_in
from kgeval.language.values.quantities import periods_in
from kgeval.language.values.rounding import in_units_of, rounds_to
from kgeval.language.values.units import unit_named
from kgeval.language.words import root_set, words

_DERIVED = root_set("support.derived")
_OF_AN_AGE = root_set("support.ages")
_MOST_COMBINED = 12
# Weeks in a month, days in a week, and months, weeks and days in a year.
_PERIODS_IN_ANOTHER = tuple(map(Decimal, (4, 7, 12, 52, 365)))


def is_worked_out(statement: Statement) -> bool:
    """Return whether the claim says that its number is a total, a difference or the like."""
    return not _DERIVED.isdisjoint(statement.roots)


def may_be_derived(claimed: Amount, focus: Focus) -> bool:
    """Return whether the amount is a sum, a difference, a share or a span of time that the passage implies."""
    own, near = ([each for one in sentences for each in amounts_in(one.text)] for sentences in (focus.main, focus.all))
    if claimed.quantity.low != claimed.quantity.high:
        points = {each.quantity.low for each in near if each.quantity.low == each.quantity.high}
        return claimed.ends <= points
    is_loose = is_worked_out(focus.statement) or bool(ROUGHLY.search(claimed.text))
    pool = list(dict.fromkeys([*own, *near] if is_worked_out(focus.statement) else own))[:_MOST_COMBINED]
    wanted = claimed.quantity.low
    return _is_a_span_of_time(claimed, focus) or any(
        result == wanted or (is_loose and rounds_to(result, wanted, bool(ROUGHLY.search(claimed.text))))
        for result in _results(claimed, pool)
    )


def _results(claimed: Amount, pool: list[Amount]) -> Iterator[Decimal]:
    unit = claimed.quantity.unit
    is_share = unit is not None and unit.dimension == "percent"
    converted = (in_units_of(each.quantity._replace(counted=frozenset()), claimed.quantity) for each in pool)
    alike = [ends[0] for ends in converted if ends and ends[0].is_finite()]
    yield sum(alike, Decimal(0))
    for one, other in combinations(alike, 2):
        yield from (one + other, abs(one - other))
    for one, other in permutations([end for each in pool for end in each.ends if end], 2):
        yield from (one * other, one * other / 100, one / other)
        if is_share:
            yield from (100 * one / other, 100 * abs(one - other) / other)
    if is_share:
        yield from (100 - number for number in alike)
    if periods_in(words(claimed.within)) or any(each.quantity.every for each in pool):
        for number, times in product(alike, _PERIODS_IN_ANOTHER):
            yield from (number * times, number / times)


def _is_a_span_of_time(claimed: Amount, focus: Focus) -> bool:
    unit = claimed.quantity.unit
    if not (unit.dimension in ("duration", "calendar time") if unit else _OF_AN_AGE & focus.statement.roots):
        return False
    values = [figure.value for sentence in focus.all for figure in figures_in(sentence.text)]
    years = {value.period.start.year for value in values if value.period and is_year(value)}
    # Between two dates or times of the claim's own sentence, any span may lie.
    main = " ".join(sentence.text for sentence in focus.main)
    moments = len(loose_dates_in(main)) + len(re.findall(r"\b\d\d?:\d\d\b", main))
    moments += sum(2 if each.value.is_range else 1 for each in figures_in(main) if each.value.period)
    if any(each.quantity.unit == unit for each in amounts_in(main)):
        return False
    is_in_years = unit is None or unit == unit_named("year")
    spans = (abs(one - other) for one, other in combinations(years, 2))
    return moments > 1 or (is_in_years and any(abs(span - claimed.quantity.low) <= 1 for span in spans))
