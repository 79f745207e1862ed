"""Read a benchmark's items and a model's answers, in kgeval's format or in LM-KBC's."""

import re
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.formats.front_matter import scalars
from kgeval.formats.json_lines import json_rows
from kgeval.formats.text import opening_of
from kgeval.model.answers import GivenAnswer, Names, QuestionItem, QuestionSet
from kgeval.model.results import Finding

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


def is_question_set(path: Path) -> bool:
    return path.is_file() and (
        path.suffix.lower() == ".jsonl" or bool(re.match(r'\W*"(subject|SubjectEntity)"', opening_of(path)))
    )


def read_question_set(path: Path) -> QuestionSet:
    items: dict[tuple[str, str], QuestionItem] = {}
    is_lm_kbc = False
    for line, row in json_rows(path):
        if isinstance(row, KgevalError):
            raise row
        is_lm_kbc = "SubjectEntity" in row
        try:
            item = _lm_kbc_item(row) if is_lm_kbc else _item(row)
        except (KeyError, AttributeError, TypeError) as error:
            remedy = (
                "An item has subject, relation and ground_truth; in LM-KBC, SubjectEntity, Relation and ObjectEntities."
            )
            raise KgevalError(f"this is not an item ({error!r})", remedy, path, line) from None
        if items.setdefault((item.subject, item.pid or item.relation), item) != item:
            raise KgevalError(f"{item.subject} has two items for {item.relation}", "Keep one.", path, line)
    if not items:
        raise KgevalError("has no items", "Build some with `kgeval questions`.", path)
    return QuestionSet(tuple(items.values()), path, is_lm_kbc)


def read_answers(path: Path) -> tuple[list[GivenAnswer], list[Finding]]:
    answers, errors = [], []
    for line, row in json_rows(path):
        answer = row if isinstance(row, KgevalError) else _answer(row, line)
        if isinstance(answer, GivenAnswer):
            answers.append(answer)
        else:
            errors.append(answer or KgevalError("is not an answer", "Give subject, relation and answer.", path, line))
    if errors and not answers:
        raise errors[0]
    return answers, [
        Finding(
            rule="answer_unreadable",
            severity="error",
            file=path.name,
            line=error.line,
            message=f"This row {error.advice}",
        )
        for error in errors
    ]


def answer_lines(text: str) -> Names:
    text = re.sub(r"(?s)<think>.*?(?:</think>|$)", "", text)
    lines = (_BULLET.sub("", line).strip(" *\t") for line in text.splitlines() if not line.startswith("```"))
    # "The answers are:" leads up to them.
    return tuple(line for line in lines if line and not line.endswith(":"))


def _item(row: dict[str, Any]) -> QuestionItem:
    subject, relation = str(row["subject"]), str(row["relation"])
    return QuestionItem(
        id=str(row.get("id") or f"{subject} {relation}"),
        subject=subject,
        relation=relation,
        objects=tuple(
            tuple(dict.fromkeys(scalars(names))) for names in (row.get("augmented_gt") or row["ground_truth"]).values()
        ),
        ended=tuple(tuple(scalars(names)) for names in (row.get("ended_answers") or {}).values()),
        examples=str(row.get("icl_examples") or ""),
        **{key: str(row.get(key) or "") for key in ("question", "subject_title", "pid", "category")},  # type: ignore[arg-type]
    )


def _lm_kbc_item(row: dict[str, Any]) -> QuestionItem:
    subject, relation = str(row["SubjectEntity"]), str(row["Relation"])
    listed = row["ObjectEntities"] if "ObjectEntities" in row else row["ObjectEntitiesID"]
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
        return GivenAnswer(
            subject=str(row["SubjectEntity"]), relation=str(row["Relation"]), lines=lines, ids=_ids(row), line=line
        )
    if not ({"subject", "relation"} <= row.keys() and {"answer", "error"} & row.keys()):
        return None
    given = row.get("answer")
    return GivenAnswer(
        subject=str(row["subject"]),
        relation=str(row["relation"]),
        lines=answer_lines(given) if isinstance(given, str) else tuple(scalars(given)),
        error=str(row["error"]) if row.get("error") else None,
        line=line,
    )


def _ids(row: dict[str, Any]) -> Names | None:
    return tuple(scalars(row["ObjectEntitiesID"])) if "ObjectEntitiesID" in row else None
