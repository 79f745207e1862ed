"""A report that may be shown to a contestant. No field of it can hold a check, so none can hold gold."""

from typing import Any

from msgspec import Struct

from kgeval.model.claims import AnchorStatus, AssessedClaim
from kgeval.model.output.report import Counts, DimensionTotal
from kgeval.model.output.results import Finding
from kgeval.model.support import Evidence, Support, SupportVerdict


class DocumentScore(Struct, frozen=True, kw_only=True):
    """How a run did on one document. It is not split by dimension, which would tell what kinds of gold are there."""

    slug: str
    # Out of 100, with unscored checks counted as failed.
    score: float
    # What it cost the run's ranked score.
    lost: float
    # The weighted points of the checks that were decided.
    earned: float
    possible: float
    has_unscored: bool


class Totals(Struct, frozen=True, kw_only=True):
    signature: dict[str, Any]
    score: float
    score_range: tuple[float, float]
    # The 95% bootstrap interval over documents.
    interval: tuple[float, float] | None
    counts: Counts
    dimensions: dict[str, DimensionTotal]
    # As `metrics.support` has it. Empty for a run that was graded without.
    support: dict[str, Any] = {}
    # What each dimension cost the ranked score, and each document, worst first. Release 1.0 stored neither.
    lost: dict[str, float] = {}
    by_document: tuple[DocumentScore, ...] = ()

    @property
    def ranked_score(self) -> float:
        """The score that a run is sure of, so that failed calls on hard documents can't lift it."""
        return self.score_range[0]


class ShownSupport(Struct, frozen=True):
    verdict: SupportVerdict
    reason: str
    evidence: Evidence | None
    probability: float | None = None


class ShownClaim(Struct, frozen=True, kw_only=True):
    subject: str
    predicate: str
    object: str
    # Such as "hypothesis" or "from 1891".
    qualifiers: tuple[str, ...]
    quote: str | None
    anchor: AnchorStatus
    start: int | None
    end: int | None
    support: ShownSupport | None = None
    file: str | None = None
    line: int | None = None


class AnnotatedDocument(Struct, frozen=True, kw_only=True):
    slug: str
    text: str
    claims: tuple[ShownClaim, ...]
    findings: tuple[Finding, ...]


class RedactedReport(Struct, frozen=True):
    totals: Totals
    # Those that the runner answered.
    documents: tuple[AnnotatedDocument, ...]


def shown_claim(assessed: AssessedClaim) -> ShownClaim:
    claim, anchor = assessed.claim, assessed.anchor
    qualifiers = {
        "denied": claim.negated,
        "hypothesis": claim.hypothesis,
        "history": claim.superseded,
        f"from {claim.valid_from}": claim.valid_from is not None,
        f"to {claim.valid_to}": claim.valid_to is not None,
        f"confidence {claim.confidence}": claim.confidence not in (None, 1),
    }
    roles = [f"{role}: {value.text}" for role, value in claim.qualifiers]
    return ShownClaim(
        subject=claim.subject.text,
        predicate=claim.predicate,
        object=claim.text or claim.object.text,
        qualifiers=(*roles, *(text for text, applies in qualifiers.items() if applies)),
        quote=claim.quote,
        anchor=anchor.status,
        start=anchor.start,
        end=anchor.end,
        support=_shown_support(assessed.support) if assessed.support else None,
        file=claim.file or None,
        line=claim.line,
    )


def _shown_support(support: Support) -> ShownSupport:
    # Why a judge failed may be in its endpoint's own words.
    reason = "the judge gave no verdict" if support.failure else support.reason
    return ShownSupport(support.verdict, reason, support.evidence, support.probability)
