"""Split a document into sentences, each with what it stands under: a heading, a list's lead-in, a table's header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, zip_longest

from msgspec import Struct
from propcache import cached_property

from kgeval.language.sentences import sentence_spans
from kgeval.language.words import FUNCTION_WORDS, identifier_words, root
from kgeval.model.claims import Document

_ITEM = re.compile(r"\s*(?:[-*+•–]|\(?(?:\d{1,3}|[a-z])[.)])\s+")
_HEADING = re.compile(r"\s*#{1,6} +")
_KEY = re.compile(r"\s*\**[A-Z][\w /-]{0,30}\**:")
_RULE = re.compile(r"\s*(?:={3,}|-{3,})\s*")
_GAP = re.compile(r"\t+|\s{2,}")
_MARKUP = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])|`+|\*\*|(?<!\w)[_*](?=\w)|(?<=\w)[_*](?!\w)")
_HTML_ROW = re.compile(r"<tr\b(?:(?!</?tr\b).){0,5000}+", re.DOTALL)
_HTML_ROW_BEFORE_ANOTHER = re.compile(r"</tr>(?=[^\n]{0,100}?<tr\b)")
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]{0,200}>")
_HTML_TAG = re.compile(
    r"</?(?:a|b|i|p|u|em|br|hr|h\d|t[dhr]|table|t(?:head|body|foot)|div|span|strong|[uo]l|li|code|su[bp])\b[^<>\n]{0,500}>"
)
# A word that was broken at the end of a line.
_BROKEN = re.compile(r"(?<=[a-z]{2})-[ \t]*\n\s*(?=[a-z]{2})")
_MAY_HAVE_MARKUP = re.compile(r"[\[`*_\n]")
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W\d]+)?")
# In characters. A longer sentence is divided, so that any one fits a passage.
_LONGEST = 700
# A line shorter than this was not wrapped: it ended where its writer ended it.
_WRAPPED_FROM = 50


class Token(Struct, frozen=True, gc=False):
    """A word that carries meaning."""

    root: str
    start: int
    end: int


@dataclass(eq=False)
class Sentence:
    document: Document
    start: int
    end: int
    # On one line and without markup. A table's row reads "Header: cell; Header: cell".
    text: str
    heading: "Sentence | None" = None
    lead_in: "Sentence | None" = None
    # For a table's row: the table's first row, and each cell with its column's header.
    header: "Sentence | None" = None
    cells: tuple[tuple[str, str], ...] = ()
    is_heading: bool = False
    # Its place among the sentences of a source.
    number: int = 0

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.text)

    @cached_property
    def roots(self) -> frozenset[str]:
        return roots_in(self.text)

    @cached_property
    def roots_above(self) -> frozenset[str]:
        """The roots of its heading and of its list's lead-in."""
        if self.heading and self.lead_in:
            return self.heading.roots | self.lead_in.roots
        above = self.heading or self.lead_in
        return above.roots if above else frozenset()

    @property
    def context(self) -> list["Sentence"]:
        return [each for each in (self.heading, self.lead_in) if each]


def tokens_of(text: str) -> list[Token]:
    return [Token(each, *found.span()) for found in _TOKEN.finditer(text) for each in _roots_of(found[0])]


def roots_in(text: str) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(_roots_of, _TOKEN.findall(text))))


@lru_cache(maxsize=65536)
def _roots_of(word: str) -> tuple[str, ...]:
    parts = identifier_words(word[:-2] if word.endswith(("'s", "’s")) else word)
    is_initialism = len(word) > 1 and word.isupper()
    meaningful = (part for part in parts if is_initialism or part not in FUNCTION_WORDS)
    return tuple(part.lstrip("0") or "0" if part.isdigit() else root(part) for part in meaningful)


def sentences_of(document: Document) -> list[Sentence]:
    return _Splitter(document).sentences


