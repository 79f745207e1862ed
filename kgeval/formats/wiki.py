"""Read a wiki: a folder of Markdown, or a JSON export."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from kgeval.errors import KgevalError
from kgeval.formats.front_matter import WIKI_LINK, FrontMatter, scalars, split_front_matter
from kgeval.formats.markdown import Line, prose_lines
from kgeval.formats.structured import StructuredFile
from kgeval.formats.text import composed, files_in, read_text
from kgeval.formats.wiki_facts import facts_in
from kgeval.model.periods import DATE_REMEDY, Period, at_precision, parse_epoch, parse_period, why_not_a_date
from kgeval.model.results import Finding, Severity
from kgeval.model.wiki import Fact, Link, Page, Wiki

PAGE_SUFFIXES = (".md", ".markdown")

_FIELDS = {"title", "type", "aliases", "sources", "updated", "event_start", "event_end", "date_precision"}
_OTHER_SPELLINGS = {"alias": "aliases", "source": "sources", "last_updated": "updated", "modified": "updated"}
# What editors keep about a page or a block: no fact about the world.
_HOUSEKEEPING = re.compile(
    r"id|desc|created(_at)?|updated_at|tags|collapsed|heading|(logseq\.|query_|hl_|ls_|nav_|card_).*"
)
_FENCED = re.compile(
    r"(\s*)(`{3,}|~{3,})[ \t]*(?:markdown|md|yaml|text)?[ \t]*\n(.*\n)\2\s*", re.DOTALL | re.IGNORECASE
)
_BODY_KEYS = ("body", "content", "markdown")


def read_wiki(path: Path, leave_out: Path | None = None) -> Wiki:
    """`leave_out` is the folder of source documents, which may lie inside the wiki's."""
    if path.is_dir():
        inner = leave_out.resolve() if leave_out and path.resolve() in leave_out.resolve().parents else None
        files = [file for file in page_files(path) if inner is None or inner not in file.resolve().parents]
        readers = [_read_file(file, file.relative_to(path).as_posix()) for file in files]
    elif path.suffix.lower() in PAGE_SUFFIXES:
        readers = [_PageReader(path.name, read_text(path))]
    else:
        readers = _read_export(StructuredFile(path))
    return Wiki(tuple(each.page for each in readers), tuple(finding for each in readers for finding in each.findings))


def page_files(folder: Path) -> list[Path]:
    files = files_in(folder, PAGE_SUFFIXES, recursive=True)
    return [file for file in files if not re.search(r"(^|/)logseq/(bak|version-files)/", file.as_posix())]


def _read_file(file: Path, name: str) -> "_PageReader":
    try:
        return _PageReader(name, read_text(file))
    except KgevalError as error:
        reader = _PageReader(name, "")
        reader.note("page_unreadable", "error", 1, f"This page {error.advice}")
        return reader


def _read_export(file: StructuredFile) -> list["_PageReader"]:
    pages = file.data.get("pages") if isinstance(file.data, dict) else None
    if not isinstance(pages, list):
        raise file.error(
            (), "is not a wiki's export", 'Give a folder of Markdown, or {"pages": [{"path", "body"}, …]}.'
        )
    readers: dict[str, _PageReader] = {}
    for index, page in enumerate(pages):
        if not isinstance(page, dict) or not isinstance(page.get("path"), str) or page["path"] in readers:
            raise file.error(("pages", index), "this page has no path of its own", "Give each page a different `path`.")
        body = "".join(str(page.get(key) or "") for key in _BODY_KEYS)
        given = {key: (scalars(value), 1) for key, value in page.items() if key not in ("path", *_BODY_KEYS)}
        readers[page["path"]] = _PageReader(page["path"], body, FrontMatter(given))
    return [readers[path] for path in sorted(readers)]


