"""A suite: gold, and the files that stand beside it."""

from pathlib import Path

from msgspec import Struct

from kgeval.model.files import File
from kgeval.model.gold.claims import Gold
from kgeval.model.gold.lexicon import LexiconFile


class SourceFile(Struct, frozen=True):
    path: File
    text: str
    media_type: str = "text/turtle"


class Extensions(Struct, frozen=True):
    """What a suite adds to the bundled lexicon, queries and shapes."""

    lexicon: LexiconFile | None = None
    ontology: SourceFile | None = None
    # What the ontology says of relations and classes.
    ontology_lexicon: LexiconFile | None = None
    queries: tuple[SourceFile, ...] = ()
    shapes: tuple[SourceFile, ...] = ()


class Suite(Struct, frozen=True):
    gold: Gold
    gold_file: File
    corpus: Path | None
    extensions: Extensions
