"""Tell what an input is, and read gold of any kind."""

import re
from pathlib import Path

from kgeval.errors import KgevalError, require_one_of
from kgeval.io.json_text import first_keys
from kgeval.io.structured import StructuredFile
from kgeval.io.text import list_folder, opening_of
from kgeval.model.answers import QuestionSet
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.wiki import PAGE_SUFFIXES
from kgeval.read.answers import is_question_set, opens_with_an_item, read_question_set
from kgeval.read.claims.files import claim_files
from kgeval.read.gold.suite import claims_suite, gold_file
from kgeval.read.gold.table import table_suite
from kgeval.read.gold.wiki import is_wiki_gold, wiki_suite
from kgeval.read.importers import triples
from kgeval.read.importers.detect import IMPORTERS, importer_for

KINDS = ("claims", "wiki", "answers", "lm-kbc", "text2kgbench", *IMPORTERS)

_CLAIMS = re.compile(r"""["']?(s|subject|claims)["']?\s*:|^\s*\[\s*\]""")


def read_gold(path: Path) -> Suite | WikiSuite | QuestionSet:
    if is_table_gold(path):
        return table_suite(path)
    if is_question_set(path):
        return read_question_set(path)
    file = StructuredFile(gold_file(path))
    return wiki_suite(file) if is_wiki_gold(file) else claims_suite(file)


def is_table_gold(path: Path) -> bool:
    has_triples = path.is_file() and (triples.recognises(path) or triples.opens_with_a_triple(path))
    return has_triples and not opens_with_an_item(path)


def kind_of(path: Path, given: str | None = None) -> str:
    if given is not None:
        require_one_of(given, KINDS, "input format")
        return given
    if path.is_dir():
        pages = [
            file for file in list_folder(path, PAGE_SUFFIXES, recursive=True).files if file.stem.lower() != "readme"
        ]
        if not pages:
            return "claims"
        has_claims = any(_CLAIMS.search(opening_of(file)) for file in claim_files(path))
        # Another extractor's folder may have a note or two beside its files.
        return "wiki" if not has_claims and (len(pages) > 1 or not importer_for(path)) else "claims"
    if path.suffix.lower() in PAGE_SUFFIXES and _is_a_page(opening_of(path)):
        return "wiki"
    keys = first_keys(path)
    if keys >= {"schema", "signature"}:
        raise KgevalError("is a report of kgeval's", "Give the claims that it is of, or use `kgeval compare`.", path)
    return "wiki" if "pages" in keys and keys.isdisjoint(("claims", "s", "subject")) else "claims"


def _is_a_page(opening: str) -> bool:
    """A model's reply may be saved as Markdown too."""
    has_json = re.search(r"""(?m)\{\s*+["']?\w+["']?\s*:|^\[\]$""", opening)
    return opening.lstrip().startswith(("---", "#")) and not has_json
