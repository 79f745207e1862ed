"""A Word document's text, with its headings, lists and tables marked as Markdown marks them."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.text import composed
from kgeval.limits import MAX_UNPACKED_BYTES, too_large
from kgeval.model.claims import Document


def read_docx(slug: str, path: Path) -> Document:
    """Return the document. One that is encrypted or damaged has no text, and says why."""
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise KgevalError(f"{too_large(MAX_UNPACKED_BYTES)} once it is unpacked", "Split it.", path)
        blocks = list(_blocks(docx.Document(str(path))))
    except KgevalError:
        raise
    except Exception:
        # Word keeps an encrypted document in another container, so it fails here too.
        return Document(slug, "", problem="is encrypted, or no DOCX file. Save it again with no password")
    return Document(slug, composed("\n\n".join(blocks)) + "\n", is_converted=True)


def _blocks(document: Any) -> Iterator[str]:
    for block in document.iter_inner_content():
        if hasattr(block, "rows"):
            yield "\n".join(
                f"| {' | '.join(' '.join(cell.text.split()) for cell in row.cells)} |" for row in block.rows
            )
        elif block.text.strip():
            style = block.style.name or ""
            mark = "# " if style.startswith(("Heading", "Title")) else "- " if style.startswith("List") else ""
            yield mark + block.text
