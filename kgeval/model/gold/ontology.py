"""The relations and classes that claims are meant to keep to. All are known by their names."""

from msgspec import Struct


class OntologyRelation(Struct, frozen=True):
    names: tuple[str, ...]
    # The classes of which one is wanted; for a range, perhaps `date` or `number`.
    domain: tuple[str, ...] = ()
    range: tuple[str, ...] = ()


class Ontology(Struct, frozen=True):
    relations: tuple[OntologyRelation, ...]
    # Each class, in the order of the file, with the classes above it.
    classes: dict[str, tuple[str, ...]]
