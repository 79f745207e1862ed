"""Decide which gold entity each term of a submission names. One node is one thing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from propcache import cached_property

from kgeval.align.claims.entities import Entity, Fit, GoldEntities
from kgeval.language.aliases import Alias, DocumentAliases
from kgeval.language.entity_types import kind_of
from kgeval.language.names import name_of
from kgeval.model.claims import Claim
from kgeval.model.terms import Term


class Resolution:
    def __init__(
        self,
        entities: GoldEntities,
        claims: Sequence[Claim],
        qualifiers: Sequence[Term],
        gold_edges: Iterable[tuple[Entity, Entity]],
        labels: Mapping[Term, Sequence[Term]],
        aliases: Callable[[], DocumentAliases],
    ) -> None:
        """`labels` holds the names that the claims give to their nodes, and `aliases` gives the document's."""
        terms = dict.fromkeys([*(term for claim in claims for term in (claim.subject, claim.object)), *qualifiers])
        self._candidates = {term: entities.fits(term) for term in terms}
        self._claims = claims
        self._gold_edges = {pair for a, b in gold_edges for pair in ((a, b), (b, a))}
        self._fits = {term: self._choose(term, fits) for term, fits in self._candidates.items()}
        self._drop_rivals()
        for term, fits in self._fits.items():
            if not fits and term in labels:
                fits += self._by_label(labels[term])
            if not fits and not self._candidates[term] and term.kind in ("node", "text"):
                fits += _by_alias(entities, aliases().of(term.name))
            fits += [
                fit for fit in entities.same_country_matches(term) if all(fit.entity is not f.entity for f in fits)
            ]

    def fits(self, term: Term) -> list[Fit]:
        return self._fits[term]

    def fit(self, term: Term, entity: Entity) -> Fit | None:
        return next((fit for fit in self._fits[term] if fit.entity is entity), None)

    def passed_over(self, term: Term, entity: Entity) -> bool:
        """Whether the term is like the entity's name, but could be something else as well."""
        return any(fit.entity is entity for fit in self._candidates[term]) and not self.fit(term, entity)

    def neighbours(self, term: Term) -> list[Term]:
        """The terms that a claim joins to this one."""
        return self._adjacent[term]

    @cached_property
    def _adjacent(self) -> dict[Term, list[Term]]:
        adjacent = defaultdict(list)
        for claim in self._claims:
            adjacent[claim.subject].append(claim.object)
            adjacent[claim.object].append(claim.subject)
        return adjacent

    def _choose(self, term: Term, fits: list[Fit]) -> list[Fit]:
        fits = list({fit.entity: fit for fit in reversed(fits)}.values())[::-1]
        if len(fits) < 2 or fits[0].name is None:
            return fits
        if len({fit.name.key for fit in fits if fit.name}) == 1 or all(fit.exact for fit in fits):
            return [self._by_evidence(term, fits)] if term.kind == "node" else fits
        # In ex:tove-emigration, "Tove" only qualifies "the emigration".
        last = name_of(term.name).content[-1:]
        heads = [f for f in fits if f.added and f.name and f.name.text.islower() and f.name.content[-1:] == last]
        fewest = min(len(fit.added) for fit in fits)
        closest = [fit for fit in fits if fit.added and len(fit.added) == fewest]
        if len(closest) == 1 and all(closest[0].added < fit.added for fit in fits if fit is not closest[0]):
            return closest
        return heads if len(heads) == 1 else []

    def _by_evidence(self, term: Term, namesakes: list[Fit]) -> Fit:
        """Of entities with one name, the one whose facts this node has."""
        near = {fit.entity for other in self.neighbours(term) for fit in self._candidates[other]}
        return max(namesakes, key=lambda fit: sum((fit.entity, other) in self._gold_edges for other in near))

    def _drop_rivals(self) -> None:
        """A longer name counts only if the submission has no other node that could be the entity."""
        nodes: dict[Entity, list[tuple[Term, Fit]]] = defaultdict(list)
        for term, fits in self._fits.items():
            for fit in fits if term.kind == "node" else ():
                nodes[fit.entity].append((term, fit))
        for entity, found in nodes.items():
            known = {word for name in entity.names for word in name.content}
            strange = [(term, fit.added - known) for term, fit in found if fit.added - known]
            fullest = max((added for _, added in strange), key=len, default=frozenset())
            if len(strange) > 1 and all(len(added) == 1 and kind_of(min(added)) for _, added in strange):
                self._keep_the_likeliest(entity, [term for term, _ in strange])
            elif any(fit.exact for _, fit in found) or not all(added <= fullest for _, added in strange):
                for term, _ in strange:
                    self._fits[term] = []

    def _keep_the_likeliest(self, entity: Entity, namesakes: list[Term]) -> None:
        """Of nodes that only their types tell apart, as ex:lind-town and ex:lind-company, one can be the entity."""

        def shared_facts(term: Term) -> int:
            near = {fit.entity for other in self.neighbours(term) for fit in self._candidates[other]}
            return sum((entity, other) in self._gold_edges for other in near)

        for term in sorted(namesakes, key=lambda each: (-shared_facts(each), each.text))[1:]:
            self._fits[term] = []

    def _by_label(self, labels: Sequence[Term]) -> list[Fit]:
        named = {fit.entity: fit for label in labels for fit in self._candidates[label] if fit.name}
        return [fit._replace(reason="the name that it is given") for fit in named.values() if len(named) == 1]


def _by_alias(entities: GoldEntities, aliases: Iterable[Alias]) -> list[Fit]:
    found = {
        fit.entity: Fit(fit.entity, alias.reason, fit.name, exact=False)
        for alias in aliases
        for fit in entities.fits(Term(alias.name, "text"))
        if fit.name
    }
    return list(found.values()) if len(found) == 1 else []
