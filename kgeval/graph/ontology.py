"""Close a suite's ontology with owlrl, and read it as a lexicon.

The reasoner sees the vocabulary alone. On claims, a functional property would merge conflicting values.
"""

import owlrl
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from kgeval.graph.iris import shorten
from kgeval.graph.rdflib_graphs import parse_rdf
from kgeval.model.lexicon import LexiconFile
from kgeval.model.suite import SourceFile
from kgeval.model.terms import local_name

_BUILT_IN = (str(OWL), str(RDFS), "http://www.w3.org/2001/XMLSchema#")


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


def _labels(graph: Graph) -> tuple[tuple[str, str], ...]:
    kinds = (RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty)
    properties = {term for kind in kinds for term in graph.subjects(RDF.type, kind)}
    for relation in (RDFS.subPropertyOf, OWL.inverseOf):
        properties.update(term for pair in graph.subject_objects(relation) for term in pair)
    labelled = ((term, label) for term, label in graph.subject_objects(RDFS.label) if term in properties)
    return tuple(sorted((_name(term), str(label)) for term, label in labelled if any(map(str.isalnum, str(label)))))


def _name(term: object) -> str:
    return local_name(shorten(str(term))).rpartition("#")[2].rpartition(":")[2]
