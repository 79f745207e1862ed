"""Find and read the source documents."""

import logging
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.overwriting import note_input
from kgeval.io.text import composed, list_folder, members_of, name_as_text, read_text
from kgeval.limits import MAX_DOCUMENT_BYTES, too_large
from kgeval.model.claims import Document
from kgeval.model.files import File
from kgeval.model.output.results import Finding

PLAIN_SUFFIXES = (".txt", ".md", ".markdown")
_WEB_SUFFIXES = (".html", ".htm", ".xhtml")
DOCUMENT_SUFFIXES = (
    *PLAIN_SUFFIXES,
    *_WEB_SUFFIXES,
    *(".pdf", ".docx", ".mdx", ".rst", ".adoc", ".org", ".tex", ".text", ".log", ".eml", ".srt", ".vtt", ".xml"),
)
# A wiki cites its sources by name, so data and code may be among them. Beside claims, such a file is seldom a source.
_CITED_SUFFIXES = (
    *DOCUMENT_SUFFIXES,
    *(".yaml", ".yml", ".toml", ".ini", ".json", ".jsonl", ".csv", ".tsv"),
    *(".py", ".go", ".js", ".ts", ".java", ".rs", ".c", ".h", ".cpp", ".rb", ".sh", ".sql", ".proto"),
)

_log = logging.getLogger(__name__)


def document_files(folder: File) -> dict[str, File]:
    """Return the documents of a folder and of those below it, by slug.

    That is a file's name without its suffix, or its path where several have that name. Plain text at the top has the
    first right to a name, so a PDF may lie beside the text that was made from it.
    """
    found: dict[str, File] = {}
    for path in members_of(folder, PLAIN_SUFFIXES):
        slug = slug_of(path)
        if slug in found:
            raise KgevalError(f"has both {found[slug].name} and {path.name}", "Keep one of them.", folder)
        found[slug] = path
    if not isinstance(folder, Path):
        return found
    others = [
        each for each in _files_below(folder, DOCUMENT_SUFFIXES) if each.parent != folder or slug_of(each) not in found
    ]
    counts = Counter([*found, *map(slug_of, others)])
    for file in sorted(others, key=lambda each: each.suffix.lower() not in PLAIN_SUFFIXES):
        found.setdefault(
            slug_of(file) if counts[slug_of(file)] == 1 else _path_in(folder, file).rpartition(".")[0], file
        )
    # A document is kept safe even where this run leaves it out. A web page among them may be an earlier report.
    for path in found.values():
        if isinstance(path, Path) and path.suffix.lower() not in (".html", ".xml"):
            note_input(path)
    return found


def slug_of(path: File) -> str:
    return name_as_text(path.stem)


def read_document(slug: str, path: File) -> Document:
    suffix = path.suffix.lower()
    if suffix in _WEB_SUFFIXES:
        from kgeval.read.sources.html import text_of_html

        return Document(slug, composed(text_of_html(read_text(path, MAX_DOCUMENT_BYTES))), is_converted=True)
    if suffix in (".pdf", ".docx") and isinstance(path, Path) and path.is_file():
        from kgeval.read.sources.docx import read_docx
        from kgeval.read.sources.pdf import read_pdf

        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise KgevalError(too_large(MAX_DOCUMENT_BYTES), "Split it.", path)
        return read_pdf(slug, path) if suffix == ".pdf" else read_docx(slug, path)
    return Document(slug, composed(read_text(path)))


def read_documents(folder: File | None) -> dict[str, Document]:
    return {slug: read_document(slug, path) for slug, path in document_files(folder).items()} if folder else {}


def read_sources(folder: File | None, leave_out: File | None = None) -> dict[str, Document]:
    """Return a wiki's sources: the files of a folder and of all below it, by their paths.

    A path loses the suffix of plain text. `leave_out` is the wiki's folder, which may lie inside this one.
    """
    if not isinstance(folder, Path):
        return read_documents(folder)
    inner = (
        leave_out.resolve() if isinstance(leave_out, Path) and folder.resolve() in leave_out.resolve().parents else None
    )
    found: dict[str, Document] = {}
    for path in (
        each for each in _files_below(folder, _CITED_SUFFIXES) if not inner or inner not in each.resolve().parents
    ):
        name = _path_in(folder, path)
        slug = name.rpartition(".")[0] if path.suffix.lower() in PLAIN_SUFFIXES else name
        if slug in found:
            raise KgevalError(f"has two documents named {slug}", "Keep one of them.", folder)
        try:
            found[slug] = read_document(slug, path)
        except KgevalError as error:
            if slug != name:
                raise
            _log.warning("%s It is not used as a source.", error)
    return dict(sorted(found.items()))


def unreadable_sources(documents: Collection[Document]) -> list[Finding]:
    """Return a finding for each document whose text could not be had."""
    message = "This document {}. Until then, its claims are unverified."
    return [
        Finding(
            rule="source_unreadable",
            severity="warning",
            document=each.slug,
            value=each.slug,
            message=message.format(each.problem),
        )
        for each in documents
        if each.problem
    ]


def _files_below(folder: Path, suffixes: Collection[str]) -> list[Path]:
    listing = list_folder(folder, suffixes, recursive=True)
    for error in listing.refused:
        _log.warning("%s It is not used as a source.", error)
    return listing.files


def _path_in(folder: Path, file: Path) -> str:
    return name_as_text(file.relative_to(folder).as_posix())
