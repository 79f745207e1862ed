"""A page's claims, each beside the passage that bears on it."""

from collections.abc import Sequence

from kgeval.errors import place
from kgeval.evidence.support.source import source_of
from kgeval.language.words import content_of
from kgeval.model.claims import Document
from kgeval.model.output.redacted import ShownClaim
from kgeval.model.support import Evidence, as_a_sentence
from kgeval.reports.html.claim_index import ClaimIndex
from kgeval.reports.html.differences import differences, words_changed, words_lacking
from kgeval.reports.html.documents import ShownDocument
from kgeval.reports.html.entries import ClaimEntry, Passage

_ANCHORS = {"none": "no anchor", "not_found": "not found", "too_broad": "too broad"}


class ClaimEntries:
    """The claims of some documents, in order. A claim is known by its position in `entries`."""

    def __init__(self, documents: Sequence[ShownDocument]) -> None:
        self._texts = {document.name: document.text for document in documents}
        self._pages = {document.name for document in documents if document.path}
        self._marked: set[int] = set()
        self.entries: list[ClaimEntry] = []
        self.index = ClaimIndex()
        for document in documents:
            for claim in document.claims:
                self.index.add(len(self.entries), document.name, claim)
                self.entries.append(self._entry(claim, document))

    def add(self, entry: ClaimEntry, evidence: Evidence | None = None) -> int:
        """Add something that is shown like a claim, and return its position."""
        entry.passage = self._passage(evidence) if evidence else None
        self.entries.append(entry)
        return len(self.entries) - 1

    def mark(self, position: int) -> None:
        """Mark the words in which a claim differs from its passage. One that has none is given the nearest."""
        if position in self._marked:
            return
        self._marked.add(position)
        entry = self.entries[position]
        entry.passage = entry.passage or self._nearest(entry)
        if entry.passage is None:
            return
        start, end = entry.passage.span
        words = entry.passage.text or self._texts[entry.passage.document][start:end]
        if entry.verdict != "supported":
            # A passage often has "she" for the subject, which is no fault unless the claim was found false.
            start = entry.predicate[0] if entry.predicate and not entry.is_flagged else 0
            entry.differs, entry.passage.differs = differences(entry.text, words, entry.reason, start)
        if entry.quote and entry.anchor == _ANCHORS["not_found"]:
            entry.quote_differs = words_lacking(entry.quote, words)

    def contrast(self, one: int, other: int) -> None:
        """Mark the words in which two claims differ from each other."""
        first, second = self.entries[one], self.entries[other]
        first.differs, second.differs = words_changed(first.text, second.text)

    def _entry(self, claim: ShownClaim, document: ShownDocument) -> ClaimEntry:
        entry = ClaimEntry(
            text=claim.object,
            qualifiers=claim.qualifiers,
            document=document.name,
            place=place(claim.file, claim.line),
            quote=claim.quote,
            anchor="" if document.path else _ANCHORS.get(claim.anchor, claim.anchor),
        )
        if claim.subject or claim.predicate:
            entry.text = f"{claim.subject} {claim.predicate} {claim.object}"
            entry.predicate = (len(claim.subject) + 1, len(claim.subject) + 1 + len(claim.predicate))
        if claim.start is not None and claim.end is not None:
            entry.span = (claim.start, claim.end)
        if entry.span and not document.path:
            entry.passage = Passage(document=document.name, span=entry.span)
        if support := claim.support:
            sureness = f" The judge is {support.probability:.0%} sure." if support.probability else ""
            entry.verdict = support.verdict
            entry.reason = as_a_sentence(support.reason) + sureness if support.reason else ""
            entry.passage = self._passage(support.evidence) if support.evidence else entry.passage
        return entry

    def _passage(self, evidence: Evidence) -> Passage:
        is_in_the_page = self._texts.get(evidence.document, "")[evidence.start : evidence.end] == evidence.text
        return Passage(
            document=evidence.document,
            span=(evidence.start, evidence.end),
            page=evidence.page,
            text=None if is_in_the_page else evidence.text,
        )

    def _nearest(self, entry: ClaimEntry) -> Passage | None:
        """Return the sentence of a claim's source that shares most words with it."""
        name = entry.document
        if name is None or name in self._pages or not self._texts.get(name):
            return None
        roots = content_of(f"{entry.text} {entry.quote or ''}", identifier=True)
        for sentence in source_of((Document(name, self._texts[name]),)).ranked(roots, most=1):
            return Passage(label="The nearest passage", document=name, span=(sentence.start, sentence.end))
        return None
