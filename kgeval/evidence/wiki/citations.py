"""Find the sources that a page's citations lead to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from kgeval.evidence.corpus import Corpus
from kgeval.language.names import name_of
from kgeval.model.claims import Document
from kgeval.model.output.results import Finding
from kgeval.model.wiki import Citation, Link, Page
from kgeval.read.wiki.index import WikiIndex

_SUFFIX = re.compile(r"(?i)\.(?:md|markdown|txt)$")
# Summary pages may cite one another. The sources are looked for this many pages away.
_FURTHEST = 3


class Cited(NamedTuple):
    """The slugs of the sources that a citation leads to."""

    slugs: tuple[str, ...] = ()
    # Each of them has the name, and the citation does not say which it means.
    is_ambiguous: bool = False
    # It leads to a page or a web address, and no further.
    is_out_of_reach: bool = False


class CitationIndex:
    def __init__(self, documents: Mapping[str, Document], pages: WikiIndex, corpus: Corpus) -> None:
        self._pages, self._corpus, self._has_sources = pages, corpus, bool(documents)
        self._by_path = {slug.casefold(): slug for slug in documents}
        self._by_tail: dict[str, list[str]] = defaultdict(list)
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._known: dict[tuple[str, str, bool], Cited] = {}
        for slug in sorted(documents):
            *folders, name = slug.casefold().split("/")
            for tail in _tails([*folders, name]):
                self._by_tail[tail].append(slug)
            for tail in {tail for end in range(len(folders)) for tail in _tails(folders[: end + 1])}:
                self._by_folder[tail].append(slug)
            self._by_name[name_of(PurePosixPath(name).stem).key].append(slug)

    def sources_of(self, citations: Iterable[Citation], page: Page) -> tuple[str, ...]:
        return tuple(sorted({slug for each in citations for slug in self.cited(each, page).slugs}))

    def cited(self, citation: Citation, page: Page, steps: int = 0) -> Cited:
        key = (citation.written, page.path, citation.form == "link")
        if key not in self._known:
            # In case pages cite one another in a ring.
            self._known[key] = Cited(is_out_of_reach=True)
            self._known[key] = self._cited(citation, page, steps)
        return self._known[key]

    def counts(self, citation: Citation, page: Page) -> bool:
        """Return whether it gives its line a source. Where the sources are not at hand, it is taken at its word."""
        cited = self.cited(citation, page)
        return bool(cited.slugs) or cited.is_out_of_reach or (citation.form == "source" and not self._has_sources)

    def findings(self, page: Page) -> Iterator[Finding]:
        """Yield a finding for each citation of the page that leads nowhere, or to several files."""
        of_statements = (each for one in page.statements for each in (*one.citations, *one.section_citations))
        for citation in dict.fromkeys((*page.citations, *of_statements)):
            cited = self.cited(citation, page)
            if cited.is_ambiguous:
                rule, message = "citation_ambiguous", f"It fits {' and '.join(cited.slugs[:3])}. Give more of the path."
            elif citation.form == "link" or self.counts(citation, page):
                continue
            elif citation.form == "footnote":
                rule, message = "citation_unresolved", "This footnote is never defined, so it gives no source."
            else:
                rule, message = "citation_unresolved", f"{citation.written} is not among the documents."
            yield page.warning(rule, citation.line, citation.written, message)

    def _cited(self, citation: Citation, page: Page, steps: int) -> Cited:
        written, is_link = citation.written.replace("\\", "/"), citation.form == "link"
        if "://" in written:
            return Cited(is_out_of_reach=not is_link)
        target = self._pages.target(Link(written, citation.line), page)
        summary = target.page if target and target.page is not page else None
        if summary and is_link and not _is_a_summary(summary):
            return Cited()
        onward = (self.cited(each, summary, steps + 1) for each in summary.citations) if summary else ()
        if steps < _FURTHEST and (slugs := sorted({slug for each in onward for slug in each.slugs})):
            return Cited(tuple(slugs))
        return self._files(written, is_link) or Cited(is_out_of_reach=summary is not None)

    def _files(self, written: str, is_link: bool) -> Cited | None:
        """Look by the whole path, by its end, as a folder, and by name."""
        parts = [each for each in _SUFFIX.sub("", posixpath.normpath(written)).casefold().split("/") if each.strip(".")]
        if not parts:
            return None
        # The citation may start above the folder of sources, or inside it.
        if whole := next((self._by_path[tail] for tail in _tails(parts)[:2] if tail in self._by_path), None):
            return Cited((whole,))
        for tail in _tails(parts):
            is_all_of_it = tail == "/".join(parts) or "/" in tail or len(parts) == 2
            if tail in self._by_path or (tail in self._by_tail and is_all_of_it):
                found = [self._by_path[tail]] if tail in self._by_path else self._by_tail[tail]
                return Cited(tuple(found), is_ambiguous=len(found) > 1)
            if tail in self._by_folder and ("/" in written or not is_link):
                return Cited(tuple(self._by_folder[tail]))
        if written.endswith("/"):
            return Cited(tuple(sorted(self._by_path.values()))) if len(parts) == 1 and self._by_path else None
        if is_link or len(parts) > 2:
            return None
        found = self._by_name.get(name_of(PurePosixPath(parts[-1]).stem).key) or self._corpus.slugs_for(written)
        return Cited(tuple(found), is_ambiguous=len(found) > 1) if found else None


def _tails(parts: list[str]) -> list[str]:
    """Return a path and each of its ends, the longest first."""
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _is_a_summary(page: Page) -> bool:
    """Return whether a page only stands for a source, so that a link to it cites that source."""
    kinds = {*page.path.lower().split("/")[:-1], (page.type or "").lower()}
    return not kinds.isdisjoint(("source", "sources", "summary", "summaries", "source-summary"))
