"""The results of bundled shapes on claim nodes, in one form from either engine."""

from collections.abc import Sequence

from pyoxigraph import NamedNode, RdfFormat, parse

from kgeval.graph.rdflib_graphs import rdflib_term, to_rdflib
from kgeval.graph.shacl.direct import Breach, names_in_shapes
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.trig import Property, described


def result_of(breach: Breach) -> ShapeResult:
    path, value = (None if term is None else rdflib_term(term) for term in (breach.path, breach.value))
    return ShapeResult(breach.rule, breach.severity, breach.message, rdflib_term(breach.focus), path, value)


def pyshacl_results(name: str, nodes: Sequence[tuple[NamedNode, list[Property]]]) -> Sequence[ShapeResult]:
    from kgeval.graph.shacl.shapes import bundled_shapes

    wanted = names_in_shapes(name)
    turtle = "".join(described(node, [each for each in properties if each[0] in wanted]) for node, properties in nodes)
    return bundled_shapes(name).validate(to_rdflib(parse(turtle, RdfFormat.TURTLE, lenient=True))).results
