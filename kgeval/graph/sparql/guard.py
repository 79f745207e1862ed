"""Find out what a user's query would do, and where it is broken, without running it."""

import re
from bisect import bisect_left

from pyoxigraph import Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES
from kgeval.graph.sparql.templates import QUOTED

PROLOGUE = r"(?:\s|#[^\n]*\n|PREFIX\s*[^\s<]*\s*<[^>]*>|BASE\s*<[^>]*>)*+"

# No query goes on with a NUL, so parsing always fails and nothing is run. The parser reports a place
# up to a keyword's length past the fault; the spaces keep a fault in the query from reaching the NUL.
_GAP = 40
_DEAD_END = "\n" + " " * _GAP + "\0"
_UPDATE = re.compile(PROLOGUE + r"(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", re.IGNORECASE)
_CHUNK = re.compile(rf"#[^\n]*|[(){{}}]|(?:{QUOTED}|[^\s(){{}}#])+", re.DOTALL)


def uses_keyword(query: str, keyword: str) -> bool:
    """Return whether the word is a keyword here, and not part of a name, a string or a comment.

    Only the parser can tell: misspelt, a keyword breaks the query and any other use does not.
    """
    misspelt = re.sub(keyword, lambda found: found[0][:-1] + "x", query, flags=re.IGNORECASE)
    return misspelt != query and not _parses_to_its_end(misspelt)


def refuse_updates(query: str) -> None:
    if found := _UPDATE.match(query):
        remedy = "Use `kgeval load` or `kgeval retract`."
        raise KgevalError(f"queries are read-only, and this is {found[1].upper()}", remedy)


def refuse_unsafe(query: str, allow_network: bool) -> None:
    refuse_updates(query)
    if not _parses_to_its_end(query):
        raise syntax_error(query)
    if not allow_network and uses_keyword(query, "service"):
        raise KgevalError("SERVICE would make a network call", "Remove it, or pass --allow-network.")


def syntax_error(query: str, complaint: str = "") -> KgevalError:
    """Return an error that marks the first word with which the query can't go on."""
    chunks = list(_CHUNK.finditer(query))
    index = bisect_left(chunks, True, key=lambda chunk: not _parses_to_its_end(query[: chunk.end()]))
    if index < len(chunks):
        at, word = chunks[index].start(), chunks[index][0]
        unknown = re.search(r"(?<![\w?$<\"'])([A-Za-z][\w-]*):", word)
        if unknown and "Prefix not found" in _complaint(query[: chunks[index].end()]):
            problem, remedy = f"unknown prefix '{unknown[1]}:'", f"Declare it, or use one of {', '.join(PREFIXES)}."
        else:
            problem, remedy = f"unexpected {word[:40]}", "Check the query at the mark, and just before it."
    elif reason := re.search(r"\b[A-Z][a-z]+ [a-zA-Z ]{15,}", complaint):
        at, problem, remedy = 0, reason[0][0].lower() + reason[0][1:], "Check its variables."
    else:
        at, problem, remedy = len(query.rstrip()), "the query ends too soon", "Close its brackets."
    line, column = query.count("\n", 0, at) + 1, at - query.rfind("\n", 0, at)
    start = max(0, column - 60)
    shown = query.split("\n")[line - 1].replace("\t", " ")[start : start + 100]
    mark = " " * (column - 1 - start) + "^"
    return KgevalError(f"syntax error at line {line}, column {column}: {problem}", f"{remedy}\n  {shown}\n  {mark}")


def _parses_to_its_end(query: str) -> bool:
    found = re.search(r"error at (\d+):(\d+)", _complaint(query))
    return found is not None and (int(found[1]), int(found[2])) > (query.count("\n") + 2, _GAP)


def _complaint(query: str) -> str:
    try:
        Store().query(query + _DEAD_END, prefixes=PREFIXES)
    except SyntaxError as error:
        return str(error)
    raise AssertionError("a query with a dead end was parsed")
