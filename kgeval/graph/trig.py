"""Write terms as TriG, which is also the syntax of SPARQL's INSERT DATA.

Oxigraph parses a quad several times as fast as Python can build one. Terms serialise themselves, so text stays text.
"""

from collections.abc import Iterable
from functools import cache

from pyoxigraph import DefaultGraph, NamedNode, RdfFormat, Store

from kgeval.graph.iris import RdfTerm, iri

# A name such as `kg:quote`, and its value.
Property = tuple[str, RdfTerm]


def described(subject: NamedNode, properties: Iterable[Property]) -> str:
    listed = property_list(properties)
    return f"{subject!s} {listed} .\n" if listed else ""


def property_list(properties: Iterable[Property]) -> str:
    return " ; ".join([f"{_written(name)} {value!s}" for name, value in properties])


def in_graph(graph: NamedNode | DefaultGraph, turtle: str) -> str:
    return f"GRAPH {graph!s} {{\n{turtle}}}\n" if turtle and isinstance(graph, NamedNode) else turtle


def add_trig(store: Store, trig: str | bytes, bulk: bool = False) -> None:
    """All of it, or none. Its IRIs were checked when they were made."""
    (store.bulk_load if bulk else store.load)(trig, RdfFormat.TRIG, lenient=True)


@cache
def _written(name: str) -> str:
    return str(iri(name))
