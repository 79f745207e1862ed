"""What text matching can tell about each claim with no gold: its anchor, its date, what it competes with."""

from collections.abc import Sequence

from kgeval.evidence.anchors import AnchorFinder
from kgeval.language.keys import one_reading, value_key
from kgeval.language.predicates.matcher import Kinds, PredicateMatcher, topic
from kgeval.language.values.value import THING, Value
from kgeval.model.claims import Anchor, AssessedClaim, Claim, Document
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
