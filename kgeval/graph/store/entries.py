"""Records as the text that a store takes in. Unlike RDF terms, text is quick to send from one process to another."""

from typing import NamedTuple

from kgeval.graph.records import DocumentRecords, asserted_turtle, distinct
from kgeval.graph.trig import property_list
from kgeval.model.support import Support


class Entry(NamedTuple):
    """A record, with its properties and its asserted triple as Turtle."""

    properties: str
    asserts: str
    support: Support | None
    is_prose: bool


class DocumentEntries(NamedTuple):
    slug: str
    # By their identities.
    entries: dict[str, Entry]
    document_hash: str | None = None
    # False if part of the input was lost, so that what is absent may not have gone.
    whole: bool = True


def entries_of(document: DocumentRecords) -> DocumentEntries:
    entries = {
        each.identity: Entry(property_list(each.properties), asserted_turtle([each]), each.support, each.is_prose)
        for each in distinct(document.records)
    }
    return DocumentEntries(document.slug, entries, document.document_hash, document.whole)
