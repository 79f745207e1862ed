"""Read a benchmark's items and a model's answers, in kgeval's format or in LM-KBC's."""

import json
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import json_rows, sound_json_rows
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES, first_keys
from kgeval.io.text import name_as_text
from kgeval.model.answers import GivenAnswer, Names, QuestionItem, QuestionSet
from kgeval.model.files import File
from kgeval.model.output.results import Finding
from kgeval.read.harness_logs import logged_answers
from kgeval.read.wiki.front_matter import scalars

_ITEM_REMEDY = "An item has subject, relation and ground_truth; in LM-KBC, SubjectEntity, Relation and ObjectEntities."


def is_question_set(path: File) -> bool:
    """Return whether gold is meant as a set of questions, if it is not a table of triples."""
    is_json_lines = path.is_file() and path.suffix.lower() in JSON_LINES_SUFFIXES
    return is_json_lines or "subject" in first_keys(path) or opens_with_an_item(path)


def opens_with_an_item(path: File) -> bool:
    return not first_keys(path).isdisjoint(("ground_truth", "augmented_gt", "subjectentity"))


def read_question_set(path: File) -> QuestionSet:
    items: dict[tuple[str, str], QuestionItem] = {}
    lines: dict[QuestionItem, int] = {}
    is_lm_kbc = False
    for line, row in sound_json_rows(path):
        is_lm_kbc = "SubjectEntity" in row
        try:
            item = _lm_kbc_item(row) if is_lm_kbc else _item(row)
        except (KeyError, AttributeError, TypeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
            raise KgevalError(f"this is not an item: {cause}", _ITEM_REMEDY, path, line) from None
        if items.setdefault((item.subject, item.pid or item.relation), item) != item:
            raise KgevalError(f"{item.subject} has two items for {item.relation}", "Keep one.", path, line)
        lines.setdefault(item, line)
    if not items:
        raise KgevalError("has no items", "Build some with `kgeval questions`.", path)
    return QuestionSet(tuple(items.values()), path, is_lm_kbc, tuple(lines.values()))


def read_answers(path: File) -> tuple[list[GivenAnswer], list[Finding]]:
    """Return the rows of a file of answers, or the replies in a harness's log, with the rows that can't be read."""
    rows = list(logged_answers(path) or _own_answers(path))
    answers = [row for row in rows if isinstance(row, GivenAnswer)]
    errors = [row for row in rows if isinstance(row, KgevalError)]
    if errors and not answers:
        raise errors[0]
    unreadable = partial(Finding, rule="answer_unreadable", severity="error", file=name_as_text(path.name))
    return answers, [unreadable(line=error.line, message=f"This row {error.advice}") for error in errors]


def _own_answers(path: File) -> Iterator[GivenAnswer | KgevalError]:
    for line, row in json_rows(path):
        answer = row if isinstance(row, KgevalError) else _answer(row, path.name, line)
        yield answer or KgevalError("is not an answer", "Give subject, relation and answer.", path, line)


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
        popularity=_popularity(row.get("popularity")),
    )


def _popularity(written: Any) -> float | None:
    if written is None:
        return None
    if not math.isfinite(float(written)):
        raise ValueError
    return float(written)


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


def _answer(row: dict[str, Any], file: str, line: int) -> GivenAnswer | None:
    if {"SubjectEntity", "Relation"} <= row.keys() and {"ObjectEntities", "ObjectEntitiesID"} & row.keys():
        texts = tuple(scalars(row.get("ObjectEntities")))
        subject, relation = _name(row, "SubjectEntity"), _name(row, "Relation")
        return GivenAnswer(subject=subject, relation=relation, texts=texts, ids=_ids(row), file=file, line=line)
    row = {key.lower(): value for key, value in row.items()}
    if not ({"subject", "relation"} <= row.keys() and {"answer", "error"} & row.keys()):
        return None
    return GivenAnswer(
        subject=_name(row, "subject"),
        relation=_name(row, "relation"),
        texts=_texts(row.get("answer")),
        error=str(row["error"]) if row.get("error") else None,
        file=file,
        line=line,
    )


def _texts(answer: Any) -> Names:
    """Return a reply, or each member of a list. An object is a reply in JSON, whose keys say what each value is."""
    members = answer if isinstance(answer, list) else [answer]
    if any(isinstance(each, dict) for each in members):
        return (json.dumps(answer, ensure_ascii=False),)
    return tuple(scalars(members))


def _name(row: dict[str, Any], key: str) -> str:
    return str(row[key]).strip()


def _ids(row: dict[str, Any]) -> Names | None:
    return tuple(scalars(row["ObjectEntitiesID"])) if "ObjectEntitiesID" in row else None
