"""Graphs for the libraries that work on rdflib: pySHACL and owlrl."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pyoxigraph
import rdflib
from rdflib.plugins.parsers.notation3 import BadSyntax

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES, RdfTerm
from kgeval.model.suite import SourceFile

_XSD_STRING = PREFIXES["xsd"] + "string"


def parse_turtle(source: SourceFile) -> rdflib.Graph:
    graph = rdflib.Graph()
    try:
        return graph.parse(data=source.text, format="turtle", publicID="urn:kgeval:file/")
    except BadSyntax as error:
        why = re.search(r"Bad syntax \((.*)\) at \^", str(error))
        problem = f"is not valid Turtle: {why[1] if why else 'bad syntax'}"
        raise KgevalError(problem, "Mend the syntax there.", source.path, error.lines + 1) from error
    except (AssertionError, IndexError, ValueError, RecursionError) as error:
        # rdflib reports a file that stops in mid-statement with whatever its parser tripped on.
        remedy = "Check that its quotes and brackets close, and that it ends with a full stop."
        raise KgevalError("is not valid Turtle", remedy, source.path) from error


def to_rdflib(quads: Iterable[pyoxigraph.Quad]) -> rdflib.Graph:
    graph = rdflib.Graph(bind_namespaces="none")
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
