"""Decode one JSON value as written, and mend one whole but ill-formed object. Nothing cut is completed."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from kgeval.io.syntax.json_text import RepeatedKeyError, unique_keys
from kgeval.limits import MAX_REPAIRED_CHARACTERS


class Number(str):
    """A JSON number as it was written, so that `1.50` keeps its zero."""

    __slots__ = ()


class Uncounted(str):
    """Text for `decode_at` to fail on often: each of json's errors would count all the lines before it."""

    __slots__ = ()

    def count(self, *_: Any) -> int:
        return 0

    def rfind(self, *_: Any) -> int:
        return -1


_HOOKS: dict[str, Any] = {
    "parse_float": Number,
    "parse_int": Number,
    "parse_constant": str,
    "object_pairs_hook": unique_keys,
}
_STRICT = json.JSONDecoder(**_HOOKS)
_TEXT_VALUE = re.compile(r'("\w+"\s*:\s*")(.*?)("\s*(?:,\s*(?="\w+"\s*:)|,?\s*\}$))', re.DOTALL)


def decode_at(text: str, position: int) -> tuple[Any, int] | None:
    """Return the valid JSON value that starts here, and where it ends."""
    try:
        # The scanner itself: it is quicker than raw_decode.
        value, end = _STRICT.scan_once(text, position)  # type: ignore[attr-defined]
    except (ValueError, StopIteration, RecursionError):
        return None
    return value, end


def repair_object(text: str) -> tuple[dict[str, Any], str] | None:
    """Return an ill-formed object's content, and what was wrong with it."""
    if not text.startswith("{") or len(text) > MAX_REPAIRED_CHARACTERS:
        return None
    for read, fault in _REPAIRS:
        try:
            value = read(text)
        except RepeatedKeyError:
            return None
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, dict):
            return value, fault
    return None


def _with_raw_line_breaks(text: str) -> Any:
    return json.loads(text, strict=False, **_HOOKS)


def _as_json5(text: str) -> Any:
    import json5

    def whole_number(digits: str, base: int = 10) -> Number:
        return Number(digits if base == 10 else int(digits, base))

    hooks: dict[str, Any] = _HOOKS | {"parse_int": whole_number}
    return json5.loads(text, **hooks)


def _as_python(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return json.loads(json.dumps(ast.literal_eval(text)), **_HOOKS)


def _with_inner_quotes(text: str) -> Any:
    def escape(found: re.Match[str]) -> str:
        if re.search(r'"\s*:', found[2]):
            raise ValueError("the text runs into the next key")
        return found[1] + re.sub(r'(?<!\\)"', r'\\"', found[2]) + found[3]

    return _with_raw_line_breaks(_TEXT_VALUE.sub(escape, text))


_REPAIRS: list[tuple[Callable[[str], Any], str]] = [
    (_with_raw_line_breaks, "a raw line break or tab inside a string"),
    (_as_json5, "a trailing comma, a comment, single quotes or a bare key"),
    (_as_python, "Python's True, False or None"),
    (_with_inner_quotes, "a quotation mark that is not escaped"),
]
