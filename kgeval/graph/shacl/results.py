"""A SHACL result, from any engine."""

from dataclasses import dataclass
from typing import Any

from kgeval.model.output.results import Severity


@dataclass(frozen=True)
class ShapeResult:
    rule: str
    severity: Severity
    message: str
    # Terms of the data that was checked: rdflib's for a graph, and Oxigraph's for records. The last two may be None.
    focus: Any
    path: Any
    value: Any
    # Such as `minCount`. Only a user's shapes have it: each bundled shape has one constraint.
    constraint: str | None = None
