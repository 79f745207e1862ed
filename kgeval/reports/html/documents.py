"""The documents that a page shows, each with its claims: an extractor's sources, or a wiki's pages and sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from msgspec.structs import replace
from propcache import cached_property

from kgeval.model.evaluation import AssessedInput
from kgeval.model.output.redacted import ShownClaim, shown_claim
from kgeval.model.output.report import Report
from kgeval.model.wiki import AssessedPage
from kgeval.reports.html.entries import Span


@dataclass
class ShownDocument:
    name: str
    text: str
    claims: Sequence[ShownClaim] = ()
    # The path of a wiki's page.
    path: str | None = None

    def lines(self, first: int, last: int) -> Span:
        """Return the span of some lines, counted from 1."""
        count = len(self._line_starts) - 1
        return self._line_starts[min(first, count) - 1], self._line_starts[min(last, count)] - 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]


def documents_of(assessed: AssessedInput, report: Report) -> list[ShownDocument]:
    if assessed.pages:
        sources = [ShownDocument(slug, source.text) for slug, source in assessed.sources.items()]
        return [*(_page(each, assessed) for each in assessed.pages), *sources]
    documents = []
    for slug in sorted({check.document for check in report.checks} & {*assessed.claims, *assessed.sources}):
        source, claims = assessed.sources.get(slug), assessed.claims.get(slug, ())
        documents.append(ShownDocument(slug, source.text if source else "", list(map(shown_claim, claims))))
    return documents


def _page(assessed: AssessedPage, wiki: AssessedInput) -> ShownDocument:
    """Return a page with a claim for each statement, and for each fact that is no statement."""
    page = assessed.page
    # A page that sums up a source often has that source's name.
    document = ShownDocument(page.path if page.slug in wiki.sources else page.slug, page.text, path=page.path)
    placed = [(each.assessed, each.statement.line, each.statement.last_line) for each in assessed.statements]
    stated = {each.statement.line for each in assessed.statements}
    placed += [
        (each.assessed, each.fact.line, each.fact.line) for each in assessed.claims if each.fact.line not in stated
    ]
    claims = []
    for claim, first, last in sorted(placed, key=lambda each: each[1]):
        start, end = document.lines(first, last)
        claims.append(replace(shown_claim(claim), start=start, end=end))
    document.claims = claims
    return document
