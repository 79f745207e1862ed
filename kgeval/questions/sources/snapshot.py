"""MUSART's snapshot files, read and written."""

import ast
import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.io.output import write_text
from kgeval.io.syntax.table import read_rows, read_table, table_text
from kgeval.io.text import opening_of
from kgeval.questions.folder.files import read_json, read_numbered_lines, write_json, write_lines
from kgeval.questions.knowledge import Knowledge, Names, Statement, is_property_id
from kgeval.questions.name_keys import tidy
from kgeval.questions.values import kind_of
from kgeval.reports.plain_text import counted

# Where collect writes each file, by the key of the config that replaces it.
COLLECTED = {
    "triples": "triples.csv",
    "title2qid": "title2qid.json",
    "aliases": "qid2aliases.jsonl",
    "pid2label": "pid2label.json",
}

_TRIPLE = re.compile(r"Q\d+ P\d+ [A-Z]\d+(-[FS]\d+)?", re.ASCII)
# MUSART writes tabs, but the file is named .csv, so a spreadsheet saves it with commas or semicolons.
_DELIMITER = re.compile(r'\d[" ]*([\t,;])[" ]*P\d')
_ENTITY_ID = re.compile(r"[QPL]?\d+", re.ASCII)
_TRIPLE_REMEDY = "A row is subject, property and object ids, then two lists of labels or none, with tabs and no header."

_log = logging.getLogger(__name__)


class _Aliases(Struct):
    qid: str
    alias: list[str] | str | None


def read_snapshot(files: Mapping[str, Path], base: Knowledge) -> Knowledge:
    """Return `base`, with each file in place of its part of it."""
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
        labels = _read_property_labels(files["pid2label"])
        for pid in {statement.pid for each in known.statements.values() for statement in each}:
            names[pid] = replace(names[pid], labels=(label,) if (label := labels.get(pid)) else ())
    return replace(known, subjects=subjects, names=names)


def read_title_index(path: Path) -> dict[str, str]:
    rows: Iterable[tuple[int | None, str, str]]
    if path.suffix.lower() == ".json":
        written = read_json(path, dict[str, str], 'It is one object: {"Gabon": "Q1000"}.')
        rows = ((None, title, qid) for title, qid in written.items())
    else:
        rows = ((line, cells["title"], cells["qid"]) for line, cells in read_table(path, "qid", "title").rows)
    index, empty = {}, 0
    for line, title, qid in rows:
        if title.strip() and qid.strip():
            index[tidy(title)] = _entity_id(qid, path, line)
        else:
            empty += 1
    if empty:
        _log.warning("%s: left out, for want of a title or an id: %s.", path, counted(empty, "row"))
    return index


def read_aliases(path: Path) -> dict[str, tuple[str, ...]]:
    aliases = {}
    for line, row in read_numbered_lines(path, _Aliases, 'A line is {"qid": "Q1000", "alias": ["GAB"]}.'):
        aliases[_entity_id(row.qid, path, line)] = (row.alias,) if isinstance(row.alias, str) else (*(row.alias or ()),)
    return aliases


def write_snapshot(known: Knowledge, folder: Path, inputs: Mapping[str, Path]) -> None:
    """Write MUSART's snapshot files, except those that the config names as inputs."""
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
            if kind_of(target) == "entity"
        )
        write_text(paths["triples"], table_text(rows, "\t"))
    if "title2qid" in paths:
        write_json(paths["title2qid"], known.subjects)
    if "aliases" in paths:
        write_lines(paths["aliases"], ({"qid": qid, "alias": names.aliases} for qid, names in named if names.aliases))
    if "pid2label" in paths:
        write_json(paths["pid2label"], {entity: label for entity, label in labels.items() if entity[0] == "P"})


def _entity_id(written: str, path: Path, line: int | None) -> str:
    text = written.strip().upper()
    if not _ENTITY_ID.fullmatch(text):
        raise KgevalError(f"'{written}' is not an item's id", "Write it as Q42 or 42.", path, line)
    return f"Q{text}" if text.isdigit() else text


def _read_property_labels(path: Path) -> dict[str, str]:
    remedy = 'It is one object: {"P17": "country"}.'
    labels = read_json(path, dict[str, str | None], remedy)
    for key in labels:
        if not is_property_id(key):
            raise KgevalError(f"'{key}' is not a property's id", remedy, path)
    return {pid: tidy(label) for pid, label in labels.items() if label}


def _read_triples(path: Path) -> Knowledge:
    statements: dict[str, dict[Statement, None]] = defaultdict(dict)
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    unreadable, delimiter = [], _DELIMITER.search(opening_of(path))
    for line, cells in read_rows(path, delimiter[1] if delimiter else "\t"):
        ids = [cell.strip() for cell in cells[:3]]
        if len(cells) in (1, 2, 4) or not all(ids) or not _TRIPLE.fullmatch(" ".join(ids)):
            raise KgevalError("is not a triple", _TRIPLE_REMEDY, path, line)
        subject, pid, target = ids
        statements[subject][Statement(pid, target)] = None
        for entity, cell in zip((subject, target), cells[3:], strict=False):
            if (found := _labels_in(cell)) is None:
                unreadable.append(line)
            labels[entity].update(dict.fromkeys(found or ()))
    if unreadable:
        first, count = unreadable[0], counted(len(unreadable), "cell")
        _log.warning("%s:%d: labels that are not a list, such as ['Gabon'], are left out: %s.", path, first, count)
    if not statements:
        raise KgevalError("holds no triple", _TRIPLE_REMEDY, path)
    return Knowledge(
        statements={subject: list(each) for subject, each in statements.items()},
        names={entity: Names(tuple(each)) for entity, each in labels.items()},
    )


@lru_cache(maxsize=65536)
def _labels_in(cell: str) -> tuple[str, ...] | None:
    try:
        # Python would warn of a stray backslash.
        with warnings.catch_warnings(action="ignore"):
            labels = ast.literal_eval(cell.strip() or "[]")
        # This fails on what is not text, and on half of a surrogate pair.
        "".join(labels).encode()
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    return tuple(map(tidy, labels)) if isinstance(labels, list) else None
