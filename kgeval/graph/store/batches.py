"""Write a run's changes to a store, in batches that each go in whole or not at all."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import islice
from typing import Any, Self, cast

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgeval.graph.iris import RdfTerm, iri
from kgeval.graph.records import DEFAULT_GRAPH, METADATA_GRAPH, run_metadata
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.store.folder import FORMAT_VERSION
from kgeval.graph.trig import add_trig, described, in_graph
from kgeval.model.runs import Run

STORE = NamedNode("urn:kgeval:store")

# In characters of TriG. The bulk loader is several times as fast, but costs a tenth of a second and can't remove.
_BULK_FROM = 1_500_000
# Each batch adds files that Oxigraph must merge, but the loader takes over ten times a batch's size in memory.
_BULK_BATCH = 20_000_000
# A transaction takes far more memory for its size.
_UPDATE_BATCH = 5_000_000
# The bulk loader gives a batch of this size one core.
_BULK_LOADS_AT_ONCE = 2
_ROLES = ("rdf:subject", "rdf:predicate", "rdf:object")
_FEW_CLAIMS = 20


class Batches:
    """On leaving its block with no error, all that it was given is in the store."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store = store
        version = in_graph(METADATA_GRAPH, described(STORE, [("kg:formatVersion", Literal(FORMAT_VERSION))]))
        self._about_the_run = run_metadata(run) + version
        self._parts: list[str] = []
        self._size = 0
        self._closed: list[NamedNode] = []
        self._loader = ThreadPoolExecutor(_BULK_LOADS_AT_ONCE)
        self._loading: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._loader:
            if error is None:
                self._commit()
                self._wait(0)

    def add(self, trig: str, closed: Sequence[NamedNode] = ()) -> None:
        """Add one document's changes: new statements, among them the closures of these records."""
        if not trig:
            return
        is_full = self._size > (_UPDATE_BATCH if self._closed else _BULK_BATCH)
        if is_full or bool(closed) != bool(self._closed):
            self._commit()
        self._parts.append(trig)
        self._size += len(trig)
        self._closed += closed

    def _commit(self) -> None:
        if not self._parts:
            return
        trig, closed = "".join([*self._parts, self._about_the_run]), self._closed
        self._parts, self._size, self._closed = [], 0, []
        if closed:
            # What is withdrawn depends on all that was loaded before.
            self._wait(0)
            withdrawn = "".join(f"{quad} .\n" for quad in _withdrawn(self._store, closed))
            # One update is one transaction.
            self._store.update(f"DELETE DATA {{\n{withdrawn}}} ; INSERT DATA {{\n{trig}}}")
        elif len(trig) < _BULK_FROM:
            add_trig(self._store, trig)
        else:
            self._wait(_BULK_LOADS_AT_ONCE - 1)
            self._loading.append(self._loader.submit(add_trig, self._store, trig.encode(), bulk=True))

    def _wait(self, left: int) -> None:
        while len(self._loading) > left:
            self._loading.popleft().result()


def value_in(store: Store, node: NamedNode, name: str) -> RdfTerm | None:
    quads = store.quads_for_pattern(node, iri(name), None, DEFAULT_GRAPH)
    return next((cast(RdfTerm, quad.object) for quad in quads), None)


def _withdrawn(store: Store, closed: Sequence[NamedNode]) -> Iterator[Quad]:
    """Yield the plain triples of these claims that no other claim asserts."""
    gone, is_asserted = set(closed), bundled_query("store/is_asserted")

    @cache
    def claims_with(role: str, term: Any, most: int | None) -> frozenset[Any]:
        quads = store.quads_for_pattern(None, iri(role), term, DEFAULT_GRAPH)
        return frozenset(quad.subject for quad in islice(quads, most))

    for triple in {tuple(value_in(store, claim, role) for role in _ROLES) for claim in closed} - {(None, None, None)}:
        others = (claim for claim in _claims_stating(store, triple, claims_with) if claim not in gone)
        if not any(store.query(is_asserted.bind({"candidate": claim})) for claim in others):
            yield Quad(*cast(Any, triple))


def _claims_stating(
    store: Store, triple: tuple[Any, ...], claims_with: Callable[[str, Any, int | None], frozenset[Any]]
) -> Iterator[NamedNode]:
    """A term may have a great many claims. Those of a rare one will do; or else those that both ends have."""
    roles = list(zip(_ROLES, triple, strict=True))
    samples = (claims_with(role, term, _FEW_CLAIMS) for role, term in roles)
    candidates = next((each for each in samples if len(each) < _FEW_CLAIMS), None)
    if candidates is None:
        candidates = claims_with(*roles[0], None) & claims_with(*roles[2], None)
    for claim in candidates:
        if all(Quad(claim, iri(role), term, DEFAULT_GRAPH) in store for role, term in roles):
            yield claim
