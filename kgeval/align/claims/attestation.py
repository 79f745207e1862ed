"""Find the edges that lead from a claim to its source."""

import re

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES
from kgeval.language.values.value import value_of
from kgeval.language.words import content_of, root_set
from kgeval.model.alignment import Match
from kgeval.model.claims import Claim
from kgeval.model.gold.claims import Attestation
from kgeval.model.terms import Term


def edges_to_source(aligner: Aligner, item: Attestation) -> list[Match]:
    """A triple can't be the subject of another, so the edge starts at one of its ends or at a stand-in node."""
    subject, value = aligner.entities[item.s], aligner.entities[item.o]
    edges = []
    for claim, source_is_object in aligner.touching(aligner.entities[item.by]):
        verdict = aligner.predicates.compare(claim.predicate, "according to", backwards=not source_is_object)
        other = claim.subject if source_is_object else claim.object
        says_value = value in aligner.named_by(other) and not source_is_object and _reports(claim)
        leads_there = (verdict.match in ACCEPTED_MATCHES or says_value) and _stands_for(aligner, other, subject, value)
        if leads_there and not _is_about_another_fact(aligner, claim, other, item):
            edges.append(Match(claim, f"{claim.predicate} leads from {other} to the source, {item.by}"))
    return edges


def _is_about_another_fact(aligner: Aligner, edge: Claim, start: Term, item: Attestation) -> bool:
    """Return whether the edge has no word of the gold's fact, and has some of another fact about the same subject."""
    subject, value = aligner.entities[item.s], aligner.entities[item.o]
    neighbours = aligner.resolution.neighbours(start) if subject not in aligner.named_by(start) else []
    if any(value in aligner.named_by(each) for each in (start, *neighbours)):
        return False
    if edge.quote and _stands_beside_the_value(aligner, edge.quote, subject, value):
        return False
    names = [name.text for entity in (subject, aligner.entities[item.by]) for name in entity.names]
    said = content_of(f"{start.name} {edge.predicate} {edge.quote or ''}", True) - content_of(" ".join(names))
    said -= root_set("predicates.attesting") | content_of("according source")
    own = content_of(" ".join([item.p, value.label, *(name.text for name in value.names)]), True)
    # `occupationAccordingTo` names the fact that it is about.
    if (
        said.isdisjoint(own)
        and re.search(r"(?i).{4}according", edge.predicate)
        and said & content_of(edge.predicate, True)
    ):
        return True
    others = (
        claim for claim, _ in aligner.touching(subject) if claim is not edge and not _leads_to_a_source(aligner, claim)
    )
    return said.isdisjoint(own) and any(
        not said.isdisjoint(content_of(f"{each.predicate} {each.object.name}", True))
        for each in others
        if value not in aligner.named_by(each.object) and value not in aligner.named_by(each.subject)
    )


def _stands_beside_the_value(aligner: Aligner, quote: str, subject: Entity, value: Entity) -> bool:
    """Return whether one sentence holds both this quote and that of a claim which gives the value."""
    quotes = {
        claim.quote
        for claim, _ in aligner.touching(value)
        if claim.quote and subject in aligner.named_by(claim.subject)
    }
    return any(quote in sentence and any(each in sentence for each in quotes) for sentence in aligner.sentences)


def _leads_to_a_source(aligner: Aligner, claim: Claim) -> bool:
    return aligner.predicates.means(claim.predicate, "according to")


def _reports(claim: Claim) -> bool:
    """`ex:register recordsBirthYear 1868`."""
    return not content_of(claim.predicate, True).isdisjoint(root_set("predicates.attesting"))


def _stands_for(aligner: Aligner, term: Term, subject: Entity, value: Entity) -> bool:
    around = aligner.resolution.neighbours(term) if term.kind == "node" else []
    named = aligner.named_by(term)
    if value in named:
        return True
    words = content_of(term.name, True)
    value_words = content_of(value.label) | {word for name in value.names for word in content_of(name.text)}
    if any(word.isdigit() and len(word) > 2 for word in words) and value.values and words.isdisjoint(value_words):
        return subject in named and aligner.resolution.fits(term)[0].exact
    if named:
        return subject in named
    near = [entity for other in around for entity in aligner.named_by(other)]
    if value in near or not words.isdisjoint(value_words):
        return True
    # A stand-in for the rival value belongs to the other source.
    if value.values and any((given := value_of(other)) and given.kinds & value.kinds for other in around):
        return False
    return subject in near or any(not words.isdisjoint(content_of(name.text)) for name in subject.names)
