"""A report that may be shown to a contestant. No field of it can hold a check, so none can hold gold."""

from typing import Any

from msgspec import Struct

from kgeval.model.claims import AnchorStatus
from kgeval.model.report import Counts, DimensionTotal
from kgeval.model.results import Finding


class Totals(Struct, frozen=True, kw_only=True):
    signature: dict[str, Any]
    score: float
    score_range: tuple[float, float]
    # The 95% bootstrap interval over documents.
    interval: tuple[float, float] | None
    counts: Counts
    dimensions: dict[str, DimensionTotal]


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


class AnnotatedDocument(Struct, frozen=True, kw_only=True):
    slug: str
    text: str
    claims: tuple[ShownClaim, ...]
    findings: tuple[Finding, ...]


class RedactedReport(Struct, frozen=True):
    totals: Totals
    # Those that the runner answered.
    documents: tuple[AnnotatedDocument, ...]
