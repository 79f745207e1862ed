"""Choose an importer by an input's content, and read with it."""

from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.json_text import JSON_LINES_SUFFIXES
from kgeval.io.rdf_files import RDF_SUFFIXES
from kgeval.io.text import files_in
from kgeval.model.imports import Imported
from kgeval.read.documents import slug_of
from kgeval.read.gold.suite import GOLD_NAMES
from kgeval.read.importers import graphrag, kg_gen, lightrag, rdf, triples

IMPORTERS = {"graphrag": graphrag, "lightrag": lightrag, "rdf": rdf, "kg-gen": kg_gen, "triples": triples}

_SUFFIXES = (".json", *JSON_LINES_SUFFIXES, *RDF_SUFFIXES, *triples.TABLE_SUFFIXES)


def importer_for(path: Path) -> str | None:
    """A folder is one extractor's output, or has a file of one format for each document."""
    own = next((name for name, importer in IMPORTERS.items() if importer.recognises(path)), None)
    if own or not path.is_dir():
        return own
    files = _files(path)
    first = importer_for(files[0]) if files else None
    return first if first and all(importer_for(file) == first for file in files) else None


def read_imported(path: Path, name: str) -> Imported:
    importer = IMPORTERS[name]
    imported: Imported
    if path.is_dir() and name not in ("graphrag", "lightrag") and (files := _files(path)):
        parts = [(slug_of(file), importer.read(file)) for file in files]
        imported = Imported(frozenset.intersection(*(part.lacks for _, part in parts)))
        for slug, part in parts:
            imported.claims += [(claim, own or slug) for claim, own in part.claims]
            imported.findings += part.findings
    else:
        imported = importer.read(path)
    if imported.findings and not imported.claims:
        raise KgevalError("no claim can be read", imported.findings[0].message, path, imported.findings[0].line)
    return imported


def _files(folder: Path) -> list[Path]:
    return [file for file in files_in(folder, _SUFFIXES) if file.name.lower() not in GOLD_NAMES]
