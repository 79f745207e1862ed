"""Read any input that holds knowledge into records, with no gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyoxigraph import Store

from kgeval.evidence.assessment import assess
from kgeval.graph.claim_records import document_records
from kgeval.graph.records import DocumentRecords
from kgeval.graph.store.ledger import Ledger
from kgeval.graph.wiki_records import page_records
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.model.output.report import Counts
from kgeval.model.output.results import Finding
from kgeval.model.runs import DEFAULT_SOURCE
from kgeval.model.wiki import AssessedPage, Wiki
from kgeval.progress import tracked
from kgeval.read.claims.inputs import ClaimInputs, read_claim_inputs
from kgeval.read.documents import read_documents
from kgeval.read.registry import kind_of


@dataclass(frozen=True)
class RecordInputs:
    documents: list[DocumentRecords]
    findings: list[Finding]
    counts: Counts
    # A wiki is given whole, so a page that it lacks has been deleted.
    is_whole_wiki: bool = False

    def in_memory(self, now: datetime | None = None) -> Store:
        store = Store()
        Ledger(store).load(self.documents, DEFAULT_SOURCE, now)
        return store


def read_records(
    path: Path, docs: Path | None = None, doc: Path | None = None, kind: str | None = None
) -> RecordInputs:
    if kind_of(path, kind) != "wiki":
        return claim_records(read_claim_inputs(path, docs=docs, doc=doc, kind=kind))
    from kgeval.evidence.wiki import WikiAssessor
    from kgeval.read.wiki.pages import read_wiki

    wiki, documents = read_wiki(path, docs), read_documents(docs)
    pages = WikiAssessor(wiki, documents, predicate_matcher(Extensions())).pages
    return wiki_records(wiki, pages, len(documents), path.is_dir())


def wiki_records(wiki: Wiki, pages: Sequence[AssessedPage], documents: int, is_whole: bool) -> RecordInputs:
    facts, links = sum(len(each.page.facts) for each in pages), sum(len(each.links) for each in pages)
    unread = {finding.document for finding in wiki.findings if finding.severity == "error"}
    records = [page_records(each)._replace(whole=each.page.slug not in unread) for each in pages]
    return RecordInputs(records, list(wiki.findings), Counts(documents, facts, len(pages), links), is_whole)


def claim_records(inputs: ClaimInputs, suite: Suite | None = None) -> RecordInputs:
    predicates = predicate_matcher(suite.extensions if suite else Extensions())
    documents, findings = [], list(inputs.findings)
    for slug, submission in tracked("Finding anchors", inputs.submissions.items()):
        document = inputs.documents.get(slug)
        assessed = assess(submission.claims, document, predicates, bool(suite and suite.gold.strict_anchors))
        documents.append(document_records(slug, assessed, document, submission))
        findings += submission.findings
    counts = Counts(documents=len(documents), claims=inputs.count)
    return RecordInputs(documents, findings, counts)
