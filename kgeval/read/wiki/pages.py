"""Read a wiki: a folder of Markdown, or a JSON export."""

import re
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.text import list_folder, name_as_text, read_text
from kgeval.limits import MAX_PAGE_BYTES, too_large
from kgeval.model.files import File, is_folder
from kgeval.model.output.results import Finding
from kgeval.model.wiki import PAGE_SUFFIXES, Wiki
from kgeval.read.wiki.front_matter import FrontMatter, scalars
from kgeval.read.wiki.page_reader import PageReader

_LOGSEQ_COPIES = re.compile(r"(?:^|/)logseq/(?:bak|version-files)/")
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


def _read_folder(folder: Path, leave_out: Path | None) -> tuple[list[PageReader], list[Finding]]:
    inner = leave_out.resolve() if leave_out and folder.resolve() in leave_out.resolve().parents else None

    def name_of(file: Path) -> str:
        return "/".join(map(name_as_text, file.relative_to(folder).parts))

    def is_page(file: Path) -> bool:
        is_a_source = inner and file.parent.resolve().is_relative_to(inner)
        return not is_a_source and not _LOGSEQ_COPIES.search(file.as_posix())

    listing = list_folder(folder, PAGE_SUFFIXES, recursive=True)
    readers: dict[str, PageReader] = {}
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


def _read_file(file: Path, name: str) -> PageReader:
    try:
        return _read_page(name, read_text(file, MAX_PAGE_BYTES))
    except KgevalError as error:
        return _unreadable_page(name, error)


def _read_page(name: str, text: str, given: FrontMatter | None = None) -> PageReader:
    if len(text) > MAX_PAGE_BYTES:
        return _unreadable_page(name, KgevalError(too_large(MAX_PAGE_BYTES), "Split it."))
    try:
        return PageReader(name, text, given)
    except KgevalError as error:
        return _unreadable_page(name, error)


def _unreadable_page(name: str, error: KgevalError) -> PageReader:
    reader = PageReader(name, "")
    reader.note("page_unreadable", "error", error.line or 1, f"This page {error.advice}")
    return reader


def _read_export(file: StructuredFile) -> list[PageReader]:
    pages = file.data.get("pages") if isinstance(file.data, dict) else None
    if not isinstance(pages, list):
        remedy = 'Give a folder of Markdown, or {"pages": [{"path", "body"}, …]}.'
        raise file.error((), "is not a wiki's export", remedy)
    readers: dict[str, PageReader] = {}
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
