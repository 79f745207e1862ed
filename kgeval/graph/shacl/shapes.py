"""Run shapes with pySHACL, which is the reference."""

import dataclasses
import re
import traceback
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import pyshacl
from propcache import cached_property
from pyshacl.errors import ReportableRuntimeError
from pyshacl.functions import apply_functions, gather_functions, unapply_functions
from pyshacl.monkey import rdflib_bool_patch, rdflib_bool_unpatch
from pyshacl.pytypes import SHACLExecutor
from rdflib import SH, BNode, Graph
from rdflib.term import Node

from kgeval.bundled import SHAPES
from kgeval.errors import KgevalError
from kgeval.graph.iris import shorten
from kgeval.graph.rdflib_graphs import add_all, new_graph, parse_rdf
from kgeval.graph.shacl.conformance import Conformance
from kgeval.graph.shacl.messages import constraint_of, message_for
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.shacl.soundness import check_terms, refuse_ill_formed
from kgeval.graph.shacl.typed_view import has_claims, implied_types, typed_values
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.results import Finding, Severity

_MOST_CAUSES = 3
_SEVERITIES: dict[Node | None, Severity] = {SH.Warning: "warning", SH.Info: "info"}
TARGETS = (SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf, SH.target)


class Shapes:
    def __init__(self, sources: Sequence[SourceFile], are_bundled: bool = False) -> None:
        """A user's shapes are checked first, and may use SHACL-AF."""
        self.sources = tuple(sources)
        self.place = ", ".join(str(source.path) for source in sources)
        self.graph, self._are_bundled = Graph(), are_bundled
        # What is doubtful about the shapes themselves.
        self.findings: list[Finding] = []
        self._described = lru_cache(maxsize=None)(self._describe)
        for source in sources:
            # As pySHACL reads shapes: "1"^^xsd:boolean is not true.
            rdflib_bool_patch()  # type: ignore[no-untyped-call]
            try:
                graph = parse_rdf(source)
            finally:
                rdflib_bool_unpatch()  # type: ignore[no-untyped-call]
            self.findings += () if are_bundled else check_terms(graph, source)
            add_all(self.graph, graph)
        if not are_bundled:
            refuse_ill_formed(self.graph, sources)

    @cached_property
    def targeted(self) -> list[Any]:
        """pySHACL's object for each shape that has a target and is not deactivated."""
        try:
            shapes = list(pyshacl.ShapesGraph(self.graph).shapes)
        except ReportableRuntimeError as error:
            raise self._unusable(error) from None
        return [
            shape
            for shape in shapes
            if not shape.deactivated
            and (shape.implicit_class_targets() or any((shape.node, each, None) in self.graph for each in TARGETS))
        ]

    def validate(self, data: Graph, inference: str | None = None, keep_conclusions: bool = False) -> Conformance:
        """Validate `data`. `inference` adds its conclusions to that graph; rules do so with `keep_conclusions`."""
        is_typed = not self._are_bundled and has_claims(data)
        types = list(implied_types(data, self.graph)) if is_typed else []
        values = typed_values(data, self.graph) if is_typed else {}
        if not keep_conclusions and (types or values or (None, SH.rule, None) in self.graph):
            data = add_all(new_graph(), data)
        for triple in types:
            data.add(triple)
        for (subject, path, text), value in values.items():
            data.remove((subject, path, text)).add((subject, path, value))
        report = self._report(data, inference)
        examined = self.by_rule({shape.node: count for shape, count in self._focus_counts(data)})
        written = {(subject, path, value): text for (subject, path, text), value in values.items()}
        results = (self._result(report, each) for each in report.objects(None, SH.result))
        as_written = (
            dataclasses.replace(each, value=written.get((each.focus, each.path, each.value), each.value))
            for each in results
        )
        return Conformance(tuple(as_written), report, examined)

    def rule_under_way(self, interruption: BaseException) -> str | None:
        """Return the name of the shape that pySHACL was at when it was interrupted."""
        owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(interruption.__traceback__))
        shapes = [each for each in owners if isinstance(each, pyshacl.Shape)]
        return self._rule(shapes[-1].node) if shapes else None

    def by_rule(self, counts: dict[Node, int]) -> dict[str, int]:
        """Return counts by shape as counts by the name of a rule."""
        totals: dict[str, int] = {}
        for shape, count in counts.items():
            totals[self._rule(shape)] = totals.get(self._rule(shape), 0) + count
        return dict(sorted(totals.items()))

    def result(self, shape: Node, component: object, focus: Node, path: Node | None, value: Node | None) -> ShapeResult:
        rule, severity, constraint, message = self._described(shape, str(component))
        return ShapeResult(rule, severity, message, focus, path, value, None if self._are_bundled else constraint)

    def _describe(self, shape: Node, component: str) -> tuple[str, Severity, str, str]:
        constraint = constraint_of(component)
        message = message_for(self.graph, shape, constraint) if component.startswith(str(SH)) else None
        severity = _SEVERITIES.get(self.graph.value(shape, SH.severity), "error")
        return self._rule(shape), severity, constraint, message or ""

    def _report(self, data: Graph, inference: str | None) -> Graph:
        advanced = not self._are_bundled
        try:
            _, report, _ = pyshacl.validate(
                data, shacl_graph=self.graph, inference=inference, inplace=True, advanced=advanced, iterate_rules=True
            )
        except KgevalError:
            raise
        except Exception as error:
            # For an unknown prefix or function in a shape's SPARQL, rdflib raises a bare Exception.
            raise self._unusable(error) from error
        if not isinstance(report, Graph):
            raise self._unusable(report)
        return report

    def _unusable(self, error: object) -> KgevalError:
        cause = str(getattr(error, "message", error)).partition("\n")[0]
        return KgevalError(f"is not usable as SHACL: {cause}".rstrip("."), "Mend that shape.", self.place)

    def _focus_counts(self, data: Any) -> Iterator[tuple[Any, int]]:
        """A SPARQL target may call the shapes' own functions."""
        executor = SHACLExecutor(advanced_mode=True)
        has_targets = (None, SH.target, None) in self.graph
        functions = gather_functions(executor, pyshacl.ShapesGraph(self.graph)) if has_targets else []
        apply_functions(executor, functions, data)
        try:
            for shape in self.targeted:
                shape.set_advanced(has_targets)
                yield shape, len(shape.focus_nodes(data))
        finally:
            unapply_functions(functions, data)

    def _result(self, report: Graph, node: Node) -> ShapeResult:
        parts = (SH.sourceShape, SH.sourceConstraintComponent, SH.focusNode, SH.resultPath, SH.value)
        shape, component, focus, path, value = (report.value(node, each) for each in parts)
        assert focus is not None and shape is not None
        result = self.result(shape, component, focus, path, value)
        given = min(map(str, report.objects(node, SH.resultMessage)), default=f"Fails {shorten(str(component))}.")
        # For sh:node, pySHACL tells what is wrong with the value in its turn.
        causes = sorted({_with_its_value(self._result(report, each)) for each in report.objects(node, SH.detail)})
        because = f" Because: {' '.join(causes[:_MOST_CAUSES])}" if causes else ""
        return dataclasses.replace(result, message=(result.message or given) + because)

    def _rule(self, shape: Node) -> str:
        """Return a shape's name. One with no name takes that of the shape it stands in, or of its target."""
        seen = set()
        while isinstance(shape, BNode) and shape not in seen:
            seen.add(shape)
            targets = (term for target in TARGETS for term in self.graph.objects(shape, target))
            shape = min((*self.graph.subjects(None, shape), *targets), key=str, default=shape)
        if isinstance(shape, BNode):
            return "unnamed_shape"
        return re.split(r"[/#:]", shorten(str(shape)))[-1] or str(shape)


def _with_its_value(result: ShapeResult) -> str:
    if result.value is None or isinstance(result.value, BNode):
        return result.message
    return f"{result.message.removesuffix('.')} ({shorten(str(result.value))})."


@cache
def bundled_shapes(*names: str) -> Shapes:
    paths = (SHAPES / f"{name}.ttl" for name in names)
    return Shapes([SourceFile(path, path.read_text(encoding="utf-8")) for path in paths], are_bundled=True)
