"""Compare two builds."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.questions.folder.files import read_numbered_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

Key = tuple[str, ...]
Rows = dict[Key, list[dict[str, Any]]]

_KEY = ("subject", "relation", "category")
_LEGACY = {"second_category": "category", "relation_label": "relation", "ground_truth_forms": "ground_truth"}
_MUSART_COLUMNS = {*_KEY, "object", "subject_title", "question", "icl_examples", "ground_truth"}
_REMEDY = "Give an items.jsonl, with subject, relation and category in each row."


def repro_check(workspace: Workspace, against: Path) -> Summary:
    ours, theirs = _read(workspace.result_of("build")), _read(against)
    own_columns, other_columns = _columns(ours), _columns(theirs)
    differences = [
        _difference((), f"column {name}", name in own_columns, name in other_columns)
        for name in sorted((own_columns ^ other_columns) & _MUSART_COLUMNS)
    ]
    # Popularity drifts from day to day, and changes no question.
    compared = (own_columns & other_columns) - {"popularity"}
    if "id" in compared:
        # Both are kgeval's, and a build with no ended answer has no such column.
        compared.add("ended_answers")
    other_exemplars = 0
    for key in sorted(ours.keys() | theirs.keys()):
        own, other = ours.get(key, []), theirs.get(key, [])
        if len(own) != len(other):
            differences.append(_difference(key, "rows", len(own), len(other)))
            continue
        for one, another in zip(own, other, strict=True):
            for name in sorted(name for name in compared if one.get(name) != another.get(name)):
                if name == "icl_examples":
                    other_exemplars += 1
                else:
                    differences.append(_difference(key, name, one.get(name), another.get(name)))
    items, reference = (sum(map(len, side.values())) for side in (ours, theirs))
    message = (
        f"{counted(items, 'item')} against {reference:,}; {counted(len(differences), 'difference')}. "
        f"Exemplars, which fail nothing, differ in {other_exemplars:,} ({other_exemplars / items:.1%}).\n"
    )
    counts = {"items": items, "reference": reference, "differences": len(differences), "exemplars": other_exemplars}
    message += "FAIL" if differences else "PASS"
    return Summary(message, {**counts}, {"differences": differences}, passed=not differences)


def _columns(build: Rows) -> set[str]:
    return {name for rows in build.values() for row in rows for name in row}


def _difference(key: Key, what: str, ours: object, theirs: object) -> dict[str, str]:
    return {"item": " / ".join(key), "what": what, "this_build": str(ours)[:160], "reference": str(theirs)[:160]}


def _read(path: Path) -> Rows:
    rows = defaultdict(list)
    for line, row in read_numbered_lines(path, dict[str, Any], _REMEDY):
        row |= {new: row.pop(old) for old, new in _LEGACY.items() if old in row}
        try:
            if "object" in row:
                row["object"] = sorted(row["object"])
            for name in row.keys() & {"ground_truth", "ended_answers"}:
                row[name] = {qid: sorted(set(forms)) for qid, forms in row[name].items()}
            rows[tuple(str(row[name]) for name in _KEY)].append(row)
        except (KeyError, TypeError, AttributeError) as error:
            raise KgevalError(f"is not an item ({error!r})", _REMEDY, path, line) from error
    if not rows:
        raise KgevalError("holds no item", _REMEDY, path)
    return {key: sorted(each, key=lambda row: str(row.get("object"))) for key, each in rows.items()}
