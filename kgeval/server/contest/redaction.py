"""Cut a report down to its totals and the findings on the runner's own claims."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from kgeval.bundled import SHAPES
from kgeval.checks.costs import Costs, share_earned
from kgeval.checks.intervals import score_interval, weighted_points
from kgeval.io.text import read_text
from kgeval.model.evaluation import AssessedInput, Evaluation
from kgeval.model.grouping import grouped
from kgeval.model.output.redacted import AnnotatedDocument, DocumentScore, RedactedReport, Totals, shown_claim
from kgeval.model.output.report import Report
from kgeval.model.output.results import CheckResult, Finding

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
    costs = Costs([_as_ranked(check) for check in report.checks])
    totals = Totals(
        signature=report.signature,
        score=report.score,
        score_range=report.score_range,
        interval=score_interval(report.checks),
        counts=report.counts,
        dimensions=report.dimensions,
        support=report.metrics.get("support", {}),
        lost={name: round(cost, 2) for name, cost in costs.by_dimension().items()},
        by_document=_document_scores(report.checks, costs),
    )
    return RedactedReport(totals, tuple(_annotated(slug, evaluation.input, report) for slug in answered))


def _as_ranked(check: CheckResult) -> CheckResult:
    """Return an unscored check as a failed one, which is how it counts in the standings."""
    return replace(check, possible=check.at_stake) if check.outcome == "unscored" else check


def _document_scores(checks: Iterable[CheckResult], costs: Costs) -> tuple[DocumentScore, ...]:
    lost, scores = costs.by_document(), []
    for slug, own in grouped(checks, lambda check: check.document).items():
        earned, possible = weighted_points(own)
        score = DocumentScore(
            slug=slug,
            score=share_earned([_as_ranked(check) for check in own]) or 0,
            lost=round(lost[slug], 2),
            earned=round(earned, 6),
            possible=round(possible, 6),
            has_unscored=any(check.outcome == "unscored" for check in own),
        )
        scores.append(score)
    return tuple(sorted(scores, key=lambda each: (-each.lost, each.slug)))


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
