"""Keep Wikidata's knowledge in a store, and read it back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from pyoxigraph import Store

from kgeval.graph.iris import iri, minted
from kgeval.graph.ledger import Ledger
from kgeval.graph.records import DEFAULT_GRAPH, DocumentRecords
from kgeval.graph.store_folder import with_store
from kgeval.model.changes import Change
from kgeval.model.periods import instant
from kgeval.progress import progress
from kgeval.questions.knowledge import Knowledge, Names, Statement
from kgeval.questions.records import NAMES_SUFFIX, SOURCE, Listing, documents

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

    return with_store(folder, load, write=True, create=True)


def recall(folder: Path, *, statements: bool = True) -> Knowledge:
    def read(store: Store) -> Knowledge:
        reader = _Reader(store)
        listings = reader.listings()
        return Knowledge(
            {title: qid for qid, listing in listings.items() for title in listing.titles},
            reader.statements(listings) if statements else {},
            reader.names(),
            {qid: listing.revision for qid, listing in listings.items() if listing.revision is not None},
        )

    return with_store(folder, read)


def last_change(folder: Path) -> int:
    """A number that grows with every load and retraction."""
    return with_store(
        folder, lambda store: sum(1 for _ in store.quads_for_pattern(None, iri("prov:endedAtTime"), None))
    )


class _Reader:
    """It scans one property at a time, which is several times as fast as joining them in a query."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ignored = {record for record, _ in self._scan("kg:knownUntil")}
        agents = store.quads_for_pattern(None, iri("rdf:type"), iri("prov:Agent"))
        for other in {quad.subject for quad in agents} - {minted("source", SOURCE)}:
            self._ignored |= {record for record, _ in self._scan("prov:wasAttributedTo", other)}

    def listings(self) -> dict[str, Listing]:
        items = self._ids("kg:item")
        return {items[record]: msgspec.json.decode(text, type=Listing) for record, text in self._open("kg:listing")}

    def names(self) -> dict[str, Names]:
        names = {}
        for quad in self._store.quads_for_pattern(None, iri("kg:names"), None, DEFAULT_GRAPH):
            claim: Any = quad.subject
            if claim.value not in self._ignored:
                text: Any = quad.object
                about: Any = next(self._store.quads_for_pattern(claim, iri("rdf:subject"), None, DEFAULT_GRAPH)).object
                names[about.value.rpartition("/")[2]] = msgspec.json.decode(text.value, type=Names)
        return names

    def statements(self, listings: dict[str, Listing]) -> dict[str, list[Statement]]:
        subjects, objects = self._ids("rdf:subject"), self._ids("rdf:object")
        outranked, ended, ranks, starts, ends = (
            dict(self._open(f"kg:{name}")) for name in ("superseded", "ended", "rank", "startText", "endText")
        )
        found = defaultdict(list)
        for claim, pid in self._ids("rdf:predicate").items():
            if pid[0] == "P":
                details = ranks.get(claim), starts.get(claim), ends.get(claim)
                statement = Statement(pid, objects[claim], claim not in outranked, claim in ended, *details)
                found[subjects[claim]].append(statement)
        return {subject: _in_order(found[subject], listing) for subject, listing in listings.items()}

    def _ids(self, name: str) -> dict[str, str]:
        return {record: value.rpartition("/")[2] for record, value in self._open(name)}

    def _open(self, name: str) -> Iterator[tuple[str, str]]:
        return (pair for pair in self._scan(name) if pair[0] not in self._ignored)

    def _scan(self, name: str, value: Any = None) -> Iterator[tuple[str, str]]:
        quads: Any = self._store.quads_for_pattern(None, iri(name), value, DEFAULT_GRAPH)
        return ((quad.subject.value, quad.object.value) for quad in quads)


def _in_order(statements: list[Statement], listing: Listing) -> list[Statement]:
    places = {(pid, target): place for pid, order in listing.order.items() for place, target in enumerate(order)}
    return sorted(statements, key=lambda each: (each.pid, places.get(each[:2], 0)))
