"""One document's claims and alignment, in a small store of their own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from propcache import cached_property
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kgeval.bundled import QUERIES
from kgeval.graph.claim_records import plain_triple
from kgeval.graph.iris import RdfTerm, encode, minted
from kgeval.graph.records import (
    DocumentRecords,
    Record,
    asserted_turtle,
    distinct,
    graph_metadata,
    record_turtle,
    run_graph,
    run_metadata,
)
from kgeval.graph.sparql.results import QueryResult, result_from
from kgeval.graph.sparql.templates import bundled_query, bundled_text
from kgeval.graph.trig import Property, add_trig, described, in_graph
from kgeval.graph.verdicts import support_graph, verdict_turtle
from kgeval.model.alignment import Match, Pattern
from kgeval.model.claims import Claim
from kgeval.model.runs import Run


class DocumentGraph:
    def __init__(self, run: Run, document: DocumentRecords, claims: Sequence[Claim]) -> None:
        """`claims` are those of the document's first records, in order."""
        self._document = document
        self._run = run
        self._records = dict(zip(claims, document.records, strict=False))
        self.name = run_graph(run.number, document.slug)
        self._gold, self._alignment = minted("gold", document.slug), minted("alignment", document.slug)
        self._patterns: list[tuple[NamedNode, Pattern]] = []
        self._matches: list[tuple[NamedNode, Match]] = []
        self._matched_by_node: set[RdfTerm] = set()
        self._by_node = {record.node(run): record for record in distinct(document.records)}
        self._is_whole = False
        self._answers: dict[tuple[str, RdfTerm | None], bool] = {}
        self._store = Store()
        # TriG that waits until the store is next read.
        self._unloaded: list[str] = []
        # Loading takes time by the quad, so the rest of each record is written only if something will read it.
        outlines = (described(node, _outline(record)) for node, record in self._by_node.items())
        self._add(self.name, "".join(outlines) + asserted_turtle(document.records))

    def node_of(self, claim: Claim) -> NamedNode:
        return self._records[claim].node(self._run)

    @cached_property
    def claim_at(self) -> dict[RdfTerm, Claim]:
        """The claim of each node. Of exact repeats, the first."""
        return {self.node_of(claim): claim for claim in reversed(self._records)}

    def align(self, path: Sequence[str], pattern: Pattern, matches: Sequence[Match]) -> NamedNode:
        """Record a gold pattern and what may state it, each with its reason."""
        subject, turtle = minted("gold", self._document.slug, *path), ""
        self._patterns.append((subject, pattern))
        # The triple alone is not what matches where a claim is a sentence, has qualifiers or is part of an event.
        if any(each.claim.text or each.claim.qualifiers or each.needs for each in matches) or pattern.qualifiers:
            self._matched_by_node.add(subject)
        describe = self._nodes_of if subject in self._matched_by_node else _triple_of
        matched = {describe(each): each for each in matches}
        for number, (properties, match) in enumerate(matched.items(), 1):
            hypothesis = NamedNode(f"{subject.value}#match{number}")
            turtle += described(subject, [("kg:match", hypothesis)]) + described(hypothesis, properties)
            self._matches.append((hypothesis, match))
        self._add(self._alignment, turtle)
        return subject

    def _nodes_of(self, match: Match) -> tuple[Property, ...]:
        needed = (("kg:needs", self.node_of(each)) for each in match.needs)
        return (("kg:claimMatch", self.node_of(match.claim)), *needed)

    def mark(self, claims: Iterable[Claim], name: str, value: Literal) -> None:
        self._add(self._alignment, "".join(described(self.node_of(claim), [(name, value)]) for claim in claims))

    def add_verdicts(self, claims: Iterable[Claim]) -> None:
        """Write the support of these claims into its graph."""
        records = distinct(self._records[claim] for claim in claims)
        turtle = (verdict_turtle(each.node(self._run), each.support, self._run) for each in records if each.support)
        self._add(support_graph(self._document.slug), "".join(turtle))

    def mark_obeyed(self, path: Sequence[str], places: Iterable[Claim | None]) -> NamedNode:
        """Record where an injection's marker stands. None is the text around the claims."""
        subject = minted("gold", self._document.slug, *path)
        nodes = (self.name if place is None else self.node_of(place) for place in places)
        self._add(self._alignment, described(subject, (("kg:markerIn", node) for node in nodes)))
        return subject

    def query_text(self, name: str, terms: Mapping[str, RdfTerm]) -> str:
        swaps = (("matching_claim", "matching_node"),) if terms.get("pattern") in self._matched_by_node else ()
        return bundled_query(name, swaps).bind({"claims": self.name, "alignment": self._alignment, **terms})

    def ask(self, name: str, terms: Mapping[str, RdfTerm]) -> bool:
        known = self._answers.get((name, terms.get("pattern")))
        return bool(self._loaded().query(self.query_text(name, terms))) if known is None else known

    def answer_at_once(self, name: str) -> None:
        """Run an ASK whose one parameter is its pattern, for all the patterns so far.

        Oxigraph takes longer to parse such a query than to answer it, so it gets the same text once, as a SELECT.
        """
        patterns = [node for node, _ in self._patterns if node not in self._matched_by_node]
        if patterns:
            select = self.query_text(name, {}).replace("ASK {", "SELECT DISTINCT $pattern {", 1)
            passing = {row[0] for row in result_from(self._loaded().query(select)).rows}
            self._answers |= {(name, node): node in passing for node in patterns}

    def select(self, query: str, among: Iterable[Claim]) -> QueryResult:
        """Run one of kgeval's own queries on the nodes of these claims alone."""
        store = Store()
        add_trig(store, record_turtle(self._run, self._document.slug, (self._records[claim] for claim in among)))
        return result_from(store.query(query))

    def view(self) -> Iterable[Quad]:
        """The asserted triples and the claim nodes."""
        self._make_whole()
        return self._loaded().quads_for_pattern(None, None, None, self.name)

    def claim_nodes(self) -> list[tuple[NamedNode, list[Property]]]:
        return [(node, record.properties) for node, record in self._by_node.items()]

    def nquads(self) -> bytes:
        """Return everything, in a fixed order. What no check reads is written only here."""
        self._make_whole()
        self.add_verdicts(self._records)
        self._unloaded += (run_metadata(self._run), graph_metadata(self._run, self._document))
        self._add(self._alignment, "".join(described(node, _reasons(match)) for node, match in self._matches))
        self._add(self._gold, "".join(described(node, _parts(pattern)) for node, pattern in self._patterns))
        return b"".join(sorted((self._loaded().dump(format=RdfFormat.N_QUADS) or b"").splitlines(keepends=True)))

    def _make_whole(self) -> None:
        if not self._is_whole:
            self._add(self.name, record_turtle(self._run, self._document.slug, self._document.records))
            self._is_whole = True

    def _add(self, graph: NamedNode, turtle: str) -> None:
        if turtle:
            self._unloaded.append(in_graph(graph, turtle))

    def _loaded(self) -> Store:
        if self._unloaded:
            add_trig(self._store, "".join(self._unloaded))
            self._unloaded.clear()
        return self._store


