"""A PDF's text, page by page."""

import logging
import re
import unicodedata
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from kgeval.errors import KgevalError
from kgeval.io.text import composed
from kgeval.limits import MAX_PDF_PAGES
from kgeval.model.claims import Document

if TYPE_CHECKING:
    from pypdf import PageObject

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LONGEST_RUNNING_LINE = 300
_GAP = re.compile(r" {5,}")
_MOST_WORDS_IN_A_ROW = 12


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
        pages = [_text_of(page) for page in reader.pages]
    except KgevalError:
        raise
    except Exception as error:
        # A damaged file can make pypdf raise nearly anything.
        return Document(slug, "", problem=f"can't be read as a PDF ({str(error)[:100]}). Save it again")
    if not any(map(str.strip, pages)):
        return Document(slug, "", problem="has no text, so it may be a scan. Run OCR on it")
    texts = [f"{_plain(each)}\n" for each in _without_running_lines(pages)]
    return Document(slug, "".join(texts), tuple(accumulate(map(len, texts[:-1]), initial=0)), is_converted=True)


def _text_of(page: "PageObject") -> str:
    """Return a page's text, with tabs between the cells of its tables. pypdf leaves only a space there."""
    lines = page.extract_text().split("\n")
    if not any(_may_be_a_row(one) and _may_be_a_row(other) for one, other in pairwise(lines)):
        return "\n".join(lines)
    laid_out = (_GAP.split(line.strip()) for line in page.extract_text(extraction_mode="layout").split("\n"))
    rows = {" ".join(" ".join(cells).split()): cells for cells in laid_out if len(cells) > 2}
    cells = [rows.get(" ".join(line.split()), ()) for line in lines]
    # The gaps of a justified line look like columns too, but the line next to it has not as many.
    widths = [0, *map(len, cells), 0]
    return "\n".join(
        "\t".join(own) if own and len(own) in (widths[at], widths[at + 2]) else line
        for at, (line, own) in enumerate(zip(lines, cells, strict=True))
    )


def _may_be_a_row(line: str) -> bool:
    return 3 <= len(line.split()) <= _MOST_WORDS_IN_A_ROW and not line.rstrip().endswith((".", ","))


def _plain(page: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page.replace("\0", ""))
    return composed(text.encode(errors="replace").decode())


def _without_running_lines(pages: list[str]) -> list[str]:
    """Drop page numbers, headers and footers, which would stand inside a sentence that runs on to the next page."""
    lines = [page.strip().split("\n") for page in pages]
    edges = [{line.strip() for line in (*each[:2], *each[-2:])} for each in lines]
    repeats = Counter(line for each in edges for line in each)
    numbered = Counter(key for page, each in enumerate(edges) for line in each for key in _as_numbered(line, page))

    def is_running(line: str, page: int) -> bool:
        is_repeated = repeats[line] >= max(2, 0.6 * len(pages))
        counts_pages = any(numbered[key] > 1 for key in _as_numbered(line, page))
        return len(pages) > 1 and not line.endswith(".") and (is_repeated or counts_pages)

    return [
        "\n".join(line for at, line in enumerate(each) if 2 <= at < len(each) - 2 or not is_running(line.strip(), page))
        for page, each in enumerate(lines)
    ]


def _as_numbered(line: str, page: int) -> set[tuple[str, str, int]]:
    """Return each way to read the line as words round a page number, with how far that number is from the page's."""
    numbers = re.finditer(r"\b[0-9]{1,5}\b", line) if len(line) <= _LONGEST_RUNNING_LINE else ()
    return {(line[: each.start()], line[each.end() :], int(each[0]) - page) for each in numbers}
