"""Ask a model for a document's claims: what the runner and the server's hosted runs share."""

from collections.abc import Collection
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.http.chat import Messages
from kgeval.model.chat import Exchange
from kgeval.model.claims import Document
from kgeval.model.files import AnyPath
from kgeval.model.gold.suite import Suite
from kgeval.read.claims.files import file_of_failed_call, file_of_reply
from kgeval.read.claims.inputs import selected_gold
from kgeval.read.documents import document_files, read_document
from kgeval.read.registry import read_gold
from kgeval.runners.inputs import read_prompt

_DEFAULT_PROMPT = Path(__file__).with_name("extraction_prompt.txt")
_PLACEHOLDER = "{document}"


def read_extraction_suite(path: AnyPath) -> Suite:
    suite = read_gold(Path(path))
    if not isinstance(suite, Suite) or suite.corpus is None:
        raise KgevalError("is not a suite of claims with a corpus/", "Give a folder with gold.yaml and corpus/.", path)
    if not suite.gold.documents:
        raise KgevalError("has no documents", "List them under 'documents'.", suite.gold_file)
    return suite


def suite_name(suite: Suite) -> str:
    return suite.gold.name or Path(str(suite.gold_file)).resolve().parent.name


def documents_of(suite: Suite, tier: str | None = None, only: Collection[str] = ()) -> list[Document]:
    files = document_files(suite.corpus) if suite.corpus else {}
    slugs = sorted(selected_gold(suite, tier, only))
    for slug in slugs:
        if slug not in files:
            raise KgevalError(f"has no document for the gold of '{slug}'", f"Add {slug}.txt there.", suite.corpus)
    return [read_document(slug, files[slug]) for slug in slugs]


def read_extraction_prompt(path: AnyPath | None) -> str:
    return read_prompt(_DEFAULT_PROMPT if path is None else path)


def messages_for(prompt: str, document: Document) -> Messages:
    if _PLACEHOLDER in prompt:
        return [{"role": "user", "content": prompt.replace(_PLACEHOLDER, document.text)}]
    return [{"role": "system", "content": prompt}, {"role": "user", "content": document.text}]


def claims_file_for(slug: str, exchange: Exchange) -> str:
    if exchange.text is None:
        return file_of_failed_call(slug, exchange.error or "there was no reply")
    return file_of_reply(slug, exchange.text)
