"""The documents, claims and links that an HTML report shows beside the report itself."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from kgeval.model.claims import Document
from kgeval.model.evaluation import AssessedInput, Evaluation
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.redacted import AnnotatedDocument, ShownClaim, shown_claim
from kgeval.model.output.report import Report
from kgeval.model.output.results import Finding
from kgeval.reports.html.wiki_lines import PageRow, page_rows


@dataclass
class ReportDetails:
    documents: dict[str, AnnotatedDocument] = field(default_factory=dict)
    # Pairs of claims that can't both be true, by document.
    conflicts: dict[str, list[tuple[ShownClaim, ShownClaim]]] = field(default_factory=lambda: defaultdict(list))
    # A wiki's pages by slug, each with the pages that it links to, and the names that it links to in vain.
    links: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)
    # A wiki's pages by slug, line by line, if they were held against their sources.
    pages: dict[str, list[PageRow]] = field(default_factory=dict)

    def add(self, slug: str, source: Document | None, claims: Iterable[ShownClaim]) -> None:
        text = source.text if source else ""
        self.documents[slug] = AnnotatedDocument(slug=slug, text=text, claims=tuple(claims), findings=())


def details_of(evaluation: Evaluation) -> ReportDetails:
    details = ReportDetails()
    if evaluation.input.pages or isinstance(evaluation.gold, WikiSuite):
        _add_pages(details, evaluation.input, evaluation.report.findings)
    else:
        _add_claims(details, evaluation.input, evaluation.report)
    return details


def _add_claims(details: ReportDetails, assessed: AssessedInput, report: Report) -> None:
    by_text: dict[tuple[str | None, str], ShownClaim] = {}
    for slug in {check.document for check in report.checks} & assessed.claims.keys():
        shown = [shown_claim(each) for each in assessed.claims[slug]]
        details.add(slug, assessed.sources.get(slug), shown)
        for each, claim in zip(assessed.claims[slug], shown, strict=True):
            by_text.setdefault((slug, str(each.claim)), claim)
    for finding in report.findings:
        if finding.rule == "conflict" and finding.document:
            pair = (by_text[finding.document, str(finding.rival)], by_text[finding.document, str(finding.value)])
            details.conflicts[finding.document].append(pair)


def _add_pages(details: ReportDetails, assessed: AssessedInput, findings: Iterable[Finding]) -> None:
    for slug, source in assessed.sources.items():
        details.add(slug, source, ())
    slugs = {each.node: each.page.slug for each in assessed.pages}
    disputed = {(finding.file, finding.line) for finding in findings if finding.rule == "source_disagreement"}
    first_of: dict[str | None, ShownClaim] = {}
    for each in assessed.pages:
        slug, shown = each.page.slug, []
        details.pages[slug] = list(page_rows(each))
        linked = sorted({slugs[target] for _, _, target in each.links if target} - {slug})
        details.links[slug] = (linked, sorted({name for _, name, target in each.links if target is None}))
        for claim in each.claims:
            marks = (*claim.citations, "history") if claim.fact.ended else claim.citations
            shown.append(replace(shown_claim(claim.assessed), qualifiers=marks))
            if (each.page.path, claim.fact.line) in disputed:
                first = first_of.setdefault(claim.assessed.slot, shown[-1])
                if first.object != shown[-1].object:
                    details.conflicts[slug].append((first, shown[-1]))
        details.add(slug, assessed.sources.get(slug), shown)
