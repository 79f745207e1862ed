"""A record is a node that a run adds: a claim, or a wiki's page or link. Records are what a store keeps."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from kgeval.graph.iris import RdfTerm, iri, minted
from kgeval.model.periods import timestamp
from kgeval.model.runs import Run

METADATA_GRAPH = NamedNode("urn:kgeval:metadata")
DEFAULT_GRAPH = DefaultGraph()
TRUE = Literal(True)

Property = tuple[str, RdfTerm]
PlainTriple = tuple[NamedNode, NamedNode, NamedNode | Literal]


class Record(NamedTuple):
    # An IRI that is the same for the same content, in any run.
    identity: str
    properties: list[Property]
    # What the record adds to the asserted view, if anything.
    asserts: PlainTriple | None = None

    def node(self, run: Run) -> NamedNode:
        return NamedNode(f"{self.identity}-{run.number}")


class DocumentRecords(NamedTuple):
    """All that one source says of one document."""

    slug: str
    records: list[Record]
    document_hash: str | None = None
    # False if part of the input was lost, so that what is absent may not have gone.
    whole: bool = True


def identity(kind: str, *content: str) -> str:
    return f"urn:kgeval:{kind}:" + hashlib.sha256("\0".join(content).encode()).hexdigest()[:16]


def identity_of(node: NamedNode) -> str:
    return node.value.rpartition("-")[0]


@lru_cache(maxsize=4096)
def date_time(moment: datetime) -> Literal:
    return Literal(timestamp(moment), datatype=iri("xsd:dateTime"))


def run_graph(run_number: int | str, slug: str) -> NamedNode:
    return minted("graph", run_number, slug)


def record_quads(run: Run, slug: str, records: Iterable[Record], graph: NamedNode | DefaultGraph) -> Iterator[Quad]:
    """Each record as a node with its provenance. An exact repeat is the same node."""
    provenance: list[Property] = [
        ("prov:wasDerivedFrom", minted("document", slug)),
        ("prov:wasGeneratedBy", minted("run", run.number)),
        ("prov:wasAttributedTo", minted("source", run.source)),
        ("kg:knownFrom", date_time(run.time)),
    ]
    written: set[str] = set()
    for record in records:
        if record.identity not in written:
            written.add(record.identity)
            subject = record.node(run)
            for name, value in (*record.properties, *provenance):
                yield Quad(subject, iri(name), value, graph)


def asserted_quads(records: Iterable[Record], graph: NamedNode | DefaultGraph) -> Iterator[Quad]:
    return (Quad(*record.asserts, graph) for record in records if record.asserts)


def run_quads(run: Run) -> Iterator[Quad]:
    activity, agent = minted("run", run.number), minted("source", run.source)
    yield Quad(activity, iri("rdf:type"), iri("prov:Activity"), METADATA_GRAPH)
    yield Quad(activity, iri("prov:wasAssociatedWith"), agent, METADATA_GRAPH)
    yield Quad(activity, iri("prov:endedAtTime"), date_time(run.time), METADATA_GRAPH)
    yield Quad(agent, iri("rdf:type"), iri("prov:Agent"), METADATA_GRAPH)


def graph_quads(run: Run, document: DocumentRecords) -> Iterator[Quad]:
    graph = run_graph(run.number, document.slug)
    yield Quad(graph, iri("prov:wasGeneratedBy"), minted("run", run.number), METADATA_GRAPH)
    yield Quad(graph, iri("prov:wasDerivedFrom"), minted("document", document.slug), METADATA_GRAPH)
    if document.document_hash is not None:
        yield Quad(graph, iri("kg:documentHash"), Literal(document.document_hash), METADATA_GRAPH)
