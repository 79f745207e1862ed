"""A wiki, as it was read."""

from pathlib import PurePosixPath

from msgspec import Struct

from kgeval.model.claims import AssessedClaim
from kgeval.model.judging import ModelRequest
from kgeval.model.output.results import Finding
from kgeval.model.periods import Period
from kgeval.model.terms import Term

PAGE_SUFFIXES = (".md", ".markdown")


class Link(Struct, frozen=True):
    # What stands between [[ and ]], or the address of a Markdown link.
    written: str
    line: int
    is_markdown: bool = False


class Fact(Struct, frozen=True):
    key: str
    # As written, without its citations.
    value: str
    line: int
    citations: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    ended: bool = False
    # From front matter, where nobody expects a citation.
    is_property: bool = False


class Page(Struct, frozen=True, kw_only=True):
    path: str
    title: str
    type: str | None = None
    aliases: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    updated: Period | None = None
    event_start: Period | None = None
    event_end: Period | None = None
    facts: tuple[Fact, ...] = ()
    links: tuple[Link, ...] = ()
    words: int = 0

    @property
    def slug(self) -> str:
        stem, dot, suffix = self.path.rpartition(".")
        return stem if dot and suffix.lower() in ("md", "markdown") else self.path

    @property
    def stem(self) -> str:
        return PurePosixPath(self.slug).name


class Wiki(Struct, frozen=True):
    pages: tuple[Page, ...]
    findings: tuple[Finding, ...] = ()


class WikiAnswer(Struct, frozen=True, omit_defaults=True):
    answer: str = ""
    citations: tuple[str, ...] = ()
    # Set if asking failed, so that the question is unscored and not wrong.
    error: str | None = None


class WikiClaim(Struct, frozen=True, kw_only=True):
    """One value of a fact. A fact with several links makes several."""

    assessed: AssessedClaim
    fact: Fact
    # The last part of its key, folded.
    attribute: str
    # The ways to say its value: for a link, all the names of the page.
    names: tuple[str, ...]
    citations: tuple[str, ...]
    unsupported: tuple[str, ...]
    # The same in another snapshot of the wiki, and different for a second copy.
    signature: str


class AssessedPage(Struct, frozen=True, kw_only=True):
    page: Page
    node: Term
    type: str | None
    name_keys: tuple[str, ...]
    # Each link's line, its target as written, and the node of the page that it leads to.
    links: tuple[tuple[int, str, Term | None], ...]
    claims: tuple[WikiClaim, ...]


class PlacedFact(Struct, frozen=True):
    """A wiki's claim, with its page's path and its number among that page's claims."""

    path: str
    number: int
    claim: WikiClaim

    @property
    def line(self) -> int:
        return self.claim.fact.line

    def __str__(self) -> str:
        return f"`{self.claim.fact.key}: {self.claim.fact.value}` ({self.path}:{self.line})"


class WikiAlignment(Struct, frozen=True, kw_only=True):
    """What a wiki has to offer for one check of its gold. Each type of check fills the fields that it needs."""

    pages: tuple[Page, ...] = ()
    # The facts with the key, or between the two ends; and those of them that have the value, or the relation.
    about: tuple[PlacedFact, ...] = ()
    matches: tuple[PlacedFact, ...] = ()
    # Why the first of `about` is no match, and the line of a lexicon that would make it one.
    reason: str = ""
    lexicon_line: str | None = None
    # For the judge: a request for each edge that the rules left open, or one for an answer's rubric.
    requests: tuple[tuple[PlacedFact | None, ModelRequest], ...] = ()
    # Of an answer: the texts that it should give and does not, and those that it should not give and does.
    missing: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
