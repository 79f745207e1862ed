"""Read one page: its properties, facts, statements and links."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.io.text import composed
from kgeval.language.values.dates import DATE_REMEDY, at_precision, parse_epoch, parse_period, why_not_a_date
from kgeval.language.word_lists import word_set
from kgeval.model.output.results import Finding, Severity
from kgeval.model.periods import Period
from kgeval.model.wiki import Citation, Fact, Link, Page
from kgeval.read.wiki.citations import footnote_texts, is_footnote_definition, sources_listed
from kgeval.read.wiki.facts import facts_in, footnotes_in
from kgeval.read.wiki.front_matter import WIKI_LINK, FrontMatter, split_front_matter
from kgeval.read.wiki.layouts import one_fact_each
from kgeval.read.wiki.markdown import Line, prose_lines
from kgeval.read.wiki.statements import StatementReader, label_of
from kgeval.read.wiki.titles import title_heading
from kgeval.read.wiki.values import plain_text

_FIELDS = {"title", "type", "aliases", "sources", "updated", "event_start", "event_end", "date_precision"}
_OTHER_SPELLINGS = {"alias": "aliases", "source": "sources", "last_updated": "updated", "modified": "updated"}
# What editors keep about a page or a block: no fact about the world.
_HOUSEKEEPING = re.compile(
    r"id|desc|created(_at)?|updated_at|tags|collapsed|heading|(logseq\.|query_|hl_|ls_|nav_|card_).*"
    r"|cssclass(es)?|publish|permalink|image|cover"
)
_NO_FACTS = {"summary", "sources", "source", "last updated"}
_FENCED = re.compile(
    r"(\s*)(`{3,}+|~{3,}+)[ \t]*+(?:markdown|md|yaml|text)?[ \t]*\n(.*\n)\2\s*", re.DOTALL | re.IGNORECASE
)
_FENCED_MATTER = re.compile(
    r"\s*(?P<fence>`{3,}|~{3,})[ \t]*(?i:ya?ml|markdown|md)?[ \t]*\n(?:---[ \t]*\n)?"
    r"(?P<keys>(?:(?:\w[\w -]*:|[ \t]|- ).*\n){1,200}+)(?:---[ \t]*\n)?(?:(?P=fence)[ \t]*(?:\n|$))?"
)
# Chinese and Japanese have no spaces, so two of their characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w[^\s\u3040-\u9fff]*")


class PageReader:
    def __init__(self, path: str, text: str, given: FrontMatter | None = None) -> None:
        self._path = path
        self._slug = Page(path=path, title="").slug
        self.findings: list[Finding] = []
        self._fields: dict[str, tuple[list[str], int]] = {}
        self._facts: list[Fact] = []
        self._links: list[Link] = []
        self._citations: list[Citation] = []
        # Text that was copied from a web page has no-break spaces, after which `#` and `-` mark nothing.
        self._text = composed(text).removeprefix("\ufeff").replace("\u00a0", " ")
        matter, body = split_front_matter(self._unfenced(self._text))
        for line, problem in matter.faults:
            self.note("front_matter_invalid", "warning", line, problem)
        self._lists = matter.lists
        for key, (values, line) in ((given.values if given else {}) | matter.values).items():
            self._take_property(key, values, line)
        lines = list(prose_lines(body))
        self._footnotes = footnotes_in(body)
        in_the_body = self._take_lines(lines)
        self.page = self._page(lines, StatementReader(in_the_body, footnote_texts(body)))

    def note(self, rule: str, severity: Severity, line: int, message: str, value: str | None = None) -> None:
        slug, file = self._slug, self._path
        self.findings.append(
            Finding(rule=rule, severity=severity, document=slug, file=file, line=line, value=value, message=message)
        )

    def _unfenced(self, text: str) -> str:
        found = _FENCED.fullmatch(text)
        opens_as_page = found and (found[3].lstrip().startswith(("---", "# ")) or f"\n{found[2]}" not in found[3])
        if not found or not opens_as_page:
            return self._with_front_matter_unfenced(text)
        line = found[1].count("\n") + 1
        self.note("code_fence", "warning", line, "The whole page is inside a code fence. Remove the fence.", found[2])
        return "\n" * line + found[3]

    def _with_front_matter_unfenced(self, text: str) -> str:
        found = _FENCED_MATTER.match(text)
        if not found or _FIELDS.isdisjoint(map(_field_name, re.findall(r"(?m)^(\w+):", found["keys"]))):
            return text
        line = text.count("\n", 0, found.start("fence")) + 1
        message = "The front matter is inside a code fence. Remove the fence, and put --- above and below the keys."
        self.note("code_fence", "warning", line, message, found["fence"])
        above, below = (
            text.count("\n", *span) for span in ((0, found.start("keys")), (found.end("keys"), found.end()))
        )
        closing = "---" + "\n" * below if below else "---"
        return "\n" * (above - 1) + f"---\n{found['keys']}{closing}{text[found.end() :]}"

    def _take_property(self, written: str, values: list[str], line: int) -> None:
        key, listed = _field_name(written), values
        if key in ("aliases", "sources"):
            is_whole = len(values) != 1 or (key == "aliases" and written in self._lists)
            values = [item.strip() for item in (values if is_whole else _items(values[0]))]
        if key.replace("_", " ") in word_set("wikis.source_labels"):
            self._citations += (each for value in listed for each in sources_listed(value, line))
        if key in _FIELDS:
            self._fields[key] = ([WIKI_LINK.sub(r"\1", value) for value in values if value], line)
        if key == "aliases":
            return
        for value in values:
            links = tuple(Link(inner, line) for inner in WIKI_LINK.findall(value))
            self._links += links
            if (key not in _FIELDS or (links and key == "type")) and not _HOUSEKEEPING.fullmatch(key):
                self._facts.append(Fact(written, value, line, links=links, is_property=True))

    def _take_lines(self, lines: list[Line]) -> list[Line]:
        """Take the links and facts of the body, and return its lines but for those that are the page's properties."""
        # Logseq keeps a page's properties in its first block.
        in_first_block, kept = True, []
        for line in lines:
            key, separator, value = line.text.partition("::")
            in_first_block = in_first_block and bool(separator) and " " not in key
            if in_first_block and _field_name(key) in _FIELDS:
                self._take_property(key, [value.strip()], line.number)
            elif separator and _HOUSEKEEPING.fullmatch(_field_name(key)):
                self._links += line.links
            else:
                self._links += line.links
                kept.append(line)
        heading = ""
        for line in one_fact_each(kept):
            heading = plain_text(line.text) if line.heading_level else heading
            # In an outline, `key:: value` is a property of the bullet that it stands in.
            is_in_a_bullet = "::" in line.text and line.is_nested and line.number > line.block
            self._take_facts(line, f"line {line.block}" if is_in_a_bullet else heading)
        return kept

    def _take_facts(self, line: Line, under: str) -> None:
        label, rest = label_of(line.text)
        if label == "last updated" and not self._values("updated") and parse_period(rest.strip("*_ .")):
            self._fields["updated"] = ([rest.strip("*_ .")], line.number)
        if (label in _NO_FACTS and "::" not in line.text) or is_footnote_definition(line.text):
            return
        try:
            facts = facts_in(line, self._footnotes)
        except KgevalError as error:
            self.note("fact_unreadable", "error", line.number, f"This fact {error.advice}")
            return
        if "::" in line.text:
            facts = [fact for fact in facts if not _HOUSEKEEPING.fullmatch(_field_name(fact.key))]
        self._facts += (replace(fact, under=under) for fact in facts)

    def _page(self, lines: list[Line], prose: StatementReader) -> Page:
        name = unquote(PurePosixPath(self._slug).name).replace("___", "/")
        is_a_list = not word_set("wikis.lists_of_pages").isdisjoint((name.lower(), (self._first("type") or "").lower()))
        return Page(
            path=self._path,
            title=", ".join(self._values("title")) or title_heading(lines) or name,
            type=self._first("type"),
            aliases=tuple(self._values("aliases")),
            sources=tuple(each.strip("[]") for each in self._values("sources")),
            updated=self._date("updated"),
            event_start=self._event_date("event_start"),
            event_end=self._event_date("event_end"),
            facts=tuple(self._facts),
            links=tuple(self._links),
            words=sum(len(_WORD.findall(line.text)) for line in lines if not line.heading_level),
            statements=() if is_a_list else tuple(prose.statements),
            is_a_list=is_a_list,
            citations=(*self._citations, *(() if is_a_list else prose.page_citations)),
            headings=tuple(line.text for line in lines if line.heading_level),
            text=self._text,
        )

    def _values(self, key: str) -> list[str]:
        return self._fields.get(key, ([], 0))[0]

    def _first(self, key: str) -> str | None:
        return next(iter(self._values(key)), None)

    def _date(self, key: str) -> Period | None:
        text = self._first(key)
        if text is None:
            return None
        period = parse_period(text) or parse_epoch(text)
        if period is None:
            message = f"{key}: {why_not_a_date(text)}. {DATE_REMEDY}"
            self.note("date_unreadable", "warning", self._fields[key][1], message, text)
        return period

    def _event_date(self, key: str) -> Period | None:
        period, precision = self._date(key), self._first("date_precision")
        if period is None or precision is None:
            return period
        cut = at_precision(period, precision.lower())
        if cut is None:
            message = f"date_precision is not year, quarter, month or day, or is finer than {key}. It was not used."
            self.note("date_unreadable", "warning", self._fields["date_precision"][1], message, precision)
        return cut or period


def _field_name(key: str) -> str:
    name = re.sub(r"[\s-]+", "_", key.strip().lower())
    return _OTHER_SPELLINGS.get(name, name)


def _items(value: str) -> list[str]:
    """Split a value at its commas, as in `sources: DOC-01, DOC-02`. `Ruiz, Ana` is also kept whole."""
    items = re.split(r",(?![^\[\]]{0,200}+\]\])", value)
    return [*items, value] if re.fullmatch(r"[^,\[\d]+, [^,\[\d]+", value) else items
