"""Strict JSON, with numbers kept as written, and with errors that name the usual causes."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.yaml_tree import Location, parse_yaml
from kgeval.io.text import composed, opening_of
from kgeval.limits import MAX_NESTING, TOO_DEEP, nests_too_deeply
from kgeval.model.files import File

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")

# By what stands where the parser stopped.
_CAUSES = {
    ("```", "~~~"): "Remove the code fence.",
    ("//", "/*", "#"): "Remove the comment: JSON has none.",
    ("'", "“", "”", "„", "‘"): "Use straight double quotes.",
    ("\u00a0",): "There is a no-break space there: type an ordinary one.",
}
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"?(\s*:)?|[{}]')
_DEPTH_CHANGE = {"{": 1, "}": -1}


class RepeatedKeyError(ValueError):
    pass


def unique_keys(pairs: Any) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return mapping


def parse_json(text: str, file: File, first_line: int = 1, number: Callable[[str], Any] = str) -> Any:
    """Parse JSON into dicts, lists, composed text, booleans and None. `number` is given each number as written."""
    try:
        value = json.loads(
            text, parse_int=number, parse_float=number, parse_constant=str, object_pairs_hook=unique_keys, strict=False
        )
        if text.count("[") + text.count("{") > MAX_NESTING and nests_too_deeply(value):
            raise RecursionError
        unescaped = json.dumps(value, ensure_ascii=False).encode().decode() if "\\u" in text else text
        return value if unicodedata.is_normalized("NFC", unescaped) else _composed(value)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        line = first_line + error.lineno - 1
        raise KgevalError(problem if text.strip() else "is empty", _remedy(error), file, line) from None
    except RepeatedKeyError as error:
        problem, remedy = f"has the key {error.args[0]!r} twice", "Merge the two, or rename one."
    except UnicodeEncodeError:
        problem, remedy = "has half of a \\u surrogate pair", "Mend the escape."
    except RecursionError:
        problem, remedy = TOO_DEEP, "Flatten it."
    raise KgevalError(problem, remedy, file, first_line + _line_at_fault(text) - 1)


def lines_in_json(text: str) -> dict[Location, int]:
    """Return the line of each key and item. JSON is nearly YAML; from where it is not, there are no lines."""
    lines: dict[Location, int] = {}
    _line_at_fault(text, lines)
    return lines


def first_keys(path: File) -> set[str]:
    """Return the lower-case keys of the JSON object that a file or its array opens with, to tell its format by."""
    opening = opening_of(path, 100_000).lstrip("[ \t\r\n")
    if not opening.startswith("{"):
        return set()
    keys, depth = set(), 0
    for token in _TOKEN.finditer(opening):
        depth += _DEPTH_CHANGE.get(token[0], 0)
        if depth == 0:
            break
        if depth == 1 and token[2]:
            keys.add(token[1].strip().lower())
    return keys


def _line_at_fault(text: str, lines: dict[Location, int] | None = None) -> int:
    """Return the line at which the YAML reader refuses the text: it finds the same faults, and knows their place."""
    try:
        parse_yaml(text.replace("\t", " "), "", lines)
    except KgevalError as error:
        return error.line or 1
    return 1


def _remedy(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not after.strip():
        return "It ends too soon: save or export it again."
    if "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("]", "}"))):
        return "Remove the comma after the last item."
    if error.msg == "Extra data" and after.startswith("{"):
        return "Give one value, or one object a line in a file named .jsonl."
    return next((advice for signs, advice in _CAUSES.items() if after.startswith(signs)), "Mend the syntax there.")


def _composed(value: Any) -> Any:
    if isinstance(value, dict):
        return unique_keys([(composed(key), _composed(item)) for key, item in value.items()])
    if isinstance(value, list):
        return [_composed(item) for item in value]
    return composed(value) if isinstance(value, str) else value
