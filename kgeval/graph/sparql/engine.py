"""Runs users' queries. It lives in a worker, never in kgeval's own process."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from pyoxigraph import NamedNode, Quad, RdfFormat, Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES, RdfTerm, iri
from kgeval.graph.sparql.guard import refuse_unsafe, syntax_error, uses_keyword
from kgeval.graph.sparql.results import QueryResult, result_from
from kgeval.graph.sparql.scope import scope_of
from kgeval.graph.sparql.templates import QueryTemplate
from kgeval.graph.sparql.views import Times, view_at
from kgeval.graph.store.folder import with_store


@dataclass(frozen=True)
class Request:
    # As the user wrote it, for the places of syntax errors; and with its parameters bound.
    written: str
    bound: str
    allow_network: bool = False
    default_graph: NamedNode | None = None
    times: Times = field(default_factory=Times)
    # The node that all of its claims have at one end, and their predicate.
    about: RdfTerm | None = None
    predicate: RdfTerm | None = None


class QueryEngine:
    def __init__(self) -> None:
        self._store = Store()

    def hold(self, nquads: bytes) -> None:
        self._store = Store()
        self._store.load(nquads, RdfFormat.N_QUADS)

    def run(self, request: Request) -> QueryResult:
        return run_on(self._store, request)

    def run_on_disk(self, folder: Path, wait: float, request: Request) -> QueryResult:
        return with_store(folder, partial(run_on, request=request), wait=wait)


def run_on(store: Store, request: Request) -> QueryResult:
    for query in dict.fromkeys((request.written, request.bound)):
        refuse_unsafe(query, request.allow_network)
    # Plain RDF has no times, and what is undated holds at every time.
    if request.times and next(store.quads_for_pattern(None, iri("kg:knownFrom"), None, None), None):
        return run_at_its_times(lambda query: result_from(store.query(query)), request)
    names_its_graphs = uses_keyword(request.bound, "from")
    if names_its_graphs:
        _refuse_foreign_graphs(store, request.bound)
    try:
        graph = None if names_its_graphs else request.default_graph
        return result_from(store.query(request.bound, prefixes=PREFIXES, default_graph=graph))
    except SyntaxError as error:
        raise syntax_error(request.written, str(error)) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise KgevalError(f"the query failed: {error}", "Check its functions and services.") from None


def run_at_its_times(construct: Callable[[str], QueryResult], request: Request) -> QueryResult:
    view = view_at(construct, request.times, scope_of(request.bound, request.about, request.predicate))
    return run_on(_with_graphs(view, request.bound), replace(request, times=Times()))


def _with_graphs(view: Store, query: str) -> Store:
    """Put each record back in the graph of its run and document, if the query looks at graphs."""
    if uses_keyword(query, "graph") or uses_keyword(query, "from"):
        for found in list(view.quads_for_pattern(None, iri("prov:wasDerivedFrom"), None, None)):
            run = str(found.subject).rpartition("-")[2].rstrip(">")
            graph = NamedNode(str(found.object)[1:-1].replace(PREFIXES["doc"], f"urn:kgeval:graph:{run}:"))
            record = view.quads_for_pattern(found.subject, None, None, None)
            view.extend([Quad(quad.subject, quad.predicate, quad.object, graph) for quad in record])
    return view


def _refuse_foreign_graphs(store: Store, query: str) -> None:
    """Raise if FROM names a graph that the store lacks: Oxigraph would take it for empty, and answer wrongly."""
    words = [token[0] for token in QueryTemplate("", query).tokens]
    for before, word in pairwise(words):
        if before.upper() in ("FROM", "NAMED") and word.upper() != "NAMED":
            prefix, _, local = word.partition(":")
            address = word[1:-1] if word.startswith("<") else PREFIXES.get(prefix, prefix) + local
            if address not in {graph.value for graph in store.named_graphs()}:
                remedy = "kgeval makes no network call for FROM. Download the graph, and give it as --data."
                raise KgevalError(f"FROM {word} names no graph of this data", remedy)
