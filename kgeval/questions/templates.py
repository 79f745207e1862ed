"""The wording of each relation's question: from a CSV, else from a model, else a plain fallback."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgeval.clients.chat import ChatClient
from kgeval.errors import KgevalError
from kgeval.formats.output import write_text
from kgeval.formats.table import Table, read_table, table_text
from kgeval.formats.text import read_text
from kgeval.questions.config import DATA, BuildSettings
from kgeval.questions.providers import template_model

SUBJECT = "[S]"
BUNDLED_TEMPLATES = DATA / "templates.csv"

_COLUMNS = ["relation", "template", "source", "pid"]
_PROMPT = """Write one English question that asks for the value of the Wikidata property "{label}" ({pid}).
Put [S] where the subject's name goes, exactly once. It must suit all of these subjects and give no answer away:
{examples}
Reply with the question alone, on one line, ending with a question mark."""

_log = logging.getLogger(__name__)


class Relation(NamedTuple):
    pid: str
    label: str
    # A few subjects, each with its answers.
    examples: list[str]


class _Template(NamedTuple):
    text: str
    source: str
    path: Path
    line: int


def fault_in(template: str) -> str | None:
    faults = {
        "it is blank": not template.strip(),
        "it is not one line": "\n" in template,
        f"it must hold {SUBJECT} exactly once": template.count(SUBJECT) != 1,
        "it must end with a question mark": not template.endswith("?"),
        "it holds another placeholder": re.search(r"\{\w+\}|\[[A-RT-Z]\]", template),
    }
    return next((fault for fault, found in faults.items() if found), None)


def templates_for(relations: Sequence[Relation], settings: BuildSettings, folder: Path) -> dict[str, str]:
    """By property id. A file that the config names is used alone, as MUSART would use it."""
    path = Path(settings.templates) if settings.templates else folder / "templates.csv"
    tables = [_read(path)] if settings.templates else [_read(path), _read(BUNDLED_TEMPLATES)]
    if settings.templates and not path.exists():
        _log.warning("%s does not exist, so no relation has a template yet.", path)
    templates, missing = {}, []
    for relation in relations:
        rows = [table[key] for table in tables for key in (relation.pid, relation.label) if key in table]
        row = min(rows, key=lambda each: each.source == "fallback", default=None)
        templates[relation.pid] = _checked(row) if row else f"What is the {relation.label} of {SUBJECT}?"
        if row is None or row.source == "fallback":
            missing.append(relation)
    if missing and (model := template_model(settings)):
        client = ChatClient(model)
        for relation in list(missing):
            if written := _ask(client, relation):
                _append(path, relation, written)
                _log.info("Review this template, added to %s: %s: %s", path, relation.label, written)
                templates[relation.pid] = written
                missing.remove(relation)
    if missing:
        listed = ", ".join(f"{each.label} ({each.pid})" for each in missing[:10])
        advice = f"Add rows to {path}, or set `build.template_llm`."
        _log.warning("%d relations have only the fallback wording, among them %s. %s", len(missing), listed, advice)
    return templates


def _table(path: Path) -> Table:
    return read_table(path, "template", ("relation", "pid"))


def _read(path: Path) -> dict[str, _Template]:
    templates = {}
    for line, cells in _table(path).rows if path.exists() else ():
        key = cells.get("pid", "").strip() or cells.get("relation", "").strip()
        if key and (text := cells["template"].strip()):
            templates[key] = _Template(text, cells.get("source", "").strip() or "manual", path, line)
        else:
            _log.warning("%s:%d lacks a relation or a template, and is left out.", path, line)
    return templates


def _checked(row: _Template) -> str:
    if SUBJECT not in row.text:
        raise KgevalError("the template names no subject", f"Put {SUBJECT} where its name goes.", row.path, row.line)
    if fault := fault_in(row.text):
        _log.warning("%s:%d: the template is used, but %s.", row.path, row.line, fault)
    return row.text


def _ask(client: ChatClient, relation: Relation) -> str | None:
    prompt = _PROMPT.format(label=relation.label, pid=relation.pid, examples="\n".join(relation.examples))
    messages, fault = [{"role": "user", "content": prompt}], None
    for _ in range(2):
        exchange = client.complete(messages)
        if exchange.text is None:
            fault = exchange.error
            break
        template = exchange.text.strip().strip('"').strip()
        if not (fault := fault_in(template)):
            return template
        retort = f"That will not do: {fault}. Reply with the question alone."
        messages += [{"role": "assistant", "content": exchange.text}, {"role": "user", "content": retort}]
    _log.warning("The model gave no template for %s: %s.", relation.label, fault)
    return None


def _append(path: Path, relation: Relation, template: str) -> None:
    """In the file's own columns. The last row of a relation is the one that counts."""
    table = _table(path) if path.exists() else Table(_COLUMNS, ",", [])
    columns = table.columns if "source" in table.columns else [*table.columns, "source"]
    if path.exists() and columns == table.columns:
        above = read_text(path).rstrip("\n") + "\n"
    else:
        rows = ([row.cells.get(name, "") for name in columns] for row in table.rows)
        above = table_text([columns, *rows], table.delimiter)
    cells = {"relation": relation.label, "template": template, "source": "llm", "pid": relation.pid}
    write_text(path, above + table_text([[cells.get(name, "") for name in columns]], table.delimiter))
