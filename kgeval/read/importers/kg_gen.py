"""kg-gen's graph.json. Its triples are in `relations`; `edges` are only the names of its predicates."""

import re

from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.text import name_as_text, opening_of
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.records import add_record, triple_fields

_OPENING = re.compile(r'\s*\{\s*"(?:(?:entities|relations|edges)"\s*:\s*\[\s*["\[\]]|(?:entity|edge)_clusters")')


def recognises(path: File) -> bool:
    """A model's own wrapper may list entities too, beside claims or triples that are objects."""
    return bool(_OPENING.match(opening_of(path))) and not re.search(
        r'\{\s*"(?:[spo]|text)"\s*:', opening_of(path, 100_000)
    )


def read(path: File) -> Imported:
    file, imported = StructuredFile(path), Imported(frozenset({"anchors", "flags", "times"}))
    relations = file.data.get("relations") if isinstance(file.data, dict) else None
    if not isinstance(relations, list):
        raise file.error((), "has no list of `relations`", "Give the graph.json that kg-gen wrote.")
    for index, triple in enumerate(relations):
        add_record(imported, triple_fields(triple), name_as_text(path.name), file.line(("relations", index)))
    return imported
