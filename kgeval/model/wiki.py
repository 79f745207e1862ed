"""A wiki, as it was read."""

from pathlib import PurePosixPath
from typing import Literal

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
    # The heading that it stands under, or the line of the block that it belongs to.
    under: str = ""


class Citation(Struct, frozen=True):
    # A path, a name or an id, without the marks round it.
    written: str
    line: int
    # A `link`, or a path in code, cites only if it leads to a source. A `footnote` is one that has no definition.
    form: Literal["source", "link", "footnote"] = "source"


class WikiStatement(Struct, frozen=True, kw_only=True):
    """A sentence, a bullet or a table's row: one thing that a page asserts."""

    # Without markup or citations.
    text: str
    line: int
    last_line: int
    headings: tuple[str, ...] = ()
    # What leads into its list, and the sentence before it in its paragraph.
    lead_in: str = ""
    after: str = ""
    citations: tuple[Citation, ...] = ()
    section_citations: tuple[Citation, ...] = ()
    # The targets of its links, as written.
    links: tuple[str, ...] = ()
    is_row: bool = False
    ended: bool = False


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
    statements: tuple[WikiStatement, ...] = ()
    # Those of the whole page: in its front matter, or in a line or section of sources.
    citations: tuple[Citation, ...] = ()
    headings: tuple[str, ...] = ()
    text: str = ""
    # An index or a log: it lists other pages, and asserts nothing itself.
    is_a_list: bool = False

    @property
    def slug(self) -> str:
        stem, dot, suffix = self.path.rpartition(".")
        return stem if dot and suffix.lower() in ("md", "markdown") else self.path

    @property
    def stem(self) -> str:
        return PurePosixPath(self.slug).name

    def warning(self, rule: str, line: int, value: str, message: str) -> Finding:
        return Finding(
            rule=rule, severity="warning", document=self.slug, file=self.path, line=line, value=value, message=message
        )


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
    # The sources that it has, by slug if they are at hand and otherwise as written.
    rests_on: tuple[str, ...] = ()
    # Its value is a sentence, which can't be compared as a value can.
    is_prose: bool = False


class AssessedStatement(Struct, frozen=True, kw_only=True):
    statement: WikiStatement
    assessed: AssessedClaim
    # The sources that it cites, by slug: its own, or else its section's, or else its page's.
    rests_on: tuple[str, ...] = ()
    # Its line is a fact too, whose claims stand for it in the graph.
    is_fact: bool = False
    # A source that it does not cite, and that says it far better than those that it does.
    better_source: str | None = None

    @property
    def is_flagged(self) -> bool:
        return self.assessed.is_flagged


class AssessedPage(Struct, frozen=True, kw_only=True):
    page: Page
    node: Term
    type: str | None
    name_keys: tuple[str, ...]
    # Each link's line, its target as written, and the node of the page that it leads to.
    links: tuple[tuple[int, str, Term | None], ...]
    claims: tuple[WikiClaim, ...]
    statements: tuple[AssessedStatement, ...] = ()
    # All the sources that it cites, by slug.
    rests_on: tuple[str, ...] = ()
    # It has a way in that is no backlink: the page above it or that of its type, or a link that may mean it.
    is_reachable: bool = False
    # Its words are no measure of it: it lists or heads other pages, or shows code, pictures or other pages.
    needs_no_prose: bool = False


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


class PlacedStatement(Struct, frozen=True):
    """A statement, with its page."""

    page: Page
    said: AssessedStatement

    def __str__(self) -> str:
        return f'"{self.said.statement.text}" ({self.page.path}:{self.said.statement.line})'


class Conflict(Struct, frozen=True):
    """Two statements that can't both be true: for this reason, or if the judge says so."""

    one: PlacedStatement
    other: PlacedStatement
    reason: str = ""
    request: ModelRequest | None = None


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
    # For a sentence of the gold: the statement that is most like it, and whether the rules find that it says so.
    statement: PlacedStatement | None = None
    is_stated: bool = False
    # Of an answer: the texts that it should give and does not, and those that it should not give and does.
    missing: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
