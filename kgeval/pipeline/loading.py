"""Load an input into a store. Claims stream through: each document is assessed while earlier ones are written."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from pyoxigraph import Store

from kgeval.evidence.assessment import assess
from kgeval.garbage import trim_caches
from kgeval.graph.claim_records import document_records
from kgeval.graph.records import DocumentRecords
from kgeval.graph.store.folder import with_store
from kgeval.graph.store.inputs import records_of
from kgeval.graph.store.ledger import Ledger
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant
from kgeval.model.evaluation import AssessedInput
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.changes import Change, Loaded
from kgeval.model.periods import timestamp
from kgeval.model.tasks import Rules
from kgeval.pipeline.assessed import assessed_claims
from kgeval.progress import progress
from kgeval.read.claims.inputs import ClaimInputs

_DOCUMENTS_BETWEEN_TRIMS = 50

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Destination:
    store: Path
    source: str
    at: str | datetime | None


def load_claims(inputs: ClaimInputs, support: bool, destination: Destination) -> Loaded:
    """Workers would gain nothing on two cores: writing takes twice as long as assessing, in threads of its own."""
    # A grid of guesses only costs points, and a store keeps none.
    rules, predicates = Rules(support=support, allow_grids=True), predicate_matcher(Extensions())

    def documents() -> Iterator[DocumentRecords]:
        for number, task in enumerate(inputs.tasks(inputs.submissions), 1):
            if number % _DOCUMENTS_BETWEEN_TRIMS == 0:
                trim_caches()
            claims = assess(task, predicates, rules)
            yield document_records(task.slug, claims, inputs.documents.get(task.slug), task.submission)

    return _load(assessed_claims(inputs, Extensions(), rules, None), documents, destination)


def load_assessed(assessed: AssessedInput, destination: Destination) -> Loaded:
    return _load(assessed, partial(records_of, assessed), destination)


def _load(given: AssessedInput, documents: Callable[[], Iterator[DocumentRecords]], destination: Destination) -> Loaded:
    when = None if destination.at is None else instant(destination.at)
    if when and when > instant(None):
        _log.warning("%s is in the future: the store will take no earlier change after this one.", timestamp(when))
    incomplete: dict[str, None] = {}

    def keep(opened: Store) -> list[Change]:
        ledger = Ledger(opened)
        absent = _deleted_pages(given, ledger.open_pages(destination.source)) if given.is_whole_wiki else []

        def all_documents() -> Iterator[DocumentRecords]:
            with progress("Loading", len(given.pages) + len(given.submissions)) as advance:
                for document in documents():
                    if not document.whole:
                        incomplete[document.slug] = None
                    yield document
                    advance(1)
            yield from (DocumentRecords(slug, []) for slug in absent)

        return ledger.stream(all_documents, destination.source, when)

    changes = with_store(destination.store, keep, write=True, create=True)
    for slug in incomplete:
        if slug in given.submissions and given.submissions[slug].call_failed is not None:
            _log.warning("The call for %s failed, so all of its earlier claims are kept.", slug)
        else:
            _log.warning("Part of %s could not be read, so none of its earlier claims was closed.", slug)
    for change in changes:
        if change.reopened:
            _log.warning("%s: %d claims that had been retracted are said again.", change.document, change.reopened)
    added, closed, unchanged = (sum(getattr(each, key) for each in changes) for key in ("added", "closed", "unchanged"))
    return Loaded(added, closed, unchanged, tuple(changes), tuple(sorted(given.findings, key=lambda each: each.order)))


def _deleted_pages(wiki: AssessedInput, stored: set[str]) -> list[str]:
    """Return the stored pages that the wiki lacks, unless that may be only because it could not be read."""
    absent = sorted(stored - {each.page.slug for each in wiki.pages})
    has_unread_parts = any(each.rule == "page_unreadable" and each.document is None for each in wiki.findings)
    if absent and (has_unread_parts or not wiki.pages):
        why = "Part of the wiki could not be read" if has_unread_parts else "The wiki has no pages at all"
        _log.warning("%s, so the stored pages that it lacks are kept: %d of them.", why, len(absent))
        return []
    return absent
