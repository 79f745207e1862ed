"""What text matching can tell about each claim with no gold: its anchor, its date, what it competes with."""

from msgspec.structs import replace

from kgeval.evidence.anchors import AnchorFinder, plainly_supports
from kgeval.evidence.guessing import guessed_claims
from kgeval.evidence.support.verify import with_support
from kgeval.language.keys import one_reading, qualifier_key, value_key
from kgeval.language.predicates.matcher import Kinds, PredicateMatcher, topic
from kgeval.language.values.value import THING, Value
from kgeval.language.verbalising import claim_sentence
from kgeval.model.claims import Anchor, AssessedClaim, Claim
from kgeval.model.judging import JudgeRequest
from kgeval.model.tasks import DocumentTask, Rules
from kgeval.model.terms import Term

_DATE: Kinds = frozenset({"date"})
_NUMBER: Kinds = frozenset({"number"})


def assess(task: DocumentTask, predicates: PredicateMatcher, rules: Rules) -> tuple[AssessedClaim, ...]:
    """Return each claim with its anchor, its date, the slot that it competes for, and its support."""
    claims, document = task.submission.claims if task.submission else (), task.document
    finder = AnchorFinder(document, rules.strict_anchors) if document else None
    assessed = [_assessed(claim, finder, predicates) for claim in claims]
    guessed = set() if rules.allow_grids else set(guessed_claims(assessed, predicates))
    for index, each in enumerate(assessed):
        if each.claim in guessed:
            assessed[index] = replace(each, guessed=True)
        elif finder and "supports" in rules.judge_kinds and _has_doubtful_anchor(each):
            passage = finder.passage(each.anchor)
            request = JudgeRequest("supports", str(each.claim.quote), claim_sentence(each.claim), passage)
            assessed[index] = replace(each, anchor_request=request)
    return tuple(with_support(assessed, task, predicates, rules) if rules.support and task.sources else assessed)


def _assessed(claim: Claim, finder: AnchorFinder | None, predicates: PredicateMatcher) -> AssessedClaim:
    anchor = finder.anchor(claim) if finder else Anchor("unchecked" if claim.quote else "none")
    if claim.text:
        return AssessedClaim(claim, anchor)
    value = one_reading(claim, predicates)
    slot, key = _slot(claim, value, predicates)
    # Claims that differ in a qualifier do not compete.
    slot = slot and slot + qualifier_key(claim)
    identity = not claim.negated and claim.object.kind == "node" and predicates.means(claim.predicate, "same as")
    return AssessedClaim(claim, anchor, slot, key, value.period if value else None, identity)


def _has_doubtful_anchor(assessed: AssessedClaim) -> bool:
    claim = assessed.claim
    return bool(assessed.anchor.credit) and not (claim.hypothesis or claim.text) and not plainly_supports(claim)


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
