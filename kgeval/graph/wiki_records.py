"""A wiki's page as records: one for the page, one for each link, one for each claim."""

from collections.abc import Iterator

from pyoxigraph import Literal

from kgeval.graph.claim_records import claim_record
from kgeval.graph.iris import iri, node
from kgeval.graph.records import TRUE, DocumentRecords, Record, date_time, identity
from kgeval.graph.trig import Property
from kgeval.model.wiki import AssessedPage, AssessedStatement, Page, WikiClaim

# Of a folder that is cited, a record names this many files.
_MOST_NAMED = 20


def page_records(assessed: AssessedPage) -> DocumentRecords:
    """The page's own record comes first, and then those of its facts, in order."""
    slug = assessed.page.slug
    page = _record("page", slug, list(_page(assessed)))
    marks = {"kg:reachable": assessed.is_reachable, "kg:needsNoProse": assessed.needs_no_prose}
    records = [_with(page, [(name, TRUE) for name, holds in marks.items() if holds])]
    records += (_fact(slug, claim) for claim in assessed.claims)
    records += (statement_record(assessed.page, each) for each in assessed.statements if not each.is_fact)
    for number, (line, name, target) in enumerate(assessed.links):
        properties: list[Property] = [
            ("rdf:type", iri("kg:Link")),
            ("kg:linkFrom", node(assessed.node.text)),
            ("kg:linkText", Literal(name)),
            ("kg:file", Literal(assessed.page.path)),
            ("kg:line", Literal(line)),
            *([("kg:linkTo", node(target.text))] if target else []),
        ]
        records.append(_record("link", f"{slug} {number}", properties))
    return DocumentRecords(slug, records)


def statement_record(page: Page, said: AssessedStatement) -> Record:
    context = " > ".join(dict.fromkeys((page.title, *said.statement.headings)))
    sources = (("kg:restsOn", Literal(each)) for each in said.rests_on[:_MOST_NAMED])
    record = claim_record(page.slug, said.assessed)._replace(is_prose=True)
    return _with(record, [("kg:context", Literal(context)), *sources])


def _with(record: Record, properties: list[Property]) -> Record:
    """Add properties that are no part of the record's identity."""
    return record._replace(properties=record.properties + properties)


def _record(kind: str, place: str, properties: list[Property]) -> Record:
    return Record(identity(kind, place, *(f"{name} {value}" for name, value in properties)), properties)


def _page(assessed: AssessedPage) -> Iterator[Property]:
    page = assessed.page
    yield "rdf:type", iri("kg:Page")
    yield "kg:about", node(assessed.node.text)
    yield "kg:file", Literal(page.path)
    yield "kg:signature", Literal(page.path)
    yield "kg:title", Literal(page.title)
    yield "kg:words", Literal(page.words)
    yield "kg:facts", Literal(len(page.facts))
    yield from (("kg:alias", Literal(alias)) for alias in page.aliases)
    yield from (("kg:nameKey", Literal(key)) for key in assessed.name_keys)
    yield from (("kg:cites", Literal(source)) for source in page.sources)
    if assessed.type:
        yield "kg:pageType", Literal(assessed.type)
    if page.updated:
        yield "kg:updated", Literal(str(page.updated)[:10])
        # SPARQL 1.1 can't subtract dates.
        yield "kg:updatedDay", Literal(page.updated.last_day.toordinal())
    for name, period in (("kg:eventStart", page.event_start), ("kg:eventEnd", page.event_end)):
        if period:
            yield name, date_time(period.start)
            yield f"{name}Precision", Literal(period.precision)


def _fact(slug: str, claim: WikiClaim) -> Record:
    record = claim_record(slug, claim.assessed)
    extra: list[Property] = [
        ("kg:key", Literal(claim.fact.key)),
        ("kg:factOf", Literal(f"{claim.assessed.claim.subject.text} | {claim.attribute}")),
        ("kg:valueKey", Literal(claim.assessed.value_key or "")),
        ("kg:signature", Literal(claim.signature)),
        *(("kg:cites", Literal(citation)) for citation in claim.citations),
        *(("kg:unsupported", Literal(text)) for text in claim.unsupported),
        *([("kg:frontMatter", TRUE)] if claim.fact.is_property else []),
    ]
    known = record._replace(identity=_record("claim", record.identity, extra).identity)
    sources = (("kg:restsOn", Literal(each)) for each in claim.rests_on[:_MOST_NAMED])
    marks = [("kg:prose", TRUE)] * claim.is_prose + [("kg:citesInVain", TRUE)] * bool(
        claim.citations and not claim.rests_on
    )
    return _with(known, [*extra, *sources, *marks])
