"""Claims that leave an ontology: by their relation, or by the class of one of their ends."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import PredicateMatcher, predicate_matcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.value import value_of
from kgeval.model.claims import Claim
from kgeval.model.files import File
from kgeval.model.gold.ontology import Ontology, OntologyRelation
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.results import Finding
from kgeval.model.terms import Term
from kgeval.read.ontologies import read_ontology


class OntologyFit:
    def __init__(self, ontology: Ontology, predicates: PredicateMatcher) -> None:
        self._predicates = predicates
        self._above = {
            name_of(name).key: {name_of(each).key for each in (name, *above)}
            for name, above in ontology.classes.items()
        }
        self._relations: dict[tuple[str, ...], list[OntologyRelation]] = defaultdict(list)
        for relation in ontology.relations:
            for words in {wording_of(name).words for name in relation.names}:
                self._relations[words].append(relation)

    def findings(self, slug: str, claims: Sequence[Claim]) -> Iterator[Finding]:
        types: dict[Term, set[str]] = defaultdict(set)
        edges = []
        for claim in claims:
            if "predicates" in claim.lacks or claim.text:
                continue
            if not self._predicates.means(claim.predicate, "type"):
                edges.append(claim)
            elif not claim.negated and name_of(claim.object.name).key in self._above:
                types[claim.subject].add(name_of(claim.object.name).key)
        for claim in edges:
            for rule, message in self._faults(claim, types):
                value = claim.predicate if rule == "relation_outside_ontology" else str(claim)
                yield claim.finding(rule, "warning", slug, value, message)

    def _faults(self, claim: Claim, types: dict[Term, set[str]]) -> Iterator[tuple[str, str]]:
        relations = self._relations.get(wording_of(claim.predicate).words, [])
        if not relations and not any(self._predicates.means(claim.predicate, each) for each in ("name", "same as")):
            yield "relation_outside_ontology", "The ontology has no such relation."
        for side, term in (("domain", claim.subject), ("range", claim.object)) if relations else ():
            if not any(self._fits(term, getattr(relation, side), types) for relation in relations):
                wanted = " or ".join(getattr(relations[0], side))
                yield (
                    f"{side}_breach",
                    f"The {side} of {claim.predicate} is {wanted}, and {term} is not.",
                )

    def _fits(self, term: Term, wanted: tuple[str, ...], types: dict[Term, set[str]]) -> bool:
        """A node whose class is not given, or is only broader than the one wanted, may yet fit."""
        value, keys = value_of(term), {name_of(name).key for name in wanted}
        if not wanted or (value and not value.kinds.isdisjoint(wanted)):
            return True
        if {"date", "number"}.issuperset(wanted) or term.kind == "number":
            return False
        broader = set().union(*(self._above.get(key, set()) for key in keys))
        return not types[term] or any(self._above[each] & keys for each in types[term]) or types[term] <= broader


def ontology_findings(file: File | None, claims: Mapping[str, Sequence[Claim]]) -> list[Finding]:
    """Return the findings of an ontology's file, if there is one, on claims by document."""
    if file is None:
        return []
    fit = OntologyFit(read_ontology(file)[0], predicate_matcher(Extensions()))
    # A graph with no documents is checked against each, and has the same faults each time.
    found = (each for slug in claims for each in fit.findings(slug, claims[slug]))
    return list({replace(each, document=None): each for each in found}.values())
