"""The bundled shapes on a Rust engine. pySHACL is the reference."""

from functools import cache
from typing import Any

from pyoxigraph import RdfFormat, parse
from rdflib.term import Node

from kgeval.bundled import SHAPES
from kgeval.errors import missing_extra
from kgeval.graph.rdflib_graphs import rdflib_term
from kgeval.graph.shacl.results import ShapeResult
from kgeval.model.output.results import Severity

_SEVERITIES: dict[str, Severity] = {"Warning": "warning", "Info": "info"}


def native_results(name: str, turtle: str) -> list[ShapeResult]:
    return [
        ShapeResult(
            result.source_shape.strip("<>").rpartition("#")[2],
            _SEVERITIES.get(result.severity, "error"),
            result.message,
            term_of(result.focus_node),
            # Any path but one predicate is a blank node to pySHACL, and no finding names it.
            term_of(result.path) if result.path and result.path.count("<") == 1 else None,
            term_of(result.value) if result.value else None,
        )
        for result in native_shapes(name).validate_turtle(turtle).results
    ]


@cache
def native_shapes(name: str) -> Any:
    return native_engine().Shapes.from_turtle((SHAPES / f"{name}.ttl").read_text(encoding="utf-8"))


def native_engine() -> Any:
    try:
        import shacl
    except ImportError:
        raise missing_extra("--engine native", "fast") from None
    return shacl


def term_of(written: str) -> Node:
    return rdflib_term(next(parse(f"<urn:s> <urn:p> {written} .", RdfFormat.N_TRIPLES)).object)
