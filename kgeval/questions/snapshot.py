"""MUSART's snapshot files, read and written."""

import ast
import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.formats.output import write_text
from kgeval.formats.table import read_rows, read_table, table_text
from kgeval.questions.files import read_json, read_lines, write_json, write_lines
from kgeval.questions.knowledge import Knowledge, Names, Statement

# Where collect writes each file, by the key of the config that replaces it.
COLLECTED = {
    "triples": "triples.csv",
    "title2qid": "title2qid.json",
    "aliases": "qid2aliases.jsonl",
    "pid2label": "pid2label.json",
}

_TRIPLE = re.compile(r"Q\d+ P\d+ [A-Z]\d+(-[FS]\d+)?")
_TRIPLE_REMEDY = "A row is subject, property and object ids, then two lists of labels or none, with tabs and no header."

_log = logging.getLogger(__name__)


class _Aliases(Struct):
    qid: str
    alias: list[str] | str | int | float | None = None


def read_snapshot(files: Mapping[str, Path], base: Knowledge) -> Knowledge:
    """Each file takes the place of that part of `base`."""
    known = _read_triples(files["triples"]) if "triples" in files else base
    names = {entity: known.named(entity) for entity in known.entities()}
    subjects = known.subjects
    if "title2qid" in files:
        index = read_title_index(files["title2qid"])
        titles = {qid: title for title, qid in index.items()}
        subjects = {title: qid for title, qid in index.items() if qid in known.statements}
        names = {entity: replace(each, title=titles.get(entity)) for entity, each in names.items()}
    if "aliases" in files:
        aliases = read_aliases(files["aliases"])
        names = {entity: replace(each, aliases=aliases.get(entity, ())) for entity, each in names.items()}
    if "pid2label" in files:
        labels = read_json(files["pid2label"], dict[str, str | None], 'It is one object: {"P17": "country"}.')
        for pid in {statement.pid for each in known.statements.values() for statement in each}:
            names[pid] = replace(names[pid], labels=(label,) if (label := labels.get(pid)) else ())
    return Knowledge(subjects, known.statements, names, known.revisions)


def read_title_index(path: Path) -> dict[str, str]:
    if path.suffix.lower() == ".json":
        return read_json(path, dict[str, str], 'It is one object: {"Gabon": "Q1000"}.')
    index, empty = {}, 0
    for line, cells in read_table(path, "qid", "title").rows:
        qid = cells["qid"].strip()
        if not qid or not cells["title"]:
            empty += 1
        elif re.fullmatch(r"[QPL]?\d+", qid):
            index[cells["title"]] = f"Q{qid}" if qid.isdigit() else qid
        else:
            raise KgevalError(f"'{qid}' is not an item's id", "Write it as Q42 or 42.", path, line)
    if empty:
        _log.warning("%s: %d rows have an empty cell, and are left out.", path, empty)
    return index


def read_aliases(path: Path) -> dict[str, tuple[str, ...]]:
    rows = read_lines(path, _Aliases, 'A line is {"qid": "Q1000", "alias": ["GAB"]}.')
    return {
        row.qid: tuple(row.alias) if isinstance(row.alias, list) else () if row.alias is None else (str(row.alias),)
        for row in rows
    }


def write_snapshot(known: Knowledge, folder: Path, inputs: Mapping[str, Path]) -> None:
    """A file that the config names as an input is left as it is."""
    protected = {path.resolve() for path in inputs.values()}
    paths = {key: folder / name for key, name in COLLECTED.items() if (folder / name).resolve() not in protected}
    named = sorted(known.names.items())
    labels = {entity: names.labels[0] for entity, names in named if names.labels}
    write_json(folder / "qid2label.json", {entity: label for entity, label in labels.items() if entity[0] != "P"})
    if "triples" in paths:
        rows = (
            (subject, pid, target, list(known.named(subject).labels), list(known.named(target).labels))
            for subject, statements in sorted(known.statements.items())
            for pid, target in dict.fromkeys(each[:2] for each in statements if each.best)
        )
        write_text(paths["triples"], table_text(rows, "\t"))
    if "title2qid" in paths:
        write_json(paths["title2qid"], known.subjects)
    if "aliases" in paths:
        write_lines(paths["aliases"], ({"qid": qid, "alias": names.aliases} for qid, names in named if names.aliases))
    if "pid2label" in paths:
        write_json(paths["pid2label"], {entity: label for entity, label in labels.items() if entity[0] == "P"})


def _read_triples(path: Path) -> Knowledge:
    statements: dict[str, dict[Statement, None]] = defaultdict(dict)
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    unreadable = []
    for line, cells in read_rows(path, "\t"):
        if len(cells) == 4 or not _TRIPLE.fullmatch(" ".join(cells[:3])):
            raise KgevalError("is not a triple", _TRIPLE_REMEDY, path, line)
        subject, pid, target = cells[:3]
        statements[subject][Statement(pid, target)] = None
        for entity, cell in zip((subject, target), cells[3:], strict=False):
            if (found := _labels_in(cell)) is None:
                unreadable.append(line)
            labels[entity].update(dict.fromkeys(found or ()))
    if unreadable:
        _log.warning("%s:%d: %d label cells are not lists, and count as empty.", path, unreadable[0], len(unreadable))
    if not statements:
        raise KgevalError("holds no triple", _TRIPLE_REMEDY, path)
    return Knowledge(
        statements={subject: list(each) for subject, each in statements.items()},
        names={entity: Names(tuple(each)) for entity, each in labels.items()},
    )


@lru_cache(maxsize=65536)
def _labels_in(cell: str) -> tuple[str, ...] | None:
    try:
        labels = ast.literal_eval(cell.strip() or "[]")
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    return tuple(labels) if isinstance(labels, list) and all(isinstance(each, str) for each in labels) else None
