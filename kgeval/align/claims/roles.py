"""Match a fact that has several roles: by a claim's qualifiers, or by one event node that carries them all."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from propcache import cached_property

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.align.claims.facts import gold_fact
from kgeval.language.compare import is_same
from kgeval.language.facts.concepts import concept_of, opposites
from kgeval.language.facts.differences import hedge_of
from kgeval.language.facts.fact import Fact, concepts_of_name
from kgeval.language.names import name_of
from kgeval.language.phrasing import spaced
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.measures import unit_mismatch_reason
from kgeval.language.values.value import value_of
from kgeval.language.words import ends_in_s, is_past
from kgeval.limits import MAX_QUALIFIERS
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim
from kgeval.model.terms import Term

# As in ex:result-1 and ex:e12.
_MINTED = re.compile(r"(?i)[a-z]+[-_ ]?\d{1,3}")


class Role(NamedTuple):
    name: str
    filler: Term
    # For an event node, the claim that gives the role.
    claim: Claim | None = None


class Event(NamedTuple):
    """A node that carries every role of a pattern."""

    node: Term
    # The claims that give the gold's object, its subject and its qualifiers, in that order.
    claims: tuple[Claim, ...]
    fact: Fact
    # Whether the rules can tell that it is an event of the gold's kind.
    is_certain: bool


def missing_qualifier(claim: Claim, pattern: Pattern, aligner: Aligner) -> str | None:
    """Return why the claim's `q` does not give each of the pattern's qualifiers, if it does not."""
    unused = [Role(*each) for each in claim.qualifiers]
    for name, text in pattern.qualifiers:
        if _take(unused, name, aligner.entities[text], aligner) is None:
            rival = next((each for each in unused if name_of(each.name).key == name_of(name).key), None)
            label = aligner.entities.label(text)
            return f"its {name} is {rival.filler}, not {label}" if rival else f"it does not give the {name}, {label}"
    return None


def crosses_roles(claim: Claim, pattern: Pattern, aligner: Aligner) -> bool:
    """Return whether the claim has one of the gold's own roles, with only other values for it."""
    for name, text in pattern.qualifiers:
        own = [Role(*each) for each in claim.qualifiers if name_of(each[0]).key == name_of(name).key]
        is_known = any(value_of(each.filler) or aligner.named_by(each.filler) for each in own)
        if is_known and _take(own, name, aligner.entities[text], aligner) is None:
            return True
    return False


def _take(unused: list[Role], name: str, entity: Entity, aligner: Aligner) -> Role | None:
    """Remove and return the role that gives the entity. Roles may have any names, but one of the gold's name must."""
    namesakes = [each for each in unused if name and name_of(each.name).key == name_of(name).key]
    for role in namesakes or unused:
        gives_it = entity in aligner.named_by(role.filler) or is_same(spaced(role.filler), entity.label)
        if gives_it and not unit_mismatch_reason(role.name, role.filler.name, name or role.name, entity.label):
            unused.remove(role)
            return role
    return None


