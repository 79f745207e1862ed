"""What a judge is asked, and what it says."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

RequestKind = Literal["states", "trap", "rubric", "answer", "support", "supports"]


class JudgeRequest(Struct, frozen=True, order=True):
    """Whether `given`, which is the submission's text, comes up to `wanted`."""

    kind: RequestKind
    given: str
    wanted: str
    # For a rubric or an answer, the question that was put; for an anchor, the sentence around it.
    context: str = ""
    # For two sentences that differ only in their predicates, the subject and the object of `wanted`.
    # For one of several answers that a reply gives, the others.
    ends: tuple[str, ...] = ()


class SupportRequest(Struct, frozen=True, order=True):
    """Whether a source bears out a claim."""

    claim: str
    # What to read it against: a short passage, and then a wider one if the first leaves doubt.
    passages: tuple[str, ...]
    # The claim with its two ends swapped, and each clause of a long claim with a passage of its own.
    turned: str = ""
    parts: tuple[tuple[str, str], ...] = ()
    # The claim is the denial of `claim`.
    is_denial: bool = False
    # A wiki's line has several passages of equal standing. A dependent one can't be understood alone.
    form: Literal["claim", "line", "dependent line"] = "claim"
    kind: RequestKind = "support"


class MatchRequest(Struct, frozen=True, order=True):
    """Whether a claim states a gold fact, or springs a trap. Both are given as sentences."""

    # The rules have matched them, so the judge can only refuse. Such requests sort last, and a cap cuts them first.
    is_matched: bool
    kind: RequestKind
    given: str
    wanted: str
    # The claim again, with the gold's names for ends that are likely to be the same things.
    renamed: str = ""
    # The subject and the object of the gold, and those of the claim as `renamed` or else `given` has them.
    ends: tuple[str, ...] = ()
    own_ends: tuple[str, ...] = ()
    # How release 1.0 put this question, by which its cached verdict is found. No part of this request's own key.
    earlier: tuple[JudgeRequest, ...] = ()


ModelRequest = JudgeRequest | MatchRequest | SupportRequest


class JudgeResponse(Struct, frozen=True, omit_defaults=True):
    """`yes` is None if the judge failed to rule, and `reason` then says why."""

    yes: bool | None
    reason: str = ""
    # The parameters that the judge's server refused.
    adapted: tuple[str, ...] = ()
    # For support: whether a no is a contradiction, how sure the judge is, and the words that it went by.
    contradicts: bool = False
    probability: float | None = None
    quote: str = ""
    # It read the claim and can't tell. Unlike a failure, that is an answer, and is kept.
    is_unsure: bool = False


# Unlike a failure, this leaves no check unscored.
NOT_AT_HAND = JudgeResponse(None, "the judge can't be run here, and the cache has no verdict")


class Judged(Struct, frozen=True):
    """A judge's name, the kinds of request that it takes, and its responses. With no judge, all are empty."""

    name: str | None = None
    kinds: frozenset[RequestKind] = frozenset()
    responses: dict[ModelRequest, JudgeResponse] = {}
    # The local judge has a larger model for claims, which rules on their support, their matches, and answers.
    claims_name: str | None = None

    def only(self, requests: Iterable[ModelRequest]) -> "Judged":
        return replace(self, responses={request: self.responses[request] for request in requests})

    def response(self, *requests: ModelRequest) -> JudgeResponse:
        """Return yes if all of the requests got a yes, no if any got a no, and otherwise the first failure."""
        responses = [self.responses[request] for request in requests]
        for wanted in (False, None):
            for response in responses:
                if response.yes is wanted:
                    return response
        return JudgeResponse(True, "; ".join(response.reason for response in responses))


@dataclass(frozen=True)
class JudgeSettings:
    """`name` is `local`, `local:MODEL`, or a model at an OpenAI-compatible endpoint."""

    name: str | None = None
    _: KW_ONLY
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    concurrency: int = 4
    timeout: float = 120
    cache: str | PathLike[str] | None = None
    max_calls: int | None = None
    max_tokens: int | None = None
    # Anchors are the longest questions, and most of the cost.
    anchors: bool = True
    dry_run: bool = False
