"""Open and close records in a store. Nothing is deleted; the default graph is kept as the asserted view."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, cast

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgeval.errors import KgevalError
from kgeval.graph.iris import RdfTerm, iri, minted, shorten
from kgeval.graph.records import (
    DEFAULT_GRAPH,
    METADATA_GRAPH,
    DocumentRecords,
    Record,
    asserted_turtle,
    date_time,
    distinct,
    graph_metadata,
    identity_of,
    record_turtle,
    run_graph,
)
from kgeval.graph.sparql.parameters import bind_parameters
from kgeval.graph.sparql.results import result_from
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.store.batches import Batches, value_in
from kgeval.graph.trig import Property, described, in_graph
from kgeval.graph.verdicts import support_graph, verdict_turtle
from kgeval.language.values.dates import instant
from kgeval.model.output.changes import Change
from kgeval.model.periods import timestamp
from kgeval.model.runs import Run
from kgeval.model.support import Support

SUPERSEDED = "superseded"


class _Plan(NamedTuple):
    change: Change
    came: list[Record]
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
        """As `stream`, for records that are all at hand."""
        changes = self.stream(lambda: documents, source, at)
        advance(len(documents))
        return changes

    def stream(
        self, documents: Callable[[], Iterable[DocumentRecords]], source: str, at: datetime | None
    ) -> list[Change]:
        """Make each document's open records, from this source, those given. Each loads whole or not at all.

        A refusal leaves the store as it was. For that, the documents may be asked for twice.
        """
        run, last = self._next_run(source, at)
        if run.time == last:
            # Only then can a record end as it began, which may show at any document.
            for document in documents():
                self._plan(document, run)
        changes = []
        with Batches(self._store, run) as batches:
            for document in documents():
                plan = self._plan(document, run)
                if plan.came or plan.went or plan.judged_again:
                    _refuse_the_past(run, last)
                    trig = _opened(document, plan, run) + self._verdicts(document, plan, run)
                    batches.add(trig + self._closures(plan.went, run, SUPERSEDED), plan.went)
                changes.append(plan.change)
        return changes

    def retract(self, records: Sequence[NamedNode], reason: str, at: datetime | None) -> None:
        run, last = self._next_run("retraction", at)
        _refuse_the_past(run, last)
        self._refuse_instant_life(records, run)
        with Batches(self._store, run) as batches:
            batches.add(self._closures(records, run, reason), records)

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
        # Before the first run there is nothing to find, and a store that is being filled is slow to search.
        earlier = self._subjects("prov:wasDerivedFrom", minted("document", document.slug)) if run.number > 1 else []
        for node in earlier:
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
        came = [record for key, record in given.items() if key not in held]
        went = [node for key, node in sorted(held.items()) if key not in given and document.whole]
        self._refuse_instant_life(went, run)
        staying = ((held[key], record.support) for key, record in given.items() if key in held)
        again = [(node, support) for node, support in staying if support and self._is_news(node, support)]
        reopened = sum(record.identity in retracted for record in came)
        change = Change(document.slug, len(came), len(went), len(given) - len(came), reopened)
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

    def _verdicts(self, document: DocumentRecords, plan: _Plan, run: Run) -> str:
        """Return the verdicts of the claims that came, and those that replace earlier ones, as TriG."""
        replaced = (verdict for claim, _ in plan.judged_again for verdict in self._open_verdicts(claim))
        closures = "".join(self._closure(verdict, run, SUPERSEDED) for verdict in replaced)
        new = [(record.node(run), record.support) for record in plan.came if record.support]
        turtle = "".join([verdict_turtle(claim, support, run) for claim, support in (*new, *plan.judged_again)])
        if not turtle:
            return closures
        graph = support_graph(document.slug)
        about = described(graph, [("prov:wasDerivedFrom", minted("document", document.slug))])
        return closures + turtle + in_graph(graph, turtle) + in_graph(METADATA_GRAPH, about)

    def _closures(self, records: Iterable[NamedNode], run: Run, reason: str) -> str:
        """Return what closes these records and their verdicts, as TriG."""
        nodes = (node for record in records for node in (record, *self._open_verdicts(record)))
        return "".join(self._closure(node, run, reason) for node in nodes)

    def _closure(self, node: NamedNode, run: Run, reason: str) -> str:
        closure: list[Property] = [
            ("kg:knownUntil", date_time(run.time)),
            ("kg:closedBy", minted("run", run.number)),
            ("kg:closeReason", Literal(reason)),
        ]
        quads = self._store.quads_for_pattern(node, iri("kg:knownFrom"), None, None)
        return "".join(in_graph(cast(NamedNode, quad.graph_name), described(node, closure)) for quad in quads)

    def _refuse_instant_life(self, records: Iterable[NamedNode], run: Run) -> None:
        for record in records:
            if Quad(record, iri("kg:knownFrom"), date_time(run.time)) in self._store:
                problem = f"{shorten(record.value)} became known at {timestamp(run.time)}, and can't also end then"
                raise KgevalError(problem, "That would rewrite the past. Give a later --at.")

    def _subjects(self, name: str, value: RdfTerm) -> list[NamedNode]:
        quads = self._store.quads_for_pattern(None, iri(name), value, DEFAULT_GRAPH)
        return [cast(NamedNode, quad.subject) for quad in quads]

    def _value(self, node: NamedNode, name: str) -> RdfTerm | None:
        return value_in(self._store, node, name)


def _opened(document: DocumentRecords, plan: _Plan, run: Run) -> str:
    """Return the records that came, in the asserted view and in their run's graph, as TriG."""
    if not plan.came:
        return ""
    turtle = record_turtle(run, document.slug, plan.came)
    named = in_graph(run_graph(run.number, document.slug), turtle)
    return turtle + asserted_turtle(plan.came) + named + graph_metadata(run, document)


def _refuse_the_past(run: Run, last: datetime | None) -> None:
    if last is not None and run.time < last:
        problem = f"{timestamp(run.time)} is before the store's last change, at {timestamp(last)}"
        raise KgevalError(problem, "The past can't be rewritten: backfill in order of time, or give a later --at.")
