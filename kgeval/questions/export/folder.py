"""Write a benchmark as a task of lm-evaluation-harness or Inspect, or as a data set."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from kgeval.errors import KgevalError, require_one_of
from kgeval.io.output import replacing_together
from kgeval.io.text import opening_of, read_text
from kgeval.model.answers import INSTRUCTIONS, QuestionItem
from kgeval.questions.export.card import MARK, TEMPLATES, card
from kgeval.questions.folder.files import read_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.stages.build import Item
from kgeval.questions.summary import Summary
from kgeval.read.answers import read_question_set
from kgeval.reports.plain_text import counted

Target = Literal["lm-eval", "inspect", "dataset"]

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")


def export(workspace: Workspace, to: str, folder: Path, name: str | None, items_file: Path | None) -> Summary:
    require_one_of(to, get_args(Target), "target")
    name = _task_name(name, workspace.config_file)
    source = items_file or workspace.result_of("build")
    _require_room(folder, to, source)
    questions = read_question_set(source).items
    items = list(read_lines(source, Item, "Give a file that build or augment wrote."))
    commands = _commands(to, name, folder)
    files = {
        "README.md": card(workspace, items, source, to, name, _commands(to, name, Path())),
        "items.jsonl": read_text(source),
    }
    if to == "dataset":
        files["data/test.jsonl"] = "".join(json.dumps(_row(item), ensure_ascii=False) + "\n" for item in questions)
    else:
        files |= dict(_task_files(to, name))
    with replacing_together(*(folder / each for each in files)) as opened:
        for file, text in zip(opened, files.values(), strict=True):
            file.write(text.encode())
    message = f"{counted(len(questions), 'question')} for {to}: {folder}\n" + "\n".join(
        f"  {each}" for each in commands
    )
    return Summary(message, {"items": len(questions), "files": len(files)})


def _task_name(given: str | None, config_file: Path) -> str:
    name = given if given is not None else "kgeval_" + re.sub(r"[^A-Za-z0-9]+", "_", config_file.stem)[:50].lower()
    if not _NAME.fullmatch(name):
        raise KgevalError(f"'{name}' can't name a task", "Give --name up to 64 letters, digits and _, a letter first.")
    return name


def _require_room(folder: Path, to: str, source: Path) -> None:
    """Refuse a folder that holds anything but an earlier export of this kind."""
    if folder.exists() and not folder.is_dir():
        raise KgevalError("is a file", "Give -o a folder.", folder)
    if (folder / "items.jsonl").resolve() == source.resolve():
        raise KgevalError("holds the items that are being exported", "Give -o another folder.", folder)
    is_used = folder.is_dir() and any(not each.name.startswith(".") for each in folder.iterdir())
    if is_used and MARK.format(to) not in opening_of(folder / "README.md"):
        raise KgevalError(f"holds other files, and is no export for {to}", "Give -o a new or empty folder.", folder)


def _commands(to: str, name: str, folder: Path) -> list[str]:
    here, gold, task = (shlex.quote(str(path)) for path in (folder, folder / "items.jsonl", folder / "task.py"))
    if to == "lm-eval":
        run = f"lm-eval --include_path {here} --tasks {name} --model … --log_samples --output_path logs"
        return [run, f"kgeval check logs --gold {gold}"]
    if to == "inspect":
        return [f"inspect eval {task} --model …", f"kgeval check logs --gold {gold}"]
    return [f'datasets.load_dataset({json.dumps(str(folder), ensure_ascii=False)}, split="test")']


def _task_files(to: str, name: str) -> Iterator[tuple[str, str]]:
    code = (TEMPLATES / f"{to}.py.txt").read_text(encoding="utf-8")
    yield "task.py", code.replace("TASK_NAME", name).replace("THE_INSTRUCTIONS", json.dumps(INSTRUCTIONS))
    if to == "lm-eval":
        settings = {"task": name, "description": f"{INSTRUCTIONS}\n\n"}
        own = "".join(f"{key}: {json.dumps(text)}\n" for key, text in settings.items())
        yield "task.yaml", own + (TEMPLATES / "lm-eval.yaml").read_text(encoding="utf-8")


def _row(item: QuestionItem) -> Mapping[str, Any]:
    """Return an item with the same columns as any other: Arrow has no type for gold that is keyed by ids."""
    return {
        "id": item.id,
        "subject": item.subject,
        "subject_title": item.subject_title,
        "category": item.category,
        "relation": item.relation,
        "pid": item.pid,
        "question": item.question,
        "icl_examples": item.examples,
        "answers": [names[-1] for names in item.objects if names],
        "answer_aliases": [names for names in item.objects if names],
        "ended_answers": item.ended,
        "popularity": item.popularity,
    }
