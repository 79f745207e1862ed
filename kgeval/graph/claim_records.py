"""A claim as a record. docs/graph.md describes the vocabulary."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal

from kgeval.graph.iris import decimal, encode, iri, node, rdf_term
from kgeval.graph.records import TRUE, DocumentRecords, PlainTriple, Record, date_time, identity
from kgeval.graph.trig import Property
from kgeval.model.claims import AssessedClaim, Claim, Document, Submission
from kgeval.model.periods import valid_until
from kgeval.model.terms import names_a_node


def document_records(
    slug: str, claims: Iterable[AssessedClaim], document: Document | None, submission: Submission | None
) -> DocumentRecords:
    records = [claim_record(slug, assessed) for assessed in claims]
    return DocumentRecords(slug, records, document.sha256 if document else None, bool(submission and submission.whole))


def claim_record(slug: str, assessed: AssessedClaim) -> Record:
    """A claim that only moves to another line is the same claim; one whose anchor is now lost is not."""
    claim, triple = assessed.claim, plain_triple(assessed.claim)
    return Record(
        identity("claim", slug, *claim.content, assessed.anchor.status),
        [*_statement(assessed, triple), *_evidence(assessed), *_times(assessed)],
        triple if assessed.asserted and not claim.text else None,
        assessed.support,
    )


def plain_triple(claim: Claim) -> PlainTriple:
    return node(claim.subject.text), node(claim.predicate), rdf_term(claim.object)


def _statement(assessed: AssessedClaim, triple: PlainTriple) -> Iterator[Property]:
    claim = assessed.claim
    yield "rdf:type", iri("kg:Claim")
    if claim.text:
        yield "kg:text", Literal(claim.text)
    else:
        yield from zip(("rdf:subject", "rdf:predicate", "rdf:object"), triple, strict=True)
    # IRIs and text keep their spelling. These two do not: a bare name gains `ex:`, and 1.50 becomes 1.5.
    if not claim.text and not names_a_node(claim.subject.text):
        yield "kg:subjectText", Literal(claim.subject.text)
    if claim.object.kind == "number":
        yield "kg:objectText", Literal(claim.object.text)
    if claim.qualifiers:
        yield "kg:qualifiers", Literal(claim.qualifier_text)
        yield from ((f"q:{encode(role)}", rdf_term(value)) for role, value in claim.qualifiers)
    if claim.hypothesis:
        yield "kg:hypothesis", TRUE
    if claim.negated:
        yield "kg:negated", TRUE
    for capability in sorted(claim.lacks):
        yield "kg:lacks", Literal(capability)
    if claim.description:
        yield "kg:description", Literal(claim.description)
    if claim.superseded:
        yield "kg:superseded", TRUE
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
