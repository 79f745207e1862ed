"""What gold asks for, and the claims that may state it."""

from msgspec import Struct

from kgeval.model.claims import Claim


class Pattern(Struct, frozen=True):
    """A triple as gold writes it. None is left open."""

    s: str | None
    p: str | None
    o: str | None


class Match(Struct, frozen=True):
    """The hypothesis that a claim's triple means a pattern. Flags and anchors are left to the ASK."""

    claim: Claim
    reason: str
    matched_by: str = "rules"


class Miss(Struct, frozen=True):
    """The claim that came nearest to a pattern, and why it is no match."""

    claim: Claim
    reason: str
    lexicon_line: str | None = None
