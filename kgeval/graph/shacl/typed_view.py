"""Claims as a user's shapes expect them: with `rdf:type` for `type` or `isA`, and with dates and numbers typed.

A claim's object is text. It is typed only where a shape asks for that type and none asks for the text, so a shape that
was written for text still holds.
"""

from collections.abc import Iterator

from rdflib import RDF, RDFS, SH, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from kgeval.graph.iris import KG
from kgeval.language.values.measures import unit_in
from kgeval.language.values.rounding import in_units_of
from kgeval.language.values.value import parse_value
from kgeval.language.words import identifier_words

Triple = tuple[Node, Node, Node]

_GIVING_A_TYPE = (("type",), ("is", "a"), ("is", "an"), ("has", "type"), ("instance", "of"))
_DATES = {"day": XSD.date, "month": XSD.gYearMonth, "year": XSD.gYear, "time": XSD.dateTime}
_NUMBERS = {XSD.integer, XSD.decimal, XSD.double, XSD.float, XSD.int, XSD.long, XSD.nonNegativeInteger}
_BOUNDS = (SH.minInclusive, SH.minExclusive, SH.maxInclusive, SH.maxExclusive)
_OF_TEXT = (SH.pattern, SH.minLength, SH.maxLength)


def has_claims(data: Graph) -> bool:
    return (None, RDF.type, Namespace(KG).Claim) in data


def implied_types(data: Graph, shapes: Graph) -> Iterator[Triple]:
    """Yield an `rdf:type` for each claim of a type that the shapes or the ontology name, however it is spelt."""
    named = {each for role in (SH.targetClass, SH["class"]) for each in shapes.objects(None, role)}
    named |= {*shapes.subjects(RDF.type, SH.NodeShape), *data.subjects(RDFS.subClassOf)}
    classes = {_words(each): each for each in sorted(named, key=str) if isinstance(each, URIRef)}
    for predicate in (each for each in set(data.objects(None, RDF.predicate)) if _words(each) in _GIVING_A_TYPE):
        for subject, given in data.subject_objects(predicate):
            found = given if given in named else classes.get(_words(given))
            if found is not None and (subject, RDF.type, found) not in data:
                yield subject, RDF.type, found


def typed_values(data: Graph, shapes: Graph) -> dict[Triple, Literal]:
    """Return the typed value for each triple whose text gives a date or a number of the type that a shape wants."""
    typed = {}
    for path in set(shapes.objects(None, SH.path)) & set(data.objects(None, RDF.predicate)):
        own = [each for shape in shapes.subjects(SH.path, path) for each in _with_alternatives(shapes, shape)]
        wanted = {each for shape in own for each in _types_asked_for(shapes, shape)}
        reads_the_text = any((shape, each, None) in shapes for shape in own for each in _OF_TEXT)
        if not wanted or XSD.string in wanted:
            continue
        for subject, text in data.subject_objects(path):
            is_open = isinstance(text, Literal) and text.datatype not in wanted
            value = _typed(text, str(path).rpartition("/")[2], wanted) if is_open else None
            if value is not None and (str(value) == str(text) or not reads_the_text):
                typed[subject, path, text] = value
    return typed


def _with_alternatives(shapes: Graph, shape: Node) -> list[Node]:
    lists = (each for kind in (SH["or"], SH["and"], SH.xone) for each in shapes.objects(shape, kind))
    return [shape, *shapes.objects(shape, SH.node), *(member for each in lists for member in shapes.items(each))]


def _types_asked_for(shapes: Graph, shape: Node) -> set[Node]:
    """A datatype is asked for by its name, or else by a bound or a value that has it."""
    listed = (item for each in shapes.objects(shape, SH["in"]) for item in shapes.items(each))
    values = (*listed, *(each for kind in (*_BOUNDS, SH.hasValue) for each in shapes.objects(shape, kind)))
    shown = {each.datatype or XSD.string for each in values if isinstance(each, Literal)}
    return set(shapes.objects(shape, SH.datatype)) or {*shown, *([XSD.decimal] if shown & _NUMBERS else [])}


def _typed(text: Node, predicate: str, wanted: set[Node]) -> Literal | None:
    value = parse_value(str(text))
    if value is None or value.is_range:
        return None
    if value.period and _DATES.get(value.period.precision) in wanted:
        return Literal(str(value.period), datatype=_DATES[value.period.precision], normalize=False)
    quantity = value.quantity
    if getattr(text, "datatype", None) or not quantity or quantity.low != quantity.high:
        return None
    # `lengthKm` wants kilometres. With no such word, the number is in the unit that it was written in.
    ends = in_units_of(quantity, quantity._replace(unit=unit_in(predicate) or quantity.unit))
    fitting = [
        each for each in wanted & _NUMBERS if each in (XSD.decimal, XSD.double, XSD.float) or not quantity.low % 1
    ]
    datatype = min(fitting, key=str, default=None)
    return Literal(f"{ends[0].normalize():f}", datatype=str(datatype), normalize=False) if ends and datatype else None


def _words(term: Node) -> tuple[str, ...]:
    return identifier_words(str(term).replace("#", "/").rpartition("/")[2])
