"""Read a wiki: a folder of Markdown, or a JSON export."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from kgeval.errors import KgevalError
from kgeval.io.structured import StructuredFile
from kgeval.io.text import composed, list_folder, name_as_text, read_text
from kgeval.language.values.dates import DATE_REMEDY, at_precision, parse_epoch, parse_period, why_not_a_date
from kgeval.limits import MAX_PAGE_BYTES, too_large
from kgeval.model.files import File, is_folder
from kgeval.model.output.results import Finding, Severity
from kgeval.model.periods import Period
from kgeval.model.wiki import PAGE_SUFFIXES, Fact, Link, Page, Wiki
from kgeval.read.wiki.facts import facts_in, footnotes_in
from kgeval.read.wiki.front_matter import WIKI_LINK, FrontMatter, scalars, split_front_matter
from kgeval.read.wiki.layouts import one_fact_each
from kgeval.read.wiki.markdown import Line, prose_lines
from kgeval.read.wiki.titles import title_heading

_FIELDS = {"title", "type", "aliases", "sources", "updated", "event_start", "event_end", "date_precision"}
_OTHER_SPELLINGS = {"alias": "aliases", "source": "sources", "last_updated": "updated", "modified": "updated"}
# What editors keep about a page or a block: no fact about the world.
_HOUSEKEEPING = re.compile(
    r"id|desc|created(_at)?|updated_at|tags|collapsed|heading|(logseq\.|query_|hl_|ls_|nav_|card_).*"
)
_FENCED = re.compile(
    r"(\s*)(`{3,}+|~{3,}+)[ \t]*+(?:markdown|md|yaml|text)?[ \t]*\n(.*\n)\2\s*", re.DOTALL | re.IGNORECASE
)
_LOGSEQ_COPIES = re.compile(r"(?:^|/)logseq/(?:bak|version-files)/")
# Chinese and Japanese have no spaces, so two of their characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w[^\s\u3040-\u9fff]*")
_BODY_KEYS = ("body", "content", "markdown")
_PAGE_KEYS = ("path", *_BODY_KEYS)


def read_wiki(path: File, leave_out: File | None = None) -> Wiki:
    """Read a folder, a page or an export. `leave_out` is the folder of sources, which may lie inside the wiki's."""
    refused: list[Finding] = []
    if is_folder(path):
        readers, refused = _read_folder(path, leave_out if isinstance(leave_out, Path) else None)
    elif path.suffix.lower() in PAGE_SUFFIXES:
        readers = [_read_page(name_as_text(path.name), read_text(path, MAX_PAGE_BYTES))]
    else:
        readers = _read_export(StructuredFile(path))
    findings = (*refused, *(finding for each in readers for finding in each.findings))
    return Wiki(tuple(each.page for each in readers), findings)


def _read_folder(folder: Path, leave_out: Path | None) -> tuple[list["_PageReader"], list[Finding]]:
    inner = leave_out.resolve() if leave_out and folder.resolve() in leave_out.resolve().parents else None

    def name_of(file: Path) -> str:
        return "/".join(map(name_as_text, file.relative_to(folder).parts))

    def is_page(file: Path) -> bool:
        is_a_source = inner and file.parent.resolve().is_relative_to(inner)
        return not is_a_source and not _LOGSEQ_COPIES.search(file.as_posix())

    listing = list_folder(folder, PAGE_SUFFIXES, recursive=True)
    readers: dict[str, _PageReader] = {}
    for file in filter(is_page, listing.files):
        if name_of(file) in readers:
            raise KgevalError("has the name of another page, with its accents stored differently", "Keep one.", file)
        readers[name_of(file)] = _read_file(file, name_of(file))
    refused = [
        Finding(rule="page_unreadable", severity="error", file=name_of(file), message=f"This {error.advice}")
        for error in listing.refused
        if is_page(file := Path(error.file or folder))
    ]
    return list(readers.values()), refused


def _read_file(file: Path, name: str) -> "_PageReader":
    try:
        return _read_page(name, read_text(file, MAX_PAGE_BYTES))
    except KgevalError as error:
        return _unreadable_page(name, error)


def _read_page(name: str, text: str, given: FrontMatter | None = None) -> "_PageReader":
    if len(text) > MAX_PAGE_BYTES:
        return _unreadable_page(name, KgevalError(too_large(MAX_PAGE_BYTES), "Split it."))
    try:
        return _PageReader(name, text, given)
    except KgevalError as error:
        return _unreadable_page(name, error)


def _unreadable_page(name: str, error: KgevalError) -> "_PageReader":
    reader = _PageReader(name, "")
    reader.note("page_unreadable", "error", error.line or 1, f"This page {error.advice}")
    return reader


