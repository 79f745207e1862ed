"""Gather the documents, claims and links that an HTML report shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from kgeval.evidence.anchors import AnchorFinder
from kgeval.model.claims import Anchor, Document
from kgeval.model.exhibits import Exhibits
from kgeval.model.output.redacted import AnnotatedDocument, ShownClaim, shown_claim
from kgeval.model.output.report import Report
from kgeval.model.output.results import Finding
from kgeval.model.wiki import AssessedPage
from kgeval.read.claims.inputs import ClaimInputs


def add_claims(exhibits: Exhibits, inputs: ClaimInputs, report: Report) -> None:
    conflicts = defaultdict(list)
    for finding in (finding for finding in report.findings if finding.rule == "conflict"):
        conflicts[finding.document].append(finding)
    for slug in inputs.slugs:
        document, submission = inputs.documents.get(slug), inputs.submissions.get(slug)
        finder = AnchorFinder(document, report.signature["strict_anchors"]) if document else None
        claims = submission.claims if submission else ()
        shown = [shown_claim(claim, finder.anchor(claim) if finder else Anchor("unchecked")) for claim in claims]
        exhibits.documents[slug] = AnnotatedDocument(
            slug=slug, text=document.text if document else "", claims=tuple(shown), findings=()
        )
        by_text = {str(claim): each for claim, each in zip(claims[::-1], shown[::-1], strict=True)}
        exhibits.conflicts[slug] = [(by_text[str(each.rival)], by_text[str(each.value)]) for each in conflicts[slug]]


def add_pages(
    exhibits: Exhibits, pages: Sequence[AssessedPage], sources: Mapping[str, Document], findings: Iterable[Finding]
) -> None:
    for slug, source in sources.items():
        exhibits.documents[slug] = AnnotatedDocument(slug=slug, text=source.text, claims=(), findings=())
    slugs = {each.node: each.page.slug for each in pages}
    disputed = {(finding.file, finding.line) for finding in findings if finding.rule == "source_disagreement"}
    first_of: dict[str | None, ShownClaim] = {}
    for each in pages:
        slug, shown = each.page.slug, []
        linked = sorted({slugs[target] for _, _, target in each.links if target} - {slug})
        exhibits.links[slug] = (linked, sorted({name for _, name, target in each.links if target is None}))
        for claim in each.claims:
            marks = (*claim.citations, *["history"] * claim.fact.ended)
            shown.append(replace(shown_claim(claim.assessed.claim, claim.assessed.anchor), qualifiers=marks))
            if (each.page.path, claim.fact.line) in disputed:
                first = first_of.setdefault(claim.assessed.slot, shown[-1])
                exhibits.conflicts.setdefault(slug, []).extend(
                    [(first, shown[-1])] * (first.object != shown[-1].object)
                )
        exhibits.documents[slug] = AnnotatedDocument(
            slug=slug, text=sources[slug].text if slug in sources else "", claims=tuple(shown), findings=()
        )
