"""What a pipeline claimed about a document."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from kgeval.model.judging import JudgeRequest
from kgeval.model.output.results import Finding, Severity
from kgeval.model.periods import Period
from kgeval.model.support import PendingSupport, Support
from kgeval.model.terms import Term

# What a format may be unable to say. `syntax` is kgeval's own way of writing a claim.
Capability = Literal["anchors", "flags", "times", "direction", "predicates", "syntax"]

# The rules of the findings that say that claims could not be read.
LOST_CLAIMS = ("truncated", "claim_unreadable", "document_unreadable")


class Document(Struct, frozen=True):
    """A source text: no byte-order mark, LF line ends, composed (NFC). Offsets count its code points."""

    slug: str
    text: str
    # Where each page starts, if it has pages.
    page_starts: tuple[int, ...] = ()
    # Its text was taken out of a PDF or the like, so another program may have spaced it otherwise.
    is_converted: bool = False
    # Why it has no text, if that could not be had.
    problem: str = ""

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


class Claim(Struct, frozen=True, gc=False, cache_hash=True):
    subject: Term
    predicate: str
    object: Term
    quote: str | None = None
    confidence: float | None = None
    hypothesis: bool = False
    negated: bool = False
    valid_from: Period | None = None
    valid_to: Period | None = None
    # Kept as history: struck through on a wiki's page, or a deprecated statement.
    superseded: bool = False
    # For a record of another extractor: what its format can't say, and its prose about the edge.
    lacks: frozenset[Capability] = frozenset()
    description: str = ""
    file: str = ""
    line: int | None = None
    # The claim as a sentence. Its subject, predicate and object are then empty.
    text: str = ""
    # The other roles of the fact, such as a dose, each with its value. They are in the order of their names.
    qualifiers: tuple[tuple[str, Term], ...] = ()

    @classmethod
    def of_text(cls, text: str) -> "Claim":
        return cls(Term("", "node"), "", Term("", "text"), text=text)

    @property
    def is_fact(self) -> bool:
        """Whether the triple is stated as true: not denied, and no hypothesis."""
        return not (self.negated or self.hypothesis)

    @property
    def content(self) -> tuple[str, ...]:
        """All that the claim says, without where it was written."""
        flags = (self.confidence, self.hypothesis, self.negated, self.superseded, self.valid_from, self.valid_to)
        triple = (self.subject.text, self.predicate, *self.object, self.quote or "", *map(str, flags))
        return (*triple, *filter(None, (self.text, self.qualifier_text)))

    @property
    def qualifier_text(self) -> str:
        return "; ".join([f"{role}: {value.text}" for role, value in self.qualifiers]) if self.qualifiers else ""

    def finding(self, rule: str, severity: Severity, document: str, value: str | None, message: str) -> Finding:
        """Return a finding at this claim's place."""
        return Finding(
            rule=rule,
            severity=severity,
            document=document,
            file=self.file,
            line=self.line,
            value=value,
            message=message,
        )

    def __str__(self) -> str:
        denial = "NOT " if self.negated else ""
        said = f"{denial}{self.text}" if self.text else f"{self.subject} {denial}{self.predicate} {self.object}"
        return f"{said} [{self.qualifier_text}]" if self.qualifiers else said


class Submission(Struct, frozen=True):
    """The claims read for one document, with what went wrong in reading them."""

    slug: str
    file: str = ""
    # Those of a large input wait on disk, and are read again on each pass.
    claims: Sequence[Claim] = ()
    findings: tuple[Finding, ...] = ()
    readable: bool = True
    # Prose, unknown keys and broken records: a planted instruction can be obeyed there too.
    stray_text: str = ""
    # Why the model that was to make the claims gave no reply. Its checks are then unscored.
    call_failed: str | None = None
    lacks: frozenset[Capability] = frozenset()
    format: str = "claims"
    # Its claims name no document, so each may stand anywhere in the corpus.
    spans_corpus: bool = False
    # Its format's reader lost something that may have been this document's, or found no graph at all.
    may_lack_claims: bool = False

    @property
    def whole(self) -> bool:
        """Whether these are all of the document's claims, so that one which is absent was not made."""
        is_cut = any(each.rule in LOST_CLAIMS for each in self.findings)
        return self.readable and self.call_failed is None and not (is_cut or self.may_lack_claims)


AnchorStatus = Literal["exact", "normalised", "not_found", "irrelevant", "too_broad", "none", "unchecked"]
_CREDITS: dict[AnchorStatus, float] = {"exact": 1.0, "normalised": 0.5}


class Anchor(Struct, frozen=True, gc=False):
    """Where a claim's quote stands in its document."""

    status: AnchorStatus
    start: int | None = None
    end: int | None = None
    note: str = ""

    @property
    def credit(self) -> float:
        return _CREDITS.get(self.status, 0.0)


class AssessedClaim(Struct, frozen=True, gc=False):
    """A claim with what text matching found out about it, ready to be written as a graph."""

    claim: Claim
    anchor: Anchor
    # Claims with one slot compete for a single value; those with one value key agree on it.
    slot: str | None = None
    value_key: str | None = None
    period: Period | None = None
    links_identity: bool = False
    # One of a grid of guesses.
    guessed: bool = False
    # For the judge, if the rules can't tell whether the anchor is evidence for the claim.
    anchor_request: JudgeRequest | None = None
    # None if it is exempt, or its source is not at hand.
    support: Support | None = None
    pending: PendingSupport | None = None

    @property
    def is_flagged(self) -> bool:
        return self.support is not None and self.support.is_flagged

    @property
    def can_earn(self) -> bool:
        return self.anchor.status != "not_found" and not self.guessed

    @property
    def asserted(self) -> bool:
        claim = self.claim
        return not (claim.negated or claim.hypothesis or claim.superseded or self.anchor.status == "not_found")