class _Splitter:
    def __init__(self, document: Document) -> None:
        self.sentences: list[Sentence] = []
        self._document = document
        self._heading: Sentence | None = None
        self._lead_in: Sentence | None = None
        self._header: Sentence | None = None
        self._columns: list[str] | None = None
        # The paragraph or list item that is being gathered: its start, its end, and whether it is an item.
        self._block: tuple[int, int, bool] | None = None
        self._text = _with_html_rows_as_lines(document.text)
        lines = list(re.finditer(r"(?m)^.*$", self._text))
        for number, line in enumerate(lines):
            above = lines[number - 1][0] if number else ""
            below = lines[number + 1][0] if number + 1 < len(lines) else ""
            self._take(line, above, below)
        self._close_block()

    def _take(self, line: re.Match[str], above: str, below: str) -> None:
        text = line[0].strip()
        is_row = text.startswith("|") or text.count(" | ") > 1 or _has_columns(text)
        item = _ITEM.match(line[0])
        has_words = bool(_TOKEN.search(text)) and not text.startswith("```")
        is_heading = bool(_HEADING.match(text)) or (not self._block and _is_plain_heading(text, above, below))
        if self._block and has_words and not (is_row or item or is_heading) and _is_wrapped(above, text):
            self._block = (self._block[0], line.end(), self._block[2])
            return
        self._close_block()
        self._columns = self._columns if "|" in text or is_row else None
        if not has_words:
            return
        if is_row:
            self._take_row(line)
        elif is_heading:
            self._heading = self._lead_in = None
            self._heading = self._add(line.start(), line.end(), _plain(text.strip("# ")))
            self._heading.is_heading = True
        else:
            self._block = (line.start() + (item.end() if item else 0), line.end(), bool(item))

    def _take_row(self, line: re.Match[str]) -> None:
        text = line[0].strip()
        cells = [_plain(cell) for cell in (text.strip("|").split("|") if "|" in text else _GAP.split(text))]
        if self._columns is None and len("".join(cells)) <= _LONGEST:
            self._columns = cells
            self._header = self._add(line.start(), line.end(), "; ".join(filter(None, cells)))
            return
        pairs = tuple((name, cell) for name, cell in zip_longest(self._columns or (), cells, fillvalue="") if cell)
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs)
        if len(text) > _LONGEST:
            self._block = (line.start(), line.end(), True)
            self._close_block()
        else:
            row = self._add(line.start(), line.end(), text)
            row.header, row.cells = self._header, pairs

    def _close_block(self) -> None:
        if self._block is None:
            return
        (start, end, is_item), self._block = self._block, None
        self._lead_in = self._lead_in if is_item else None
        text = self._text[start:end]
        for first, last in sentence_spans(text):
            for piece in _pieces(text, first, last):
                self._add(start + piece[0], start + piece[1], _plain(text[piece[0] : piece[1]]))
        if text.rstrip("* ").endswith(":") and self.sentences:
            self._lead_in = self.sentences[-1]

    def _add(self, start: int, end: int, text: str) -> Sentence:
        written = self._document.text[start:end]
        start += len(written) - len(written.lstrip())
        self.sentences.append(Sentence(self._document, start, end, text, self._heading, self._lead_in))
        return self.sentences[-1]


def _with_html_rows_as_lines(text: str) -> str:
    """Return a text of the same length, with each row of an HTML table as one line with bars, and no tags."""

    def as_a_line(row: re.Match[str]) -> str:
        return _HTML_CELL.sub(lambda tag: "|".ljust(len(tag[0])), row[0].replace("\n", " "))

    if "</" not in text:
        return text
    in_lines = _HTML_ROW_BEFORE_ANOTHER.sub("\n    ", _HTML_ROW.sub(as_a_line, text))
    return _HTML_TAG.sub(lambda tag: " " * len(tag[0]), in_lines)


def _has_columns(text: str) -> bool:
    """Return whether a line is a row of a table that is laid out with tabs or spaces."""
    cells = _GAP.split(text)
    return len(cells) > 2 and (text.count("\t") > 1 or all(len(cell.split()) <= 4 for cell in cells))


def _is_plain_heading(text: str, above: str, below: str) -> bool:
    """Return whether a line with no # is a heading: underlined, or short and alone with no full stop."""
    if _ITEM.match(text) or len(text) > 80:
        return False
    is_alone = not above.strip() and not below.strip() and text[-1:].isalnum() and not _KEY.match(text)
    return bool(_RULE.fullmatch(below)) or (is_alone and len(text.split()) <= 8)


def _is_wrapped(above: str, text: str) -> bool:
    if _KEY.match(text) and (_KEY.match(above) or above.rstrip()[-1:] in ".!?"):
        return False
    ends_open = above.rstrip().endswith(",") or above.split()[-1].lower() in FUNCTION_WORDS
    return text[0].islower() or len(above) >= _WRAPPED_FROM or ends_open


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _LONGEST:
        cuts = (text.rfind(mark, start + _LONGEST // 3, start + _LONGEST) for mark in ("\n\n", "; ", ", ", " "))
        cut = next((at + 1 for at in cuts if at > 0), start + _LONGEST)
        yield start, cut
        start = cut
    yield start, end


def _plain(text: str) -> str:
    if _MAY_HAVE_MARKUP.search(text):
        text = _MARKUP.sub(lambda found: found[1] or "", _BROKEN.sub("", text))
    return " ".join(text.split())
