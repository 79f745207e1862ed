"""Pair claims with their documents and their gold."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kgeval.errors import KgevalError, choose_from
from kgeval.model.claims import Document, Submission
from kgeval.model.files import File
from kgeval.model.gold.claims import DocumentGold
from kgeval.model.gold.suite import Suite
from kgeval.model.output.results import Finding
from kgeval.model.tasks import DocumentTask
from kgeval.read.claims.files import read_claims
from kgeval.read.claims.imported import limits_of, submissions_from
from kgeval.read.documents import document_files, read_document, slug_of
from kgeval.read.registry import IMPORTERS, kind_of, read_imported


@dataclass(frozen=True)
class ClaimInputs:
    submissions: dict[str, Submission]
    documents: dict[str, Document]
    # The gold of the documents that were asked for; None without a suite.
    gold: dict[str, DocumentGold] | None
    findings: list[Finding]
    # The records that were read. One of a graph with no documents is in several submissions.
    count: int

    @property
    def slugs(self) -> list[str]:
        return sorted(self.submissions if self.gold is None else self.gold)

    def task(self, slug: str) -> DocumentTask:
        return DocumentTask(slug, self.submissions.get(slug), self.documents.get(slug), (self.gold or {}).get(slug))


def read_claim_inputs(
    path: File,
    suite: Suite | None = None,
    docs: File | None = None,
    doc: File | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    kind: str | None = None,
) -> ClaimInputs:
    if suite is None and tier:
        raise KgevalError("--tier picks documents from gold", "Pass --gold too.")
    gold = selected_gold(suite, tier, only) if suite else None
    folder = docs or (suite.corpus if suite else None)
    files = document_files(folder) if folder else {}
    if doc:
        files[_slug_for(doc, path, gold)] = doc
    # A lone file is about the only document there is, unless its name says that it is about another.
    known = files if gold is None else () if suite and slug_of(path) in suite.gold.documents else gold
    name = kind_of(path, kind)
    imported = read_imported(path, name) if name in IMPORTERS else None
    if imported:
        submissions = submissions_from(imported, path, name, _known_documents(suite, files, doc))
    else:
        submissions = read_claims(path, known)
    if suite and gold is not None:
        submissions = {
            slug: each for slug, each in submissions.items() if slug in gold or slug not in suite.gold.documents
        }
        findings = _unknown_to_gold(submissions, gold, path) + _without_claims(submissions, gold)
        for slug in (slug for slug in gold if files and slug not in files and (folder or slug in submissions)):
            raise KgevalError(f"has no document for the gold of '{slug}'", f"Add {slug}.txt there.", folder or doc)
    else:
        for slug in (slug for slug in only if slug not in submissions):
            raise KgevalError(f"has no claims for '{slug}'", choose_from(slug, submissions, "documents"), path)
        submissions = {slug: each for slug, each in submissions.items() if slug in only or not only}
        findings = _without_documents(submissions, files) if docs or doc else []
    wanted = submissions if gold is None else gold
    documents = {slug: read_document(slug, files[slug]) for slug in wanted if slug in files}
    if imported is None:
        return ClaimInputs(
            submissions, documents, gold, findings, sum(len(each.claims) for each in submissions.values())
        )
    documents = {slug: Document(slug, text) for slug, text in imported.texts.items() if slug in wanted} | documents
    return ClaimInputs(
        submissions, documents, gold, [*findings, *limits_of(imported, name), *imported.findings], len(imported.claims)
    )


def selected_gold(suite: Suite, tier: str | None, only: Collection[str]) -> dict[str, DocumentGold]:
    documents = suite.gold.documents
    tiers = sorted({"full", *(gold.tier for gold in documents.values() if gold.tier)})
    if tier and tier not in tiers:
        raise KgevalError(f"has no tier '{tier}'", choose_from(tier, tiers, "tiers"), suite.gold_file)
    in_tier = {slug: gold for slug, gold in documents.items() if tier in (None, "full", gold.tier)}
    for slug in (slug for slug in only if slug not in in_tier):
        raise KgevalError(f"has no document '{slug}'", choose_from(slug, in_tier, "documents"), suite.gold_file)
    return {slug: gold for slug, gold in in_tier.items() if slug in only or not only}


def _slug_for(doc: File, claims: File, gold: Mapping[str, DocumentGold] | None) -> str:
    if gold is None or slug_of(doc) in gold:
        return slug_of(doc)
    if len(gold) == 1:
        return next(iter(gold))
    if slug_of(claims) not in gold:
        remedy = "Name it after its document, or give a folder with --docs. " + choose_from(
            slug_of(doc), gold, "documents"
        )
        raise KgevalError("is none of the gold's documents", remedy, doc)
    return slug_of(claims)


def _unknown_to_gold(submissions: Mapping[str, Submission], gold: Collection[str], path: File) -> list[Finding]:
    unknown = [each for slug, each in submissions.items() if slug not in gold]
    if unknown and len(unknown) == len(submissions):
        remedy = "Name each file after its document, or give its claims a 'doc'. "
        remedy += choose_from(unknown[0].slug, gold, "documents")
        raise KgevalError(f"is about '{unknown[0].slug}', which the gold does not have", remedy, path)
    return [
        Finding(
            rule="document_unknown",
            severity="warning",
            document=each.slug,
            file=each.file,
            value=each.slug,
            message=f"The gold has no such document, so its {len(each.claims)} claims were not checked.",
        )
        for each in unknown
    ]


def _without_claims(submissions: Collection[str], gold: Collection[str]) -> list[Finding]:
    message = "No claims came for this document, so all of its checks fail. --only or --tier leaves it out."
    return [
        Finding(rule="claims_missing", severity="error", document=slug, value=slug, message=message)
        for slug in gold
        if slug not in submissions
    ]


def _without_documents(submissions: Mapping[str, Submission], files: Collection[str]) -> list[Finding]:
    return [
        Finding(
            rule="document_missing",
            severity="error",
            document=slug,
            file=each.file,
            value=slug,
            message=f"There is no {slug}.txt or {slug}.md among the documents, so its anchors were not checked.",
        )
        for slug, each in submissions.items()
        if slug not in files
    ]


def _known_documents(suite: Suite | None, files: Collection[str], doc: File | None) -> Collection[str]:
    """Return the documents among which the claims of a format with no documents of its own are shared."""
    if suite:
        return suite.gold.documents
    return files if doc or len(files) == 1 else ()
