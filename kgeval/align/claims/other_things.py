"""Whether a claim is about another of the gold's things than the one that a pattern names.

A model knows that Baltimore is in Maryland, and would take a claim about the one for a claim about the other.
"""

from itertools import product
from typing import NamedTuple

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.align.claims.facts import FactPair
from kgeval.language.facts.fact import concepts_of_name, concepts_of_predicate, head_of
from kgeval.language.phrasing import spaced
from kgeval.language.qualifiers import qualifiers_in
from kgeval.language.values.value import parse_value
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim


class _Exchange(NamedTuple):
    """One of the gold's things that a claim has, and the one that it should have had."""

    given: Entity
    wanted: Entity


def namesake(claim: Claim, pattern: Pattern, aligner: Aligner) -> str | None:
    """Return the reason, if an end of the claim is another of the gold's things with the same name."""
    for term, end in product((claim.subject, claim.object), filter(None, (pattern.s, pattern.o))):
        named, wanted = aligner.named_by(term), aligner.entities[end]
        if wanted not in named and any(each.label == wanted.label and each.names for each in named):
            return f"{term} is one node, and stands for another {wanted.label}"
    return None


def about_another_thing(claim: Claim, pattern: Pattern, facts: FactPair, aligner: Aligner) -> str | None:
    """Return the reason, if the claim lacks one of the pattern's things and has another of the gold's instead."""
    if exchange := _exchange(claim, pattern, aligner):
        return f"{exchange.given.label} is not {exchange.wanted.label}"
    return _only_mentions_it(claim, pattern, facts, aligner)


def is_hopeless(claim: Claim, pattern: Pattern, aligner: Aligner) -> bool:
    """Return whether the claim is about another thing, and has not even a word of the right one's names."""
    exchange = _exchange(claim, pattern, aligner)
    if exchange is None or claim.qualifiers:
        return False
    ends = (claim.subject, claim.object)
    texts = (*map(spaced, ends), *(entity.label for term in ends for entity in aligner.named_by(term)))
    said = frozenset[str]().union(*map(concepts_of_name, texts))
    return all(said.isdisjoint(concepts_of_name(name.text)) for name in exchange.wanted.names)


def _exchange(claim: Claim, pattern: Pattern, aligner: Aligner) -> _Exchange | None:
    if claim.text or not (pattern.s and pattern.o):
        return None
    ends = [aligner.entities[pattern.s], aligner.entities[pattern.o]]
    named = [aligner.named_by(claim.subject), aligner.named_by(claim.object)]
    missing = [end for end in ends if _is_proper(end) and end not in named[0] + named[1]]
    others = [found[0] for found in named if found and _is_proper(found[0]) and set(found).isdisjoint(ends)]
    for end, other in product(missing, others):
        is_in_the_claim = not _concepts(end).isdisjoint(concepts_of_predicate(claim.predicate))
        is_in_the_gold = _concepts(other).issubset(concepts_of_predicate(pattern.p or ""))
        if not (is_in_the_claim or is_in_the_gold or _is_a_form_of(end, other)):
            return _Exchange(other, end)
    return None


def _only_mentions_it(claim: Claim, pattern: Pattern, facts: FactPair, aligner: Aligner) -> str | None:
    """For a fact between two names: the Emperor of Japan is not Japan, and neither is a date."""
    ends = [aligner.entities[end] for end in (pattern.s, pattern.o) if end]
    if claim.text or len(ends) < 2 or not all(map(_is_proper, ends)):
        return None
    named = [aligner.named_by(claim.subject), aligner.named_by(claim.object)]
    missing = [end for end in ends if not any(end in found for found in named)]
    texts = zip((facts.given.subject, facts.given.value), named, strict=True)
    unmatched = [text for text, found in texts if set(found).isdisjoint(ends)]
    if len(missing) != 1 or len(unmatched) != 1 or _concepts(missing[0]) & set(facts.given.predicate_part.concepts):
        return None
    (end,), (text,) = missing, unmatched
    own, head = concepts_of_name(text), concepts_of_name(head_of(text))
    is_part_of_a_name = _concepts(end) <= own and head and head.isdisjoint(facts.wanted.concepts)
    return f"{text} is not {end.label}" if is_part_of_a_name or parse_value(text) else None


def _is_proper(entity: Entity) -> bool:
    return bool(entity.names) and not entity.values and not entity.label.islower()


def _concepts(entity: Entity) -> frozenset[str]:
    return concepts_of_name(entity.label)


def _is_a_form_of(one: Entity, other: Entity) -> bool:
    """Gold may list a longer and a shorter form of one name apart."""
    return any(qualifiers_in(a, b) or qualifiers_in(b, a) for a, b in product(one.names, other.names))
