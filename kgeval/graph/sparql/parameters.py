"""A query's parameters: declared in its header, given as text, and bound as RDF terms."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode

from kgeval.errors import KgevalError, choose_from
from kgeval.graph.iris import PREFIXES, RdfTerm, encode, minted, node, number
from kgeval.graph.records import date_time
from kgeval.graph.sparql.templates import QueryTemplate
from kgeval.language.values.dates import instant
from kgeval.model.terms import names_a_node

KINDS = ("node", "term", "text", "number", "time", "day", "source", "document")

_DECLARATION = re.compile(r"(\w+)(\?|=\S+)?(?:\s+(\w+))?\s*(?::\s*(.*))?")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Parameter:
    """`# param: NAME[?|=DEFAULT] [KIND][: purpose]`. An optional one that is not given stays a variable."""

    name: str
    kind: str = "term"
    required: bool = True
    default: str | None = None
    purpose: str = ""

    def __str__(self) -> str:
        if self.required:
            return self.name
        return f"[{self.name}={self.default}]" if self.default else f"[{self.name}]"


def declared_parameters(template: QueryTemplate) -> list[Parameter]:
    parameters = []
    for line in template.settings("param"):
        found = _DECLARATION.fullmatch(line.strip())
        if not found or (found[3] or "term") not in KINDS:
            remedy = f"Write `# param: NAME KIND: purpose`, with a kind from {', '.join(KINDS)}."
            raise KgevalError(f"the query {template.name} has a bad line, '# param: {line}'", remedy)
        default = found[2][1:] if found[2] and found[2] != "?" else None
        parameters.append(Parameter(found[1], found[3] or "term", not found[2], default, found[4] or ""))
    return parameters


def parameter_terms(template: QueryTemplate, given: Mapping[str, object]) -> dict[str, RdfTerm]:
    """Return each parameter's RDF term. A query that declares no parameters takes any of its variables as one."""
    declared = {parameter.name: parameter for parameter in declared_parameters(template)}
    valid = declared or dict.fromkeys(token["variable"] for token in template.tokens if token["variable"])
    for name in given:
        if name not in valid:
            raise KgevalError(f"this query has no parameter '{name}'", choose_from(name, valid, "parameters"))
    for each in declared.values():
        if each.required and each.name not in given:
            remedy = f"Give it as --param {each.name}=VALUE" + (f": {each.purpose}." if each.purpose else ".")
            raise KgevalError(f"the query {template.name} needs the parameter '{each.name}'", remedy)
    values = {**{name: each.default for name, each in declared.items() if each.default}, **given}
    return {name: term_for(value, declared[name].kind if declared else "term") for name, value in values.items()}


def term_for(value: object, kind: str) -> RdfTerm:
    text = (json.dumps(value) if isinstance(value, bool) else str(value)).encode(errors="replace").decode()
    prefix, _, local = text.partition(":")
    if kind in ("time", "day"):
        moment = instant(None if text == "now" else text)
        return date_time(moment) if kind == "time" else Literal(moment.toordinal())
    if kind in ("source", "document"):
        return minted(kind, local if prefix in ("source", "doc") and local else text)
    if kind == "number" and not _NUMBER.fullmatch(text := re.sub(r"^\.", "0.", text)):
        raise KgevalError(f"'{text}' is not a number", "Write it like 0.5.")
    if kind == "text":
        return Literal(text)
    if text.startswith("<") and text.endswith(">"):
        try:
            return NamedNode(text[1:-1])
        except ValueError as error:
            raise KgevalError(f"{text} is not an IRI ({error})", "Write it like ex:ana.") from None
    if prefix in PREFIXES and local:
        return NamedNode(PREFIXES[prefix] + encode(local))
    if kind == "node" or names_a_node(text):
        return node(text)
    if _NUMBER.fullmatch(text):
        return number(text)
    if text in ("true", "false"):
        return Literal(text == "true")
    return Literal(text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text)


@dataclass
class _Group:
    start: int
    is_pattern: bool
    wanted: set[str] = field(default_factory=set)


def bind_parameters(template: QueryTemplate, terms: Mapping[str, RdfTerm]) -> str:
    """Replace each `$name` in a pattern with its term, and bind each `?name`, which may be projected, with VALUES."""
    edits: list[tuple[int, int, str]] = []
    groups: list[_Group] = []
    projected: set[str] = set()
    keyword = previous = ""
    trailing = in_having = False
    for token in template.tokens:
        name, word = token["variable"], token[0].upper()
        if word == "{":
            short_construct = (previous, keyword) == ("CONSTRUCT", "WHERE")
            trailing |= short_construct
            groups.append(_Group(token.end(), keyword not in ("CONSTRUCT", "VALUES") and not short_construct))
            if groups[-1].is_pattern:
                groups[-1].wanted, projected = projected, set()
        elif word == "}" and groups:
            group, in_having = groups.pop(), False
            if group.is_pattern and group.wanted:
                edits.append((group.start, group.start, _values(group.wanted, terms)))
        elif word in ("HAVING", "ORDER"):
            in_having = word == "HAVING"
        elif name in terms and in_having:
            edits.append((token.start(), token.end(), str(terms[name])))
        elif word == "SELECT" and groups:
            groups[-1].is_pattern = False
        elif name in terms and not (groups and groups[-1].is_pattern):
            projected.add(name)
        elif name in terms and token["sign"] == "$" and keyword != "BOUND":
            edits.append((token.start(), token.end(), str(terms[name])))
        elif name in terms:
            groups[-1].wanted.add(name)
        if token["brace"] or (token["prefix"] and not token["colon"]):
            previous, keyword = keyword, word
    text = template.text
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text + "\n" + _values(set(terms), terms) if trailing and terms else text


def _values(names: set[str], terms: Mapping[str, RdfTerm]) -> str:
    return "".join(f" VALUES ?{name} {{ {terms[name]} }} " for name in sorted(names))
