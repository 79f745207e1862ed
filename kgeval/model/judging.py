"""What a judge is asked, and what it says."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Literal

from msgspec import Struct

RequestKind = Literal["states", "trap", "rubric", "answer", "supports"]


class JudgeRequest(Struct, frozen=True, order=True):
    """Whether `given`, which is the submission's text, comes up to `wanted`."""

    kind: RequestKind
    given: str
    wanted: str
    # For a rubric or an answer, the question that was put; for an anchor, the sentence around it.
    context: str = ""
    # For two sentences that differ only in their predicates, the subject and the object of `wanted`.
    ends: tuple[str, ...] = ()


class JudgeResponse(Struct, frozen=True):
    """`yes` is None if the judge failed to rule, and `reason` then says why."""

    yes: bool | None
    reason: str = ""
    # The parameters that the judge's server refused.
    adapted: tuple[str, ...] = ()


class Judged(Struct, frozen=True):
    """A judge's name, the kinds of request that it takes, and its responses. With no judge, all are empty."""

    name: str | None = None
    kinds: frozenset[RequestKind] = frozenset()
    responses: dict[JudgeRequest, JudgeResponse] = {}

    def only(self, requests: Iterable[JudgeRequest]) -> "Judged":
        return Judged(self.name, self.kinds, {request: self.responses[request] for request in requests})

    def response(self, *requests: JudgeRequest) -> JudgeResponse:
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
