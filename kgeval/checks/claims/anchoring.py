"""Checks that facts quote their document, and the bonus for extra ones that do."""

from pyoxigraph import Literal

from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.language.keys import TripleKey, triple_key
from kgeval.model.claims import AnchorStatus, Claim
from kgeval.model.output.results import Severity

_ANCHORED = CheckName("anchors", "claims_anchored", "anchoring")
_FABRICATED = CheckName("anchors", "no_fabricated_anchor", "anchoring")
_EXTRAS = CheckName("extras", "extra_claims", "abundance")
_NO_DOCUMENT = "The document's text was not given, so anchors can't be checked. Pass --doc or --docs."
EXTRAS_FOR_FULL_BONUS = 5

_FINDINGS: dict[AnchorStatus, tuple[Severity, str]] = {
    "not_found": ("error", "The anchor is not in the document"),
    "normalised": ("warning", "The anchor matches only after folding spaces, quotes or dashes"),
    "irrelevant": ("warning", "This counts as no anchor"),
    "too_broad": ("warning", "This counts as no anchor"),
}


def note_anchors(grading: Grading) -> None:
    for claim, assessed in grading.assessed.items():
        anchor = assessed.anchor
        if anchor.status in _FINDINGS:
            severity, problem = _FINDINGS[anchor.status]
            message = f"{problem}{': ' if anchor.note else ''}{anchor.note}. Quote the words that state the claim."
            grading.note(f"anchor_{anchor.status}", severity, claim, claim.quote, message)


def check_anchors(grading: Grading) -> None:
    """Worth a point for each gold fact, so that more claims can't buy more points, nor one claim all of them."""
    if grading.task.document is None:
        return grading.score(_ANCHORED, "skipped", 0, 0, _NO_DOCUMENT)
    if grading.claims and all(claim.text and claim.quote is None for claim in grading.claims):
        return grading.score(_ANCHORED, "skipped", 0, 0, "A claim that is a sentence needs no anchor.")
    refused, undecided = _refused_anchors(grading)
    credits: dict[TripleKey, float] = {}
    credible = set()
    for claim, assessed in grading.assessed.items():
        is_exempt = claim.hypothesis or "anchors" in claim.lacks or (claim.text and claim.quote is None)
        if not is_exempt:
            credit = 0 if assessed.guessed or claim in refused else assessed.anchor.credit
            key = triple_key(claim)
            credits[key] = max(credit, credits.get(key, 0))
            if grading.is_credible(claim):
                credible.add(_ends(key))
    facts = grading.gold_facts
    # Real quotes are cheap. With gold, only claims that are known to be right fill its points.
    # Without gold, false claims add none.
    false = set(map(triple_key, grading.flagged)) - {
        triple_key(each) for each in grading.claims if each not in grading.flagged
    }
    possible = max(1, len(facts) if grading.task.gold else len(credits.keys() - false))
    gold_pairs = len({frozenset((fact.s, fact.o)) for fact in facts})
    reach = min(1, len(credible) / gold_pairs) if gold_pairs else 1
    bare = sum(not credit for credit in credits.values())
    if undecided:
        grading.leave_unscored(_ANCHORED, possible, undecided)
    elif not credits:
        grading.score(_ANCHORED, "fail", 0, possible, grading.absence or "Every claim is a hypothesis.")
    else:
        earned = possible * reach * sum(credits.values()) / len(credits)
        message = f"{bare} of {len(credits)} facts have no usable anchor." if bare else ""
        first = next((claim for claim in grading.assessed if credits.get(triple_key(claim)) == 0), None)
        grading.score(_ANCHORED, "fail" if bare else "pass", earned, possible, message, first)
    return _charge_for_fabrication(grading)


def _refused_anchors(grading: Grading) -> tuple[set[Claim], str | None]:
    """Return the claims whose anchors the judge refused, and why it failed to rule, if it did."""
    refused, undecided = set(), None
    for claim, assessed in grading.assessed.items():
        if assessed.anchor_request is None:
            continue
        response = grading.judged.response(assessed.anchor_request)
        if response.yes is None:
            undecided = undecided or response.reason
        elif not response.yes:
            refused.add(claim)
            message = f"The judge finds it no evidence for the claim ({response.reason}), so it counts as no anchor."
            grading.note("anchor_unsupported", "warning", claim, claim.quote, message)
    grading.graph.mark(refused, "kg:anchorRefusedBy", Literal(str(grading.judged.name)))
    grading.not_extra.update(refused)
    grading.refused_anchors = refused
    return refused, undecided


def _charge_for_fabrication(grading: Grading) -> None:
    claims = [claim for claim, assessed in grading.assessed.items() if assessed.anchor.status == "not_found"]
    if count := len({(triple_key(claim), claim.quote) for claim in claims}):
        message = f"{count} of the anchors {'is' if count == 1 else 'are'} not in the document. Each costs a point."
        grading.score(_FABRICATED, "fail", -count, 0, message, claims[0])


def check_extras(grading: Grading) -> None:
    """A bonus, so it fails only with its whole document. Run it last: it counts what the others left."""
    if grading.task.document is None:
        return grading.score(_EXTRAS, "skipped", 0, 0, _NO_DOCUMENT)
    if grading.absence:
        return grading.score(_EXTRAS, "fail", 0, 1, grading.absence)
    taken = {_ends(triple_key(claim)) for claim in grading.not_extra | grading.guessed}
    anchored = (
        claim for claim, each in grading.assessed.items() if each.asserted and (each.anchor.credit or claim.text)
    )
    extras = len({_ends(triple_key(claim)) for claim in anchored if _may_be_extra(claim, grading)} - taken)
    kind = "supported" if grading.is_verified else "anchored"
    message = f"{extras} extra {kind} claims; {EXTRAS_FOR_FULL_BONUS} earn the full bonus."
    return grading.score(_EXTRAS, "pass", min(1, extras / EXTRAS_FOR_FULL_BONUS), 1, message)


def _ends(key: TripleKey) -> frozenset[str]:
    """Rewording a predicate, or turning it round, makes no new fact."""
    return frozenset((key[0], key[2]))


def _may_be_extra(claim: Claim, grading: Grading) -> bool:
    """An unverified claim may be a lie, and so earns no bonus. A sentence has no anchor to earn one by."""
    return grading.is_credible(claim) if grading.is_verified else not claim.text
