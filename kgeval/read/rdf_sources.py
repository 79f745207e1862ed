"""The files of a validation: data, shapes and ontologies, with what those import. Nothing is fetched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pyoxigraph import Dataset, RdfFormat, Store
from rdflib import OWL, RDF, Graph

from kgeval.errors import KgevalError
from kgeval.graph.rdflib_graphs import BASE, parse_rdf
from kgeval.io.in_memory import Input, as_file
from kgeval.io.syntax.json_ld import dropped_from
from kgeval.io.syntax.rdf_files import RDF_SUFFIXES, rdf_format_of, read_rdf_text
from kgeval.io.text import files_in, list_folder, read_text
from kgeval.model.files import File
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.results import Finding

# The validator knows these vocabularies without their files.
_BUILT_IN = re.compile(r"https?://www\.w3\.org/(?:ns/shacl|2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns)#?")


def source_of(path: File) -> SourceFile:
    form = rdf_format_of(path) or RdfFormat.TURTLE
    return SourceFile(path, read_rdf_text(path, form), form.media_type)


def sources_of(given: Input, name: str) -> list[SourceFile]:
    """Return the RDF of a file, a folder or a graph, or of a list of those."""
    is_a_list = isinstance(given, Iterable) and not isinstance(given, str | Graph | Store | Dataset)
    paths: list[File] = []
    for each in (as_file(one, name) for one in (given if is_a_list else [given])):  # type: ignore[union-attr]
        found = files_below(each, RDF_SUFFIXES) if isinstance(each, Path) and each.is_dir() else [each]
        if not found:
            raise KgevalError("holds no .ttl file", f"Give a file of {name}.", each)
        paths += found
    return [source_of(path) for path in each_once(paths)]


def files_below(folder: Path, suffixes: Iterable[str]) -> list[Path]:
    listing = list_folder(folder, tuple(suffixes), recursive=True)
    if listing.refused:
        raise listing.refused[0]
    return listing.files


def each_once(paths: Iterable[File]) -> list[File]:
    """A file that was read twice would have each of its blank nodes twice."""
    return list({each.resolve() if isinstance(each, Path) else id(each): each for each in paths}.values())


def with_imports(
    sources: Sequence[SourceFile], also_given: Sequence[SourceFile] = ()
) -> tuple[list[SourceFile], list[Finding]]:
    """Return the sources and the files that they import, and a warning for each import that is not at hand."""
    found, findings = list(sources), []
    for source in found:
        for address in _imports(source):
            file = _file_for(address, source.path) if isinstance(source.path, Path) else None
            if file and not any(isinstance(each.path, Path) and each.path.samefile(file) for each in found):
                found.append(source_of(file))
            elif not file and not any(_declares(each, address) for each in (*found, *also_given)):
                at = source.text.find(address.rpartition("/")[2])
                findings.append(
                    Finding(
                        rule="import_not_followed",
                        severity="warning",
                        file=str(source.path),
                        line=source.text.count("\n", 0, at) + 1 if at >= 0 else None,
                        value=address.rpartition("/")[2] if address.startswith("file:") else address,
                        message="This import is not at hand, and nothing is fetched. Save it beside this file.",
                    )
                )
    return found, findings


def _imports(source: SourceFile) -> list[str]:
    if "imports" not in source.text:
        return []
    base = source.path.resolve().as_uri() if isinstance(source.path, Path) else BASE
    addresses = {str(each) for each in parse_rdf(source, base).objects(None, OWL.imports)}
    return sorted(each for each in addresses if not _BUILT_IN.fullmatch(each))


def _file_for(address: str, importer: Path) -> Path | None:
    """Return the file that an import names by its path, or the one beside the importer that declares that ontology."""
    if address.startswith("file:"):
        file = Path(unquote(urlsplit(address).path))
        return file if rdf_format_of(file) else None
    beside = (each for each in files_in(importer.parent, tuple(RDF_SUFFIXES)) if address in read_text(each))
    return next((each for each in beside if _declares(source_of(each), address)), None)


def _declares(source: SourceFile, address: str) -> bool:
    graph = parse_rdf(source)
    names = (*graph.subjects(RDF.type, OWL.Ontology), *graph.objects(None, OWL.versionIRI))
    return address.rstrip("#/") in {str(each).rstrip("#/") for each in names}


def dropped_data(source: SourceFile, file: str) -> Iterator[Finding]:
    """Yield a warning for each key or id of JSON-LD that its parser drops, at its first place."""
    if source.media_type != RdfFormat.JSON_LD.media_type:
        return
    first = {each.text: each for each in reversed(list(dropped_from(source.text, read_text(source.path))))}
    for line, text, why in first.values():
        message = f"This {why}, so JSON-LD drops it, and no shape or query sees it."
        yield Finding(rule="data_dropped", severity="warning", file=file, line=line, value=text, message=message)
