"""Open and close records in a store. Nothing is deleted; the default graph is kept as the asserted view."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from io import StringIO
from typing import Any, NamedTuple, cast

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import RdfTerm, iri, minted, shorten
from kgeval.graph.records import (
    DEFAULT_GRAPH,
    METADATA_GRAPH,
    DocumentRecords,
    asserted_turtle,
    date_time,
    distinct,
    graph_metadata,
    identity_of,
    record_turtle,
    run_graph,
    run_metadata,
)
from kgeval.graph.sparql.parameters import bind_parameters
from kgeval.graph.sparql.results import result_from
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.store.folder import FORMAT_VERSION
from kgeval.graph.trig import Property, add_trig, described, in_graph
from kgeval.graph.verdicts import support_graph, verdict_turtle
from kgeval.language.values.dates import instant
from kgeval.model.output.changes import Change
from kgeval.model.periods import timestamp
from kgeval.model.runs import Run
from kgeval.model.support import Support

STORE = NamedNode("urn:kgeval:store")
SUPERSEDED = "superseded"

# In characters of TriG. The bulk loader is several times as fast, but costs a tenth of a second and can't remove.
_BULK_FROM = 1_500_000
_BATCH = 60_000_000
_ROLES = ("rdf:subject", "rdf:predicate", "rdf:object")


@dataclass
class _Batch:
    trig: StringIO = field(default_factory=StringIO)
    closed: list[NamedNode] = field(default_factory=list)


class _Plan(NamedTuple):
    change: Change
    # The identities of the records that came, and the nodes of those that went.
    came: set[str]
    went: list[NamedNode]
    # The claims that stay, and have another verdict now.
    judged_again: list[tuple[NamedNode, Support]]


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def load(
        self,
        documents: Sequence[DocumentRecords],
        source: str,
        at: datetime | None,
        advance: Callable[[int], None] = lambda _: None,
    ) -> list[Change]:
        """Make each document's open records, from this source, those given. Each loads whole or not at all."""
        run, last = self._next_run(source, at)
        # Everything is planned first, so that a refusal leaves the store as it was.
        plans = [self._plan(document, run) for document in documents]
        if any(plan.came or plan.went or plan.judged_again for plan in plans):
            _refuse_the_past(run, last)
        batch = _Batch()
        for document, plan in zip(documents, plans, strict=True):
            if bool(batch.closed) != bool(plan.went) or batch.trig.tell() > _BATCH:
                self._commit(batch, run)
                batch = _Batch()
            records = [record for record in distinct(document.records) if record.identity in plan.came]
            if records:
                turtle = record_turtle(run, document.slug, records)
                named = in_graph(run_graph(run.number, document.slug), turtle)
                batch.trig.write(turtle + asserted_turtle(records) + named + graph_metadata(run, document))
            verdicts = [(record.node(run), record.support) for record in records if record.support]
            self._add_verdicts(batch, document.slug, verdicts, plan.judged_again, run)
            self._close(batch, plan.went, run, SUPERSEDED)
            advance(1)
        self._commit(batch, run)
        return [plan.change for plan in plans]

    def retract(self, records: Sequence[NamedNode], reason: str, at: datetime | None) -> None:
        run, last = self._next_run("retraction", at)
        _refuse_the_past(run, last)
        self._refuse_instant_life(records, run)
        batch = _Batch()
        self._close(batch, records, run, reason)
        self._commit(batch, run)

    def open_records(self, terms: Mapping[str, RdfTerm]) -> list[NamedNode]:
        """The open records with this source, document, subject, predicate and object, and this `claim`, where given."""
        name = "open_claims" if terms.keys() <= {"claim", "source", "document"} else "open_triples"
        rows = result_from(self._store.query(bind_parameters(bundled_query(f"store/{name}"), terms))).rows
        return sorted((cast(NamedNode, row[0]) for row in rows), key=str)

    def open_pages(self, source: str) -> set[str]:
        """The slugs of the wiki pages that a source has."""
        pages = (page for page in self._subjects("rdf:type", iri("kg:Page")) if not self._value(page, "kg:knownUntil"))
        own = (
            page for page in pages if Quad(page, iri("prov:wasAttributedTo"), minted("source", source)) in self._store
        )
        return {shorten(str(self._value(page, "prov:wasDerivedFrom"))[1:-1]).removeprefix("doc:") for page in own}

    def _next_run(self, source: str, at: datetime | None) -> tuple[Run, datetime | None]:
        runs = self._store.quads_for_pattern(None, iri("prov:endedAtTime"), None, METADATA_GRAPH)
        times = [datetime.fromisoformat(cast(Literal, quad.object).value) for quad in runs]
        # The clock is read under the lock, so that runs are in the order of their times.
        return Run(instant(at), source, len(times) + 1), max(times, default=None)

    def _plan(self, document: DocumentRecords, run: Run) -> _Plan:
        source, held, retracted = minted("source", run.source), {}, set()
        for node in self._subjects("prov:wasDerivedFrom", minted("document", document.slug)):
            if Quad(node, iri("prov:wasAttributedTo"), source) in self._store:
                reason = self._value(node, "kg:closeReason")
                if reason is None:
                    held[identity_of(node)] = node
                elif reason.value != SUPERSEDED:
                    retracted.add(identity_of(node))
        given = {record.identity: record for record in distinct(document.records)}
        # A page that was stored without its prose stays so until it changes, so that the same input changes nothing.
        if held.keys() == {key for key, record in given.items() if not record.is_prose}:
            given = {key: given[key] for key in held}
        came = given.keys() - held.keys()
        went = [node for key, node in sorted(held.items()) if key not in given and document.whole]
        self._refuse_instant_life(went, run)
        staying = ((held[key], record.support) for key, record in given.items() if key in held)
        again = [(node, support) for node, support in staying if support and self._is_news(node, support)]
        change = Change(document.slug, len(came), len(went), len(given) - len(came), len(came & retracted))
        return _Plan(change, came, went, again)

    def _is_news(self, claim: NamedNode, support: Support) -> bool:
        """Return whether a claim that the store holds should get this verdict.

        The rules never speak for a claim that was stored with no verdict, so that loading the same input changes
        nothing; nor do they replace a judge's verdict with one that a judge may overrule.
        """
        stored = next(iter(self._open_verdicts(claim)), None)
        by_judge = support.decided_by != "rules"
        if stored is None:
            return by_judge
        is_open = support.verdict == "unverified" or (support.is_provisional and not by_judge)
        if is_open and self._value(stored, "kg:decidedBy") != Literal("rules"):
            return False
        return [self._value(stored, name) for name in ("kg:verdict", "kg:reason")] != [
            Literal(support.verdict),
            Literal(support.reason),
        ]

    def _open_verdicts(self, claim: NamedNode) -> list[NamedNode]:
        return [node for node in self._subjects("kg:verdictOf", claim) if not self._value(node, "kg:knownUntil")]

    def _add_verdicts(
        self,
        batch: _Batch,
        slug: str,
        new: list[tuple[NamedNode, Support]],
        again: list[tuple[NamedNode, Support]],
        run: Run,
    ) -> None:
        for claim, _ in again:
            for verdict in self._open_verdicts(claim):
                self._write_closure(batch, verdict, run, SUPERSEDED)
        if turtle := "".join(verdict_turtle(claim, support, run) for claim, support in (*new, *again)):
            about = described(support_graph(slug), [("prov:wasDerivedFrom", minted("document", slug))])
            batch.trig.write(turtle + in_graph(support_graph(slug), turtle) + in_graph(METADATA_GRAPH, about))

    def _close(self, batch: _Batch, records: Iterable[NamedNode], run: Run, reason: str) -> None:
        for record in records:
            for node in (record, *self._open_verdicts(record)):
                self._write_closure(batch, node, run, reason)
            batch.closed.append(record)

    def _write_closure(self, batch: _Batch, node: NamedNode, run: Run, reason: str) -> None:
        closure: list[Property] = [
            ("kg:knownUntil", date_time(run.time)),
            ("kg:closedBy", minted("run", run.number)),
            ("kg:closeReason", Literal(reason)),
        ]
        for quad in self._store.quads_for_pattern(node, iri("kg:knownFrom"), None, None):
            batch.trig.write(in_graph(cast(NamedNode, quad.graph_name), described(node, closure)))

    def _commit(self, batch: _Batch, run: Run) -> None:
        if not batch.trig.tell():
            return
        version = in_graph(METADATA_GRAPH, described(STORE, [("kg:formatVersion", Literal(FORMAT_VERSION))]))
        trig = batch.trig.getvalue() + run_metadata(run) + version
        if batch.closed:
            withdrawn = "".join(f"{quad} .\n" for quad in self._withdrawn(batch.closed))
            # One update is one transaction.
            self._store.update(f"DELETE DATA {{\n{withdrawn}}} ; INSERT DATA {{\n{trig}}}")
        else:
            add_trig(self._store, trig, bulk=len(trig) >= _BULK_FROM)

    def _withdrawn(self, closed: Sequence[NamedNode]) -> Iterator[Quad]:
        """The plain triples of these claims that no other claim asserts."""
        gone, is_asserted = set(closed), bundled_query("store/is_asserted")
        for triple in {tuple(self._value(claim, role) for role in _ROLES) for claim in closed} - {(None, None, None)}:
            others = (claim for claim in self._claims_stating(triple) if claim not in gone)
            if not any(self._store.query(is_asserted.bind({"candidate": claim})) for claim in others):
                yield Quad(*cast(Any, triple))

    def _claims_stating(self, triple: tuple[Any, ...]) -> Iterator[NamedNode]:
        """Either end may have a great many claims, so both are read in step until the rarer runs out."""
        ends = [self._store.quads_for_pattern(None, iri(_ROLES[end]), triple[end], DEFAULT_GRAPH) for end in (0, 2)]
        for claim in {quad.subject for pair in zip(*ends, strict=False) for quad in pair}:
            if all(Quad(claim, iri(role), term) in self._store for role, term in zip(_ROLES, triple, strict=True)):
                yield cast(NamedNode, claim)

    def _refuse_instant_life(self, records: Iterable[NamedNode], run: Run) -> None:
        for record in records:
            if Quad(record, iri("kg:knownFrom"), date_time(run.time)) in self._store:
                problem = f"{shorten(record.value)} became known at {timestamp(run.time)}, and can't also end then"
                raise KgevalError(problem, "That would rewrite the past. Give a later --at.")

    def _subjects(self, name: str, value: RdfTerm) -> list[NamedNode]:
        quads = self._store.quads_for_pattern(None, iri(name), value, DEFAULT_GRAPH)
        return [cast(NamedNode, quad.subject) for quad in quads]

    def _value(self, node: NamedNode, name: str) -> RdfTerm | None:
        quads = self._store.quads_for_pattern(node, iri(name), None, DEFAULT_GRAPH)
        return next((cast(RdfTerm, quad.object) for quad in quads), None)


def _refuse_the_past(run: Run, last: datetime | None) -> None:
    if last is not None and run.time < last:
        problem = f"{timestamp(run.time)} is before the store's last change, at {timestamp(last)}"
        raise KgevalError(problem, "The past can't be rewritten: backfill in order of time, or give a later --at.")
