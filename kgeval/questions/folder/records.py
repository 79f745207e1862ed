"""Wikidata's knowledge as a store's records. docs/questions.md describes the vocabulary."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct
from pyoxigraph import Literal

from kgeval.graph.claim_records import claim_record
from kgeval.graph.iris import iri, node
from kgeval.graph.records import TRUE, DocumentRecords, Record, identity
from kgeval.graph.trig import Property
from kgeval.model.claims import Anchor, AssessedClaim, Claim
from kgeval.model.grouping import grouped
from kgeval.model.terms import Term
from kgeval.questions.knowledge import NAMELESS, Knowledge, Names, Statement
from kgeval.questions.times import period_of
from kgeval.questions.values import kind_of, value_of

SOURCE = "wikidata"
NAMES_SUFFIX = "-names"

_NO_ANCHOR = Anchor("none")
_NO_VALUE_CLASS = "http://www.wikidata.org/prop/novalue/"


class Listing(Struct, frozen=True, omit_defaults=True, gc=False):
    """A subject in one literal. It keeps the order of the answers, and is far faster to read than their claims."""

    subject: str
    titles: list[str]
    statements: list[Statement]
    revision: int | None = None
    sitelinks: int | None = None


def documents(known: Knowledge) -> Iterator[DocumentRecords]:
    """Yield a document for each subject's statements, and one for each entity's names."""
    titles = grouped(sorted(known.subjects), lambda title: known.subjects[title])
    for subject, statements in sorted(known.statements.items()):
        revision = known.revisions.get(subject)
        records = [statement_record(subject, statement, revision) for statement in statements]
        in_order = sorted(statements, key=lambda each: each.pid)
        listing = Listing(subject, titles[subject], in_order, revision, known.sitelinks.get(subject))
        yield DocumentRecords(subject, [*records, _listing(listing)])
    for entity, names in sorted(known.names.items()):
        if names != NAMELESS:
            yield DocumentRecords(entity + NAMES_SUFFIX, [_names(entity, names)])


def statement_record(subject: str, statement: Statement, revision: int | None) -> Record:
    predicate, target, extra = _said(statement)
    claim = Claim(
        Term(f"wd:{subject}", "node"),
        predicate,
        target,
        valid_from=period_of(statement.start),
        valid_to=period_of(statement.end),
        superseded=not statement.best,
        file=subject,
    )
    texts = {"kg:rank": statement.rank, "kg:startText": statement.start, "kg:endText": statement.end}
    extra += [(name, Literal(text)) for name, text in texts.items() if text]
    if statement.ended:
        extra.append(("kg:ended", TRUE))
    # The revision is no part of the identity: an edit elsewhere on the item does not change this statement.
    seen_in: list[Property] = [] if revision is None else [("kg:revision", Literal(revision))]
    return _record(subject, claim, extra, seen_in)


def _said(statement: Statement) -> tuple[str, Term, list[Property]]:
    """Return a statement's predicate, its object, and any unit."""
    predicate, kind = f"wdt:{statement.pid}", kind_of(statement.object)
    if kind == "entity":
        return predicate, Term(f"wd:{statement.object}", "node"), []
    if kind == "none":
        return "rdf:type", Term(_NO_VALUE_CLASS + statement.pid, "node"), []
    text, unit = value_of(statement.object)
    units: list[Property] = [("kg:unit", node(f"wd:{unit}"))] if unit else []
    return predicate, Term(text, "text" if kind == "date" else "number"), units


def _names(entity: str, names: Names) -> Record:
    if names.labels:
        predicate, name = "rdfs:label", Term(names.labels[0], "text")
    else:
        predicate, name = "schema:name" if names.title else "skos:altLabel", Term(names.forms[-1], "text")
    extra: list[Property] = [("kg:names", _json({entity: names}))]
    extra += [("kg:alias", Literal(alias)) for alias in names.aliases]
    if names.title:
        extra.append(("kg:articleTitle", Literal(names.title)))
    return _record(entity + NAMES_SUFFIX, Claim(Term(f"wd:{entity}", "node"), predicate, name, file=entity), extra, [])


def _record(slug: str, claim: Claim, content: list[Property], circumstances: list[Property]) -> Record:
    record = claim_record(slug, AssessedClaim(claim, _NO_ANCHOR))
    key = identity("claim", record.identity, *(f"{name} {value}" for name, value in content))
    return Record(key, [*record.properties, *content, *circumstances], record.asserts)


def _listing(listing: Listing) -> Record:
    subject, text = listing.subject, _json(listing)
    properties: list[Property] = [
        ("rdf:type", iri("kg:Listing")),
        ("kg:item", node(f"wd:{subject}")),
        ("kg:listing", text),
    ]
    if listing.revision is not None:
        properties.append(("kg:revision", Literal(listing.revision)))
    return Record(identity("listing", subject, text.value), properties)


def _json(value: object) -> Literal:
    """Return a value as a JSON literal. RDF keeps no order among values, and the items depend on their order."""
    return Literal(msgspec.json.encode(value).decode(), datatype=iri("rdf:JSON"))
