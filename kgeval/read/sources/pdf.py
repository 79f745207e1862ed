"""A PDF's text, page by page."""

import logging
import re
import unicodedata
from collections import Counter
from itertools import accumulate
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import composed
from kgeval.limits import MAX_PDF_PAGES
from kgeval.model.claims import Document

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?#(?: (?:of|/) #)?\W*")


def read_pdf(slug: str, path: Path) -> Document:
    """Return the document. One that is encrypted, damaged or a scan has no text, and says why."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            return Document(slug, "", problem="is encrypted. Save a copy with no password")
        if len(reader.pages) > MAX_PDF_PAGES:
            raise KgevalError(f"has more than {MAX_PDF_PAGES:,} pages", "Split it.", path)
        pages = [page.extract_text() for page in reader.pages]
    except KgevalError:
        raise
    except Exception as error:
        # A damaged file can make pypdf raise nearly anything.
        return Document(slug, "", problem=f"can't be read as a PDF ({str(error)[:100]}). Save it again")
    if not any(map(str.strip, pages)):
        return Document(slug, "", problem="has no text, so it may be a scan. Run OCR on it")
    texts = [f"{_plain(each)}\n" for each in _without_running_lines(pages)]
    return Document(slug, "".join(texts), tuple(accumulate(map(len, texts[:-1]), initial=0)), is_converted=True)


def _plain(page: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page.replace("\0", ""))
    return composed(text.encode(errors="replace").decode())


def _without_running_lines(pages: list[str]) -> list[str]:
    """Drop page numbers, headers and footers, which would stand inside a sentence that runs on to the next page."""
    lines = [page.strip().split("\n") for page in pages]
    at_an_edge = Counter(shape for each in lines for shape in {_shape(line) for line in (*each[:2], *each[-2:])})

    def is_running(line: str) -> bool:
        is_repeated = at_an_edge[_shape(line)] >= max(2, 0.6 * len(pages)) and not line.rstrip().endswith(".")
        return len(pages) > 1 and (is_repeated or bool(_PAGE_NUMBER.fullmatch(_shape(line))))

    return [
        "\n".join(line for place, line in enumerate(each) if 2 <= place < len(each) - 2 or not is_running(line))
        for each in lines
    ]


def _shape(line: str) -> str:
    """Return the line without the number that it opens or ends with, which may be the page's."""
    return re.sub(r"(?i)^\W*\d{1,4}\b|(?<=page )\d+|(?<=of )\d+$|(?<=[|/–—-] )\d{1,4}\W*$", "#", line.strip())
