"""Turn the judge's responses into outcomes, in the same way for every kind of check."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from kgeval.model.alignment import Alignment, Match
from kgeval.model.judging import Judged, JudgeRequest

Offered = TypeVar("Offered")


def judge_outcome(
    asked: Iterable[tuple[Offered, Sequence[JudgeRequest]]], judged: Judged
) -> tuple[list[tuple[Offered, str]], str | None]:
    """Return the candidates that the judge accepted, with its reasons, and why the check is unscored if it is.

    A check is unscored if the judge accepted no candidate and failed to rule on one.
    """
    accepted, failure = [], None
    for candidate, requests in asked:
        response = judged.response(*requests)
        if response.yes:
            accepted.append((candidate, response.reason))
        elif response.yes is None:
            failure = failure or response.reason
    return accepted, None if accepted else failure


def with_judged_matches(alignment: Alignment, judged: Judged) -> Alignment:
    if not alignment.candidates:
        return alignment
    accepted, failure = judge_outcome(((each.claim, each.requests) for each in alignment.candidates), judged)
    matches = (Match(claim, reason, str(judged.name)) for claim, reason in accepted)
    return replace(alignment, matches=(*alignment.matches, *matches), undecided=failure)


def no_verdict(reason: str) -> str:
    return f"The judge gave no verdict: {reason}."
