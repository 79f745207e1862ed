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
_DATATYPES |= dict.fromkeys(
    (XSD.integer, XSD.int, XSD.nonNegativeInteger, XSD.decimal, XSD.double, XSD.float), "number"
)


def ontology_as_lexicon(source: SourceFile) -> LexiconFile:
    graph = parse_rdf(source)
    stated = set(graph.all_nodes())
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics, axiomatic_triples=False, datatype_axioms=False).expand(graph)

    def is_own(term: object) -> bool:
        return isinstance(term, URIRef) and term in stated and not str(term).startswith(_BUILT_IN)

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
        given = (
            each
            for above in graph.transitive_objects(relation, RDFS.subPropertyOf)
            for each in graph.objects(above, side)
        )
        unions = {each: graph.value(each, OWL.unionOf) for each in given}
        members = (member for each, union in unions.items() for member in (graph.items(union) if union else [each]))
        return tuple(
            sorted(label(each) for each in members if each in _DATATYPES or not str(each).startswith(_BUILT_IN))
        )

    relations = {term for kind in _PROPERTIES for term in graph.subjects(RDF.type, kind)}
    relations.update(term for side in (RDFS.domain, RDFS.range) for term in graph.subjects(side))
    classes = {term for kind in (OWL.Class, RDFS.Class) for term in graph.subjects(RDF.type, kind)}
    classes.update(term for pair in graph.subject_objects(RDFS.subClassOf) for term in pair)
    classes.update(term for side in (RDFS.domain, RDFS.range) for term in graph.objects(None, side))
    named = sorted(
        (term for term in classes if isinstance(term, URIRef) and not str(term).startswith(_BUILT_IN)), key=str
    )
    return Ontology(
        tuple(
            OntologyRelation((label(each), _name(each)), one_of(each, RDFS.domain), one_of(each, RDFS.range))
            for each in sorted(relations, key=str)
        ),
        {
            label(each): tuple(
                sorted(label(above) for above in graph.transitive_objects(each, RDFS.subClassOf) if above)
            )
            for each in named
        },
    )


def _labels(graph: Graph) -> tuple[tuple[str, str], ...]:
    properties = {term for kind in _PROPERTIES for term in graph.subjects(RDF.type, kind)}
    for relation in (RDFS.subPropertyOf, OWL.inverseOf):
        properties.update(term for pair in graph.subject_objects(relation) for term in pair)
    labelled = ((term, label) for term, label in graph.subject_objects(RDFS.label) if term in properties)
    return tuple(sorted((_name(term), str(label)) for term, label in labelled if any(map(str.isalnum, str(label)))))


def _name(term: object) -> str:
    return local_name(shorten(str(term))).rpartition("#")[2].rpartition(":")[2]