def _read_export(file: StructuredFile) -> list["_PageReader"]:
    pages = file.data.get("pages") if isinstance(file.data, dict) else None
    if not isinstance(pages, list):
        remedy = 'Give a folder of Markdown, or {"pages": [{"path", "body"}, …]}.'
        raise file.error((), "is not a wiki's export", remedy)
    readers: dict[str, _PageReader] = {}
    for index, written in enumerate(pages):
        pairs = written.items() if isinstance(written, dict) else ()
        page = {key.lower() if key.lower() in _PAGE_KEYS else key: item for key, item in pairs}
        if not isinstance(page.get("path"), str) or not page["path"].strip() or page["path"] in readers:
            raise file.error(("pages", index), "this page has no path of its own", "Give each page a different `path`.")
        bodies = [page[key] for key in _BODY_KEYS if page.get(key)]
        if not all(isinstance(body, str) and body == bodies[0] for body in bodies):
            raise file.error(("pages", index), "this page's body is not one text", "Give its Markdown as `body`.")
        given = {key: (scalars(value), 1) for key, value in page.items() if key not in _PAGE_KEYS}
        readers[page["path"]] = _read_page(page["path"], "".join(bodies[:1]), FrontMatter(given))
    return [readers[path] for path in sorted(readers)]


class _PageReader:
    def __init__(self, path: str, text: str, given: FrontMatter | None = None) -> None:
        self._path = path
        self._slug = Page(path=path, title="").slug
        self.findings: list[Finding] = []
        self._fields: dict[str, tuple[list[str], int]] = {}
        self._facts: list[Fact] = []
        self._links: list[Link] = []
        # Text that was copied from a web page has no-break spaces, after which `#` and `-` mark nothing.
        matter, body = split_front_matter(self._unfenced(composed(text).removeprefix("\ufeff").replace("\u00a0", " ")))
        for line, problem in matter.faults:
            message = f"In the front matter, {problem}. Put quotes round such values."
            self.note("front_matter_invalid", "warning", line, message)
        for key, (values, line) in ((given.values if given else {}) | matter.values).items():
            self._take_property(key, values, line)
        lines = list(prose_lines(body))
        self._footnotes = footnotes_in(body)
        self._take_lines(lines)
        self.page = self._page(lines)

    def note(self, rule: str, severity: Severity, line: int, message: str, value: str | None = None) -> None:
        slug, file = self._slug, self._path
        self.findings.append(
            Finding(rule=rule, severity=severity, document=slug, file=file, line=line, value=value, message=message)
        )

    def _unfenced(self, text: str) -> str:
        found = _FENCED.fullmatch(text)
        opens_as_page = found and (found[3].lstrip().startswith(("---", "# ")) or f"\n{found[2]}" not in found[3])
        if not found or not opens_as_page:
            return text
        line = found[1].count("\n") + 1
        self.note("code_fence", "warning", line, "The whole page is inside a code fence. Remove the fence.", found[2])
        return "\n" * line + found[3]

    def _take_property(self, written: str, values: list[str], line: int) -> None:
        key = _field_name(written)
        if key in ("aliases", "sources"):
            items = _items(values[0]) if len(values) == 1 else values
            values = [item.strip() for item in items]
        if key in _FIELDS:
            self._fields[key] = ([WIKI_LINK.sub(r"\1", value) for value in values if value], line)
        if key == "aliases":
            return
        for value in values:
            links = tuple(Link(inner, line) for inner in WIKI_LINK.findall(value))
            self._links += links
            if (key not in _FIELDS or (links and key == "type")) and not _HOUSEKEEPING.fullmatch(key):
                self._facts.append(Fact(written, value, line, links=links, is_property=True))

    def _take_lines(self, lines: list[Line]) -> None:
        # Logseq keeps a page's properties in its first block.
        in_first_block, statements = True, []
        for line in lines:
            key, separator, value = line.text.partition("::")
            in_first_block = in_first_block and bool(separator) and " " not in key
            if in_first_block and _field_name(key) in _FIELDS:
                self._take_property(key, [value.strip()], line.number)
            else:
                self._links += line.links
                statements.append(line)
        for line in one_fact_each(statements):
            try:
                facts = facts_in(line, self._footnotes)
            except KgevalError as error:
                self.note("fact_unreadable", "error", line.number, f"This fact {error.advice}")
                continue
            if "::" in line.text:
                facts = [fact for fact in facts if not _HOUSEKEEPING.fullmatch(_field_name(fact.key))]
            self._facts += facts

    def _page(self, lines: list[Line]) -> Page:
        name = unquote(PurePosixPath(self._slug).name).replace("___", "/")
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
