"""Pair claims with their documents and their gold."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from kgeval.errors import KgevalError, choose_from
from kgeval.io.spool import SpooledDict
from kgeval.io.text import name_as_text
from kgeval.model.claims import Claim, Document, Submission
from kgeval.model.files import File
from kgeval.model.gold.claims import DocumentGold
from kgeval.model.gold.suite import Suite
from kgeval.model.imports import Imported
from kgeval.model.output.results import Finding
from kgeval.model.tasks import DocumentTask
from kgeval.read.claims.files import read_claims
from kgeval.read.claims.imported import limits_of, submissions_from
from kgeval.read.documents import document_files, read_document, slug_of, unreadable_sources
from kgeval.read.mapping import unknown_shape
from kgeval.read.registry import IMPORTERS, kind_of, read_imported

Read = TypeVar("Read")


@dataclass(frozen=True)
class ClaimInputs:
    submissions: dict[str, Submission]
    documents: Mapping[str, Document]
    # The gold of the documents that were asked for; None without a suite.
    gold: dict[str, DocumentGold] | None
    findings: list[Finding]
    # The records that were read. One of a graph with no documents is in several submissions.
    count: int
    # Every document, if some claims may stand in any of them.
    corpus: tuple[Document, ...] = ()

    @property
    def slugs(self) -> list[str]:
        return sorted(self.submissions if self.gold is None else self.gold)

    def sizes(self, slugs: Iterable[str]) -> dict[str, int]:
        """Return how many claims each document has."""
        return {slug: len(self.submissions[slug].claims) if slug in self.submissions else 0 for slug in slugs}

    def tasks(self, slugs: Iterable[str]) -> Iterator[DocumentTask]:
        """Yield a task for each document. A claim that stands in several is verified in the first."""
        seen = set[Claim]()
        for slug in slugs:
            submission, document = self.submissions.get(slug), self.documents.get(slug)
            gold = (self.gold or {}).get(slug)
            # A document with no text can't show that a quote is made up.
            quoted = None if document and document.problem else document
            if submission and submission.spans_corpus:
                new = frozenset(submission.claims) - seen
                seen |= new
                yield DocumentTask(slug, submission, quoted, gold, self.corpus if new else (), new)
            else:
                yield DocumentTask(slug, submission, quoted, gold, (document,) if document else ())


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

    name, texts, findings = kind_of(path, kind), {}, []
    if name in IMPORTERS:
        imported = _with_a_hint(lambda: read_imported(path, name), path)
        _use_the_names_at_hand(imported, gold, files)
        submissions = submissions_from(imported, path, name, _known_documents(suite, files, doc))
        texts, findings = imported.texts, [*limits_of(imported, name), *imported.findings]
        findings += [] if imported.claims or imported.other_records else [_without_edges(path)]
    else:
        submissions = _with_a_hint(lambda: read_claims(path, _candidates_for(path, suite, gold, files)), path)
    files = _by_the_names_given(files, [*submissions, *(gold or ())], folder)

    if suite and gold is not None:
        left_out = suite.gold.documents.keys() - gold.keys()
        submissions = {slug: each for slug, each in submissions.items() if slug not in left_out}
        findings += _unknown_to_gold(submissions, gold, path) + _without_claims(submissions, gold)
        for slug in gold:
            if files and slug not in files and slug not in texts and (folder or slug in submissions):
                raise KgevalError(f"has no document for the gold of '{slug}'", f"Add {slug}.txt there.", folder or doc)
    else:
        submissions = _only(submissions, only, path)
        if (
            files
            and slug_of(path) in submissions.keys() - files.keys()
            and _needs_no_anchors(submissions[slug_of(path)])
        ):
            submissions[slug_of(path)] = replace(submissions[slug_of(path)], spans_corpus=True)
        findings += _without_documents(submissions, {*files, *texts}) if docs or doc else []

    wanted = submissions if gold is None else gold
    needs_corpus = any(each.spans_corpus for each in submissions.values())
    documents, corpus = SpooledDict[Document](), []
    for slug in {**texts, **files}:
        if needs_corpus or slug in wanted:
            document = read_document(slug, files[slug]) if slug in files else Document(slug, texts[slug])
            findings += unreadable_sources([document])
            corpus += [document] if needs_corpus else []
            if slug in wanted:
                # A corpus is searched whole, so it stays in memory.
                documents.put(slug, document, 0 if needs_corpus else len(document.text))
    count = len(imported.claims) if name in IMPORTERS else sum(len(each.claims) for each in submissions.values())
    return ClaimInputs(submissions, documents, gold, findings, count, tuple(sorted(corpus, key=lambda each: each.slug)))


def _with_a_hint(read: Callable[[], Read], path: File) -> Read:
    """Where nothing can be read because the keys are unknown, say which `--map` may read them."""
    try:
        return read()
    except KgevalError as error:
        is_about_keys = re.search("has no (?:'[spo]'|header with|JSON array)|holds no JSON array", str(error))
        raise (unknown_shape(path) if is_about_keys and path.is_file() else None) or error from None


def _use_the_names_at_hand(imported: Imported, gold: Collection[str] | None, files: Collection[str]) -> None:
    """A file's one text is the gold's one document, whatever id its extractor gave it."""
    if gold is not None and len(gold) == len(imported.texts) == 1 and not files:
        (slug,), (text,) = gold, imported.texts.values()
        imported.texts, imported.claims = {slug: text}, [(claim, slug) for claim, _ in imported.claims]


def _by_the_names_given(files: dict[str, File], slugs: Collection[str], folder: File | None) -> dict[str, File]:
    """Claims may name a document with its suffix, or by its path."""
    if not isinstance(folder, Path) or not (unknown := [slug for slug in slugs if slug not in files]):
        return files
    paths = {
        name_as_text(file.relative_to(folder).as_posix()): slug
        for slug, file in files.items()
        if isinstance(file, Path) and folder in file.parents
    }
    known = (
        paths
        | {path.rpartition(".")[0]: slug for path, slug in paths.items()}
        | {files[slug].name: slug for slug in paths.values() if "/" not in slug}
    )
    renamed = {known[slug]: slug for slug in unknown if slug in known and known[slug] not in slugs}
    return {renamed.get(slug, slug): file for slug, file in files.items()}


def _candidates_for(
    path: File, suite: Suite | None, gold: Collection[str] | None, files: Collection[str]
) -> Collection[str]:
    """A lone file is about the only document there is, unless its name says that it is about another."""
    if suite is None or gold is None:
        return files
    return () if slug_of(path) in suite.gold.documents else gold


def _only(submissions: dict[str, Submission], only: Collection[str], path: File) -> dict[str, Submission]:
    for slug in only:
        if slug not in submissions:
            raise KgevalError(f"has no claims for '{slug}'", choose_from(slug, submissions, "documents"), path)
    return {slug: each for slug, each in submissions.items() if slug in only or not only}


def _needs_no_anchors(submission: Submission) -> bool:
    return bool(submission.claims) and all(claim.text or "anchors" in claim.lacks for claim in submission.claims)


def _without_edges(path: File) -> Finding:
    message = "The graph has no edges, so there is nothing to check. See whether the extractor ran to its end."
    return Finding(rule="claims_missing", severity="error", file=path.name, message=message)


def selected_gold(suite: Suite, tier: str | None, only: Collection[str]) -> dict[str, DocumentGold]:
    documents = suite.gold.documents
    tiers = sorted({"full", *(gold.tier for gold in documents.values() if gold.tier)})
    if tier and tier not in tiers:
        raise KgevalError(f"has no tier '{tier}'", choose_from(tier, tiers, "tiers"), suite.gold_file)
    in_tier = {slug: gold for slug, gold in documents.items() if tier in (None, "full", gold.tier)}
    for slug in only:
        if slug not in in_tier:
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
            message=f"The documents have no {slug}.txt, {slug}.pdf or the like, so its claims were not verified.",
        )
        for slug, each in submissions.items()
        if slug not in files and not each.spans_corpus
    ]


def _known_documents(suite: Suite | None, files: Collection[str], doc: File | None) -> Collection[str]:
    """Return the documents among which the claims of a format with no documents of its own are shared."""
    if suite:
        return suite.gold.documents
    return files if doc or len(files) == 1 else ()
