"""Put a claim and a gold pattern into words that can be compared, with one name for each thing that both name."""

from dataclasses import replace
from typing import NamedTuple

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.evidence.support.source import Source
from kgeval.evidence.support.wording import spelt_as_in
from kgeval.language.facts.fact import Fact, concepts_of_name, fact_of, head_of
from kgeval.language.phrasing import spaced
from kgeval.language.values.value import value_of
from kgeval.language.words import AUXILIARIES
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim
from kgeval.model.terms import Term


class FactPair(NamedTuple):
    given: Fact
    wanted: Fact
    # The given fact, with the gold's names for ends that are made of the words of those names.
    renamed: Fact


def fact_pair(claim: Claim, pattern: Pattern, aligner: Aligner, source: Source) -> FactPair:
    ends = [aligner.entities[end] for end in (pattern.s, pattern.o) if end]
    written = _as_a_fact(claim, aligner, source, ends)
    wanted = _wanted(pattern, claim, written, aligner)
    subject, value = (aligner.aliases.spelt_like(text, wanted.sentence) for text in (written.subject, written.value))
    given = written.with_ends(subject, value)
    if claim.text or len(ends) < 2:
        return FactPair(given, wanted, given)
    names = dict(zip(ends, (wanted.subject, wanted.value), strict=True))
    likely = [
        _likely_name(term, text, names, aligner) for term, text in ((claim.subject, subject), (claim.object, value))
    ]
    return FactPair(given, wanted, given if likely[0] == likely[1] else given.with_ends(*likely))


def with_subject_understood(facts: FactPair, claim: Claim, aligner: Aligner) -> FactPair:
    """Give the gold's subject to a claim that was cut after it: `deposit amount $900` for `lease deposit $900`.

    It is for a claim that rests on the gold's own passage, and whose subject is made of the gold's other words.
    """
    given, wanted = facts.renamed, facts.wanted
    subject, own = concepts_of_name(wanted.subject), concepts_of_name(given.subject)
    rest = wanted.concepts - subject if wanted.value_part.measures else set(wanted.predicate_part.concepts)
    if given.is_sentence or wanted.is_sentence or subject & given.concepts or not own & rest:
        return facts
    names = " ".join(word for word in given.subject.split() if not concepts_of_name(word) <= wanted.concepts)
    is_another_thing = names != names.lower() or ((names or not wanted.measures) and aligner.named_by(claim.subject))
    if is_another_thing:
        return facts
    return facts._replace(renamed=replace(given, qualifiers=(*given.qualifiers, ("for", wanted.subject))))


def gold_fact(pattern: Pattern, aligner: Aligner) -> Fact:
    if pattern.text:
        return fact_of("", "", pattern.text, ())
    subject, value = (aligner.entities.label(end) if end else "something" for end in (pattern.s, pattern.o))
    roles = tuple((role, aligner.entities.label(text)) for role, text in pattern.qualifiers)
    return fact_of(subject, pattern.p or "has something to do with", value, roles)


def _as_a_fact(claim: Claim, aligner: Aligner, source: Source, ends: list[Entity]) -> Fact:
    def in_words(term: Term) -> str:
        fits = [] if value_of(term) else aligner.resolution.fits(term)
        for fit in sorted(fits, key=lambda each: each.entity not in ends):
            if fit.name and not fit.added and (fit.exact or fit.entity in ends):
                return fit.entity.label
        return spelt_as_in(source, spaced(term)) if term.kind == "node" and not value_of(term) else term.name

    roles = tuple((role, in_words(term)) for role, term in claim.qualifiers)
    if claim.text:
        return fact_of("", "", claim.text, roles)
    return fact_of(in_words(claim.subject), claim.predicate, in_words(claim.object), roles)


def _wanted(pattern: Pattern, claim: Claim, given: Fact, aligner: Aligner) -> Fact:
    """Return the gold's fact, with that name for each end which is most like the claim's words."""

    def name(end: str | None, term: Term) -> str:
        if end is None:
            return spaced(term)
        entity = aligner.entities[end]
        # Where the claim names another of the gold's things, a loose name such as "the party" might fit that too.
        names_another = not claim.text and not value_of(term) and set(aligner.named_by(term)) - ends
        if entity.label in (given.subject, given.value) or not entity.names or names_another:
            return entity.label
        if len(entity.names) == 1:
            return entity.names[0].text
        return max((each.text for each in entity.names), key=lambda text: _share_in(given, text))

    ends = {aligner.entities[end] for end in (pattern.s, pattern.o) if end}
    fact = gold_fact(pattern, aligner)
    if pattern.text:
        return fact
    return fact.with_ends(name(pattern.s, claim.subject), name(pattern.o, claim.object))


def _share_in(fact: Fact, name: str) -> float:
    own = concepts_of_name(name)
    return len(own & {*fact.concepts, *map(str, fact.numbers)}) / len(own) if own else 0


def _likely_name(term: Term, text: str, names: dict[Entity, str], aligner: Aligner) -> str:
    """Return the gold's name for an end whose words are all from the names of just one of the gold's ends."""
    own = concepts_of_name(text)
    named = aligner.named_by(term)
    if value_of(term):
        return text
    for entity, name in names.items():
        if entity in named and entity.names:
            return name
    if not own or named:
        return text
    # An end that is a clause says more than any name could stand for.
    things = {entity: name for entity, name in names.items() if AUXILIARIES.isdisjoint(name.split())}
    likely = [name for entity, name in things.items() if _is_made_of_its_names(own, entity)]
    return likely[0] if len(likely) == 1 else text


def _is_made_of_its_names(concepts: frozenset[str], entity: Entity) -> bool:
    """The word that says what the thing is must be among them: "the policy" is no name for its wording."""
    known = {concept for name in entity.names for concept in concepts_of_name(name.text)}
    heads = {concept for name in entity.names for concept in concepts_of_name(head_of(name.text))}
    return concepts <= known and not concepts.isdisjoint(heads)
