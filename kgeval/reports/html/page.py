"""One self-contained HTML file."""

from typing import NamedTuple

from kgeval.model.grouping import grouped
from kgeval.model.output.redacted import AnnotatedDocument, ShownClaim
from kgeval.model.output.report import Report, has_a_score, headline_of
from kgeval.model.output.results import CheckResult, Finding, gravest_first
from kgeval.model.output.validation import Validation
from kgeval.reports.ci.sheet import validation_headline, validation_totals
from kgeval.reports.html.details import ReportDetails
from kgeval.reports.html.link_graph import draw_links
from kgeval.reports.html.templating import render
from kgeval.reports.html.wiki_lines import PageRow
from kgeval.reports.terminal.metric_tables import render_metrics


class _Section(NamedTuple):
    name: str
    document: AnnotatedDocument | None
    checks: int
    missed: list[CheckResult]
    findings: list[Finding]
    conflicts: list[tuple[ShownClaim, ShownClaim]]
    rows: list[PageRow]


def render_html(report: Report, details: ReportDetails) -> str:
    checks = grouped(report.checks, lambda check: check.document)
    findings = grouped(report.findings, lambda finding: finding.document)
    sections = [
        _Section(
            name,
            details.documents.get(name),
            len(checks[name]),
            [check for check in checks[name] if check.outcome in ("fail", "unscored")],
            [finding for finding in findings[name] if finding.rule != "conflict"],
            details.conflicts.get(name, []),
            details.pages.get(name, []),
        )
        for name in sorted({*checks, *filter(None, findings), *details.documents})
    ]
    orphans = {finding.document for finding in report.findings if finding.rule == "orphan_page"}
    return render(
        "report.html",
        report=report,
        headline=headline_of(report),
        has_a_score=has_a_score(report),
        sections=sorted(sections, key=lambda each: (-len(each.missed), -len(each.findings))),
        general=findings[None],
        metrics=render_metrics(report.metrics, terminal=False).strip(),
        drawing=draw_links(details.links, orphans) if details.links else None,
    )


def render_validation_html(validation: Validation) -> str:
    new_first = sorted(gravest_first(validation.findings), key=lambda each: bool(each.known))
    return render(
        "validation.html",
        headline=validation_headline(validation),
        totals=validation_totals(validation),
        groups=grouped(new_first, lambda each: each.rule),
    )
