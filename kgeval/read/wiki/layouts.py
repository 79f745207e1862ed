"""Bring the layouts in which pages give facts to one fact a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.markdown import Line

# Code comes first, since a comment's marks mean nothing inside it.
_COMMENT = re.compile(r"(?P<code>`[^`\n]*`)|<!--(?:(?!<!--).)*?-->|%%.*?%%", re.DOTALL)
_BOLD = r"\*\*[^*:\[\]]{1,80}"
_KEY_CELL = re.compile(rf"{_BOLD}:?\*\*:?|[^\W\d][\w-]*(?:\.[\w-]+)*\.[^\W\d]\w*")
_KEY_ALONE = re.compile(rf"{_BOLD}(?::\*\*|\*\*:)")
_NEXT_KEY = re.compile(rf" [|·•] (?={_KEY_ALONE.pattern})")
_INLINE_FIELD = re.compile(r"(?<!\[)\[([^\W\d][\w -]{0,60}:: (?:\[\[[^\[\]]+\]\]|[^\[\]])++)\]")


def one_fact_each(lines: Sequence[Line]) -> Iterator[Line]:
    for line in _with_their_keys(_rows_joined(without_comments(lines))):
        for text in _INLINE_FIELD.findall(line.text):
            yield replace(line, text=text)
        for text in _NEXT_KEY.split(_INLINE_FIELD.sub("", line.text)):
            yield line if text == line.text else replace(line, text=text)


def without_comments(lines: Sequence[Line]) -> Iterator[Line]:
    whole = "\n".join(line.text for line in lines)
    shown = _COMMENT.sub(lambda found: found["code"] or "\n" * found[0].count("\n"), whole)
    for line, text in zip(lines, shown.split("\n"), strict=False):
        yield line if text == line.text else replace(line, text=text.strip())


def _rows_joined(lines: Iterator[Line]) -> Iterator[Line]:
    """Join a table's row such as `| **Depth** | 45 m |` into a key and its value. Its cells share a line number."""
    for _, row in groupby(lines, key=lambda line: line.number):
        first, *rest = row
        if len(rest) == 1 and _KEY_CELL.fullmatch(first.text) and not _KEY_CELL.fullmatch(rest[0].text):
            yield replace(rest[0], text=f"**{first.text.strip('*:')}:** {rest[0].text}")
        else:
            yield from (first, *rest)


def _with_their_keys(lines: Iterator[Line]) -> Iterator[Line]:
    """Put a key such as `**Owners:**` before each link in the list under it."""
    key = None
    for line in lines:
        if _KEY_ALONE.fullmatch(line.text):
            key = line
        elif key and line.depth <= key.depth:
            key = None
        elif key and line.depth <= key.depth + 2 and WIKI_LINK.match(line.text):
            line = replace(line, text=f"{key.text} {line.text}")
        yield line
