"""Find and read the source documents that anchors quote."""

from kgeval.errors import KgevalError
from kgeval.io.text import composed, members_of, name_as_text, read_text
from kgeval.model.claims import Document
from kgeval.model.files import File

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown")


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


def read_documents(folder: File | None) -> dict[str, Document]:
    return {slug: read_document(slug, path) for slug, path in document_files(folder).items()} if folder else {}
