"""Plain words for a Core constraint that has no `sh:message`. They are the same from either engine."""

from rdflib import RDF, SH, BNode, Graph, URIRef
from rdflib.term import Node

from kgeval.graph.iris import shorten

# By constraint: what is wrong, with a place for its parameter.
_WORDS = {
    "class": "is not a {}",
    "datatype": "is not a well-formed {}",
    "nodeKind": "is not of the kind {}",
    "minCount": "has too few values: at least {} must be given",
    "maxCount": "has too many values: at most {} may be given",
    "minExclusive": "is not above {}",
    "minInclusive": "is not at least {}",
    "maxExclusive": "is not below {}",
    "maxInclusive": "is not at most {}",
    "minLength": "is shorter than {} characters",
    "maxLength": "is longer than {} characters",
    "pattern": "does not match the pattern {}",
    "languageIn": "is in none of the languages {}",
    "uniqueLang": "has two values in one language",
    "equals": "differs from {}",
    "disjoint": "shares a value with {}",
    "lessThan": "is not less than {}",
    "lessThanOrEquals": "is more than {}",
    "not": "conforms to {}, and must not",
    "and": "does not conform to all of {}",
    "or": "conforms to none of {}",
    "xone": "does not conform to exactly one of {}",
    "node": "does not conform to {}",
    "qualifiedMinCount": "has too few values of the qualified shape: at least {} must be given",
    "qualifiedMaxCount": "has too many values of the qualified shape: at most {} may be given",
    "closed": "has a property that its closed shape does not list",
    "hasValue": "lacks the value {}",
    "in": "is not one of {}",
}
_MOST_LISTED = 12


def constraint_of(component: object) -> str:
    """Return `minCount` for sh:MinCountConstraintComponent."""
    name = str(component).replace("#", "/").rpartition("/")[2].removesuffix("ConstraintComponent")
    return name[:1].lower() + name[1:]


def message_for(shapes: Graph, shape: Node, constraint: str) -> str | None:
    """Return the shape's own message, in English if it has several; or else ours, if the constraint is of Core."""
    if constraint not in _WORDS:
        return None
    own = list(shapes.objects(shape, SH.message))
    if own:
        return str(min(own, key=lambda each: ((getattr(each, "language", "") or "en")[:2] != "en", str(each))))
    parameters = " or ".join(sorted(_shown(shapes, each) for each in shapes.objects(shape, SH[constraint])))
    path = shapes.value(shape, SH.path)
    return f"{'It' if path is None else _shown_path(shapes, path)} {_WORDS[constraint].format(parameters)}."


def _shown(shapes: Graph, term: Node) -> str:
    if (term, RDF.first, None) in shapes:
        items = [_shown(shapes, each) for each in shapes.items(term)]
        return ", ".join(items[:_MOST_LISTED]) + (", …" if len(items) > _MOST_LISTED else "")
    if isinstance(term, BNode):
        return "a shape with no name"
    return shorten(str(term)).replace(str(SH), "sh:") if isinstance(term, URIRef) else str(term)


def _shown_path(shapes: Graph, path: Node) -> str:
    if not isinstance(path, BNode):
        return _shown(shapes, path)
    from pyshacl import ShapesGraph
    from pyshacl.helper.path_helper import shacl_path_to_sparql_path

    return str(shacl_path_to_sparql_path(ShapesGraph(shapes), path))