class Events:
    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    @cached_property
    def _roles(self) -> dict[Term, list[Role]]:
        roles = defaultdict(list)
        for claim in (each for each in self._aligner.claims if not each.negated):
            roles[claim.subject].append(Role(claim.predicate, claim.object, claim))
            if claim.object.kind == "node":
                roles[claim.object].append(Role(claim.predicate, claim.subject, claim))
        return roles

    def carrying(self, pattern: Pattern) -> Iterator[Event]:
        """Yield each node, other than the gold's own things, that has the pattern's ends and all its qualifiers."""
        if not (pattern.s and pattern.p and pattern.o):
            return
        aligner = self._aligner
        wanted = [("", pattern.o), ("", pattern.s), *pattern.qualifiers]
        entities = [(name, aligner.entities[text]) for name, text in wanted]
        rarest = min((list(aligner.touching(entity)) for _, entity in entities[:2]), key=len)
        for node in dict.fromkeys(claim.subject if is_object else claim.object for claim, is_object in rarest):
            roles = self._roles.get(node, [])
            if not len(entities) <= len(roles) <= MAX_QUALIFIERS or not self._may_be_an_event(node, pattern):
                continue
            unused = list(roles)
            taken = [role for name, entity in entities if (role := _take(unused, name, entity, aligner))]
            if len(taken) == len(entities) and not _is_two_events(taken, unused):
                yield from self._as_the_golds_event(node, roles, taken, pattern)

    def _may_be_an_event(self, node: Term, pattern: Pattern) -> bool:
        """Many a thing is joined to two others. With no further role, only its name or its type makes it an event."""
        aligner, fits = self._aligner, self._aligner.resolution.fits(node)
        if pattern.qualifiers:
            own = [aligner.entities[str(text)] for text in (pattern.s, pattern.o, *dict(pattern.qualifiers).values())]
            return not any(fit.exact and fit.entity in own for fit in fits)
        types = (each.filler for each in self._roles[node] if aligner.predicates.means(each.name, "type"))
        said = {concept for term in (node, *types) for concept in concepts_of_name(spaced(term))}
        relation = concepts_of_name(" ".join(gold_fact(pattern, aligner).predicate_part.words))
        is_minted = bool(_MINTED.fullmatch(node.name)) or node.text.startswith("_:")
        return not any(fit.name and not fit.added for fit in fits) and (is_minted or bool(relation & said))

    def _as_the_golds_event(
        self, node: Term, roles: list[Role], taken: list[Role], pattern: Pattern
    ) -> Iterator[Event]:
        wanted = gold_fact(pattern, self._aligner)
        relation = concepts_of_name(" ".join(wanted.predicate_part.words))
        texts = [
            spaced(node),
            *(each.name for each in roles),
            *(spaced(each.filler) for each in roles if each not in taken),
        ]
        said = {concept for text in texts for concept in concepts_of_name(text)}
        if any((one, other) in opposites() for one in said - relation for other in relation - said):
            return
        facts = [Fact("it", each.name, spaced(each.filler)) for each in taken]
        if _has_other_stance(facts, wanted) or _is_turned_round(taken[1], taken[0], relation, str(pattern.p)):
            return
        # Where all of several roles fit, a role's name need not repeat the verb. But another verb leaves it open.
        has_a_verb = any(is_past(word) or ends_in_s(word) for word in facts[0].predicate_part.words[:1])
        is_certain = bool(relation and relation <= said) or (bool(pattern.qualifiers) and not has_a_verb)
        if is_certain or pattern.qualifiers or relation & said:
            listed = tuple((each.name, spaced(each.filler)) for each in roles)
            claims = tuple(each.claim for each in taken if each.claim)
            yield Event(node, claims, Fact("", "", f"There is {spaced(node)}", listed), is_certain)


def _is_two_events(taken: Sequence[Role], unused: Sequence[Role]) -> bool:
    """Return whether one role has two figures, so that there is no telling which goes with which."""
    figures = {each.name for each in taken if value_of(each.filler)}
    fillers = {each.filler for each in taken}
    return any(each.name in figures and each.filler not in fillers for each in unused)


def _has_other_stance(roles: Sequence[Fact], wanted: Fact) -> bool:
    hedges = any(hedge_of(" ".join(each.predicate_part.words)) for each in roles)
    is_hedged = bool(hedge_of(" ".join(wanted.predicate_part.words)))
    return any(each.is_denial for each in roles) != wanted.is_denial or hedges != is_hedged


def _is_turned_round(subject: Role, value: Role, relation: frozenset[str], predicate: str) -> bool:
    """Return whether the one who acts, such as the `buyer`, is the one that the gold's verb acts on."""
    acted_on = subject if wording_of(predicate).form == "by" else value
    wording = wording_of(acted_on.name)
    is_the_doer = wording.form == "by" or (wording.is_noun and wording.verb_core is not None)
    verb = wording.verb_core or wording.core
    return is_the_doer and any(concept_of(word) in relation for word in (*verb, *wording.words))
