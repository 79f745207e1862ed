"""Graphs for the libraries that work on rdflib: pySHACL and owlrl."""

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.sax import SAXParseException

import pyoxigraph
import rdflib
from rdflib.plugins.parsers.notation3 import BadSyntax

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES, RdfTerm, iri, shorten
from kgeval.graph.shacl.claim_nodes import BLANK
from kgeval.graph.shacl.query_store import QueryStore
from kgeval.model.gold.suite import SourceFile

BASE = PREFIXES["ex"]
_WITH_GRAPHS = ("application/trig", "application/n-quads", "application/ld+json")
_XSD_STRING = PREFIXES["xsd"] + "string"


class GraphNodes:
    """The claim nodes of a graph."""

    def __init__(self, graph: rdflib.Graph) -> None:
        self._graph = graph

    def values(self, node: rdflib.term.Node, name: str) -> list[rdflib.term.Node]:
        return list(self._graph.objects(node, rdflib_term(iri(name))))

    def having(self, name: str, value: rdflib.term.Node) -> list[rdflib.term.Node]:
        return list(self._graph.subjects(rdflib_term(iri(name)), value))

    def readable(self, term: rdflib.term.Node) -> str:
        if isinstance(term, rdflib.URIRef):
            return shorten(str(term))
        return str(term) if isinstance(term, rdflib.Literal) else BLANK


def new_graph() -> rdflib.Graph:
    return rdflib.Graph(QueryStore())


def parse_rdf(source: SourceFile, base: str = BASE) -> rdflib.Graph:
    """Return a file's triples. Those of its named graphs are merged, as pySHACL sees them."""
    try:
        if source.media_type not in _WITH_GRAPHS:
            return new_graph().parse(data=source.text, format=source.media_type, publicID=base)
        dataset, graph = rdflib.Dataset(), new_graph()
        dataset.parse(data=source.text, format=source.media_type, publicID=base)
        for quad in dataset.quads():
            graph.add(quad[:3])
        return graph
    except BadSyntax as error:
        why = re.search(r"Bad syntax \((.*)\) at \^", str(error))
        problem = f"is not valid RDF: {why[1] if why else 'bad syntax'}"
        raise KgevalError(problem, "Mend the syntax there.", source.path, error.lines + 1) from error
    except RecursionError as error:
        raise KgevalError("nests too deeply to be validated", "Give its inner nodes names.", source.path) from error
    except Exception as error:
        # rdflib reports a broken file with whatever its parser tripped on.
        remedy = "Check that its quotes and brackets close, and that it is not cut short."
        line = error.getLineNumber() if isinstance(error, SAXParseException) else _line_at_fault(source)
        cause = " ".join(str(error).split())[:200]
        raise KgevalError(f"is not valid RDF ({cause})", remedy, source.path, line) from error


def _line_at_fault(source: SourceFile) -> int | None:
    form = pyoxigraph.RdfFormat.from_media_type(source.media_type)
    try:
        # Oxigraph knows the place, but can't be given triple terms of any depth.
        if "<<" not in source.text:
            list(pyoxigraph.parse(source.text, form, base_iri=BASE))
    except SyntaxError as error:
        return error.lineno
    return None


def add_all(graph: rdflib.Graph, other: rdflib.Graph) -> rdflib.Graph:
    """Add another graph's triples and prefixes to a graph, and return it."""
    graph += other
    for prefix, namespace in other.namespaces():
        graph.bind(prefix, namespace)
    return graph


def to_rdflib(quads: Iterable[pyoxigraph.Quad]) -> rdflib.Graph:
    graph = rdflib.Graph(QueryStore(), bind_namespaces="none")
    graph.bind("ex", PREFIXES["ex"])
    add = graph.store.add
    for quad in quads:
        add((rdflib_term(quad.subject), rdflib_term(quad.predicate), rdflib_term(quad.object)), graph)
    return graph


@lru_cache(maxsize=65536)
def rdflib_term(term: RdfTerm) -> rdflib.term.Identifier:
    if isinstance(term, pyoxigraph.NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, pyoxigraph.BlankNode):
        return rdflib.BNode(term.value)
    if term.language or term.datatype.value == _XSD_STRING:
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)


def as_rdflib_reads(term: rdflib.term.Node) -> rdflib.term.Node:
    """rdflib rewrites a literal as it parses it: 01 as 1."""
    is_typed = isinstance(term, rdflib.Literal) and term.datatype
    return rdflib.Literal(str(term), datatype=term.datatype) if is_typed else term  # type: ignore[attr-defined]


def oxigraph_term(term: rdflib.term.Node) -> RdfTerm:
    if isinstance(term, rdflib.Literal):
        datatype = pyoxigraph.NamedNode(term.datatype) if term.datatype else None
        return pyoxigraph.Literal(str(term), datatype=datatype, language=term.language)
    return pyoxigraph.NamedNode(str(term)) if isinstance(term, rdflib.URIRef) else pyoxigraph.BlankNode(str(term))
