"""Read any input that holds knowledge into records, with no gold."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyoxigraph import Store

from kgeval.evaluation.claim_inputs import ClaimInputs, read_claim_inputs
from kgeval.evaluation.input_kinds import kind_of
from kgeval.formats.documents import read_documents
from kgeval.graph.claim_records import document_records
from kgeval.graph.ledger import Ledger
from kgeval.graph.records import DocumentRecords
from kgeval.matching.assessment import assess
from kgeval.matching.predicates import predicate_matcher
from kgeval.model.claims import Claim
from kgeval.model.report import Counts
from kgeval.model.results import Finding
from kgeval.model.runs import DEFAULT_SOURCE
from kgeval.model.suite import Extensions, Suite
from kgeval.model.terms import Term
from kgeval.progress import tracked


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
    if kind_of(path, kind) == "wiki":
        return wiki_records(path, docs, Extensions())
    return claim_records(read_claim_inputs(path, docs=docs, doc=doc, kind=kind))


def wiki_records(path: Path, docs: Path | None, extensions: Extensions) -> RecordInputs:
    from kgeval.formats.wiki import read_wiki
    from kgeval.graph.wiki_records import page_records
    from kgeval.matching.wiki_claims import WikiAssessor

    wiki, documents = read_wiki(path, docs), read_documents(docs)
    pages = WikiAssessor(wiki, documents, predicate_matcher(extensions)).pages
    facts, links = sum(len(each.page.facts) for each in pages), sum(len(each.links) for each in pages)
    unread = {finding.document for finding in wiki.findings if finding.severity == "error"}
    records = [page_records(each)._replace(whole=each.page.slug not in unread) for each in pages]
    return RecordInputs(records, list(wiki.findings), Counts(len(documents), facts, len(pages), links), path.is_dir())


def wiki_claims(path: Path) -> dict[str, list[Claim]]:
    """Each page's current facts, and its type as one more."""
    from kgeval.formats.wiki import read_wiki
    from kgeval.matching.wiki_claims import WikiAssessor

    pages = WikiAssessor(read_wiki(path), {}, predicate_matcher(Extensions())).pages
    types = [Claim(each.node, "type", Term(each.type, "text")) for each in pages if each.type]
    facts = [claim.assessed.claim for each in pages for claim in each.claims if not claim.fact.ended]
    return {"wiki": types + facts}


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
