"""What the checks of a wiki share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import NamedNode

from kgeval.evidence.wiki import WikiAssessor
from kgeval.graph.iris import RdfTerm, iri
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.model.gold.wiki import WikiItem, listed
from kgeval.model.judging import Docket
from kgeval.model.output.results import AskRow, Outcome
from kgeval.model.wiki import Page, WikiAnswer, WikiClaim


class Verdict(NamedTuple):
    type: str
    outcome: Outcome
    message: str = ""
    file: str | None = None
    line: int | None = None
    lexicon_line: str | None = None


class Located(NamedTuple):
    node: NamedNode
    claim: WikiClaim

    @property
    def place(self) -> tuple[str, int]:
        return self.claim.assessed.claim.file, self.claim.fact.line

    def __str__(self) -> str:
        return f"`{self.claim.fact.key}: {self.claim.fact.value}` ({self.place[0]}:{self.place[1]})"


@dataclass
class WikiGrading:
    wiki: WikiAssessor
    graph: WikiGraph
    items: Sequence[WikiItem]
    predicates: PredicateMatcher
    # None where the input was not given, so that its checks are skipped.
    answers: Mapping[str, WikiAnswer] | None
    was_reingested: bool
    docket: Docket = field(default_factory=Docket)
    asks: list[AskRow] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.by_attribute: dict[tuple[str, str], list[Located]] = defaultdict(list)
        self.touching: dict[str, list[Located]] = defaultdict(list)
        for page in self.wiki.pages:
            for number, each in enumerate(page.claims):
                located, claim = Located(self.graph.node(page.page.path, number), each), each.assessed.claim
                for subject in (name_of(claim.subject.name).key, ""):
                    self.by_attribute[subject, each.attribute].append(located)
                for end in {name_of(term.name).key for term in (claim.subject, claim.object)}:
                    self.touching[end].append(located)
        self._aliases: dict[str, tuple[str, ...]] = {}
        for fields in (item.fields for item in reversed(self.items) if item.fields.name):
            names = (str(fields.name), *listed(fields.aliases))
            self._aliases |= {name_of(name).key: names for name in (*names, fields.id)}

    def names(self, written: str) -> tuple[str, ...]:
        """The name, and all that the gold's entities give for the same thing."""
        return (written, *self._aliases.get(name_of(written).key, ()))

    def pages(self, written: str) -> list[Page]:
        return self.wiki.index.named([written]) or self.wiki.index.named(self.names(written))

    def node_keys(self, written: str) -> set[str]:
        """The keys of the nodes that a name may stand for: its pages', and its own if it has no page."""
        nodes = (self.wiki.index.node(page).name for page in self.wiki.index.named(self.names(written)))
        return {name_of(name).key for name in (*nodes, *self.names(written))}

    def ask(self, item: WikiItem, type: str, template: str, terms: Mapping[str, RdfTerm], expect: bool = True) -> bool:
        query = self.graph.query_text(template, terms)
        self.asks.append(AskRow(item.document, item.fields.id, type, query, expect))
        return self.graph.run(query).boolean == expect

    def align(self, item: WikiItem, matches: Mapping[str, Sequence[RdfTerm]]) -> NamedNode:
        return self.graph.align((item.fields.id, str(len(self.asks)), *list(matches)[:1]), matches)

    def has_facts(self, item: WikiItem, type: str) -> bool:
        return self.ask(item, type, "says_something", {"kind": iri("kg:Claim")})


NO_FACTS = "The wiki has no facts, and emptiness earns nothing."
