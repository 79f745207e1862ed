"""The wording of each relation's question: from a CSV, else from a model, else a plain fallback."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.http.chat import ChatClient
from kgeval.io.output import write_text
from kgeval.io.syntax.table import Table, read_rows, read_table, table_text
from kgeval.io.text import composed
from kgeval.progress import progress
from kgeval.questions.config import DATA, BuildSettings
from kgeval.questions.knowledge import is_property_id
from kgeval.questions.name_keys import tidy
from kgeval.questions.providers import template_model
from kgeval.reports.plain_text import counted, spreadsheet_text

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
        "it must not start as a spreadsheet's formula does": spreadsheet_text(template) != template,
    }
    return next((fault for fault, found in faults.items() if found), None)


def templates_for(relations: Sequence[Relation], settings: BuildSettings, path: Path) -> dict[str, str]:
    """Return the templates by property id. A file that the config names is used alone, as MUSART would use it."""
    tables = [_read(path)] if settings.templates else [_read(path), _read(BUNDLED_TEMPLATES)]
    if settings.templates and not path.exists():
        _log.warning("%s does not exist, so no relation has a template yet.", path)
    templates, missing = {}, []
    for relation in relations:
        rows = [table[key] for table in tables for key in map(_key, (relation.pid, relation.label)) if key in table]
        row = min(rows, key=lambda each: each.source == "fallback", default=None)
        templates[relation.pid] = _checked(row) if row else f"What is the {relation.label} of {SUBJECT}?"
        if row is None or row.source == "fallback":
            missing.append(relation)
    if missing and (model := template_model(settings)):
        written = _written_by(ChatClient(model), missing, path)
        templates |= written
        missing = [each for each in missing if each.pid not in written]
    if missing:
        listed = ", ".join(f"{each.label} ({each.pid})" for each in missing[:10])
        advice = f"Add rows with the columns pid and template to {path}, or set `build.template_llm`."
        count = counted(len(missing), "relation")
        _log.warning("Only the fallback wording exists for %s, such as %s. %s", count, listed, advice)
    return templates


def _written_by(client: ChatClient, relations: Sequence[Relation], path: Path) -> dict[str, str]:
    written = {}
    with progress("Wording templates", len(relations)) as advance:
        for relation in relations:
            if template := _ask(client, relation):
                _append(path, relation, template)
                _log.info("Review this template, added to %s: %s: %s", path, relation.label, template)
                written[relation.pid] = template
            advance(1)
    return written


def _key(name: str) -> str:
    """Return one key for a label or an id, however it was typed, and even if it was escaped for a spreadsheet."""
    return spreadsheet_text(tidy(name).casefold())


def _table(path: Path) -> Table:
    return read_table(path, "template", ("relation", "pid"))


def _read(path: Path) -> dict[str, _Template]:
    if not path.exists():
        return {}
    templates = {}
    for line, cells in _table(path).rows:
        pid = cells.get("pid", "").strip().upper()
        if pid and not is_property_id(pid):
            raise KgevalError(f"'{cells['pid']}' is not a property's id", "Write it as P57.", path, line)
        key = _key(pid or cells.get("relation", ""))
        if key and (text := composed(cells["template"].strip())):
            templates[key] = _Template(text, cells.get("source", "").strip().lower(), path, line)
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
    """Add a template at the end of the file, in its own columns. The last row of a relation is the one that counts."""
    if path.exists():
        table = _table(path)
        rows = [cells for _, cells in read_rows(path, table.delimiter)]
    else:
        table, rows = Table(_COLUMNS, ",", []), [_COLUMNS]
    columns = table.columns
    if "source" not in columns:
        header = rows[-len(table.rows) - 1]
        header.append("source")
        columns = [*columns, "source"]
    cells = {"relation": spreadsheet_text(relation.label), "template": template, "source": "llm", "pid": relation.pid}
    write_text(path, table_text([*rows, [cells.get(name, "") for name in columns]], table.delimiter))
