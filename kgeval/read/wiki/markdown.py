"""The lines of a Markdown body that are prose, each with its links and whether it is history."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from kgeval.errors import KgevalError
from kgeval.limits import MAX_NESTING, MAX_OPEN_BRACKETS, TOO_DEEP
from kgeval.model.wiki import Link
from kgeval.read.wiki.front_matter import WIKI_LINK

_HISTORY = re.compile(
    r"(?is)^\W*(?:(?:change|revision|version|fact|edit) )?history(?: *[(:&/].*| and .*|\W*)$"
    r"|^\W*superseded\b|\bsuperseded\W*$"
)
_LOGSEQ_CODE = re.compile(
    r"#\+BEGIN_(SRC|QUERY|EXAMPLE|EXPORT)\b(?:(?!#\+BEGIN_\1).)*?#\+END_\1", re.DOTALL | re.IGNORECASE
)
# A list and its item are a level each.
_DEEPEST_BLOCK = 2 * MAX_NESTING


@dataclass
class Line:
    number: int
    # As written, but for the marks of its list, quote or heading.
    text: str
    # 0 if it is not a heading.
    heading_level: int
    in_history: bool
    # The blocks around it. A list and its item are one each.
    depth: int
    links: list[Link] = field(default_factory=list)
    # The first line of its paragraph; and, in a table, `th` or `td`.
    block: int = 0
    cell: str = ""

    @property
    def is_nested(self) -> bool:
        """Whether the line is inside a list, a quote or a table."""
        return self.depth > 1


def prose_lines(body: str) -> Iterator[Line]:
    _refuse_open_brackets(body)
    body = _LOGSEQ_CODE.sub(lambda block: "\n" * block[0].count("\n"), body)
    # In a table, the bar of [[ana|Ana]] would end the cell.
    body = WIKI_LINK.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), body)
    history_level = heading_level = None
    opened = ""
    for token, offset in _blocks(body, 0, 0):
        if token.type in ("heading_open", "heading_close"):
            heading_level = int(token.tag[1]) if token.nesting == 1 else None
        elif token.nesting == 1:
            opened = token.tag if token.tag in ("th", "td") else ""
        elif token.type == "inline" and token.map:
            if heading_level and (history_level is None or heading_level <= history_level):
                history_level = heading_level if _HISTORY.search(token.content) else None
            first = offset + token.map[0] + 1
            lines = [
                Line(
                    first + index,
                    text.strip(),
                    heading_level or 0,
                    history_level is not None,
                    token.level,
                    [],
                    first,
                    opened,
                )
                for index, text in enumerate(token.content.split("\n"))
            ]
            _add_links(token, lines)
            yield from lines


def _refuse_open_brackets(body: str) -> None:
    if body.count("[") <= MAX_OPEN_BRACKETS:
        return
    depth = 0
    for found in re.finditer(r"[\[\]]", body):
        depth = depth + 1 if found[0] == "[" else max(0, depth - 1)
        if depth > MAX_OPEN_BRACKETS:
            line = body.count("\n", 0, found.start()) + 1
            raise KgevalError(f"has over {MAX_OPEN_BRACKETS:,} square brackets open", "Close them.", line=line)


def _blocks(body: str, offset: int, level: int) -> Iterator[tuple[Token, int]]:
    for token in _parser().parse(body):
        if token.map and token.nesting == 1 and level + token.level > _DEEPEST_BLOCK:
            raise KgevalError(TOO_DEEP, "Flatten its lists and quotes.", line=offset + token.map[0] + 1)
        # An outline may be indented with no bullet above it, which Markdown takes for code.
        if token.type == "code_block" and token.map and token.content.lstrip().startswith("- "):
            inner = textwrap.dedent(token.content).lstrip(" \t")
            yield from _blocks(inner, offset + token.map[0], level + token.level)
        else:
            yield token, offset


def _add_links(inline: Token, lines: list[Line]) -> None:
    index, line_ends = 0, [found.end() for found in re.finditer("\n", inline.content)]
    for child in inline.children or ():
        if child.type == "wiki_link":
            index = bisect_right(line_ends, child.meta["position"])
        elif child.type in ("softbreak", "hardbreak"):
            index += 1
        line, address = lines[min(index, len(lines) - 1)], str(child.attrGet("href") or "")
        if child.type == "wiki_link":
            line.links.append(Link(child.content, line.number))
        elif found := WIKI_LINK.fullmatch(address):
            line.links.append(Link(found[1], line.number))
        elif address and not re.match(r"[a-zA-Z][\w+.-]*:|#|//|\(\(", address):
            line.links.append(Link(address, line.number, is_markdown=True))


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    # [[1]](https://…) is a Markdown link.
    if not found or state.src.startswith("(http", found.end()):
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.content, token.meta = found[1].replace("\\|", "|"), {"position": state.pos}
    state.pos = found.end()
    return True


@cache
def _parser() -> MarkdownIt:
    # Past maxNesting, markdown-it drops text silently. Links inside HTML blocks are links too.
    parser: Any = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_BLOCK + 4}).enable("table").disable("html_block")
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    parser.normalizeLink = str
    return parser  # type: ignore[no-any-return]
