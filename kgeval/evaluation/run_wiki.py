"""Drive a wiki pipeline through a suite, then check what it made."""

import importlib
import shutil
import sys
from pathlib import Path
from typing import Any, Protocol

import msgspec

from kgeval.clients.command_system import Command, CommandSystem
from kgeval.errors import KgevalError, choose_from
from kgeval.evaluation.check import check
from kgeval.evaluation.input_kinds import read_gold
from kgeval.formats.documents import document_files, read_documents
from kgeval.formats.output import write_text
from kgeval.formats.text import AnyPath
from kgeval.matching.support import Corpus
from kgeval.model.report import Report, to_json
from kgeval.model.wiki import WikiAnswer
from kgeval.model.wiki_gold import WikiSuite
from kgeval.progress import progress


class WikiSystem(Protocol):
    """It may also have `ask(question, wiki)`, which returns text or `{"answer", "citations"}`."""

    def ingest(self, document: Path, wiki: Path) -> object: ...


def run_wiki(
    suite: AnyPath,
    out: AnyPath,
    *,
    system: WikiSystem | str | None = None,
    ingest: Command | None = None,
    ask: Command | None = None,
    timeout: float = 600,
    **check_options: Any,
) -> Report:
    """Leaves in `out` the wiki after the corpus (`first/`), after the re-ingest (`wiki/`), and `answers.json`."""
    gold = read_gold(Path(suite))
    if not isinstance(gold, WikiSuite) or gold.corpus is None:
        raise KgevalError("is not a wiki's suite with a corpus/", "Give a folder with gold.json and corpus/.", suite)
    if (system is None) == (ingest is None):
        raise KgevalError("one system under test is needed", "Give --ingest COMMAND or --system MODULE:OBJECT.")
    driven = CommandSystem(ingest, ask, timeout) if ingest else _imported(system) if isinstance(system, str) else system
    files, folder = document_files(gold.corpus), Path(out).resolve()
    again = [files[slug] for slug in _designated(gold)]
    live, first = folder / "wiki", folder / "first"
    if any(path.exists() for path in (live, first)):
        raise KgevalError("holds an earlier run", "Remove it, or give another --out.", out)
    live.mkdir(parents=True)
    with progress("Ingesting", len(files) + len(again)) as advance:
        for number, document in enumerate((*files.values(), *again), 1):
            _ingest(driven, document.resolve(), live)
            if number == len(files):
                shutil.copytree(live, first)
            advance(1)
    answers = None
    if hasattr(driven, "ask") and getattr(driven, "can_ask", True):
        answers = folder / "answers.json"
        write_text(answers, to_json(_answers(driven, gold, live)))
    return check(first if files else live, suite, reingested=live if again else None, answers=answers, **check_options)


def _designated(gold: WikiSuite) -> list[str]:
    documents = read_documents(gold.corpus)
    slugs = []
    for name in filter(None, (item.fields.designated_doc for item in gold.items)):
        found = Corpus(documents).slugs_for(name)
        if len(found) != 1:
            problem = f"designated_doc '{name}' is not one document of the corpus"
            raise KgevalError(problem, choose_from(name, documents, "documents"), gold.gold_file)
        slugs += found
    return slugs


def _ingest(system: Any, document: Path, wiki: Path) -> None:
    try:
        system.ingest(document, wiki)
    except Exception as error:
        raise KgevalError(f"ingesting it failed: {_said(error)}", f"The wiki so far is in {wiki}.", document) from error


def _answers(system: Any, gold: WikiSuite, wiki: Path) -> dict[str, WikiAnswer]:
    questions = {item.fields.id: item.fields.question for item in gold.items if item.fields.question}
    answers = {}
    with progress("Asking", len(questions)) as advance:
        for key, question in questions.items():
            try:
                reply = system.ask(question, wiki)
                answers[key] = msgspec.convert(reply if isinstance(reply, dict) else {"answer": reply}, WikiAnswer)
            except Exception as error:
                answers[key] = WikiAnswer(error=_said(error))
            advance(1)
    return answers


def _said(error: Exception) -> str:
    return str(error) if isinstance(error, KgevalError) else f"{type(error).__name__}: {error}"


def _imported(name: str) -> Any:
    module, _, attribute = name.partition(":")
    sys.path.insert(0, str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute) if attribute else importlib.import_module(module)
    except (ImportError, AttributeError, ValueError) as error:
        raise KgevalError(f"'{name}' can't be imported ({error})", "Write it as MODULE or MODULE:OBJECT.") from None
    finally:
        sys.path.pop(0)
    return found() if isinstance(found, type) else found
