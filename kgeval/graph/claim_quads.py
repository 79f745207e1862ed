"""Write claims as quads. docs/graph.md describes the vocabulary."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache

from pyoxigraph import Literal, NamedNode, Quad

from kgeval.graph.iris import RdfTerm, decimal, iri, minted, node, rdf_term
from kgeval.model.claims import AssessedClaim, Claim, Document
from kgeval.model.periods import timestamp, valid_until
from kgeval.model.runs import Run
from kgeval.model.terms import names_a_node

METADATA_GRAPH = NamedNode("urn:kgeval:metadata")
TRUE = Literal(True)

Property = tuple[str, RdfTerm]


@lru_cache(maxsize=4096)
def date_time(moment: datetime) -> Literal:
    return Literal(timestamp(moment), datatype=iri("xsd:dateTime"))


def claims_graph(run: Run, slug: str) -> NamedNode:
    return minted("graph", run.number, slug)


def fingerprint(slug: str, claim: Claim) -> str:
    return hashlib.sha256("\0".join((slug, *claim.content)).encode()).hexdigest()[:16]


def claim_node(run: Run, slug: str, claim: Claim) -> NamedNode:
    return NamedNode(f"urn:kgeval:claim:{fingerprint(slug, claim)}-{run.number}")


def claim_quads(run: Run, slug: str, claims: Iterable[AssessedClaim]) -> Iterator[Quad]:
    """Each claim as a node in the graph of its run and document. An exact repeat is the same node."""
    graph = claims_graph(run, slug)
    provenance: list[Property] = [
        ("prov:wasDerivedFrom", minted("document", slug)),
        ("prov:wasGeneratedBy", minted("run", run.number)),
        ("prov:wasAttributedTo", minted("source", run.source)),
        ("kg:knownFrom", date_time(run.time)),
    ]
    written: set[NamedNode] = set()
    for assessed in claims:
        subject = claim_node(run, slug, assessed.claim)
        if subject not in written:
            written.add(subject)
            for name, value in (*_statement(assessed), *_evidence(assessed), *_times(assessed), *provenance):
                yield Quad(subject, iri(name), value, graph)


def plain_triple(claim: Claim) -> tuple[NamedNode, NamedNode, NamedNode | Literal]:
    return node(claim.subject.text), node(claim.predicate), rdf_term(claim.object)


def metadata_quads(run: Run, slug: str, document: Document | None) -> Iterator[Quad]:
    graph, activity, agent = claims_graph(run, slug), minted("run", run.number), minted("source", run.source)
    facts: list[tuple[NamedNode, str, RdfTerm]] = [
        (activity, "rdf:type", iri("prov:Activity")),
        (activity, "prov:wasAssociatedWith", agent),
        (activity, "prov:endedAtTime", date_time(run.time)),
        (agent, "rdf:type", iri("prov:Agent")),
        (graph, "prov:wasGeneratedBy", activity),
        (graph, "prov:wasDerivedFrom", minted("document", slug)),
    ]
    if document is not None:
        facts.append((graph, "kg:documentHash", Literal(document.sha256)))
    return (Quad(subject, iri(name), value, METADATA_GRAPH) for subject, name, value in facts)


def _statement(assessed: AssessedClaim) -> Iterator[Property]:
    claim = assessed.claim
    yield "rdf:type", iri("kg:Claim")
    yield from zip(("rdf:subject", "rdf:predicate", "rdf:object"), plain_triple(claim), strict=True)
    # IRIs and text keep their spelling. These two do not: a bare name gains `ex:`, and 1.50 becomes 1.5.
    if not names_a_node(claim.subject.text):
        yield "kg:subjectText", Literal(claim.subject.text)
    if claim.object.kind == "number":
        yield "kg:objectText", Literal(claim.object.text)
    if claim.hypothesis:
        yield "kg:hypothesis", TRUE
    if claim.negated:
        yield "kg:negated", TRUE
    if assessed.links_identity:
        yield "rdf:type", iri("kg:IdentityLink")
    if assessed.slot is not None and assessed.value_key is not None:
        yield "kg:slot", Literal(assessed.slot)
        yield "kg:valueKey", Literal(assessed.value_key)


def _evidence(assessed: AssessedClaim) -> Iterator[Property]:
    claim, anchor = assessed.claim, assessed.anchor
    if claim.confidence is not None:
        yield "kg:confidence", decimal(claim.confidence)
    if claim.quote is not None:
        yield "kg:quote", Literal(claim.quote)
    yield "kg:anchorStatus", Literal(anchor.status)
    if anchor.start is not None and anchor.end is not None:
        yield "kg:anchorStart", Literal(anchor.start)
        yield "kg:anchorEnd", Literal(anchor.end)
    yield "kg:file", Literal(claim.file)
    if claim.line is not None:
        yield "kg:line", Literal(claim.line)


def _times(assessed: AssessedClaim) -> Iterator[Property]:
    """Bounds and a precision, since SPARQL can't compare a year with a date."""
    start, end = assessed.claim.valid_from, assessed.claim.valid_to
    if start is not None:
        yield "kg:validFrom", date_time(start.start)
        yield "kg:validFromPrecision", Literal(start.precision)
    if end is not None:
        yield "kg:validTo", date_time(valid_until(start, end))
        yield "kg:validToPrecision", Literal(end.precision)
    if assessed.period is not None:
        yield "kg:valueStart", date_time(assessed.period.start)
        yield "kg:valueEnd", date_time(assessed.period.end)
        yield "kg:valuePrecision", Literal(assessed.period.precision)
