"""Read records of any shape, by paths that the user gives; and guess those paths for a file that is not known."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from kgeval.errors import KgevalError, require_one_of
from kgeval.io.syntax.table import column_name, read_any_table, read_table
from kgeval.io.text import members_of, opening_of
from kgeval.model.files import File, InMemory
from kgeval.read.importers.fields import COLUMNS, field_name
from kgeval.read.importers.json_file import json_file
from kgeval.read.importers.triples import SOURCE_TEXT, TABLE_SUFFIXES

# What each key of a map gives, as the column of a table of triples.
_COLUMN_OF = {key: names[0] for key, names in COLUMNS.items()} | {names[0]: names[0] for names in COLUMNS.values()}
_COLUMN_OF |= {"source": SOURCE_TEXT}
# For each key, the likeliest signs first. The document comes first, since `source_file` is no subject.
_HINTS = {
    "doc": "^(?:source_)?(?:doc|document|file)(?:_?name|_id)?$",
    "s": "subj|head|source|src|from|left|first|start|agent|actor|who|arg0|entity|1$|_a$",
    "p": "pred|rel|verb|type|label|action|link|edge|prop|attr|kind",
    "o": "obj|tail|target|dst|dest|to$|right|second|end|value|what|whom|arg1|2$|_b$",
    "a": "quote|evidence|snippet|span|sentence|excerpt|proof|support",
    "c": "^confidence",
}
_ANOTHER_FORMAT = re.compile(r'"(?:nodes|edges|relationships|extractions|episode|custom_id|graph_dict)"\s*:')
_DEEPEST = 4


def mapped(path: File, paths: Mapping[str, str]) -> InMemory:
    """Return the input as a JSON array of triples, each on the line of the record that it came from."""
    for key in paths:
        require_one_of(key, ("rows", *_COLUMN_OF), "key for --map")
    if missing := [key for key in "spo" if COLUMNS[key][0] not in {_COLUMN_OF.get(each) for each in paths}]:
        raise KgevalError(f"--map has no path for '{missing[0]}'", "Give s, p and o, as in --map s=head.name.")
    if path.is_dir():
        files = members_of(path, (".json", ".jsonl", ".ndjson", *TABLE_SUFFIXES))
        return InMemory(path.name, path.stem, files=tuple(mapped(file, paths) for file in files))
    parts, reached, found = ["["], 1, set[str]()
    for line, row in _mapped_rows(path, paths):
        found.update(name for name, value in row.items() if value not in (None, ""))
        parts += ("," * (len(parts) > 1), "\n" * max(0, line - reached), msgspec.json.encode(row).decode())
        reached = max(reached, line)
    for key, written in paths.items():
        if _COLUMN_OF.get(key, "subject") not in found and (key != "rows" or len(parts) == 1):
            raise KgevalError(f"has nothing at --map {key}={written}", _keys_found(path), path)
    return InMemory(path.name, path.stem, ".json", "".join((*parts, "]")))


def _mapped_rows(path: File, paths: Mapping[str, str]) -> Iterator[tuple[int, dict[str, Any]]]:
    columns = {_COLUMN_OF[key]: written for key, written in paths.items() if key != "rows"}
    for record, line in _records(path, columns.values()):
        rows = _search(paths["rows"], record) if "rows" in paths else [record]
        for row in rows if isinstance(rows, list) else [rows] * (rows is not None):
            # What a row lacks, such as its document, the record round it may have.
            own = {name: _search(written, row) for name, written in columns.items()}
            outer = (name for name in ("document", SOURCE_TEXT) if name in own and own[name] is None)
            yield line, own | {name: _search(columns[name], record) for name in outer}


def _records(path: File, paths: Iterable[str] = ()) -> Iterator[tuple[dict[str, Any], int]]:
    if path.suffix.lower() in TABLE_SUFFIXES:
        # The header is the line that has the columns named. A path with a quote or a bracket is an expression.
        columns = [column_name(each) for each in paths if not re.search(r"""['"`(|]""", each)]
        table = read_table(path, *columns) if columns else read_any_table(path)
        yield from ((row.cells, row.line) for row in table.rows)
        return
    file = json_file(path)
    if file.findings:
        raise KgevalError("can't be mapped", file.findings[0].message, path, file.findings[0].line)
    for record in file.records:
        yield record.value, file.line(record) or 1


def _search(written: str, value: Any) -> Any:
    """A key or a column is named as it is. Anything else is a JMESPath expression."""
    import jmespath

    for name in (written, column_name(written)):
        if isinstance(value, dict) and name in value:
            return value[name]
    try:
        return jmespath.search(written, value)
    except (jmespath.exceptions.JMESPathError, RecursionError) as error:
        problem = f"--map has the path {written}, which is no key and no JMESPath ({str(error).splitlines()[0]})"
        raise KgevalError(problem, "Write it like head.name, or results[].facts[].") from None


def unknown_shape(path: File) -> KgevalError | None:
    """Return the error for a file of records that have none of a claim's keys, with the map that may read it."""
    try:
        rows, row = _likeliest_rows(path)
    except KgevalError as error:
        # Only kgeval's own claims are repaired. In another format, a fence or a comment is the cause.
        return error if path.suffix.lower() not in TABLE_SUFFIXES and _ANOTHER_FORMAT.search(opening_of(path)) else None
    leaves = list(_leaves(row))
    if len(leaves) < 3 or not {"s", "p", "o", "claims"}.isdisjoint(row):
        return None
    guesses: dict[str, str] = {}
    for key, hint in _HINTS.items():
        unused = [each for each in leaves if each not in guesses.values() and not re.search(r"\.(?:type|id)$", each)]
        signs = [hint] if key == "doc" else hint.split("|")
        named = (each for sign in signs for each in unused if re.search(sign, field_name(each.partition(".")[0])))
        if name := next(named, None):
            guesses[key] = name
    spare = (each for each in leaves if each not in guesses.values() and each != "id")
    guesses = {key: guesses.get(key) or next(spare, "") for key in "spo"} | guesses
    pairs = {"rows": rows, **guesses}.items()
    options = " ".join(f"--map {shlex.quote(f'{key}={name}')}" for key, name in pairs if name)
    return KgevalError("is in no format that kgeval knows", f"{_keys_found(path)} This may read it: {options}", path)


def _keys_found(path: File) -> str:
    rows, row = _likeliest_rows(path)
    keys = ", ".join(list(_leaves(row))[:30])
    return f"Its records{f' in {rows}' if rows else ''} have the keys {keys}." if keys else "It has no records."


def _likeliest_rows(path: File) -> tuple[str, dict[str, Any]]:
    """Return the path to the file's records, and the first of them. Those with a predicate of some name come first."""
    first = next((record for record, _ in _records(path)), {})

    def promise(pair: tuple[str, dict[str, Any]]) -> tuple[bool, int, int]:
        names = list(_leaves(pair[1]))
        hinted = sum(any(re.search(_HINTS[key], field_name(name)) for name in names) for key in "spo")
        return len(names) >= 3, hinted, len(pair[0])

    return max([("", first), *_inner_lists(first, "", _DEEPEST)], key=promise)


def _inner_lists(value: dict[str, Any], above: str, depth: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, item in value.items() if depth else ():
        path = f"{above}.{_step(key)}" if above else _step(key)
        if isinstance(item, list) and item and isinstance(item[0], dict):
            yield f"{path}[]", item[0]
            yield from _inner_lists(item[0], f"{path}[]", depth - 1)
        elif isinstance(item, dict):
            yield from _inner_lists(item, path, depth - 1)


def _leaves(row: dict[str, Any]) -> Iterator[str]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from (f"{_step(key)}.{_step(inner)}" for inner, each in value.items() if isinstance(each, str))
        elif not isinstance(value, list):
            yield key


def _step(key: str) -> str:
    return key if re.fullmatch(r"(?a)[^\W\d]\w*", key) else msgspec.json.encode(key).decode()
