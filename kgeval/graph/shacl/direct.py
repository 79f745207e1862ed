"""The bundled shapes of claims, checked on the records themselves: building a graph for an engine costs far more.

The rules are still read from the shapes' file. Only the parts of SHACL that it uses are known here, and pySHACL is
the reference for them.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, NamedNode, RdfFormat, parse

from kgeval.bundled import SHAPES
from kgeval.graph.iris import RdfTerm, iri, shorten
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.trig import Property
from kgeval.model.output.results import Severity

# A node's values, by names such as `kg:quote`.
Values = dict[str, list[Any]]

_SEVERITIES: dict[str, Severity] = {"sh:Violation": "error", "sh:Warning": "warning", "sh:Info": "info"}
_TARGETS = ("sh:targetClass", "sh:targetSubjectsOf", "sh:targetObjectsOf")
_NO_CONSTRAINTS = ("rdf:type", "sh:path", "sh:message", "sh:severity", *_TARGETS)
_BOUNDS = {"sh:minInclusive": operator.ge, "sh:maxInclusive": operator.le, "sh:maxExclusive": operator.lt}


class _Shape(NamedTuple):
    rule: str
    severity: Severity
    message: str
    target_kind: str
    target: str
    # The properties that lead to its values; none for a shape about the focus node itself.
    path: tuple[str, ...]
    constraints: dict[str, Any]


def direct_results(name: str, nodes: Iterable[tuple[NamedNode, Sequence[Property]]]) -> Iterator[ShapeResult]:
    """Yield what the bundled file of shapes with this name finds wrong with these nodes."""
    graph: dict[RdfTerm, Values] = {}
    named = names_in_shapes(name)
    for node, properties in nodes:
        own = graph[node] = {}
        for key, value in properties:
            if key in named:
                own.setdefault(key, []).append(value)
    for shape in _shapes(name):
        path = iri(shape.path[0]) if len(shape.path) == 1 else None
        for focus in _focus_nodes(shape, graph):
            own = graph.get(focus, {})
            values = [value for key in shape.path for value in own.get(key, ())] if shape.path else [focus]
            for constraint, parameter in shape.constraints.items():
                for value in _at_fault(constraint, parameter, values, own):
                    yield ShapeResult(shape.rule, shape.severity, shape.message, focus, path, value)


def _focus_nodes(shape: _Shape, graph: dict[RdfTerm, Values]) -> Iterable[RdfTerm]:
    target = shape.target
    if shape.target_kind == "sh:targetClass":
        wanted = iri(target)
        return [node for node, own in graph.items() if wanted in own["rdf:type"]]
    if shape.target_kind == "sh:targetSubjectsOf":
        return [node for node, own in graph.items() if target in own]
    return dict.fromkeys(value for own in graph.values() for value in own.get(target, ()))


def _at_fault(constraint: str, parameter: Any, values: list[Any], own: Values) -> list[Any]:
    """Return the values that break a constraint. None stands for a fault in their number."""
    match constraint:
        case "sh:minCount":
            return [None] if len(values) < parameter else []
        case "sh:maxCount":
            return [None] if len(values) > parameter else []
        case "sh:pattern":
            return [each for each in values if not parameter.search(each.value)]
        case "sh:in":
            return [each for each in values if each not in parameter]
        case "sh:disjoint":
            return [each for each in values if each in own.get(parameter, ())]
        case "sh:lessThan":
            return [each for each in values for other in own.get(parameter, ()) if _ordered(each) >= _ordered(other)]
    return [each for each in values if not _BOUNDS[constraint](_ordered(each), parameter)]


@lru_cache(maxsize=1024)
def _ordered(literal: Any) -> Any:
    is_time = literal.datatype == iri("xsd:dateTime")
    return datetime.fromisoformat(literal.value) if is_time else Decimal(literal.value)


@cache
def names_in_shapes(name: str) -> frozenset[str]:
    """Every engine's time goes by the triple, so each is given only the properties that the shapes name."""
    return frozenset({"rdf:type", *re.findall(r"\b\w+:\w+", (SHAPES / f"{name}.ttl").read_text(encoding="utf-8"))})


@cache
def _shapes(name: str) -> list[_Shape]:
    nodes: dict[Any, dict[str, Any]] = defaultdict(dict)
    for quad in parse(path=SHAPES / f"{name}.ttl", format=RdfFormat.TURTLE):
        nodes[quad.subject][_name(quad.predicate)] = quad.object

    def items(head: Any) -> list[Any]:
        """Return the members of a list or of an alternative path. A plain path is its own one member."""
        if head != iri("rdf:nil") and not isinstance(head, BlankNode):
            return [head]
        head = nodes.get(head, {}).get("sh:alternativePath", head)
        return [] if head == iri("rdf:nil") else [nodes[head]["rdf:first"], *items(nodes[head]["rdf:rest"])]

    return [_shape(node, said, items) for node, said in nodes.items() if isinstance(node, NamedNode)]


def _shape(node: NamedNode, said: dict[str, Any], items: Callable[[Any], list[Any]]) -> _Shape:
    (kind,) = (each for each in _TARGETS if each in said)
    readers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("sh:minCount", "sh:maxCount", *_BOUNDS), _ordered),
        **dict.fromkeys(("sh:disjoint", "sh:lessThan"), _name),
        "sh:pattern": lambda pattern: re.compile(pattern.value),
        "sh:in": items,
    }
    return _Shape(
        rule=_name(node).removeprefix("kg:"),
        severity=_SEVERITIES[_name(said.get("sh:severity", iri("sh:Violation")))],
        message=said["sh:message"].value,
        target_kind=kind,
        target=_name(said[kind]),
        path=tuple(map(_name, items(said["sh:path"]) if "sh:path" in said else ())),
        constraints={key: readers[key](value) for key, value in said.items() if key not in _NO_CONSTRAINTS},
    )


def _name(node: Any) -> str:
    return shorten(node.value)
