"""The bundled shapes of claims on pySHACL, which is the reference for the direct check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode, RdfFormat, parse

from kgeval.graph.rdflib_graphs import oxigraph_term, to_rdflib
from kgeval.graph.shacl.direct import names_in_shapes
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.shacl.shapes import bundled_shapes
from kgeval.graph.trig import Property, described


def pyshacl_results(name: str, nodes: Sequence[tuple[NamedNode, list[Property]]]) -> Iterator[ShapeResult]:
    """Yield the results with Oxigraph's terms, as the nodes have them."""
    wanted = names_in_shapes(name)
    turtle = "".join(described(node, [each for each in properties if each[0] in wanted]) for node, properties in nodes)
    for result in bundled_shapes(name).validate(to_rdflib(parse(turtle, RdfFormat.TURTLE, lenient=True))).results:
        terms = (result.focus, result.path, result.value)
        focus, path, value = (None if term is None else oxigraph_term(term) for term in terms)
        yield replace(result, focus=focus, path=path, value=value)
