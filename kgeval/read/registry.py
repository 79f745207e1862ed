"""Every input format, and which of them an input is in."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kgeval.errors import KgevalError, require_one_of
from kgeval.io.in_memory import Documents, Input, as_file, as_folder, optional_file, texts_of
from kgeval.io.live_objects import as_plain_value
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES, first_keys
from kgeval.io.syntax.rdf_files import RDF_SUFFIXES
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.text import list_folder, members_of, opening_of
from kgeval.model.answers import QuestionSet
from kgeval.model.claims import Claim
from kgeval.model.files import File, InMemory, is_folder
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.imports import Imported
from kgeval.model.wiki import PAGE_SUFFIXES
from kgeval.read.answers import is_question_set, opens_with_an_item, read_question_set
from kgeval.read.claims.files import claim_files, read_claims
from kgeval.read.documents import slug_of
from kgeval.read.gold.suite import GOLD_NAMES, claims_suite, gold_file
from kgeval.read.gold.table import table_suite
from kgeval.read.gold.wiki import is_wiki_gold, wiki_suite
from kgeval.read.importers import (
    batch,
    graphiti,
    graphml,
    graphrag,
    kg_gen,
    langchain,
    langextract,
    lightrag,
    llamaindex,
    neo4j,
    nodes_and_edges,
    rdf,
    triples,
)
from kgeval.read.sources.collection import documents_in

_CLAIMS = re.compile(r"""["']?(s|subject|text|claims)["']?\s*:|^\s*\[\s*\]""")


class Importer(NamedTuple):
    """The reader of another extractor's format."""

    recognises: Callable[[File], bool]
    read: Callable[[File], Imported]
    # The files to read in a folder that has one for each document. With none, `read` is given the folder.
    suffixes: tuple[str, ...] = ()


def _read_reply(reply: File) -> Imported:
    """Read a model's reply in any form: another program's, or kgeval's own."""
    if name := importer_for(reply):
        return read_imported(reply, name)
    submissions = read_claims(reply).values()
    claims: list[tuple[Claim, str | None]] = [(claim, None) for each in submissions for claim in each.claims]
    return Imported(frozenset(), claims, [finding for each in submissions for finding in each.findings])


_JSON = (".json", *JSON_LINES_SUFFIXES)
# By the name that --from takes. The first that recognises an input reads it.
IMPORTERS = {
    "graphrag": Importer(graphrag.recognises, graphrag.read),
    "graphml": Importer(graphml.recognises, graphml.read, (".graphml",)),
    "lightrag": Importer(lightrag.recognises, lightrag.read),
    "rdf": Importer(rdf.recognises, rdf.read, tuple(RDF_SUFFIXES)),
    "openai-batch": Importer(batch.recognises, partial(batch.read, read_reply=_read_reply), _JSON),
    "langextract": Importer(langextract.recognises, langextract.read, _JSON),
    "langchain": Importer(langchain.recognises, langchain.read, _JSON),
    "llamaindex": Importer(llamaindex.recognises, llamaindex.read),
    "graphiti": Importer(graphiti.recognises, graphiti.read, _JSON),
    "neo4j": Importer(neo4j.recognises, neo4j.read, (*_JSON, ".csv")),
    "nodes-edges": Importer(nodes_and_edges.recognises, nodes_and_edges.read, _JSON),
    "triples": Importer(triples.recognises, triples.read, (*_JSON, *triples.TABLE_SUFFIXES)),
    "kg-gen": Importer(kg_gen.recognises, kg_gen.read, (".json",)),
}
ANSWER_KINDS = ("answers", "lm-kbc", "lm-eval", "inspect")
KINDS = ("claims", "wiki", *ANSWER_KINDS, "text2kgbench", *IMPORTERS)


def input_file(given: Input | InMemory, name: str = "input") -> File:
    """Return an input as a file. A dict of lists or of replies is by document, and one of Markdown is by page."""
    given = given if isinstance(given, InMemory) else as_plain_value(given)
    if not isinstance(given, Mapping):
        return as_file(given, name)
    if not given:
        return as_file([], name)
    is_by_page = all(str(key).lower().endswith(PAGE_SUFFIXES) for key in given)
    if is_by_page and any(isinstance(value, str | Path) for value in given.values()):
        return as_file({"pages": [{"path": path, "body": body} for path, body in texts_of(given, name).items()]}, name)
    if not given.keys().isdisjoint(("s", "subject", "text", "claims", "pages")):
        return as_file(given, name)
    # What can't be one JSON file, such as a dict of DataFrames, is by document.
    with suppress(KgevalError):
        whole = as_file(given, name)
        if importer_for(whole):
            return whole
    return as_folder(given, name, ".json")


def documents_folder(given: Documents | InMemory | None) -> File | None:
    if isinstance(given, Mapping):
        return as_folder(texts_of(given, "docs"), "docs", ".txt")
    if isinstance(given, list | tuple) and not all(isinstance(each, Mapping) for each in given):
        raise KgevalError("<docs>: is not a folder", "Give a folder's path, or a dict of texts by name.")
    file = optional_file(given, "docs")
    return as_folder(documents_in(file), "docs", ".txt") if file and file.is_file() else file


def read_gold(path: File) -> Suite | WikiSuite | QuestionSet:
    if isinstance(path, InMemory) and path.suffix in RDF_SUFFIXES:
        raise KgevalError("is a graph", "Give gold as a dict, or as a list or DataFrame of triples.", path)
    if is_table_gold(path):
        return table_suite(path)
    if is_question_set(path):
        return read_question_set(path)
    file = StructuredFile(gold_file(path) if isinstance(path, Path) else path)
    return wiki_suite(file) if is_wiki_gold(file) else claims_suite(file)


def is_table_gold(path: File) -> bool:
    has_triples = path.is_file() and (triples.recognises(path) or triples.opens_with_a_triple(path))
    return has_triples and not opens_with_an_item(path)


def kind_of(path: File, given: str | None = None) -> str:
    """Return the input's format, as --from names it. That is `given`, unless it is None."""
    if given is not None:
        require_one_of(given, KINDS, "input format")
        return given
    return "wiki" if _is_a_wiki(path) else importer_for(path) or "claims"


def importer_for(path: File) -> str | None:
    """Return the importer of a file, of one extractor's folder, or of a folder whose files share a format."""
    for name, importer in IMPORTERS.items():
        if importer.recognises(path):
            return name
    files = _files(path) if path.is_dir() else []
    first = importer_for(files[0]) if files else None
    return first if first and all(importer_for(file) == first for file in files) else None


def read_imported(path: File, name: str) -> Imported:
    importer = IMPORTERS[name]
    if path.is_dir() and importer.suffixes and (files := _files(path)):
        parts = [(slug_of(file), importer.read(file)) for file in files]
        imported = Imported(frozenset.intersection(*(part.lacks for _, part in parts)))
        for slug, part in parts:
            imported.claims += [(claim, own or slug) for claim, own in part.claims]
            imported.findings += part.findings
            imported.other_records += part.other_records
            for own, text in part.texts.items():
                imported.texts[own] = (
                    f"{imported.texts[own]}\n\n{text}" if imported.texts.get(own, text) != text else text
                )
    else:
        imported = importer.read(path)
    errors = [each for each in imported.findings if each.severity == "error"]
    if errors and not imported.claims and not imported.other_records:
        raise KgevalError("no claim can be read", errors[0].message, path, errors[0].line)
    return imported


def _files(folder: File) -> list[File]:
    suffixes = {suffix for importer in IMPORTERS.values() for suffix in importer.suffixes}
    return [file for file in members_of(folder, suffixes) if file.name.lower() not in GOLD_NAMES]


def _is_a_wiki(path: File) -> bool:
    if is_folder(path):
        files = list_folder(path, PAGE_SUFFIXES, recursive=True).files
        pages = [file for file in files if file.stem.lower() != "readme"]
        if not pages or any(_CLAIMS.search(opening_of(file)) for file in claim_files(path)):
            return False
        # Another extractor's folder may have a note or two beside its files.
        return len(pages) > 1 or not importer_for(path)
    if path.suffix.lower() in PAGE_SUFFIXES and _is_a_page(opening_of(path)):
        return True
    keys = first_keys(path)
    if keys >= {"schema", "signature"}:
        raise KgevalError("is a report of kgeval's", "Give the claims that it is of, or use `kgeval compare`.", path)
    return "pages" in keys and keys.isdisjoint(("claims", "s", "subject"))


def _is_a_page(opening: str) -> bool:
    """Tell a wiki page from a model's reply that was saved as Markdown."""
    has_json = re.search(r"""(?m)\{\s*+["']?\w+["']?\s*:|^\[\]$""", opening)
    return opening.lstrip().startswith(("---", "#")) and not has_json
