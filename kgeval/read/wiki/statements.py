"""Read a page's sentences, bullets and table rows as statements, each with what it stands under and cites."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from msgspec.structs import replace

from kgeval.language.sentences import sentence_spans
from kgeval.language.word_lists import any_of, word_set
from kgeval.model.wiki import Citation, WikiStatement
from kgeval.read.wiki.citations import is_footnote_definition, sources_listed, split_citations
from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.layouts import without_comments
from kgeval.read.wiki.markdown import Line
from kgeval.read.wiki.values import MARKDOWN_LINK, plain_text

_LABELLED = re.compile(r"[*_]{0,2}(?P<label>[\w ()-]{1,30}?)[*_]{0,2} ?::?[*_]{0,2}(?:\s+(?P<rest>.*)|$)", re.DOTALL)
_POINTS_ELSEWHERE = re.compile(rf"(?i)\W*{any_of('wikis.pointers')}\b")
_STRUCK = re.compile(r"~~.+?~~|<(del|s)>.+?</\1>", re.DOTALL)
_STRIKE_MARK = re.compile("~~|</?(?:del|s)>")
_CALLOUT = re.compile(r"^\[![\w-]+\][+-]?|^\[[xX]\] ")


@dataclass
class _Section:
    level: int
    title: str
    citations: list[Citation] = field(default_factory=list)


def label_of(text: str) -> tuple[str, str]:
    """Return "sources" and "a.md" for `**Sources**: a.md`. A line with no label has an empty one."""
    found = _LABELLED.match(text)
    return (found["label"].strip().lower().replace("_", " "), found["rest"] or "") if found else ("", text)


class StatementReader:
    def __init__(self, lines: Sequence[Line], footnotes: Mapping[str, str]) -> None:
        self.page_citations: list[Citation] = []
        self._footnotes = footnotes
        self._sections = [_Section(0, "")]
        self._read: list[tuple[WikiStatement, list[_Section]]] = []
        # Where the statements start that a citation on a line of its own would be for.
        self._uncited_from = 0
        self._columns: list[str] = []
        # The paragraphs above that may lead into a list, each with its depth.
        self._lead_ins: list[tuple[int, str]] = []
        for _, block in groupby(without_comments(lines), key=lambda line: line.block):
            self._take_block(list(block))

    @property
    def statements(self) -> Iterator[WikiStatement]:
        for statement, sections in self._read:
            nearest = next((each.citations for each in reversed(sections) if each.citations), ())
            yield replace(statement, section_citations=statement.section_citations or tuple(nearest))

    def _take_block(self, lines: list[Line]) -> None:
        first = lines[0]
        self._lead_ins = [each for each in self._lead_ins if each[0] < first.depth or first.cell]
        above = [label_of(f"{text.rstrip(':')}:")[0] for text in (self._sections[-1].title, self._lead_in)]
        if first.heading_level:
            self._open_section(first)
        elif first.cell == "th":
            self._columns = [plain_text(line.text) for line in lines]
        elif not word_set("wikis.source_labels").isdisjoint(above):
            listed = (each for line in lines for each in sources_listed(line.text, line.number))
            # Among the sources there may be a remark on them, or a book's title.
            self._take_sources([replace(each, form="link") if " " in each.written else each for each in listed])
        elif not word_set("wikis.navigation").isdisjoint(above):
            return
        elif first.cell:
            self._take_row(lines)
        else:
            for paragraph in _paragraphs(lines):
                self._take_paragraph(paragraph)

    @property
    def _lead_in(self) -> str:
        return self._lead_ins[-1][1] if self._lead_ins else ""

    def _open_section(self, heading: Line) -> None:
        text, citations = split_citations(heading.text, heading.number, self._footnotes)
        outer = [each for each in self._sections if each.level < heading.heading_level]
        own = [each for each in citations if each.form != "link"]
        self._sections = [*outer, _Section(heading.heading_level, plain_text(text), own)]
        self._lead_ins, self._uncited_from = [], len(self._read)

    def _take_sources(self, citations: list[Citation]) -> None:
        self.page_citations += citations
        if self._sections[-1].level > 1:
            self._sections[-1].citations += citations

    def _take_row(self, cells: list[Line]) -> None:
        said, cited = [], []
        for column, cell in zip(self._columns, cells, strict=False):
            text, citations = split_citations(cell.text, cell.number, self._footnotes)
            if column.lower() in word_set("wikis.source_labels"):
                cited += citations or sources_listed(cell.text, cell.number)
            elif plain_text(text).strip("-–—"):
                said.append((column, text))
                cited += citations
        if any(_has_words_of_its_own(text) for _, text in said):
            row = "; ".join(f"{column}: {text}" if column else text for column, text in said)
            self._add(row, cells[0], cells[0].number, cells[0].number, cited, is_row=True)

    def _take_paragraph(self, lines: list[Line]) -> None:
        first, written = lines[0], "\n".join(line.text for line in lines)
        label, rest = label_of(written)
        if label in word_set("wikis.source_labels") and rest:
            return self._take_sources(sources_listed(rest, first.number))
        if label in word_set("wikis.housekeeping") | word_set("wikis.navigation") and rest:
            return None
        if label in word_set("wikis.summary_labels"):
            written = "\n" * written.removesuffix(rest).count("\n") + rest
        text, citations = split_citations(_CALLOUT.sub("", written), first.number, self._footnotes)
        if citations and not re.search(r"\w", text):
            return self._cite_what_is_above(citations)
        before = ""
        unmarked = _STRIKE_MARK.sub(lambda mark: " " * len(mark[0]), text)
        current = _STRUCK.sub(lambda struck: re.sub(".", " ", struck[0]), text)
        for start, end in sentence_spans(unmarked):
            is_struck = not re.search(r"\w", current[start:end])
            sentence = f"~~{unmarked[start:end]}~~" if is_struck else current[start:end]
            if _is_a_statement(sentence):
                ends = (start + len(sentence) - len(sentence.lstrip()), end)
                line, last = (first.number + text.count("\n", 0, each) for each in ends)
                self._add(sentence, first, line, last, citations, after=before)
            before = plain_text(sentence)
        if before.endswith(":") or first.is_nested:
            self._lead_ins.append((first.depth, before))
        return None

    def _cite_what_is_above(self, citations: list[Citation]) -> None:
        """A citation on a line of its own is for the lines above it, and otherwise for its section."""
        for place in range(self._uncited_from, len(self._read)):
            statement, sections = self._read[place]
            self._read[place] = (replace(statement, section_citations=tuple(citations)), sections)
        self._uncited_from = len(self._read)
        self._sections[-1].citations += citations

    def _add(
        self,
        written: str,
        first: Line,
        line: int,
        last: int,
        cited: list[Citation],
        after: str = "",
        is_row: bool = False,
    ) -> None:
        current = _STRUCK.sub("", written)
        is_struck = not re.search(r"\w", current)
        statement = WikiStatement(
            text=plain_text(_STRIKE_MARK.sub("", written) if is_struck else current),
            line=line,
            last_line=last,
            headings=tuple(each.title for each in self._sections if each.title),
            lead_in=self._lead_in,
            after=after,
            citations=tuple(cited),
            links=tuple(WIKI_LINK.findall(written)),
            is_row=is_row,
            ended=first.in_history or is_struck,
        )
        self._read.append((statement, self._sections))


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """Markdown joins lines that a writer meant apart: a line with a label or a citation of its own starts anew."""
    paragraph: list[Line] = []
    for line in lines:
        is_apart = line.text.startswith(("**", "(source", "[^")) or "::" in line.text or ":" in line.text.split(" ")[0]
        follows_a_citation = bool(paragraph) and re.search(r"(?i)(?:\(sources?:.*\)|\])\.?$", paragraph[-1].text)
        if paragraph and (is_apart or (follows_a_citation and line.text[:1].isupper())):
            yield paragraph
            paragraph = []
        if not is_footnote_definition(line.text):
            paragraph.append(line)
    if paragraph:
        yield paragraph


def _is_a_statement(sentence: str) -> bool:
    text = plain_text(sentence)
    is_a_pointer = _POINTS_ELSEWHERE.match(text) and (WIKI_LINK.search(sentence) or MARKDOWN_LINK.search(sentence))
    # A question, a task or an embed asserts nothing, and neither do a few words that only lead into a list.
    is_open = text.endswith("?") or text.startswith(("[ ]", "TODO", "{{", "![", "<")) or sentence.startswith("![")
    is_a_label = len(text.split()) < (6 if text.endswith(":") else 2)
    return _has_words_of_its_own(sentence) and not (is_a_pointer or is_open or is_a_label)


def _has_words_of_its_own(text: str) -> bool:
    return bool(re.search(r"\w", re.sub(r"\band\b", "", MARKDOWN_LINK.sub("", WIKI_LINK.sub("", text)))))