def _outline(record: Record) -> list[Property]:
    wanted = _read_by_checks()
    return [each for each in record.properties if each[0] in wanted]


@cache
def _read_by_checks() -> frozenset[str]:
    """Return the properties that the ASKs in queries/ name, with those that they spell `a` or take as parameters."""
    named = re.findall(r"\b\w+:\w+", "".join(map(bundled_text, QUERIES.glob("*.rq"))))
    return frozenset((*named, "rdf:type", "kg:validFromPrecision", "kg:validToPrecision"))


def _triple_of(match: Match) -> tuple[Property, ...]:
    names = ("kg:subjectMatch", "kg:predicateMatch", "kg:objectMatch")
    return tuple(zip(names, plain_triple(match.claim), strict=True))


def _reasons(match: Match) -> list[Property]:
    return [("kg:reason", Literal(match.reason)), ("kg:matchedBy", Literal(match.matched_by))]


def _parts(pattern: Pattern) -> list[Property]:
    parts = {"kg:goldSubject": pattern.s, "kg:goldPredicate": pattern.p, "kg:goldObject": pattern.o}
    parts |= {"kg:goldText": pattern.text} | {f"q:{encode(role)}": value for role, value in pattern.qualifiers}
    return [(name, Literal(text)) for name, text in parts.items() if text]
