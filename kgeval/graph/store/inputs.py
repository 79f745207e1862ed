"""An assessed input as the records that a store keeps."""

from pyoxigraph import Store

from kgeval.graph.claim_records import document_records
from kgeval.graph.records import DocumentRecords
from kgeval.graph.store.ledger import Ledger
from kgeval.graph.wiki_records import page_records
from kgeval.model.evaluation import AssessedInput
from kgeval.model.runs import DEFAULT_SOURCE


def records_of(assessed: AssessedInput) -> list[DocumentRecords]:
    unread = {finding.document for finding in assessed.findings if finding.severity == "error"}
    pages = [page_records(each)._replace(whole=each.page.slug not in unread) for each in assessed.pages]
    return pages + [
        document_records(slug, assessed.claims[slug], assessed.sources.get(slug), submission)
        for slug, submission in assessed.submissions.items()
    ]


def in_memory(assessed: AssessedInput) -> Store:
    store = Store()
    Ledger(store).load(records_of(assessed), DEFAULT_SOURCE, None)
    return store
