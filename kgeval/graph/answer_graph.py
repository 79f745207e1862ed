"""The reply to one question, with its gold and its alignment, in a small store of their own."""

from collections.abc import Sequence

from pyoxigraph import Literal, NamedNode, RdfFormat, Store

from kgeval.graph.claim_records import claim_record
from kgeval.graph.iris import iri, minted, node
from kgeval.graph.records import (
    DocumentRecords,
    Record,
    asserted_turtle,
    graph_metadata,
    identity,
    record_turtle,
    run_graph,
    run_metadata,
)
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.trig import Property, add_trig, described, in_graph
from kgeval.model.answers import Answer, GivenAnswer, PairedAnswer, QuestionItem
from kgeval.model.claims import Anchor, AssessedClaim, Claim
from kgeval.model.runs import Run
from kgeval.model.terms import Term


class AnswerGraph:
    def __init__(self, run: Run, item: QuestionItem) -> None:
        self._run, self._item = run, item
        self._names = {
            "claims": run_graph(run.number, item.slug),
            "gold": minted("gold", item.slug),
            "alignment": minted("alignment", item.slug),
            "item": minted("gold", item.slug, "question"),
        }
        self._objects = [minted("gold", item.slug, "object", place + 1) for place in range(len(item.objects))]
        self._store = Store()
        self._add("gold", described(self._names["item"], (("kg:wants", each) for each in self._objects)))

    @property
    def query(self) -> str:
        """The ASK that is true if the reply is correct."""
        return bundled_query("answer_correct").bind(self._names)

    def add_reply(self, given: GivenAnswer, answers: Sequence[PairedAnswer], abstains: bool) -> None:
        """Record a reply, each of its answers as a claim, and the gold object that each is taken for."""
        claims = [self._claim(each.answer, given) for each in answers]
        records = [self._reply(given, abstains), *claims]
        self._add("claims", record_turtle(self._run, self._item.slug, records) + asserted_turtle(records))
        turtle = ""
        for number, (paired, claim) in enumerate(zip(answers, claims, strict=True), 1):
            if paired.object is not None:
                wanted = self._objects[paired.object]
                match = NamedNode(f"{wanted.value}#match{number}")
                properties: list[Property] = [
                    ("kg:claimMatch", claim.node(self._run)),
                    ("kg:reason", Literal(paired.answer.reason)),
                    ("kg:matchedBy", Literal(paired.answer.matched_by)),
                ]
                turtle += described(wanted, [("kg:match", match)]) + described(match, properties)
        self._add("alignment", turtle)

    def is_correct(self) -> bool:
        return bool(self._store.query(self.query))

    def nquads(self) -> bytes:
        """Return everything, in a fixed order. What the ASK does not read is written only here."""
        item = self._item
        add_trig(self._store, run_metadata(self._run) + graph_metadata(self._run, DocumentRecords(item.slug, [])))
        texts = {"kg:id": item.id, "kg:question": item.question, "kg:domain": item.category}
        texts |= {"kg:goldSubject": item.subject_title or item.subject, "kg:goldPredicate": item.relation}
        turtle = described(self._names["item"], ((name, Literal(text)) for name, text in texts.items() if text))
        for wanted, names in zip(self._objects, item.objects, strict=True):
            turtle += described(wanted, (("kg:goldObject", Literal(name)) for name in names[-1:]))
            turtle += described(wanted, (("kg:alias", Literal(name)) for name in names[:-1]))
        self._add("gold", turtle)
        return b"".join(sorted((self._store.dump(format=RdfFormat.N_QUADS) or b"").splitlines(keepends=True)))

    def _reply(self, given: GivenAnswer, abstains: bool) -> Record:
        text = "\n".join(given.texts)
        properties: list[Property] = [
            ("rdf:type", iri("kg:Reply")),
            ("kg:replyTo", self._names["item"]),
            ("kg:item", node(self._subject)),
            ("kg:replyText", Literal(text)),
            ("kg:abstains", Literal(abstains)),
        ]
        return Record(identity("reply", self._item.slug, text), properties)

    def _claim(self, answer: Answer, given: GivenAnswer) -> Record:
        predicate = f"wdt:{self._item.pid}" if self._item.pid else self._item.relation
        said = Term(answer.text, "text")
        claim = Claim(Term(self._subject, "node"), predicate, said, file=given.file, line=given.line)
        return claim_record(self._item.slug, AssessedClaim(claim, Anchor("none")))

    @property
    def _subject(self) -> str:
        subject = self._item.subject
        return f"wd:{subject}" if subject[:1] == "Q" and subject[1:].isdecimal() else subject

    def _add(self, graph: str, turtle: str) -> None:
        if turtle:
            add_trig(self._store, in_graph(self._names[graph], turtle))
