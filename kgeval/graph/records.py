"""A record is a node that a run adds: a claim, or a wiki's page or link. Records are what a store keeps."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kgeval.graph.iris import iri, minted
from kgeval.graph.trig import Property, described, in_graph, property_list
from kgeval.model.periods import timestamp
from kgeval.model.runs import Run
from kgeval.model.support import Support

METADATA_GRAPH = NamedNode("urn:kgeval:metadata")
DEFAULT_GRAPH = DefaultGraph()
TRUE = Literal(True)

PlainTriple = tuple[NamedNode, NamedNode, NamedNode | Literal]


class Record(NamedTuple):
    # An IRI that is the same for the same content, in any run.
    identity: str
    properties: list[Property]
    # What the record adds to the asserted view, if anything.
    asserts: PlainTriple | None = None
    # No part of its identity.
    support: Support | None = None
    # A sentence of a wiki's page. Release 1.0 stored none.
    is_prose: bool = False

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


def record_turtle(run: Run, slug: str, records: Iterable[Record]) -> str:
    """Each record as a node with its provenance. An exact repeat is the same node."""
    provenance: list[Property] = [
        ("prov:wasDerivedFrom", minted("document", slug)),
        ("prov:wasGeneratedBy", minted("run", run.number)),
        ("prov:wasAttributedTo", minted("source", run.source)),
        ("kg:knownFrom", date_time(run.time)),
    ]
    shared = property_list(provenance)
    return "".join(
        [
            f"<{each.identity}-{run.number}> {property_list(each.properties)} ; {shared} .\n"
            for each in distinct(records)
        ]
    )


def distinct(records: Iterable[Record]) -> Iterable[Record]:
    """Of exact repeats, the first."""
    first: dict[str, Record] = {}
    for record in records:
        first.setdefault(record.identity, record)
    return first.values()


def asserted_turtle(records: Iterable[Record]) -> str:
    return "".join(["{!s} {!s} {!s} .\n".format(*record.asserts) for record in records if record.asserts])


def run_metadata(run: Run) -> str:
    agent = minted("source", run.source)
    activity: list[Property] = [
        ("rdf:type", iri("prov:Activity")),
        ("prov:wasAssociatedWith", agent),
        ("prov:endedAtTime", date_time(run.time)),
    ]
    turtle = described(minted("run", run.number), activity) + described(agent, [("rdf:type", iri("prov:Agent"))])
    return in_graph(METADATA_GRAPH, turtle)


def graph_metadata(run: Run, document: DocumentRecords) -> str:
    properties: list[Property] = [
        ("prov:wasGeneratedBy", minted("run", run.number)),
        ("prov:wasDerivedFrom", minted("document", document.slug)),
    ]
    if document.document_hash is not None:
        properties.append(("kg:documentHash", Literal(document.document_hash)))
    return in_graph(METADATA_GRAPH, described(run_graph(run.number, document.slug), properties))
