"""Find and read the source documents that anchors quote."""

from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import composed, files_in, name_as_text, read_text
from kgeval.model.claims import Document

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown")


def document_files(folder: Path) -> dict[str, Path]:
    """The documents of a folder, by slug."""
    found: dict[str, Path] = {}
    for path in files_in(folder, DOCUMENT_SUFFIXES):
        slug = slug_of(path)
        if slug in found:
            raise KgevalError(f"has both {found[slug].name} and {path.name}", "Keep one of them.", folder)
        found[slug] = path
    return found


def slug_of(path: Path) -> str:
    return name_as_text(path.stem)


def read_document(slug: str, path: Path) -> Document:
    return Document(slug, composed(read_text(path)))


def read_documents(folder: Path | None) -> dict[str, Document]:
    return {slug: read_document(slug, path) for slug, path in document_files(folder).items()} if folder else {}
