"""Ask a model for each document's claims, then check them. The server's hosted runs ask in the same way."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from kgeval.api.check import check
from kgeval.errors import KgevalError
from kgeval.io.http.chat import Messages
from kgeval.io.output import write_text
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.claims import Document
from kgeval.model.files import AnyPath
from kgeval.model.gold.suite import Suite
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report
from kgeval.read.claims.files import file_of_failed_call, file_of_reply
from kgeval.read.claims.inputs import selected_gold
from kgeval.read.documents import document_files, read_document
from kgeval.read.registry import read_gold
from kgeval.runners.folder import open_run
from kgeval.runners.model_run import ModelRun, read_prompt, require_judge

_DEFAULT_PROMPT = Path(__file__).with_name("extraction_prompt.txt")
_PLACEHOLDER = "{document}"


def run_extract(
    suite: AnyPath,
    model: str | ModelSettings,
    out: AnyPath,
    *,
    api_key: str | None = None,
    prompt: AnyPath | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    fresh: bool = False,
    judge: str | JudgeSettings | None = None,
    **check_options: Any,
) -> Report:
    """Send each document of a suite to a model, and return the report on its claims.

    It leaves `claims/`, `calls/` and `run.json` in `out`. Run again, it makes only the calls that lack a reply.
    """
    gold, instructions = read_extraction_suite(suite), read_extraction_prompt(prompt)
    documents = documents_of(gold, tier, [only] if isinstance(only, str) else only)
    run = ModelRun(model, instructions, api_key)
    require_judge(judge)
    with open_run(out, "extract", {"suite": suite_name(gold), **run.recipe}, fresh) as folder:
        exchanges = run.exchanges({each.slug: messages_for(instructions, each) for each in documents}, folder)
        for slug, exchange in exchanges.items():
            write_text(folder.claims / f"{slug}.json", claims_file_for(slug, exchange))
        report = check(folder.claims, suite, tier=tier, only=only, judge=judge, **check_options)
    return run.with_usage(report, exchanges.values())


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
