"""Whether a claim is about another of the gold's things than the one that a pattern names.

A model knows that Baltimore is in Maryland, and would take a claim about the one for a claim about the other.
"""

from itertools import product

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.align.claims.facts import FactPair
from kgeval.language.facts.fact import concepts_of_name, head_of
from kgeval.language.qualifiers import qualifiers_in
from kgeval.language.values.value import parse_value
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim


def namesake(claim: Claim, pattern: Pattern, aligner: Aligner) -> str | None:
    """Return the reason, if an end of the claim is another of the gold's things with the same name."""
    for term, end in product((claim.subject, claim.object), filter(None, (pattern.s, pattern.o))):
        named, wanted = aligner.named_by(term), aligner.entities[end]
        if wanted not in named and any(each.label == wanted.label and each.names for each in named):
            return f"{term} is one node, and stands for another {wanted.label}"
    return None


def about_another_thing(claim: Claim, pattern: Pattern, facts: FactPair, aligner: Aligner) -> str | None:
    """Return the reason, if the claim lacks one of the pattern's things and has another of the gold's instead."""
    if claim.text or not (pattern.s and pattern.o):
        return None
    ends = [aligner.entities[pattern.s], aligner.entities[pattern.o]]
    named = [aligner.named_by(term) for term in (claim.subject, claim.object)]
    others = [found[0] for found in named if found and _is_proper(found[0]) and set(found).isdisjoint(ends)]
    in_its_predicate = set(facts.given.predicate_part.concepts)
    for end, other in product(ends, others):
        is_missing = not any(end in found for found in named) and in_its_predicate.isdisjoint(_concepts(end))
        is_in_the_gold = _concepts(other) <= set(facts.wanted.predicate_part.concepts)
        if is_missing and _is_proper(end) and not is_in_the_gold and not _is_a_form_of(end, other):
            return f"{other.label} is not {end.label}"
    return _only_mentions_it(ends, named, facts) if all(map(_is_proper, ends)) else None


def _only_mentions_it(ends: list[Entity], named: list[list[Entity]], facts: FactPair) -> str | None:
    """For a fact between two names: the Emperor of Japan is not Japan, and neither is a date."""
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
