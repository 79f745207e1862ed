"""Checks that a date keeps the granularity at which the document gives it."""

from collections.abc import Iterator

from pyoxigraph import Literal

from kgeval.checks.claims.failures import is_negated, why_missed
from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.graph.iris import RdfTerm, iri
from kgeval.graph.records import date_time
from kgeval.language.values.dates import parse_period
from kgeval.model.claims import AssessedClaim
from kgeval.model.gold.claims import Temporal
from kgeval.model.periods import Period, valid_until


def check_temporal(grading: Grading, item: Temporal) -> None:
    name = CheckName(item.id, "temporal_precision", "temporal")
    (alignment,) = grading.parts(name)
    node, period = grading.write(name, alignment), alignment.period
    began, ended = (parse_period(time) if time else None for time in (item.valid_from, item.valid_to))
    rows = list(_rows(period, began, ended)) or [("claim_recovered", {})]
    passed = [grading.ask(name, template, {"pattern": node, **terms}) for template, terms in rows]

    def has_other_precision(assessed: AssessedClaim) -> str | None:
        claim = assessed.claim
        for key, wanted, given in (("from", began, claim.valid_from), ("to", ended, claim.valid_to)):
            if wanted and given != wanted:
                return f"its '{key}' is {given or 'missing'}, where the gold gives {wanted}"
        if period and assessed.period:
            return f"to the {assessed.period.precision}, where the gold gives the {period.precision}"
        return "not as a date"

    failure = None if all(passed) else why_missed(grading, alignment, is_negated, has_other_precision)
    grading.record(name, failure)


def _rows(
    period: Period | None, began: Period | None, ended: Period | None
) -> Iterator[tuple[str, dict[str, RdfTerm]]]:
    if period:
        bounds = {"start": date_time(period.start), "end": date_time(period.end)}
        yield "temporal_value", {**bounds, "precision": Literal(period.precision)}
    for bound, given in (("kg:validFrom", began), ("kg:validTo", ended)):
        if given:
            moment = valid_until(began, given) if bound == "kg:validTo" else given.start
            names = {"bound": iri(bound), "boundPrecision": iri(f"{bound}Precision")}
            yield (
                "temporal_bound",
                {**names, "moment": date_time(moment), "precision": Literal(given.precision)},
            )
