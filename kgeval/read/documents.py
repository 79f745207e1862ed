"""Find and read the source documents that anchors quote."""

import logging
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import composed, files_in, members_of, name_as_text, read_text
from kgeval.model.claims import Document
from kgeval.model.files import File

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown")
_TEXT_SUFFIXES = (
    *DOCUMENT_SUFFIXES,
    *(".mdx", ".rst", ".adoc", ".org", ".tex", ".text", ".log", ".eml", ".srt", ".vtt", ".html", ".htm", ".xml"),
    *(".yaml", ".yml", ".toml", ".ini", ".json", ".jsonl", ".csv", ".tsv"),
    *(".py", ".go", ".js", ".ts", ".java", ".rs", ".c", ".h", ".cpp", ".rb", ".sh", ".sql", ".proto"),
)

_log = logging.getLogger(__name__)


def document_files(folder: File) -> dict[str, File]:
    """Return the documents of a folder, by slug."""
    found: dict[str, File] = {}
    for path in members_of(folder, DOCUMENT_SUFFIXES):
        slug = slug_of(path)
        if slug in found:
            raise KgevalError(f"has both {found[slug].name} and {path.name}", "Keep one of them.", folder)
        found[slug] = path
    return found


def slug_of(path: File) -> str:
    return name_as_text(path.stem)


def read_document(slug: str, path: File) -> Document:
    return Document(slug, composed(read_text(path)))


def read_sources(folder: File | None, leave_out: File | None = None) -> dict[str, Document]:
    """Return a wiki's sources: the text files of a folder and of all below it, by their paths.

    A path loses the suffix of a plain document. `leave_out` is the wiki's folder, which may lie inside this one.
    """
    if not isinstance(folder, Path):
        return read_documents(folder)
    inner = leave_out.resolve() if isinstance(leave_out, Path) and leave_out.resolve() != folder.resolve() else None
    found: dict[str, Document] = {}
    for path in files_in(folder, _TEXT_SUFFIXES, recursive=True):
        if inner and inner.is_relative_to(folder.resolve()) and path.resolve().is_relative_to(inner):
            continue
        name = name_as_text(path.relative_to(folder).as_posix())
        slug = name.rpartition(".")[0] if path.suffix.lower() in DOCUMENT_SUFFIXES else name
        if slug in found:
            raise KgevalError(f"has two documents named {slug}", "Keep one of them.", folder)
        try:
            found[slug] = read_document(slug, path)
        except KgevalError as error:
            if slug != name:
                raise
            _log.warning("%s It is not used as a source.", error)
    return dict(sorted(found.items()))


def read_documents(folder: File | None) -> dict[str, Document]:
    return {slug: read_document(slug, path) for slug, path in document_files(folder).items()} if folder else {}
