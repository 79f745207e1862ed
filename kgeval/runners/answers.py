"""Put a benchmark's questions to a model, then grade its answers."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from kgeval.api.check import check
from kgeval.errors import KgevalError
from kgeval.io.http.chat import Messages
from kgeval.io.output import write_text
from kgeval.model.answers import CUT_OFF, INSTRUCTIONS, QuestionItem
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.files import AnyPath
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report
from kgeval.read.answers import read_question_set
from kgeval.runners.folder import open_run
from kgeval.runners.inputs import read_prompt, require_judge
from kgeval.runners.model_run import ModelRun


def run_answers(
    items: AnyPath,
    model: str | ModelSettings,
    out: AnyPath,
    *,
    api_key: str | None = None,
    prompt: AnyPath | None = None,
    fresh: bool = False,
    judge: str | JudgeSettings | None = None,
    **check_options: Any,
) -> Report:
    """Ask a model each question, and return the report on its answers.

    It leaves `answers.jsonl`, `calls/` and `run.json` in `out`. Run again, it asks only what lacks a reply.
    """
    questions = _questions(Path(items))
    instructions = INSTRUCTIONS if prompt is None else read_prompt(prompt)
    run = ModelRun(model, instructions, api_key)
    require_judge(judge)
    with open_run(out, "answers", {"suite": Path(items).name, **run.recipe}, fresh) as folder:
        exchanges = run.exchanges({item.id: _messages(instructions, item) for item in questions}, folder)
        write_text(folder.answers, "".join(_row(item, exchanges[item.id]) for item in questions))
        report = check(folder.answers, items, judge=judge, **check_options)
    return run.with_usage(report, exchanges.values())


def _questions(path: Path) -> tuple[QuestionItem, ...]:
    items = read_question_set(path).items
    for item in items:
        if not item.question:
            raise KgevalError(f"the item '{item.id}' has no question", "Build the items with `kgeval questions`.", path)
    if repeated := [each for each, count in Counter(item.id for item in items).items() if count > 1]:
        raise KgevalError(f"the id '{repeated[0]}' is used twice", "Give each item its own.", path)
    return items


def _messages(prompt: str, item: QuestionItem) -> Messages:
    return [{"role": "system", "content": prompt}, {"role": "user", "content": item.examples + item.question}]


def _row(item: QuestionItem, exchange: Exchange) -> str:
    error = exchange.error or (CUT_OFF if exchange.cut else None)
    row = {"id": item.id, "subject": item.subject, "relation": item.pid or item.relation, "answer": exchange.text}
    return json.dumps(row | ({"error": error} if error else {}), ensure_ascii=False) + "\n"
