"""Query files: a header of comments, shared parts, and `$name` parameters that take RDF terms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

from propcache import cached_property

from kgeval.bundled import QUERIES
from kgeval.graph.iris import PREFIXES, RdfTerm
from kgeval.language.entity_types import kinds_by_type

_INCLUDE = re.compile(r"^([ \t]*)# include: (\w+)\n", re.MULTILINE)
_SETTING = re.compile(r"#\s*(expect|documents|dimension|param|about|severity|message):\s*(.*)")
# A string, an IRI or an escaped character: where a `$`, a `#` or a brace means nothing.
QUOTED = (
    r'"""(?:[^\\]|\\.)*?"""|"(?:[^"\\\n]|\\.)*"|'
    r"'''(?:[^\\]|\\.)*?'''|'(?:[^'\\\n]|\\.)*'|"
    r'<[^<>"{}|^`\\\s]*>|\\.'
)
_TOKEN = re.compile(
    QUOTED + r"|(?P<comment>#[^\n]*)|(?P<sign>[$?])(?P<variable>\w+)|(?P<brace>[{}])"
    r"|(?P<declared>(?i:PREFIX)\s+)?(?P<prefix>[A-Za-z][\w-]*+)(?P<colon>:[\w-]*)?",
    re.DOTALL,
)


@dataclass(frozen=True)
class QueryTemplate:
    name: str
    text: str

    @cached_property
    def _header(self) -> list[str]:
        lines = (line.strip() for line in self.text.strip().splitlines())
        return list(takewhile(lambda line: not line or line.startswith("#"), lines))

    @cached_property
    def _prose(self) -> list[str]:
        return [line.lstrip("# ") for line in self._header if line and not _SETTING.match(line)]

    @property
    def purpose(self) -> str:
        """The first line of the header."""
        return next(iter(self._prose), "")

    @property
    def description(self) -> str:
        return " ".join(self._prose)

    def settings(self, key: str) -> list[str]:
        """Return the value of each `# key: value` line of the header."""
        return [found[2] for line in self._header if (found := _SETTING.match(line)) and found[1] == key]

    @cached_property
    def tokens(self) -> tuple[re.Match[str], ...]:
        return tuple(token for token in _TOKEN.finditer(self.text) if not token["comment"])

    def bind(self, terms: Mapping[str, RdfTerm]) -> str:
        """Return the query with each `$name` that has a term replaced by that term, serialised.

        Oxigraph's own `substitutions` are hidden from its planner, and other engines have none.
        """
        pieces = list(self._pieces)
        pieces[1::2] = (str(terms[name]) if name in terms else f"${name}" for name in pieces[1::2])
        return "".join(pieces)

    @cached_property
    def _pieces(self) -> tuple[str, ...]:
        """Text and parameter names, in turn."""
        pieces, position = [], 0
        for token in self.tokens:
            if token["sign"] == "$":
                pieces += [self.text[position : token.start()], token["variable"]]
                position = token.end()
        return (*pieces, self.text[position:])


@cache
def bundled_query(name: str, swaps: tuple[tuple[str, str], ...] = ()) -> QueryTemplate:
    """Return a query that kgeval runs itself, with its parts included and without its comments.

    Each of `swaps` names a part, and another to include in its place.
    """
    text = (QUERIES / f"{name}.rq").read_text(encoding="utf-8")
    for part, other in swaps:
        text = text.replace(f"# include: {part}\n", f"# include: {other}\n")
    bare = _TOKEN.sub(lambda token: "" if token["comment"] else token[0], _with_parts(text))
    lines = (line.rstrip() for line in declare_prefixes(bare).splitlines())
    return QueryTemplate(name, "\n".join(filter(None, lines)))


def bundled_text(path: Path) -> str:
    return _with_parts(path.read_text(encoding="utf-8"))


def declare_prefixes(query: str, prefixes: Mapping[str, str] = PREFIXES) -> str:
    """Return the query, led by a declaration of each preloaded prefix that it uses and does not declare."""
    prefixed = [token for token in _TOKEN.finditer(query) if token["colon"]]
    declared = {token["prefix"] for token in prefixed if token["declared"]}
    missing = sorted(({token["prefix"] for token in prefixed} & prefixes.keys()) - declared)
    return "".join(f"PREFIX {prefix}: <{prefixes[prefix]}>\n" for prefix in missing) + query


def _with_parts(text: str) -> str:
    def part(found: re.Match[str]) -> str:
        lines = _with_parts(_part(found[2]))
        return "".join(found[1] + line for line in lines.splitlines(keepends=True))

    return _INCLUDE.sub(part, text)


def _part(name: str) -> str:
    """One part is made from a word list, so that queries and Python go by the same list."""
    if name == "kinds_of_type":
        # As one text: Oxigraph would join a table of VALUES to the pages in quadratic time.
        pairs = "|".join(f"{entity_type}={kind}" for entity_type, kind in kinds_by_type().items())
        return f'BIND ("|{pairs}|" AS ?kinds)\n'
    return (QUERIES / "parts" / f"{name}.part").read_text(encoding="utf-8")
