"""A SHACL result, from either engine."""

from dataclasses import dataclass

from rdflib.term import Node

from kgeval.model.output.results import Severity


@dataclass(frozen=True)
class ShapeResult:
    rule: str
    severity: Severity
    message: str
    focus: Node
    path: Node | None
    value: Node | None
