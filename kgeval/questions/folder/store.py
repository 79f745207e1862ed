"""Keep Wikidata's knowledge in a store, and read it back."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from pyoxigraph import Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import iri, minted
from kgeval.graph.records import DEFAULT_GRAPH, DocumentRecords, identity_of
from kgeval.graph.store.folder import with_store
from kgeval.graph.store.ledger import SUPERSEDED, Ledger
from kgeval.language.values.dates import instant
from kgeval.model.output.changes import Change
from kgeval.progress import progress
from kgeval.questions.folder.records import NAMES_SUFFIX, SOURCE, Listing, documents, statement_record
from kgeval.questions.knowledge import Knowledge, Names, Statement

T = TypeVar("T")

# Few enough that their records fit in memory.
_DOCUMENTS_A_RUN = 5000


def keep(known: Knowledge, folder: Path, only_titles: Collection[str] | None = None) -> list[Change]:
    """Make this the store's knowledge. With `only_titles`, what it knows under other titles stays open."""

    def load(store: Store) -> list[Change]:
        reader, ledger, now = _Reader(store), Ledger(store), instant(None)
        listings = reader.listings()
        if only_titles is None:
            held = listings.keys() | {entity + NAMES_SUFFIX for entity in reader.names()}
        else:
            held = {qid for qid, listing in listings.items() if any(title in only_titles for title in listing.titles)}
        changes, given = [], documents(known)
        with progress("Loading", len(known.statements) + len(known.names)) as advance:
            while batch := list(islice(given, _DOCUMENTS_A_RUN)):
                changes += ledger.load(batch, SOURCE, now, advance)
        gone = sorted(held - {change.document for change in changes})
        return changes + ledger.load([DocumentRecords(slug, []) for slug in gone], SOURCE, now)

    return _using(folder, load, write=True)


def recall(folder: Path) -> Knowledge:
    def read(store: Store) -> Knowledge:
        reader = _Reader(store)
        listings = reader.listings()
        return Knowledge(
            {title: qid for qid, listing in listings.items() for title in listing.titles},
            {qid: reader.statements(listing) for qid, listing in listings.items()},
            reader.names(),
            {qid: listing.revision for qid, listing in listings.items() if listing.revision is not None},
            {qid: listing.sitelinks for qid, listing in listings.items() if listing.sitelinks is not None},
        )

    return _using(folder, read)


def change_times(folder: Path) -> list[str]:
    """Return when each load and retraction took place. Two stores with the same times hold the same."""

    def read(store: Store) -> list[str]:
        return sorted(str(quad.object) for quad in store.quads_for_pattern(None, iri("prov:endedAtTime"), None))

    return _using(folder, read)


def last_change(folder: Path) -> datetime:
    """Return when the store's knowledge last changed."""

    def read(store: Store) -> datetime:
        times: Iterator[Any] = store.quads_for_pattern(None, iri("prov:endedAtTime"), None)
        return max(datetime.fromisoformat(quad.object.value) for quad in times)

    return _using(folder, read)


def _using(folder: Path, work: Callable[[Store], T], *, write: bool = False) -> T:
    try:
        return with_store(folder, work, write=write, create=write)
    except msgspec.DecodeError as error:
        # Raised below, since this error's traceback would keep the store open.
        problem = f"can't be used ({error})"
    remedy = "Restore it from an export, or delete it and run collect."
    raise KgevalError(problem, remedy, folder)


class _Reader:
    def __init__(self, store: Store) -> None:
        self._store = store
        closed = {quad.subject: quad.object.value for quad in self._quads(None, "kg:closeReason")}
        self._closed = closed.keys()
        retracted = (record for record, reason in closed.items() if reason != SUPERSEDED)
        self._amended = {quad.object for record in retracted for quad in self._quads(record, "prov:wasDerivedFrom")}

    def listings(self) -> dict[str, Listing]:
        return {each.subject: each for each in self._decoded("kg:listing", Listing)}

    def names(self) -> dict[str, Names]:
        return {entity: names for each in self._decoded("kg:names", dict[str, Names]) for entity, names in each.items()}

    def statements(self, listing: Listing) -> list[Statement]:
        """Return a subject's statements, without those whose claims were retracted."""
        document = minted("document", listing.subject)
        if document not in self._amended:
            return listing.statements
        records = {quad.subject for quad in self._quads(None, "prov:wasDerivedFrom", document)}
        held = {identity_of(record) for record in records if record not in self._closed}
        return [each for each in listing.statements if statement_record(listing.subject, each, None).identity in held]

    def _decoded(self, name: str, schema: type[T]) -> Iterator[T]:
        decoder = msgspec.json.Decoder(schema)
        for quad in self._quads(None, name):
            if quad.subject not in self._closed:
                yield decoder.decode(quad.object.value)

    def _quads(self, record: Any, name: str, value: Any = None) -> Iterator[Any]:
        return self._store.quads_for_pattern(record, iri(name), value, DEFAULT_GRAPH)
