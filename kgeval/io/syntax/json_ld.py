"""What JSON-LD's parsers leave undone: contexts in files, the data that they drop, and lines."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_text import lines_in_json, parse_json
from kgeval.io.syntax.yaml_tree import Location
from kgeval.io.text import read_text
from kgeval.limits import MAX_LOCATED_CHARACTERS
from kgeval.model.files import File

# A property that is added to each node, to carry the lines of its keys through the parser.
LINES = "urn:kgeval:lines"
_NOT_IN_AN_IRI = re.compile(r'[\s<>"{}|\\^`]')
_MOST_CONTEXT_FILES = 100


class Dropped(NamedTuple):
    line: int | None
    text: str
    why: str


class _Node(NamedTuple):
    value: dict[str, Any]
    location: Location
    # The terms of the contexts that hold for it.
    terms: dict[str, Any]

    def meaning(self, key: str) -> Any:
        term = self.terms.get(key, key)
        return term.get("@id", term.get("@reverse", key)) if isinstance(term, dict) else term

    def setting(self, key: str, name: str) -> str:
        term = self.terms.get(key)
        return str(term.get(name, "")) if isinstance(term, dict) else ""


def with_local_contexts(text: str, path: File) -> str:
    """Return the text with each context that is a file beside it written out. One at a web address is refused."""
    parse_json(text, path)
    opened: list[Path] = []
    data = _inlined(json.loads(text), path, opened)
    return json.dumps(data) if opened else text


def _inlined(value: Any, path: File, opened: list[Path], is_a_context: bool = False) -> Any:
    if isinstance(value, str) and is_a_context:
        return _context_in(value, path, opened)
    if isinstance(value, list):
        items = [_inlined(each, path, opened, is_a_context) for each in value]
        return [one for each in items for one in _listed(each)] if is_a_context else items
    if not isinstance(value, dict):
        return value
    own = {key: _inlined(item, path, opened, key in ("@context", "@import")) for key, item in value.items()}
    imported = _listed(own.pop("@import", []))
    return {key: item for each in imported if isinstance(each, dict) for key, item in each.items()} | own


def _context_in(address: str, path: File, opened: list[Path]) -> Any:
    if ":" in address or address.startswith("//") or not isinstance(path, Path):
        remedy = "kgeval fetches nothing. Save that context beside the file, and name it by its path."
        raise KgevalError(f"uses the remote context {address}", remedy, path)
    file = path.parent / address
    opened.append(file)
    if len(opened) > _MOST_CONTEXT_FILES:
        problem = f"names contexts over {_MOST_CONTEXT_FILES} times, or {address} leads back to itself"
        raise KgevalError(problem, "Name each once, at the top.", path)
    text = read_text(file)
    parse_json(text, file)
    data = json.loads(text)
    if not isinstance(data, dict) or "@context" not in data:
        raise KgevalError("has no @context", "Give a JSON-LD context.", file)
    return _inlined(data["@context"], file, opened, is_a_context=True)


def dropped_from(text: str, written: str) -> Iterator[Dropped]:
    """Yield each key and id that never reaches the graph. `written` is the text as its file has it."""
    lines = _lines(written)
    for node in _nodes(json.loads(text), (), {}):
        for key, value in node.value.items():
            meaning, line = node.meaning(key), lines.get((*node.location, key))
            if key not in node.terms and not key.startswith("@") and ":" not in key and not node.terms.get("@vocab"):
                yield Dropped(line, key, "is not in the context")
            elif meaning in ("@id", "@type") or node.setting(key, "@type") in ("@id", "@vocab"):
                ids = (each for each in _listed(value) if isinstance(each, str) and each not in node.terms)
                yield from (Dropped(line, each, "is not an IRI") for each in ids if _NOT_IN_AN_IRI.search(each))
            elif isinstance(meaning, str) and _NOT_IN_AN_IRI.search(meaning):
                yield Dropped(line, key, "is not an IRI")


def with_lines(text: str, written: str) -> str:
    """Return the text with the property LINES on each node: its keys' lines, by the last part of each one's IRI."""
    data, lines = json.loads(text), _lines(written)
    for node in list(_nodes(data, (), {})):
        own = {_last_part(node.meaning(key)): lines.get((*node.location, key)) for key in node.value}
        if not own.keys() <= {"@context", "@graph", "@list", "@set"}:
            node.value[LINES] = {"@value": json.dumps(own)}
    return json.dumps(data)


def line_of_key(marks: Sequence[str], predicate: str) -> int | None:
    """Return the line of a node's property, or else of the node, from its values of LINES."""
    objects: list[dict[str, int | None]] = [json.loads(each) for each in marks]
    if found := next((each[_last_part(predicate)] for each in objects if _last_part(predicate) in each), None):
        return found
    fullest = max(objects, key=len, default={})
    return fullest.get("@id") or min(filter(None, fullest.values()), default=None)


def _nodes(value: Any, location: Location, terms: dict[str, Any]) -> Iterator[_Node]:
    if isinstance(value, list):
        for place, each in enumerate(value):
            yield from _nodes(each, (*location, place), terms)
    if not isinstance(value, dict):
        return
    terms = _with_context(terms, value.get("@context", []))
    types = (one for key, each in value.items() if terms.get(key, key) == "@type" for one in _listed(each))
    for term in [terms.get(each) for each in types if isinstance(each, str)]:
        terms = _with_context(terms, term.get("@context", []) if isinstance(term, dict) else [])
    node = _Node(value, location, terms)
    if "@value" in map(node.meaning, value):
        return
    yield node
    for key, item in value.items():
        term, container = terms.get(key), node.setting(key, "@container")
        inner = _with_context(terms, term.get("@context", []) if isinstance(term, dict) else [])
        is_a_map = isinstance(item, dict) and (key == "@reverse" or re.search("@language|@index|@id|@type", container))
        if key != "@context" and node.setting(key, "@type") != "@json":
            for steps, each in [((key, name), one) for name, one in item.items()] if is_a_map else [((key,), item)]:
                yield from _nodes(each, (*location, *steps), inner)


def _with_context(terms: dict[str, Any], context: Any) -> dict[str, Any]:
    for each in _listed(context):
        terms = terms | each if isinstance(each, dict) else {}
    return terms


def _lines(written: str) -> dict[Location, int]:
    return lines_in_json(written) if len(written) <= MAX_LOCATED_CHARACTERS else {}


def _last_part(iri: object) -> str:
    return re.split("[/#:]", str(iri))[-1]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
