"""Read an ontology: Text2KGBench's JSON, or OWL."""

from msgspec import Struct
from pyoxigraph import RdfFormat

from kgeval.io.syntax.rdf_files import rdf_format_of, read_rdf_text
from kgeval.io.syntax.structured import StructuredFile
from kgeval.model.files import File
from kgeval.model.gold.ontology import Ontology, OntologyRelation
from kgeval.model.gold.suite import SourceFile


class _Concept(Struct):
    label: str
    qid: str = ""


class _Relation(Struct):
    label: str
    domain: str = ""
    range: str = ""


class _File(Struct):
    concepts: list[_Concept]
    relations: list[_Relation]


def read_ontology(path: File) -> tuple[Ontology, list[str]]:
    """Return the ontology, and its classes' labels in order, repeats included."""
    form = rdf_format_of(path)
    if form is None and path.suffix.lower() == ".json":
        file = StructuredFile(path).convert(_File)
        names = {concept.qid: (concept.label,) for concept in file.concepts if concept.qid}
        relations = (
            OntologyRelation((each.label,), names.get(each.domain, ()), names.get(each.range, ()))
            for each in file.relations
        )
        labels = [concept.label for concept in file.concepts]
        return Ontology(tuple(relations), dict.fromkeys(labels, ())), labels
    from kgeval.graph.ontology import ontology_from_owl

    form = form or RdfFormat.TURTLE
    ontology = ontology_from_owl(SourceFile(path, read_rdf_text(path, form), form.media_type))
    return ontology, list(ontology.classes)
