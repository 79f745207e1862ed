"""Find out what a user's query would do, without running it."""

import re
from typing import NamedTuple

from pyoxigraph import Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES

# No query goes on like this, so parsing always fails and nothing is ever run.
_DEAD_END = "\n}\x00"
_POSITION = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
PROLOGUE = r"(?:\s|#[^\n]*\n|PREFIX\s*[^\s<]*\s*<[^>]*>|BASE\s*<[^>]*>)*+"
_UPDATE = re.compile(PROLOGUE + r"(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", re.IGNORECASE)


class _Failure(NamedTuple):
    line: int
    column: int
    expected: str


def uses_keyword(query: str, keyword: str) -> bool:
    """Whether the word is a keyword here, and not part of a name, a string or a comment.

    Only the parser can tell: misspelt, a keyword stops it early and any other use does not.
    """
    misspelt = re.sub(keyword, lambda found: found[0][:-1] + "x", query, flags=re.IGNORECASE)
    return misspelt != query and _failure(misspelt)[:2] != _failure(query)[:2]


def refuse_unsafe(query: str, allow_network: bool) -> None:
    if found := _UPDATE.match(query):
        raise KgevalError(
            f"queries are read-only, and this is {found[1].upper()}", "Use `kgeval load` or `kgeval retract`."
        )
    if not allow_network and uses_keyword(query, "service"):
        raise KgevalError("SERVICE would make a network call", "Remove it, or pass --allow-network.")


def syntax_error(query: str, error: SyntaxError) -> KgevalError:
    """The parser's complaint, with the user's own line and a mark under the column."""
    line, column, expected = _parse_message(error)
    lines = query.split("\n")
    shown = lines[min(line, len(lines)) - 1].replace("\t", " ")
    start = max(0, column - 60)
    excerpt = f"\n  {shown[start : start + 100]}\n  {' ' * (column - 1 - start)}^\n"
    if "Prefix not found" in expected:
        remedy = f"Declare it with PREFIX, or use one of {', '.join(PREFIXES)}."
        return KgevalError(f"line {line}, column {column}: unknown prefix", excerpt + remedy)
    # The parser lists character classes too, which help nobody.
    words = re.findall(r'"[^\s"]+"|\b[A-Z][A-Z_]+\b', re.sub(r"\[.*\]", "", expected, flags=re.DOTALL))
    hint = f"The parser expected {', '.join(words[:8])}." if words else "Check the query at or before the mark."
    if reason := re.search(r"\b[A-Z][a-z]+ [a-zA-Z ]{15,}", expected):
        hint = f"{reason[0]}."
    return KgevalError(f"syntax error at line {line}, column {column}", excerpt + hint)


def _failure(query: str) -> _Failure:
    try:
        Store().query(query + _DEAD_END, prefixes=PREFIXES)
    except SyntaxError as error:
        return _parse_message(error)
    raise AssertionError("a query with a dead end was parsed")


def _parse_message(error: SyntaxError) -> _Failure:
    found = _POSITION.search(str(error))
    return _Failure(int(found[1]), int(found[2]), found[3]) if found else _Failure(1, 1, str(error))
