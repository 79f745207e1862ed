"""One document's claims and alignment, in a small store of their own."""

from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kgeval.graph.answers import Answer, answer_from
from kgeval.graph.claim_quads import TRUE, claim_node, claim_quads, claims_graph, metadata_quads, plain_triple
from kgeval.graph.iris import PREFIXES, RdfTerm, iri, minted
from kgeval.graph.templates import bundled_query
from kgeval.model.alignment import Match, Pattern
from kgeval.model.claims import AssessedClaim, Claim, Document
from kgeval.model.runs import Run


class DocumentGraph:
    def __init__(self, run: Run, slug: str, claims: Sequence[AssessedClaim], document: Document | None) -> None:
        self._run = run
        self._slug = slug
        self.name = claims_graph(run, slug)
        self._alignment = minted("alignment", slug)
        self._store = Store()
        self._store.extend(claim_quads(run, slug, claims))
        self._store.extend(Quad(*plain_triple(each.claim), self.name) for each in claims if each.asserted)
        self._store.extend(metadata_quads(run, slug, document))

    def node_of(self, claim: Claim) -> NamedNode:
        return claim_node(self._run, self._slug, claim)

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

    def mark_guessed(self, claims: Iterable[Claim]) -> None:
        self._store.extend(Quad(self.node_of(each), iri("kg:guessed"), TRUE, self._alignment) for each in claims)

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
