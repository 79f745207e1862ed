"""Put a benchmark's questions to a model, then grade its answers."""

import json
from pathlib import Path
from typing import Any

from kgeval.clients.chat import ChatClient
from kgeval.errors import KgevalError
from kgeval.evaluation.check import check
from kgeval.formats.answers import read_question_set
from kgeval.formats.json_lines import json_rows
from kgeval.formats.output import write_text
from kgeval.formats.text import AnyPath
from kgeval.model.answers import QuestionItem
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.report import Report
from kgeval.progress import progress

_INSTRUCTION = (
    "Answer the last question. Give each answer on a line of its own, and nothing else. "
    "If you do not know, say: unknown"
)


def run_answers(
    items: AnyPath, model: str | ModelSettings, out: AnyPath, *, api_key: str | None = None, **check_options: Any
) -> Report:
    """Each answer is added to `out` as it comes, and a second run asks only what is missing or failed."""
    settings = ModelSettings(model=model) if isinstance(model, str) else model
    questions, path = read_question_set(Path(items)), Path(out)
    if not all(item.question for item in questions.items):
        raise KgevalError("has items with no question", "Build it with `kgeval questions`.", items)
    kept = _earlier_rows(path, settings.model)
    done = {row["id"] for row in kept}
    wanted = [item for item in questions.items if item.id not in done]
    client = ChatClient(settings, api_key) if wanted else None
    write_text(path, "".join(json.dumps(row) + "\n" for row in kept))
    with path.open("a", encoding="utf-8") as file, progress("Asking", len(wanted)) as advance:
        for item, exchange in client.each(lambda each: client.complete(_messages(each)), wanted) if client else ():
            print(json.dumps(_row(item, exchange, settings.model)), file=file, flush=True)
            advance(1)
    return check(path, items, **check_options)


def _earlier_rows(path: Path, model: str) -> list[dict[str, Any]]:
    rows = [row for _, row in json_rows(path)] if path.exists() else []
    # A killed run may have left half of its last line.
    if rows and isinstance(rows[-1], KgevalError) and not path.read_bytes().endswith(b"\n"):
        rows.pop()
    own = [row for row in rows if isinstance(row, dict) and row.get("model") == model and "id" in row]
    if len(own) < len(rows):
        raise KgevalError(f"holds something other than answers of {model}", "Give another --out.", path)
    return [row for row in own if not row.get("error")]


def _messages(item: QuestionItem) -> list[dict[str, str]]:
    return [{"role": "system", "content": _INSTRUCTION}, {"role": "user", "content": item.examples + item.question}]


def _row(item: QuestionItem, exchange: Exchange, model: str) -> dict[str, Any]:
    error = exchange.error or ("the reply was cut off at the token limit" if exchange.cut else None)
    row = {"id": item.id, "subject": item.subject, "relation": item.relation, "model": model, "answer": exchange.text}
    return row | ({"error": error} if error else {})
