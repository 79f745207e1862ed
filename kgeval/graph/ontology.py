"""Close a suite's ontology with owlrl, and read it as a lexicon.

The reasoner sees the vocabulary alone. On claims, a functional property would merge conflicting values.
"""

import owlrl
from rdflib import OWL, RDF, RDFS, XSD, Graph, URIRef
from rdflib.term import Node

from kgeval.graph.iris import shorten
from kgeval.graph.rdflib_graphs import parse_rdf
from kgeval.model.gold.lexicon import LexiconFile
from kgeval.model.gold.ontology import Ontology, OntologyRelation
from kgeval.model.gold.suite import SourceFile
from kgeval.model.terms import local_name

_BUILT_IN = (str(OWL), str(RDFS), "http://www.w3.org/2001/XMLSchema#")
_PROPERTIES = (RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty)
_DATATYPES: dict[Node, str] = dict.fromkeys((XSD.date, XSD.dateTime, XSD.gYear, XSD.gYearMonth), "date")
_NUMBERS = (XSD.integer, XSD.int, XSD.nonNegativeInteger, XSD.decimal, XSD.double, XSD.float)
_DATATYPES |= dict.fromkeys(_NUMBERS, "number")


def ontology_as_lexicon(source: SourceFile) -> LexiconFile:
    graph = parse_rdf(source)
    stated = set(graph.all_nodes())
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics, axiomatic_triples=False, datatype_axioms=False).expand(graph)

    def is_own(term: object) -> bool:
        return isinstance(term, URIRef) and term in stated and not _is_built_in(term)

    def pairs(relation: URIRef) -> tuple[tuple[str, str], ...]:
        found = graph.subject_objects(relation)
        return tuple(sorted((_name(a), _name(b)) for a, b in found if a != b and is_own(a) and is_own(b)))

    def members(kind: URIRef) -> tuple[str, ...]:
        return tuple(sorted(_name(term) for term in graph.subjects(RDF.type, kind) if is_own(term)))

    return LexiconFile(
        same=pairs(OWL.equivalentProperty) + _labels(graph),
        inverse=pairs(OWL.inverseOf),
        narrower=pairs(RDFS.subPropertyOf),
        never=pairs(OWL.propertyDisjointWith),
        symmetric=members(OWL.SymmetricProperty),
        single=members(OWL.FunctionalProperty),
        subclasses=pairs(RDFS.subClassOf),
    )


def ontology_from_owl(source: SourceFile) -> Ontology:
    graph = parse_rdf(source)

    def label(term: Node) -> str:
        return _DATATYPES.get(term) or min(map(str, graph.objects(term, RDFS.label)), default=_name(term))

    def one_of(relation: Node, side: URIRef) -> tuple[str, ...]:
        above = graph.transitive_objects(relation, RDFS.subPropertyOf)
        members: list[Node] = []
        for each in {each for parent in above for each in graph.objects(parent, side)}:
            union = graph.value(each, OWL.unionOf)
            members += graph.items(union) if union else [each]
        return tuple(sorted(label(each) for each in members if each in _DATATYPES or not _is_built_in(each)))

    def relation_of(term: Node) -> OntologyRelation:
        return OntologyRelation((label(term), _name(term)), one_of(term, RDFS.domain), one_of(term, RDFS.range))

    def ancestors(term: Node) -> tuple[str, ...]:
        return tuple(sorted(label(above) for above in graph.transitive_objects(term, RDFS.subClassOf) if above))

    relations = _instances(graph, *_PROPERTIES)
    classes = _instances(graph, OWL.Class, RDFS.Class) | _linked_by(graph, RDFS.subClassOf)
    for side in (RDFS.domain, RDFS.range):
        relations.update(graph.subjects(side))
        classes.update(graph.objects(None, side))
    named = sorted(term for term in classes if isinstance(term, URIRef) and not _is_built_in(term))
    ancestors_by_label = {label(each): ancestors(each) for each in named}
    return Ontology(tuple(map(relation_of, sorted(relations, key=str))), ancestors_by_label)


def _instances(graph: Graph, *kinds: URIRef) -> set[Node]:
    return {term for kind in kinds for term in graph.subjects(RDF.type, kind)}


def _linked_by(graph: Graph, *relations: URIRef) -> set[Node]:
    return {term for relation in relations for pair in graph.subject_objects(relation) for term in pair}


def _is_built_in(term: object) -> bool:
    return str(term).startswith(_BUILT_IN)


def _labels(graph: Graph) -> tuple[tuple[str, str], ...]:
    properties = _instances(graph, *_PROPERTIES) | _linked_by(graph, RDFS.subPropertyOf, OWL.inverseOf)
    labelled = ((term, label) for term, label in graph.subject_objects(RDFS.label) if term in properties)
    return tuple(sorted((_name(term), str(label)) for term, label in labelled if any(map(str.isalnum, str(label)))))


def _name(term: object) -> str:
    return local_name(shorten(str(term))).rpartition("#")[2].rpartition(":")[2]
