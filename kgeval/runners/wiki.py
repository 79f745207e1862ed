"""Drive a wiki pipeline through a suite, then check what it made."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgeval.api.check import check
from kgeval.errors import KgevalError, choose_from
from kgeval.evidence.corpus import Corpus
from kgeval.io.output import write_text
from kgeval.model.claims import Document
from kgeval.model.files import AnyPath, File
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report, to_json
from kgeval.model.wiki import WikiAnswer
from kgeval.pipeline.signature import digest
from kgeval.progress import progress
from kgeval.read.documents import document_files, read_documents
from kgeval.read.registry import read_gold
from kgeval.runners.command_system import Command, CommandSystem
from kgeval.runners.folder import RunFolder, open_run
from kgeval.runners.inputs import require_judge
from kgeval.runners.python_system import PythonSystem, WikiSystem

_System = CommandSystem | PythonSystem
_LONGEST_TIMEOUT = 86_400

_log = logging.getLogger(__name__)


class _Asked(Struct, frozen=True):
    question: str
    reply: WikiAnswer


def run_wiki(
    suite: AnyPath,
    out: AnyPath,
    *,
    system: WikiSystem | str | None = None,
    ingest: Command | None = None,
    ask: Command | None = None,
    timeout: float = 600,
    fresh: bool = False,
    judge: str | JudgeSettings | None = None,
    **check_options: Any,
) -> Report:
    """Leaves in `out` the wiki after the corpus (`first/`), after the re-ingest (`wiki/`), and `answers.json`.

    Run again, it keeps a wiki that was ingested to the end, and asks only what lacks an answer.
    """
    gold = read_gold(Path(suite))
    if not isinstance(gold, WikiSuite) or gold.corpus is None or not (documents := read_documents(gold.corpus)):
        raise KgevalError("is not a wiki's suite with a corpus/", "Give a folder with gold.json and corpus/.", suite)
    driven, again = _system(system, ingest, ask, timeout), _designated(gold, documents)
    require_judge(judge)
    # A hash of the commands, since one may hold a key.
    recipe = {"system": digest(driven.name), "corpus": digest([{s: d.text for s, d in documents.items()}, again])}
    with open_run(out, "wiki", recipe, fresh) as folder:
        if folder.first_wiki.exists():
            folder.note_reuse("The wiki came")
        else:
            _ingest(driven, document_files(gold.corpus), again, folder)
        if driven.can_ask:
            write_text(folder.wiki_answers, to_json(_answers(driven, gold, folder)))
        _log.info("The run is in %s", folder.path)
        return check(
            folder.first_wiki,
            suite,
            reingested=folder.wiki if again else None,
            answers=folder.wiki_answers if driven.can_ask else None,
            judge=judge,
            **check_options,
        )


def _system(system: WikiSystem | str | None, ingest: Command | None, ask: Command | None, seconds: float) -> _System:
    if not 0 < seconds <= _LONGEST_TIMEOUT:
        raise KgevalError("the timeout is out of range", f"Keep it above 0, and up to {_LONGEST_TIMEOUT:,} seconds.")
    if system is None and ingest is not None:
        return CommandSystem(ingest, ask, seconds)
    if system is not None and ingest is None and ask is None:
        return PythonSystem(system, seconds)
    remedy = "Give either --ingest COMMAND, with or without --ask, or --system MODULE:OBJECT."
    raise KgevalError("one system under test is needed", remedy)


def _designated(gold: WikiSuite, documents: dict[str, Document]) -> list[str]:
    slugs = []
    for name in filter(None, (item.fields.designated_doc for item in gold.items)):
        found = Corpus(documents).slugs_for(name)
        if len(found) != 1:
            problem = f"designated_doc '{name}' is not one document of the corpus"
            raise KgevalError(problem, choose_from(name, documents, "documents"), gold.gold_file)
        slugs += found
    return slugs


def _ingest(system: _System, files: Mapping[str, File], again: Sequence[str], folder: RunFolder) -> None:
    """Ingest the corpus. Half of an ingest can't be undone, so `first/` gets its name only at the end."""
    folder.clear()
    folder.wiki.mkdir()
    with progress("Ingesting", len(files) + len(again)) as advance:
        for number, slug in enumerate((*files, *again), 1):
            try:
                system.ingest(Path(str(files[slug])).resolve(), folder.wiki.resolve())
            except KgevalError as error:
                remedy = f"{error.remedy} The wiki so far is in {folder.wiki}.".lstrip()
                raise KgevalError(f"ingesting it failed: {error.problem}", remedy, files[slug]) from error
            if number == len(files):
                _copy(folder.wiki, folder.first_wiki_draft)
            advance(1)
    folder.first_wiki_draft.rename(folder.first_wiki)


def _copy(wiki: Path, target: Path) -> None:
    try:
        shutil.copytree(wiki, target, ignore_dangling_symlinks=True)
    except OSError as error:
        # shutil lists every file that failed.
        reason = error.strerror or error.args[0][0][-1]
        raise KgevalError(f"can't be copied ({reason})", "Check its files and the free space.", wiki) from None


def _answers(system: _System, gold: WikiSuite, folder: RunFolder) -> dict[str, WikiAnswer]:
    questions = {item.fields.id: item.fields.question for item in gold.items if item.fields.question}
    answers = {}
    with progress("Asking", len(questions)) as advance:
        for name, question in questions.items():
            asked = folder.kept(name, _Asked)
            if asked is None or asked.question != question or asked.reply.error:
                asked = _Asked(question, _answer(system, question, folder.wiki.resolve()))
                folder.keep(name, asked)
            answers[name] = asked.reply
            advance(1)
    return answers


def _answer(system: _System, question: str, wiki: Path) -> WikiAnswer:
    try:
        reply = system.ask(question, wiki)
        written = msgspec.json.encode(reply if isinstance(reply, dict) and "answer" in reply else {"answer": reply})
        return msgspec.json.decode(written, type=WikiAnswer)
    except KgevalError as error:
        return WikiAnswer(error=error.advice.encode(errors="replace").decode())
    except (ValueError, TypeError, RecursionError) as error:
        return WikiAnswer(error=f'its reply is neither text nor {{"answer", "citations"}} ({error})')
