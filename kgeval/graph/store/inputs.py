"""An assessed input as the records that a store keeps."""

from collections.abc import Iterator

from pyoxigraph import Store

from kgeval.graph.claim_records import document_records
from kgeval.graph.records import DocumentRecords
from kgeval.graph.store.ledger import Ledger
from kgeval.graph.wiki_records import page_records
from kgeval.model.evaluation import AssessedInput
from kgeval.model.runs import DEFAULT_SOURCE


def records_of(assessed: AssessedInput) -> Iterator[DocumentRecords]:
    unread = {finding.document for finding in assessed.findings if finding.severity == "error"}
    for page in assessed.pages:
        yield page_records(page)._replace(whole=page.page.slug not in unread)
    for slug, submission in assessed.submissions.items():
        yield document_records(slug, assessed.claims[slug], assessed.sources.get(slug), submission)


def in_memory(assessed: AssessedInput) -> Store:
    store = Store()
    Ledger(store).stream(lambda: records_of(assessed), DEFAULT_SOURCE, None)
    return store
