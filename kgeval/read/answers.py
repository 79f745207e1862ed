"""Read a benchmark's items and a model's answers, in kgeval's format or in LM-KBC's."""

import re
from functools import partial
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.json_lines import json_rows, sound_json_rows
from kgeval.io.json_text import JSON_LINES_SUFFIXES, first_keys
from kgeval.io.replies import answer_in
from kgeval.io.text import name_as_text
from kgeval.model.answers import GivenAnswer, Names, QuestionItem, QuestionSet
from kgeval.model.files import File
from kgeval.model.output.results import Finding
from kgeval.read.wiki.front_matter import scalars

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_ITEM_REMEDY = "An item has subject, relation and ground_truth; in LM-KBC, SubjectEntity, Relation and ObjectEntities."


def is_question_set(path: File) -> bool:
    """Return whether gold is meant as a set of questions, if it is not a table of triples."""
    is_json_lines = path.is_file() and path.suffix.lower() in JSON_LINES_SUFFIXES
    return is_json_lines or "subject" in first_keys(path) or opens_with_an_item(path)


def opens_with_an_item(path: File) -> bool:
    return not first_keys(path).isdisjoint(("ground_truth", "augmented_gt", "subjectentity"))


def read_question_set(path: File) -> QuestionSet:
    items: dict[tuple[str, str], QuestionItem] = {}
    is_lm_kbc = False
    for line, row in sound_json_rows(path):
        is_lm_kbc = "SubjectEntity" in row
        try:
            item = _lm_kbc_item(row) if is_lm_kbc else _item(row)
        except (KeyError, AttributeError, TypeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
            raise KgevalError(f"this is not an item: {cause}", _ITEM_REMEDY, path, line) from None
        if items.setdefault((item.subject, item.pid or item.relation), item) != item:
            raise KgevalError(f"{item.subject} has two items for {item.relation}", "Keep one.", path, line)
    if not items:
        raise KgevalError("has no items", "Build some with `kgeval questions`.", path)
    return QuestionSet(tuple(items.values()), path, is_lm_kbc)


def read_answers(path: File) -> tuple[list[GivenAnswer], list[Finding]]:
    answers, errors = [], []
    for line, row in json_rows(path):
        answer = row if isinstance(row, KgevalError) else _answer(row, line)
        if isinstance(answer, GivenAnswer):
            answers.append(answer)
        else:
            errors.append(answer or KgevalError("is not an answer", "Give subject, relation and answer.", path, line))
    if errors and not answers:
        raise errors[0]
    unreadable = partial(Finding, rule="answer_unreadable", severity="error", file=name_as_text(path.name))
    return answers, [unreadable(line=error.line, message=f"This row {error.advice}") for error in errors]


def answer_lines(text: str) -> Names:
    text = answer_in(text)
    lines = (_BULLET.sub("", line).strip(" *\t") for line in text.splitlines() if not line.startswith("```"))
    # "The answers are:" leads up to them.
    return tuple(line for line in lines if line and not line.endswith(":"))


def _item(row: dict[str, Any]) -> QuestionItem:
    subject, relation = _name(row, "subject"), _name(row, "relation")
    truth = row.get("augmented_gt") or row["ground_truth"]
    return QuestionItem(
        id=str(row.get("id") or f"{subject} {relation}"),
        subject=subject,
        relation=relation,
        objects=tuple(tuple(dict.fromkeys(scalars(names))) for names in truth.values()),
        ended=tuple(tuple(scalars(names)) for names in (row.get("ended_answers") or {}).values()),
        examples=str(row.get("icl_examples") or ""),
        question=str(row.get("question") or ""),
        subject_title=str(row.get("subject_title") or ""),
        pid=str(row.get("pid") or ""),
        category=str(row.get("category") or ""),
    )


def _lm_kbc_item(row: dict[str, Any]) -> QuestionItem:
    subject, relation = _name(row, "SubjectEntity"), _name(row, "Relation")
    listed = row["ObjectEntities"] if "ObjectEntities" in row else row["ObjectEntitiesID"]
    if not isinstance(listed, list | None):
        raise TypeError
    return QuestionItem(
        id=f"{subject} {relation}",
        subject=subject,
        relation=relation,
        objects=tuple(names for each in listed or () if (names := tuple(scalars(each)))),
        object_ids=_ids(row),
    )


def _answer(row: dict[str, Any], line: int) -> GivenAnswer | None:
    if {"SubjectEntity", "Relation"} <= row.keys() and {"ObjectEntities", "ObjectEntitiesID"} & row.keys():
        lines = tuple(scalars(row.get("ObjectEntities")))
        subject, relation = _name(row, "SubjectEntity"), _name(row, "Relation")
        return GivenAnswer(subject=subject, relation=relation, lines=lines, ids=_ids(row), line=line)
    row = {key.lower(): value for key, value in row.items()}
    if not ({"subject", "relation"} <= row.keys() and {"answer", "error"} & row.keys()):
        return None
    given = row.get("answer")
    return GivenAnswer(
        subject=_name(row, "subject"),
        relation=_name(row, "relation"),
        lines=answer_lines(given) if isinstance(given, str) else tuple(scalars(given)),
        error=str(row["error"]) if row.get("error") else None,
        line=line,
    )


def _name(row: dict[str, Any], key: str) -> str:
    return str(row[key]).strip()


def _ids(row: dict[str, Any]) -> Names | None:
    return tuple(scalars(row["ObjectEntitiesID"])) if "ObjectEntitiesID" in row else None
