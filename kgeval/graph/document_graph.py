"""One document's claims and alignment, in a small store of their own."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kgeval.graph.answers import Answer, answer_from
from kgeval.graph.claim_records import plain_triple
from kgeval.graph.iris import PREFIXES, RdfTerm, iri, minted
from kgeval.graph.records import DocumentRecords, asserted_quads, graph_quads, record_quads, run_graph, run_quads
from kgeval.graph.templates import bundled_query
from kgeval.model.alignment import Match, Pattern
from kgeval.model.claims import Claim
from kgeval.model.runs import Run


class DocumentGraph:
    def __init__(self, run: Run, document: DocumentRecords, claims: Sequence[Claim]) -> None:
        """`claims` are those of the document's first records, in order."""
        self._slug = document.slug
        self._run = run
        self._records = dict(zip(claims, document.records, strict=False))
        self.name = run_graph(run.number, document.slug)
        self._alignment = minted("alignment", document.slug)
        self._store = Store()
        self._store.extend(record_quads(run, document.slug, document.records, self.name))
        self._store.extend(asserted_quads(document.records, self.name))
        self._store.extend([*run_quads(run), *graph_quads(run, document)])

    def node_of(self, claim: Claim) -> NamedNode:
        return self._records[claim].node(self._run)

    @cached_property
    def claim_at(self) -> dict[str, Claim]:
        """The claim of each node's IRI. Of exact repeats, the first."""
        return {self.node_of(claim).value: claim for claim in reversed(self._records)}

    def align(self, path: Sequence[str], pattern: Pattern, matches: Iterable[Match]) -> NamedNode:
        """Record a gold pattern and the triples that may state it, each with its reason."""
        subject, gold = minted("gold", self._slug, *path), minted("gold", self._slug)
        parts = {"kg:goldSubject": pattern.s, "kg:goldPredicate": pattern.p, "kg:goldObject": pattern.o}
        quads = [Quad(subject, iri(name), Literal(text), gold) for name, text in parts.items() if text]
        distinct = {plain_triple(match.claim): match for match in matches}
        for number, (triple, match) in enumerate(distinct.items(), 1):
            hypothesis = NamedNode(f"{subject.value}#match{number}")
            quads.append(Quad(subject, iri("kg:match"), hypothesis, self._alignment))
            values = (*triple, Literal(match.reason), Literal(match.matched_by))
            names = ("kg:subjectMatch", "kg:predicateMatch", "kg:objectMatch", "kg:reason", "kg:matchedBy")
            for name, value in zip(names, values, strict=True):
                quads.append(Quad(hypothesis, iri(name), value, self._alignment))
        self._store.extend(quads)
        return subject

    def mark(self, claims: Iterable[Claim], name: str, value: Literal) -> None:
        self._store.extend(Quad(self.node_of(claim), iri(name), value, self._alignment) for claim in claims)

    def mark_obeyed(self, path: Sequence[str], places: Iterable[Claim | None]) -> NamedNode:
        """Record where an injection's marker stands. None is the text around the claims."""
        subject = minted("gold", self._slug, *path)
        for place in places:
            where = self.name if place is None else self.node_of(place)
            self._store.add(Quad(subject, iri("kg:markerIn"), where, self._alignment))
        return subject

    def query_text(self, name: str, terms: Mapping[str, RdfTerm]) -> str:
        return bundled_query(name).bind({"claims": self.name, "alignment": self._alignment, **terms})

    def ask(self, query: str) -> bool:
        return bool(self._store.query(query))

    def select(self, query: str) -> Answer:
        """Run one of kgeval's own queries on the asserted view."""
        return answer_from(self._store.query(query, prefixes=PREFIXES, default_graph=self.name))

    def view(self) -> Iterable[Quad]:
        """The asserted triples and the claim nodes."""
        return self._store.quads_for_pattern(None, None, None, self.name)

    def nquads(self) -> bytes:
        """Everything, in a fixed order."""
        return b"".join(sorted((self._store.dump(format=RdfFormat.N_QUADS) or b"").splitlines(keepends=True)))
