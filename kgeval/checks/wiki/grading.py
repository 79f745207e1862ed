"""What the checks of a wiki share: its graph, and the record of each ASK."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from kgeval.graph.iris import RdfTerm, iri
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.model.gold.wiki import WikiItem
from kgeval.model.judging import Judged
from kgeval.model.output.results import AskRow, CheckResult, Outcome
from kgeval.model.wiki import Page, PlacedFact, WikiAnswer

NO_FACTS = "The wiki has no facts, and emptiness earns nothing."
# By the type of a check: its dimension, and a second one whose total includes it.
_DIMENSIONS: dict[str, tuple[str, str | None]] = {
    "page_type_correct": ("coverage", "organization"),
    "aliases_preserved": ("organization", None),
    "event_date_correct": ("accuracy", None),
    "fact_in_wiki": ("coverage", "accuracy"),
    "fact_cited": ("citation", None),
    "fact_not_asserted": ("accuracy", None),
    "claim_in_wiki": ("coverage", "accuracy"),
    "claim_not_asserted": ("accuracy", None),
    "relationship_in_graph": ("organization", None),
    "no_duplicate_pages": ("organization", "idempotence"),
    "qa_correct_with_citations": ("retrieval", None),
    "answer_cited": ("citation", None),
    "llm_judge_rubric": ("retrieval", None),
}


@dataclass
class WikiGrading:
    graph: WikiGraph
    judged: Judged
    # None where the input was not given, so that its checks are skipped.
    answers: Mapping[str, WikiAnswer] | None
    is_empty: bool
    was_reingested: bool
    asks: list[AskRow] = field(default_factory=list)

    def ask(self, item: WikiItem, type: str, template: str, terms: Mapping[str, RdfTerm], expect: bool = True) -> bool:
        """Run one ASK of a check, keep it for the export, and return whether it gave what is expected."""
        query = self.graph.query_text(template, terms)
        self.asks.append(AskRow(item.document, item.fields.id, type, query, expect))
        return self.graph.run(query).boolean == expect

    def write(self, item: WikiItem, matches: Mapping[str, Sequence[RdfTerm]]) -> NamedNode:
        """Write matches into the alignment graph, and return the node of their pattern."""
        return self.graph.align((item.fields.id, str(len(self.asks)), *list(matches)[:1]), matches)

    def fact_nodes(self, facts: Iterable[PlacedFact]) -> list[NamedNode]:
        return [self.graph.node(fact.path, fact.number) for fact in facts]

    def page_nodes(self, pages: Iterable[Page]) -> list[NamedNode]:
        return [self.graph.node(page.path) for page in pages]

    def has_facts(self, item: WikiItem, type: str) -> bool:
        return self.ask(item, type, "says_something", {"kind": iri("kg:Claim")})


def result(
    item: WikiItem, type: str, outcome: Outcome, message: str = "", file: str | None = None, line: int | None = None
) -> CheckResult:
    """Return the result of a check that is worth one point."""
    dimension, also_in = _DIMENSIONS[type]
    return CheckResult(
        id=item.fields.id,
        document=item.document,
        type=type,
        dimension=dimension,
        also_in=also_in,
        outcome=outcome,
        earned=int(outcome == "pass"),
        possible=int(outcome in ("pass", "fail")),
        at_stake=int(outcome == "unscored"),
        message=message,
        file=file,
        line=line,
        critical=item.fields.critical,
    )
