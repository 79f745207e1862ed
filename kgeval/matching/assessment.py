"""What text matching can tell about each claim with no gold: its anchor, its date, what it competes with."""

from collections.abc import Sequence

from kgeval.matching.anchors import AnchorFinder
from kgeval.matching.names import name_of
from kgeval.matching.predicates import OF_NUMBER, OF_TIME, Kinds, PredicateMatcher, topic
from kgeval.matching.units import unit_named
from kgeval.matching.values import THING, Value, value_of
from kgeval.matching.wordings import wording_of
from kgeval.matching.words import ends_in_s
from kgeval.model.claims import Anchor, AssessedClaim, Claim, Document
from kgeval.model.periods import timestamp
from kgeval.model.terms import Term

_DATE: Kinds = frozenset({"date"})
_NUMBER: Kinds = frozenset({"number"})


def assess(
    claims: Sequence[Claim], document: Document | None, predicates: PredicateMatcher, strict: bool = False
) -> list[AssessedClaim]:
    finder = AnchorFinder(document, strict) if document else None
    assessed = []
    for claim in claims:
        anchor = finder.anchor(claim) if finder else Anchor("unchecked" if claim.quote else "none")
        value = one_reading(claim, predicates)
        slot, key = _slot(claim, value, predicates)
        identity = not claim.negated and claim.object.kind == "node" and predicates.means(claim.predicate, "same as")
        assessed.append(AssessedClaim(claim, anchor, slot, key, value.period if value else None, identity))
    return assessed


def one_reading(claim: Claim, predicates: PredicateMatcher) -> Value | None:
    """The object as a date or as a quantity. For 1868, the predicate decides."""
    value = value_of(claim.object)
    if not value or not value.period or not value.quantity:
        return value
    senses = [sense for reading in predicates.readings(claim.predicate, value.kinds) for sense in reading.senses]
    kinds = {predicates.lexicon.object_kind(sense) for sense in senses}
    words = wording_of(claim.predicate).words
    if "date" in kinds or OF_TIME.intersection(words):
        is_date = True
    else:
        counts_something = OF_NUMBER.intersection(words) or ends_in_s(words[-1]) or unit_named(words[-1])
        is_date = "number" not in kinds and not counts_something and 1000 <= value.quantity.low <= 2100
    return Value(value.period, None) if is_date else Value(None, value.quantity)


def _slot(claim: Claim, value: Value | None, predicates: PredicateMatcher) -> tuple[str | None, str | None]:
    """The single-valued slot that the claim fills, and a key for what it fills it with."""
    # "Over 1,000" leaves room for another claim's figure.
    if claim.negated or (value and value.quantity and not all(end.is_finite() for end in value.quantity[:2])):
        return None, None
    kinds = THING if value is None else _DATE if value.period else _NUMBER
    readings = [each for each in predicates.readings(claim.predicate, kinds) if each.steps <= {"attributed"}]
    senses = [sense for reading in readings for sense in reading.senses]
    for sense in senses:
        if predicates.lexicon.is_single(sense):
            return _fill(claim.subject, sense.relation, claim.object, value)
        if predicates.lexicon.is_single(sense.turned()) and value is None and claim.object.kind == "node":
            return _fill(claim.object, sense.relation, claim.subject, None)
    # A relation that the lexicon does not know is taken to have one date or one number, and many things.
    if claim.object.kind == "boolean" or (value is not None and not senses):
        return _fill(claim.subject, " ".join(sorted(topic(claim.predicate))) or claim.predicate, claim.object, value)
    return None, None


def _fill(holder: Term, relation: str, filler: Term, value: Value | None) -> tuple[str, str]:
    sort, key = value_key(filler, value)
    return f"{holder.text if ':' in holder.text else 'ex:' + holder.text} | {relation} | {sort}", key


def value_key(filler: Term, value: Value | None) -> tuple[str, str]:
    """The sort of a value, and a key that is the same for every spelling of it."""
    if value and value.period:
        sort, key = "date", f"{timestamp(value.period.start)}/{timestamp(value.period.end)}"
    elif value and value.quantity:
        unit = value.quantity.unit
        sort = " per ".join((unit.dimension if unit else "number", *sorted(value.quantity.every)))
        key = "/".join(f"{bound.normalize():f}" for bound in dict.fromkeys(value.quantity.in_base_unit))
    else:
        # Born in Bergen and born in Norway do not conflict, nor do "Bergen" and "Bergen, Norway".
        name = name_of(filler.name.partition(",")[0])
        sort, key = ("country", name.country) if name.country else ("thing", name.key)
    return sort, key
