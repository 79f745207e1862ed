"""Findings that need no gold and cost no points of their own: repeats, conflicts, merges, unclear dates and guesses."""

from collections import defaultdict

import msgspec

from kgeval.checks.claims.failures import cite
from kgeval.checks.claims.grading import Grading
from kgeval.graph.claim_records import plain_triple
from kgeval.graph.sparql.templates import bundled_query
from kgeval.language.entity_types import types_apart
from kgeval.language.keys import triple_key
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import DATE_REMEDY, is_ambiguous_date, why_not_a_date
from kgeval.limits import MAX_RIVALS_COMPARED
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.gold.suite import Extensions
from kgeval.model.terms import Term


def note_duplicates(grading: Grading) -> None:
    first: dict[object, Claim] = {}
    for claim in grading.claims:
        key = (triple_key(claim), claim.negated, claim.hypothesis, claim.valid_from, claim.valid_to)
        if key in first:
            grading.note(
                "duplicate_claim",
                "warning",
                claim,
                str(claim),
                f"A duplicate of {cite(first[key])}. It counts once.",
            )
        first.setdefault(key, claim)


def note_conflicts(grading: Grading) -> None:
    rivals = _rivals(grading)
    if not rivals:
        return
    rows = grading.graph.select(bundled_query("saved/contradictions").text, among=rivals).records()
    earliest: dict[Claim, Claim] = {}
    for row in rows:
        pair = (grading.graph.claim_at[row[column]] for column in ("claim", "otherClaim"))
        earlier, later = sorted(pair, key=_position)
        earliest[later] = min(earlier, earliest.get(later, earlier), key=_position)
    for later, earlier in earliest.items():
        grading.note("conflict", "info", later, str(later), f"Contradicts {cite(earlier)}. Both are kept.")
        grading.findings[-1] = msgspec.structs.replace(grading.findings[-1], rival=str(earlier))


def _rivals(grading: Grading) -> list[Claim]:
    """The claims that the query needs: most documents have none, and it takes as long to parse as ten checks."""
    groups: dict[object, list[AssessedClaim]] = defaultdict(list)
    denied = {plain_triple(claim) for claim in grading.claims if claim.negated and not claim.text}
    for each in grading.assessed.values():
        if each.slot is not None:
            groups[each.slot].append(each)
        if denied and (triple := plain_triple(each.claim)) in denied:
            groups[triple].append(each)
    rivals: list[Claim] = []
    for group in (
        group for group in groups.values() if len({(each.value_key, each.claim.negated) for each in group}) > 1
    ):
        rivals += (each.claim for each in group[:MAX_RIVALS_COMPARED])
        if rest := [each.claim for each in group[MAX_RIVALS_COMPARED:]]:
            message = (
                f"{len(rest):,} claims from here on compete for this value too, and were not compared. All are kept."
            )
            grading.note("conflicts_unlisted", "info", rest[0], str(rest[0]), message)
    return rivals


def note_wrong_merges(grading: Grading) -> None:
    """Warn of each node that is given types of different kinds, as a town and a firm of one name would be."""
    types: dict[Term, dict[str, Claim]] = defaultdict(dict)
    predicates = predicate_matcher(Extensions())
    for claim in (each for each in grading.claims if not (each.text or each.negated or each.hypothesis)):
        if predicates.means(claim.predicate, "type"):
            types[claim.subject].setdefault(claim.object.name, claim)
    for node, claims in types.items():
        if apart := types_apart(claims).values():
            last = max((claims[each] for each in apart), key=_position)
            message = f"{node} has the types {' and '.join(apart)}, so two things may be merged. Give each a node."
            grading.note("wrong_merge", "warning", last, str(last), message)


def note_ambiguous_dates(grading: Grading) -> None:
    for claim in (
        each for each in grading.claims if each.object.kind == "text" and is_ambiguous_date(each.object.text)
    ):
        message = f"{why_not_a_date(claim.object.text)}, so it matches no date. {DATE_REMEDY}"
        grading.note("date_ambiguous", "warning", claim, claim.object.text, message)


def note_guesses(grading: Grading) -> None:
    if grading.guessed:
        message = (
            f"{len(grading.guessed)} claims join the same names and values in every way, and their anchors do not "
            "say which is meant, so they earn nothing. If the data really is a grid, set allow_grids in the gold."
        )
        first = min(grading.guessed, key=_position)
        grading.note("claims_guessed", "error", first, str(first), message)


def _position(claim: Claim) -> tuple[str, int, tuple[str, ...]]:
    return claim.file, claim.line or 0, claim.content
