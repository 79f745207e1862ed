"""The one module that calls pySHACL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import pyshacl
from pyshacl.errors import ReportableRuntimeError
from pyshacl.monkey import rdflib_bool_patch, rdflib_bool_unpatch
from rdflib import RDF, RDFS, SH, BNode, Graph
from rdflib.term import Node

from kgeval.bundled import SHAPES
from kgeval.errors import KgevalError
from kgeval.graph.iris import shorten
from kgeval.graph.rdflib_graphs import parse_rdf
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.sparql.scope import parts_of
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.results import Severity

_SEVERITIES: dict[Node | None, Severity] = {SH.Warning: "warning", SH.Info: "info"}
_TARGETS = (SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf, SH.target)


@dataclass(frozen=True)
class Conformance:
    results: tuple[ShapeResult, ...]
    report: Graph


class Shapes:
    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self._place = ", ".join(str(source.path) for source in sources)
        self._graph = Graph()
        for source in sources:
            # As pySHACL reads shapes: "1"^^xsd:boolean is not true.
            rdflib_bool_patch()  # type: ignore[no-untyped-call]
            try:
                graph = parse_rdf(source)
            finally:
                rdflib_bool_unpatch()  # type: ignore[no-untyped-call]
            _refuse_network(graph, source)
            self._graph += graph
            for prefix, namespace in graph.namespaces():
                self._graph.bind(prefix, namespace)

    def validate(self, data: Graph, inference: str | None = None) -> Conformance:
        """Validate `data`. `inference` adds its conclusions to that graph."""
        try:
            _, report, _ = pyshacl.validate(
                data, shacl_graph=self._graph, inference=inference, inplace=True, do_owl_imports=False
            )
        except (ReportableRuntimeError, re.error) as error:
            report = error
        if not isinstance(report, Graph):
            problem = f"is not usable as SHACL: {str(getattr(report, 'message', report)).splitlines()[0]}"
            raise KgevalError(problem.rstrip("."), "Mend that shape.", self._place)
        results = (self._result(report, each) for each in report.objects(None, SH.result))
        return Conformance(tuple(results), report)

    def examined(self, data: Graph) -> dict[str, int]:
        """Return how many nodes each shape with a target looks at."""
        counts: dict[str, int] = {}
        for shape in pyshacl.ShapesGraph(self._graph).shapes:
            is_class = (shape.node, RDF.type, RDFS.Class) in self._graph
            if is_class or any((shape.node, target, None) in self._graph for target in _TARGETS):
                rule = self._rule(shape.node)
                counts[rule] = counts.get(rule, 0) + len(shape.focus_nodes(data))
        return dict(sorted(counts.items()))

    def _result(self, report: Graph, result: Node) -> ShapeResult:
        focus, shape = report.value(result, SH.focusNode), report.value(result, SH.sourceShape)
        assert focus is not None and shape is not None
        messages = sorted(map(str, report.objects(result, SH.resultMessage)))
        return ShapeResult(
            self._rule(shape),
            _SEVERITIES.get(report.value(result, SH.resultSeverity), "error"),
            messages[0] if messages else f"Fails {shorten(str(report.value(result, SH.sourceConstraintComponent)))}.",
            focus,
            report.value(result, SH.resultPath),
            report.value(result, SH.value),
        )

    def _rule(self, shape: Node) -> str:
        """Return a shape's name. One with no name takes that of the shape it stands in, or of its target."""
        seen = set()
        while isinstance(shape, BNode) and shape not in seen:
            seen.add(shape)
            targets = (term for target in _TARGETS for term in self._graph.objects(shape, target))
            shape = min((*self._graph.subjects(None, shape), *targets), key=str, default=shape)
        if isinstance(shape, BNode):
            return "unnamed_shape"
        return re.split(r"[/#:]", shorten(str(shape)))[-1] or str(shape)


@cache
def bundled_shapes(*names: str) -> Shapes:
    paths = (SHAPES / f"{name}.ttl" for name in names)
    return Shapes([SourceFile(path, path.read_text(encoding="utf-8")) for path in paths])


def _refuse_network(shapes: Graph, source: SourceFile) -> None:
    """Raise if a shape's SPARQL has SERVICE or FROM, which rdflib would follow."""
    for query in (*shapes.objects(None, SH.select), *shapes.objects(None, SH.ask)):
        from pyparsing import ParseBaseException
        from rdflib.plugins.sparql.parser import parseQuery

        try:
            parts = {part.name for part in parts_of(parseQuery(str(query)))}
        except (ParseBaseException, RecursionError) as error:
            problem = f"a shape's SPARQL does not parse: {str(error).splitlines()[0]}"
            raise KgevalError(problem, "Mend the query.", source.path) from error
        if parts & {"ServiceGraphPattern", "DatasetClause"}:
            raise KgevalError("a shape's SPARQL would make a network call", "Remove SERVICE or FROM.", source.path)
