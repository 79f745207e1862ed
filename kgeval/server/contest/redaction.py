"""Cut a report down to its totals and the findings on the runner's own claims."""

from collections.abc import Iterable
from functools import cache

from kgeval.bundled import SHAPES
from kgeval.checks.intervals import score_interval
from kgeval.io.text import read_text
from kgeval.model.evaluation import AssessedInput, Evaluation
from kgeval.model.output.redacted import AnnotatedDocument, RedactedReport, Totals, shown_claim
from kgeval.model.output.report import Report
from kgeval.model.output.results import Finding

# What may be shown is listed, and not what may not, so that a new rule stays hidden until it is known to be safe.
_WITHOUT_GOLD = frozenset(
    {
        "anchor_irrelevant",
        "anchor_normalised",
        "anchor_not_found",
        "anchor_too_broad",
        "anchor_unsupported",
        "claim_contradicted",
        "claim_unsupported",
        "claims_guessed",
        "conflict",
        "conflicts_unlisted",
        "date_ambiguous",
        "duplicate_claim",
    }
)


def redact(evaluation: Evaluation, answered: Iterable[str]) -> RedactedReport:
    report = evaluation.report
    totals = Totals(
        signature=report.signature,
        score=report.score,
        score_range=report.score_range,
        interval=score_interval(report.checks),
        counts=report.counts,
        dimensions=report.dimensions,
        support=report.metrics.get("support", {}),
    )
    return RedactedReport(totals, tuple(_annotated(slug, evaluation.input, report) for slug in answered))


def _annotated(slug: str, assessed: AssessedInput, report: Report) -> AnnotatedDocument:
    from_reading = set(assessed.submissions[slug].findings)
    claims = tuple(shown_claim(each) for each in assessed.claims[slug])
    findings = (finding for finding in report.findings if finding.document == slug)
    shown = tuple(finding for finding in findings if finding in from_reading or _needs_no_gold(finding))
    return AnnotatedDocument(slug=slug, text=assessed.sources[slug].text, claims=claims, findings=shown)


def _needs_no_gold(finding: Finding) -> bool:
    if not isinstance(finding.focus, str):
        return finding.rule in _WITHOUT_GOLD
    # A suite's own shapes are gold, and may have any name, so a bundled shape is known by its message.
    return f'sh:message "{finding.message.partition(" Also on line")[0]}"' in _bundled_shapes()


@cache
def _bundled_shapes() -> str:
    return read_text(SHAPES / "claims.ttl")