class _PageReader:
    def __init__(self, path: str, text: str, given: FrontMatter | None = None) -> None:
        self._path = composed(path).encode(errors="replace").decode()
        self.findings: list[Finding] = []
        self._fields: dict[str, tuple[list[str], int]] = {}
        self._facts: list[Fact] = []
        self._links: list[Link] = []
        matter, body = split_front_matter(self._unfenced(composed(text)))
        for line, problem in matter.faults:
            self.note(
                "front_matter_invalid",
                "warning",
                line,
                f"In the front matter, {problem}. Put quotes round such values.",
            )
        for key, (values, line) in ((given.values if given else {}) | matter.values).items():
            self._take_property(key, values, line)
        lines = list(prose_lines(body))
        self._take_lines(lines)
        self.page = self._page(lines)

    def note(self, rule: str, severity: Severity, line: int, message: str, value: str | None = None) -> None:
        slug = Page(path=self._path, title="").slug
        self.findings.append(
            Finding(
                rule=rule, severity=severity, document=slug, file=self._path, line=line, value=value, message=message
            )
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
            values = [part.strip() for value in values for part in _items(value, len(values) == 1)]
        if key in _FIELDS:
            self._fields[key] = ([WIKI_LINK.sub(r"\1", value) for value in values if value], line)
        for value in values if key != "aliases" else ():
            links = tuple(Link(inner, line) for inner in WIKI_LINK.findall(value))
            self._links += links
            if (key not in _FIELDS or (links and key == "type")) and not _HOUSEKEEPING.fullmatch(key):
                self._facts.append(Fact(written, value, line, links=links, is_property=True))

    def _take_lines(self, lines: list[Line]) -> None:
        # Logseq keeps a page's properties in its first block.
        in_first_block = True
        for line in lines:
            key, separator, value = line.text.partition("::")
            in_first_block = in_first_block and bool(separator) and " " not in key
            if in_first_block and _field_name(key) in _FIELDS:
                self._take_property(key, [value.strip()], line.number)
            else:
                self._links += line.links
                self._facts += (
                    fact
                    for fact in facts_in(line)
                    if not (separator and _HOUSEKEEPING.fullmatch(_field_name(fact.key)))
                )

    def _page(self, lines: list[Line]) -> Page:
        heading = next((WIKI_LINK.sub(r"\1", line.text).strip("*_ ") for line in lines[:1] if line.is_heading), None)
        name = unquote(PurePosixPath(Page(path=self._path, title="").slug).name).replace("___", "/")
        sources = tuple(each.strip("[]") for each in self._values("sources"))
        return Page(
            path=self._path,
            title=", ".join(self._values("title")) or heading or name,
            type=next(iter(self._values("type")), None),
            aliases=tuple(self._values("aliases")),
            sources=sources,
            updated=self._date("updated"),
            event_start=self._event_date("event_start"),
            event_end=self._event_date("event_end"),
            facts=tuple(self._facts),
            links=tuple(self._links),
            words=sum(
                len(re.findall(r"[\u3040-\u9fff]{1,2}|\w[^\s\u3040-\u9fff]*", line.text))
                for line in lines
                if not line.is_heading
            ),
        )

    def _values(self, key: str) -> list[str]:
        return self._fields.get(key, ([], 0))[0]

    def _date(self, key: str) -> Period | None:
        for text in self._values(key)[:1]:
            if period := parse_period(text) or parse_epoch(text):
                return period
            self.note(
                "date_unreadable",
                "warning",
                self._fields[key][1],
                f"{key}: {why_not_a_date(text)}. {DATE_REMEDY}",
                text,
            )
        return None

    def _event_date(self, key: str) -> Period | None:
        period, precision = self._date(key), next(iter(self._values("date_precision")), None)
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


def _items(value: str, may_be_a_list: bool) -> list[str]:
    """`alias:: Page, Pages` is two names; so is `sources: DOC-01, DOC-02`."""
    if not may_be_a_list:
        return [value]
    return re.split(r",(?![^\[]*\]\])", value) + ([value] if re.fullmatch(r"[^,\[\d]+, [^,\[\d]+", value) else [])
