"""Whether a claim is true to its source, and the passage that shows it."""

from typing import Literal, get_args

from msgspec import Struct

from kgeval.model.judging import SupportRequest

SupportVerdict = Literal["supported", "contradicted", "unsupported", "unverified"]
VERDICTS: tuple[SupportVerdict, ...] = get_args(SupportVerdict)
WORST_FIRST: tuple[SupportVerdict, ...] = ("contradicted", "unsupported", "unverified", "supported")


class Evidence(Struct, frozen=True, gc=False, omit_defaults=True):
    """A passage of a source. `text` is the document's own text from `start` to `end`, in code points."""

    document: str
    start: int
    end: int
    text: str
    # The page on which it starts, if the document has pages.
    page: int | None = None

    @property
    def place(self) -> str:
        return f"{self.document}, page {self.page}" if self.page else self.document


class Support(Struct, frozen=True, gc=False):
    """A verdict about the source, never about the world."""

    verdict: SupportVerdict
    reason: str
    evidence: Evidence | None = None
    decided_by: str = "rules"
    # A judge's probability that its verdict is right.
    probability: float | None = None
    # The claim is supported, but by another passage than its quote.
    is_elsewhere: bool = False
    # Why the judge gave no verdict, if it was asked and failed.
    failure: str | None = None
    # The rules miss a name that the source gives in another form, so a judge that is sure may overrule this flag.
    is_provisional: bool = False
    # For a person's verdict, the one that kgeval gave.
    overrules: SupportVerdict | None = None

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("contradicted", "unsupported")


class PendingSupport(Struct, frozen=True):
    """A claim that the rules left to the judge."""

    request: SupportRequest
    # Where the request's passages come from. The first is the likeliest to show the claim.
    places: tuple[Evidence, ...]
    # The first of those is not the claim's quote, which lacks the claim's object.
    is_elsewhere: bool = False


def as_a_sentence(reason: str) -> str:
    return f"{reason[:1].upper()}{reason[1:].rstrip('.')}."
