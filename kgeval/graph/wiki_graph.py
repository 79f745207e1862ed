"""A wiki, and its alignment with gold, in one store."""

from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgeval.graph.iris import RdfTerm, iri, minted
from kgeval.graph.records import (
    DEFAULT_GRAPH,
    asserted_turtle,
    distinct,
    graph_metadata,
    record_turtle,
    run_graph,
    run_metadata,
)
from kgeval.graph.sparql.results import QueryResult, result_from
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.trig import add_trig, in_graph
from kgeval.graph.verdicts import support_graph, verdict_turtle
from kgeval.graph.wiki_records import page_records, statement_record
from kgeval.model.runs import Run
from kgeval.model.wiki import AssessedPage, PlacedStatement
from kgeval.progress import tracked

_ALIGNMENT = minted("alignment", "wiki")


class WikiGraph:
    def __init__(self, run: Run, pages: Sequence[AssessedPage]) -> None:
        self._store = Store()
        self._run = run
        self.documents = {each.page.path: page_records(each) for each in pages}
        add_trig(self._store, run_metadata(run))
        for document in tracked("Loading", self.documents.values()):
            turtle = record_turtle(run, document.slug, document.records) + asserted_turtle(document.records)
            named = in_graph(run_graph(run.number, document.slug), turtle)
            judged = ((each.node(run), each.support) for each in distinct(document.records))
            verdicts = "".join(verdict_turtle(claim, support, run) for claim, support in judged if support)
            named += verdicts + in_graph(support_graph(document.slug), verdicts) if verdicts else ""
            add_trig(self._store, turtle + named + graph_metadata(run, document))

    def add_later_run(self, pages: Sequence[AssessedPage]) -> None:
        """The wiki after a re-ingest, as run 2. It stays out of the default view."""
        run = Run(self._run.time, self._run.source, 2)
        add_trig(self._store, run_metadata(run))
        for document in map(page_records, pages):
            turtle = record_turtle(run, document.slug, document.records)
            add_trig(self._store, in_graph(run_graph(run.number, document.slug), turtle))

    def node(self, path: str, claim_number: int = -1) -> NamedNode:
        """The node of a page, or of one of its claims."""
        return self.documents[path].records[claim_number + 1].node(self._run)

    def statement_nodes(self, placed: PlacedStatement) -> list[NamedNode]:
        """The node of a statement, or those of the facts that stand for it."""
        if not placed.said.is_fact:
            return [statement_record(placed.page, placed.said).node(self._run)]
        line = ("kg:line", Literal(placed.said.statement.line))
        records = self.documents[placed.page.path].records
        return [each.node(self._run) for each in records if line in each.properties and "claim" in each.identity]

    def align(self, path: Sequence[str], matches: Mapping[str, Iterable[RdfTerm]]) -> NamedNode:
        pattern = minted("gold", "wiki", *path)
        self._store.extend(
            Quad(pattern, iri(name), term, _ALIGNMENT) for name, terms in matches.items() for term in terms
        )
        return pattern

    def query_text(self, name: str, terms: Mapping[str, RdfTerm]) -> str:
        return bundled_query(f"wiki/{name}").bind({"alignment": _ALIGNMENT, **terms})

    def run(self, query: str) -> QueryResult:
        return result_from(self._store.query(query))

    def view(self) -> Iterable[Quad]:
        return self._store.quads_for_pattern(None, None, None, DEFAULT_GRAPH)

    def nquads(self) -> bytes:
        return "".join(sorted(f"{quad} .\n" for quad in self._store if quad.graph_name != DEFAULT_GRAPH)).encode()
