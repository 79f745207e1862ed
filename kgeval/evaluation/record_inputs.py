"""Read any input that holds knowledge into records, with no gold."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyoxigraph import Store

from kgeval.evaluation.claim_inputs import ClaimInputs, read_claim_inputs
from kgeval.graph.claim_records import document_records
from kgeval.graph.ledger import Ledger
from kgeval.graph.records import DocumentRecords
from kgeval.matching.assessment import assess
from kgeval.matching.predicates import predicate_matcher
from kgeval.model.report import Counts
from kgeval.model.results import Finding
from kgeval.model.runs import DEFAULT_SOURCE
from kgeval.model.suite import Extensions, Suite


@dataclass(frozen=True)
class RecordInputs:
    documents: list[DocumentRecords]
    findings: list[Finding]
    counts: Counts

    def in_memory(self, now: datetime | None = None) -> Store:
        store = Store()
        Ledger(store).load(self.documents, DEFAULT_SOURCE, now)
        return store


def read_records(path: Path, docs: Path | None = None, doc: Path | None = None) -> RecordInputs:
    return claim_records(read_claim_inputs(path, docs=docs, doc=doc))


def claim_records(inputs: ClaimInputs, suite: Suite | None = None) -> RecordInputs:
    predicates = predicate_matcher(suite.extensions if suite else Extensions())
    documents, findings = [], list(inputs.findings)
    for slug, submission in inputs.submissions.items():
        document = inputs.documents.get(slug)
        assessed = assess(submission.claims, document, predicates, bool(suite and suite.gold.strict_anchors))
        documents.append(document_records(slug, assessed, document, submission))
        findings += submission.findings
    counts = Counts(documents=len(documents), claims=sum(len(each.claims) for each in inputs.submissions.values()))
    return RecordInputs(documents, findings, counts)
