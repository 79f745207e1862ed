"""The data that a page's script lists, filters and searches. It goes into the page as JSON."""

from typing import Literal

from msgspec import Struct
from propcache import cached_property

# Where something starts and ends in a text, in code points.
Span = tuple[int, int]
Tone = Literal["error", "warning", "good", "plain"]


class Passage(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A stretch of a document."""

    label: str = ""
    document: str
    span: Span
    page: int | None = None
    # Its words, if the page does not hold the whole document.
    text: str | None = None
    # The words that tell against the claim, counted from the passage's start.
    differs: list[Span] = []


class ClaimEntry(Struct, kw_only=True, omit_defaults=True, gc=False):
    text: str
    # Set for what is shown like a claim and is not listed as one, such as the fact that the gold wanted.
    label: str = ""
    predicate: Span | None = None
    qualifiers: tuple[str, ...] = ()
    document: str | None = None
    place: str = ""
    verdict: str = ""
    reason: str = ""
    quote: str | None = None
    anchor: str = ""
    # Its anchor in its document, or its own lines in a wiki's page.
    span: Span | None = None
    passage: Passage | None = None
    # The words of its text, and of its quote, that the passage does not have.
    differs: list[Span] = []
    quote_differs: list[Span] = []

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("contradicted", "unsupported")


class FaultEntry(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A failed or unscored check, a finding, or a change between two runs."""

    verdict: str
    tone: Tone
    title: str
    message: str = ""
    rule: str = ""
    # Only for a change: such as "reworded"; and what it does to the truth of the graph.
    kind: str = ""
    effects: tuple[str, ...] = ()
    dimensions: tuple[str, ...] = ()
    # The first is where it is mended. A wiki's check is also filed under the source that its gold names.
    documents: tuple[str, ...] = ()
    place: str = ""
    # In points of the score.
    cost: float = 0
    # Such as "critical" or "known".
    flags: tuple[str, ...] = ()
    advice: str = ""
    # The claims that it is about, by their positions in the listing.
    claims: list[int] = []
    # The lines that it is about, if it is about no claim.
    passage: Passage | None = None


class DocumentEntry(Struct, kw_only=True, omit_defaults=True, gc=False):
    name: str
    text: str = ""
    # A page of a wiki, and not a source.
    is_page: bool = False
    score: float | None = None
    cost: float = 0


class Listing(Struct, kw_only=True, dict=True):
    faults: list[FaultEntry]
    claims: list[ClaimEntry]
    documents: list[DocumentEntry]

    @property
    def claim_count(self) -> int:
        return sum(not claim.label for claim in self.claims)

    def passages_of(self, fault: FaultEntry) -> list[Passage]:
        passages = (self.claims[position].passage for position in fault.claims)
        return [passage for passage in passages if passage]

    def words_of(self, passage: Passage) -> str:
        return passage.text or self._texts[passage.document][slice(*passage.span)]

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {document.name: document.text for document in self.documents}
