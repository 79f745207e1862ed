"""All that an engine found, with its W3C report."""

from dataclasses import dataclass, field

from rdflib import RDF, SH, BNode, Graph, Literal
from rdflib.term import Node

from kgeval.graph.shacl.results import ShapeResult


@dataclass(frozen=True)
class Conformance:
    results: tuple[ShapeResult, ...]
    report: Graph
    # How many nodes each shape with a target looked at.
    examined: dict[str, int] = field(default_factory=dict)


def empty_report() -> Graph:
    """Return a W3C report graph that conforms."""
    report, root = Graph(), BNode()
    return report.add((root, RDF.type, SH.ValidationReport)).add((root, SH.conforms, Literal(True)))


def add_result(report: Graph, result: ShapeResult, shape: Node, component: Node) -> None:
    """Add a result that pySHACL did not give to a W3C report graph."""
    root, node = next(report.subjects(RDF.type, SH.ValidationReport)), BNode()
    parts = {
        RDF.type: SH.ValidationResult,
        SH.focusNode: result.focus,
        SH.resultPath: result.path,
        SH.value: result.value,
        SH.sourceShape: shape,
        SH.sourceConstraintComponent: component,
        SH.resultSeverity: {"error": SH.Violation, "warning": SH.Warning, "info": SH.Info}[result.severity],
        SH.resultMessage: Literal(result.message),
    }
    report.set((root, SH.conforms, Literal(False))).add((root, SH.result, node))
    report += ((node, name, value) for name, value in parts.items() if value is not None)
