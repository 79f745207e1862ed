"""A user's Core shapes on the Rust engine. What it may treat otherwise than pySHACL is left to pySHACL."""

from collections import defaultdict
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pyoxigraph import RdfFormat, parse
from rdflib import RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kgeval.errors import missing_extra
from kgeval.graph.rdflib_graphs import as_rdflib_reads, oxigraph_term, rdflib_term
from kgeval.graph.shacl.conformance import Conformance, add_result, empty_report
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.shacl.shapes import Shapes
from kgeval.graph.statements import Statements

_CORE = """
targetClass targetNode targetSubjectsOf targetObjectsOf property path inversePath alternativePath zeroOrMorePath
oneOrMorePath zeroOrOnePath class datatype nodeKind minCount maxCount minExclusive minInclusive maxExclusive
maxInclusive minLength maxLength pattern flags languageIn uniqueLang equals disjoint not and or xone node
qualifiedValueShape qualifiedMinCount qualifiedMaxCount qualifiedValueShapesDisjoint closed ignoredProperties hasValue
in message severity deactivated name description order group defaultValue declare prefix namespace
""".split()  # noqa: SIM905
_NESTING = (SH.property, SH.node, SH["not"], SH.qualifiedValueShape)
_LISTING = (SH["and"], SH["or"], SH.xone)
# The engine renames blank nodes. A shape that always fails makes it tell their labels.
_OURS = "urn:kgeval:native:"
_LABELS, _LABEL_OF = URIRef(f"{_OURS}labels"), URIRef(f"{_OURS}labelOf")


class UnsupportedError(Exception):
    """The engine can't be relied on for these shapes. The message says why."""


def native_conformance(shapes: Shapes, statements: Statements) -> Conformance:
    _refuse_what_is_not_core(shapes.graph)
    named, names = _with_named_shapes(shapes)
    named += (
        (_LABELS, *each) for each in ((SH.targetSubjectsOf, _LABEL_OF), (SH.path, _LABEL_OF), (SH["in"], RDF.nil))
    )
    labels = (f"<{_OURS}{label}> <{_LABEL_OF}> _:{label}" for label in statements.blank_labels)
    try:
        compiled = _engine().Shapes.from_text(named.serialize(format="nt"), "ntriples")
        found = compiled.validate_text(" .\n".join([*statements.triples, *labels, ""]), "ntriples").results
    except ValueError as error:
        raise UnsupportedError(str(error).partition("\n")[0].rstrip(":")) from None
    blanks = {
        each.value: BNode(each.focus_node[len(_OURS) + 1 : -1]) for each in found if each.path == f"<{_LABEL_OF}>"
    }
    report, results = empty_report(), []
    for each in found:
        if each.path != f"<{_LABEL_OF}>":
            shape = names.get(each.source_shape) or _term_of(each.source_shape)
            focus, value = (
                blanks.get(one) or (as_rdflib_reads(_term_of(one)) if one else None)
                for one in (each.focus_node, each.value)
            )
            path = _term_of(each.path) if each.component.startswith("Closed") else shapes.graph.value(shape, SH.path)
            assert focus is not None
            results.append(shapes.result(shape, each.component_iri, focus, path, value))
            _refuse_unlike_values(shapes.graph, shape, results[-1])
            add_result(report, results[-1], shape, URIRef(each.component_iri))
    for path in {each.path for each in results if isinstance(each.path, BNode)}:
        report += shapes.graph.cbd(path)
    return Conformance(tuple(results), report, shapes.by_rule(_focus_counts(shapes, statements)))


def _refuse_unlike_values(shapes: Graph, shape: Node, result: ShapeResult) -> None:
    """pySHACL puts a date before or after a number, where this engine fails it. Both fail text and nodes."""
    if not str(result.constraint).endswith("clusive") or not isinstance(result.value, Literal):
        return
    own, bound = (
        getattr(each, "value", None) for each in (result.value, shapes.value(shape, SH[str(result.constraint)]))
    )
    if not (isinstance(own, str) or type(own) is type(bound) or {type(own), type(bound)} <= {int, float, Decimal}):
        raise UnsupportedError(f"sh:{result.constraint} meets a value of another type")


def _refuse_what_is_not_core(shapes: Graph) -> None:
    used = {str(each).removeprefix(str(SH)) for each in shapes.predicates() if str(each).startswith(str(SH))}
    if beyond := used.difference(_CORE):
        raise UnsupportedError(f"they use sh:{min(beyond)}")
    try:
        TopologicalSorter({shape: _inner_shapes(shapes, shape) for shape in set(shapes.subjects())}).prepare()
    except CycleError:
        raise UnsupportedError("a shape refers to itself") from None


def _inner_shapes(shapes: Graph, shape: Node) -> list[Node]:
    listed = (item for kind in _LISTING for each in shapes.objects(shape, kind) for item in shapes.items(each))
    return [*listed, *(each for kind in _NESTING for each in shapes.objects(shape, kind))]


def _with_named_shapes(shapes: Shapes) -> tuple[Graph, dict[str, Node]]:
    """Return the shapes with a name for each that has none, and the shape that each such name stands for."""
    reporting = {*shapes.graph.subjects(SH.path), *(each.node for each in shapes.targeted)}
    names: dict[Node, Node] = {each: URIRef(f"{_OURS}shape:{each}") for each in reporting if isinstance(each, BNode)}
    named = Graph()
    named += ((names.get(subject, subject), role, names.get(value, value)) for subject, role, value in shapes.graph)
    # pySHACL takes an owl:Class for its own target too.
    named += ((each.node, SH.targetClass, own) for each in shapes.targeted for own in each.implicit_class_targets())
    return named, {f"<{name}>": shape for shape, name in names.items()}


def _focus_counts(shapes: Shapes, statements: Statements) -> dict[Node, int]:
    """Count each shape's focus nodes, which the engine does not."""
    roles = (each for kind in (SH.targetSubjectsOf, SH.targetObjectsOf) for each in shapes.graph.objects(None, kind))
    subjects: dict[str, dict[str, list[str]]] = {
        f"<{each}>": defaultdict(list) for each in (RDF.type, RDFS.subClassOf, *roles)
    }
    for triple in statements.triples:
        subject, predicate, value = triple.split(" ", 2)
        if predicate in subjects:
            subjects[predicate][value].append(subject)

    def focus_nodes(nodes: Any, classes: Any, own_classes: Any, objects_of: Any, subjects_of: Any) -> set[str]:
        kinds = [f"<{each}>" for each in (*classes, *own_classes)]
        seen = set(kinds)
        for kind in kinds:
            kinds += (narrower := set(subjects[f"<{RDFS.subClassOf}>"].get(kind, ())) - seen)
            seen |= narrower
        groups = [subjects[f"<{RDF.type}>"].get(kind, []) for kind in kinds]
        groups += (each for role in subjects_of for each in subjects[f"<{role}>"].values())
        groups += (list(subjects[f"<{role}>"]) for role in objects_of)
        return {str(oxigraph_term(each)) for each in nodes}.union(*groups)

    return {shape.node: len(focus_nodes(*shape.target())) for shape in shapes.targeted}


def _engine() -> Any:
    try:
        import shacl
    except ImportError:
        raise missing_extra("--engine native", "fast") from None
    return shacl


def _term_of(written: str) -> Node:
    return rdflib_term(next(parse(f"<urn:s> <urn:p> {written} .", RdfFormat.N_TRIPLES)).object)
