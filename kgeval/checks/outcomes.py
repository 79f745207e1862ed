"""Turn the judge's responses into outcomes, in the same way for every kind of check."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from kgeval.model.alignment import Alignment, Match, Miss
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.judging import NOT_AT_HAND, Judged, ModelRequest
from kgeval.model.support import Evidence, Support, SupportVerdict

Offered = TypeVar("Offered")
# How sure a judge must be to overrule a provisional flag.
_SURE = 0.8


def judge_outcome(
    asked: Iterable[tuple[Offered, ModelRequest]], judged: Judged
) -> tuple[list[tuple[Offered, str]], str | None]:
    """Return the candidates that the judge accepted, with its reasons, and why the check is unscored if it is.

    A check is unscored if the judge accepted no candidate and failed to rule on one.
    """
    accepted, failure = [], None
    for candidate, request in asked:
        response = judged.responses[request]
        if response.yes:
            accepted.append((candidate, response.reason))
        elif response.yes is None and response != NOT_AT_HAND:
            failure = failure or response.reason
    return accepted, None if accepted else failure


def with_judged_matches(alignment: Alignment, judged: Judged) -> Alignment:
    """Add the matches that the judge made, and take out those that it refused. Where it failed, the rules stand."""
    if not any(alignment.requests()):
        return alignment
    kept, nearest = [], alignment.nearest
    for match in alignment.matches:
        if match.request and (response := judged.responses[match.request]).yes is False:
            nearest = Miss(match.claim, f"the rules match it, and the judge refuses it ({response.reason})")
        else:
            kept.append(match)
    accepted, failure = judge_outcome(((each, each.request) for each in alignment.candidates), judged)
    added = (Match(each.claim, reason, str(judged.claims_name), needs=each.needs) for each, reason in accepted)
    return replace(alignment, matches=(*kept, *added), nearest=nearest, undecided=failure)


def no_verdict(reason: str) -> str:
    return f"The judge gave no verdict: {reason}."


def with_judged_support(assessed: AssessedClaim, judged: Judged) -> AssessedClaim:
    pending = assessed.pending
    if pending is None or assessed.support is None:
        return assessed
    response = judged.responses[pending.request]
    if assessed.support.is_flagged and not (response.yes and (response.probability or 1) >= _SURE):
        return replace(assessed, pending=None)
    if response.is_unsure:
        unsure = Support("unverified", response.reason, pending.places[0], str(judged.claims_name))
        return replace(assessed, support=unsure, pending=None)
    if response.yes is None:
        failure = None if response == NOT_AT_HAND else response.reason
        support = replace(assessed.support, reason=f"the judge gave no verdict: {response.reason}", failure=failure)
        return replace(assessed, support=support, pending=None)
    refusal: SupportVerdict = "contradicted" if response.contradicts else "unsupported"
    support = Support(
        verdict="supported" if response.yes else refusal,
        reason=response.reason or "the judge gave no reason",
        evidence=_quoted(response.quote, pending.places) or pending.places[0],
        decided_by=str(judged.claims_name),
        probability=response.probability,
        is_elsewhere=response.yes and pending.is_elsewhere,
    )
    return replace(assessed, support=support, pending=None)


def _quoted(quote: str, places: Sequence[Evidence]) -> Evidence | None:
    for place in places if quote else ():
        if (at := place.text.find(quote)) >= 0:
            return Evidence(place.document, place.start + at, place.start + at + len(quote), quote, place.page)
    return None


def without_loose_matches(alignment: Alignment, flagged: Collection[Claim]) -> Alignment:
    """A claim that its source does not bear out recovers gold only where the gold states just the same."""
    loose = [
        match
        for match in alignment.matches
        if not match.is_strict and any(each in flagged for each in (match.claim, *match.needs))
    ]
    if not loose:
        return alignment
    nearest = Miss(loose[0].claim, "the source does not bear it out, and it is not quite what the gold says")
    return replace(
        alignment, matches=tuple(match for match in alignment.matches if match not in loose), nearest=nearest
    )
