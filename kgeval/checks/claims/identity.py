"""Checks that names which may be one thing stay apart, joined by a hypothesis."""

import re
from itertools import combinations

from kgeval.align.aligner import Aligner
from kgeval.checks.claims.failures import cannot_earn, cite
from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.language.names import name_of
from kgeval.language.words import identifier_words
from kgeval.model.alignment import Match, Miss, Pattern
from kgeval.model.claims import Claim
from kgeval.model.gold.claims import Identity
from kgeval.model.terms import Term, local_name

_MAY_BE = re.compile(r"(?!.*\b(?:not|never|unlikely)\b).*\b(?:is|was|be|refers? to|same as)")


def check_identity(grading: Grading, item: Identity) -> None:
    name = CheckName(item.id, "identity_hypothesis", "identity")
    links = {pair: _links(grading.aligner, item, *pair) for pair in combinations(item.names, 2)}
    every_link = [match for matches in links.values() for match in matches]
    everything = grading.align(name, Pattern(item.names[0], "same as", " / ".join(item.names[1:])), every_link)
    failure: str | Miss | None = None
    if not grading.ask(name, "stated_as_fact", {"pattern": everything}, expect=False):
        claim = next(m.claim for m in every_link if not (m.claim.hypothesis or m.claim.negated))
        failure = Miss(
            claim,
            f"{cite(claim)} states as a fact what is only a hypothesis. Keep two nodes, and mark the link h: true.",
        )
    for one in item.names[1:] if len(item.names) == 2 else item.names:
        matches = [match for pair, found in links.items() if one in pair for match in found]
        node = grading.align(name, Pattern(one, "same as", None), matches, one)
        if not grading.ask(name, "identity_hypothesis", {"pattern": node}):
            failure = failure or _why_not_joined(grading, item, matches)
    grading.record(name, failure)


def _links(aligner: Aligner, item: Identity, one: str, other: str) -> list[Match]:
    found = []
    for claim, _ in aligner.with_the_ends(Pattern(one, "same as", other)):
        ends = (claim.subject, claim.object)
        joins = any(_names(aligner, item, a, one) and _names(aligner, item, b, other) for a, b in (ends, ends[::-1]))
        verdicts = [aligner.predicates.compare(claim.predicate, relation) for relation in ("same as", "name")]
        if joins and (_equates(claim) or any(verdict.match not in ("unrelated", "never") for verdict in verdicts)):
            found.append(Match(claim, f"{claim.predicate} makes one thing of {one} and {other}"))
    return found


def _equates(claim: Claim) -> bool:
    """Between two names of one thing, `is` is no type. `believedToBe` as a fact only reports a belief."""
    said = " ".join(identifier_words(local_name(claim.predicate)))
    return said in ("is", "was") or bool(claim.hypothesis and _MAY_BE.fullmatch(said))


def _names(aligner: Aligner, item: Identity, term: Term, written: str) -> bool:
    """Where gold lists both names under one entity, it is the name that a term must have."""
    entity = aligner.entities[written]
    fit = aligner.resolution.fit(term, entity)
    if fit is None or sum(aligner.entities[name] is entity for name in item.names) == 1:
        return fit is not None
    others = {name_of(local_name(name)).key for name in item.names if name != written}
    return fit.name is None or fit.name.key not in others


def _why_not_joined(grading: Grading, item: Identity, matches: list[Match]) -> str | Miss:
    aligner = grading.aligner
    lead = f"Wanted a hypothesis that joins {' and '.join(aligner.entities[name].label for name in item.names)}."
    if grading.absence:
        return f"{lead} {grading.absence}"
    for claim in (match.claim for match in matches):
        obstacle = "it is negated" if claim.negated else "each name needs an ex: node of its own"
        return Miss(
            claim,
            f"{lead} {cite(claim)} does, but {cannot_earn(grading, grading.assessed[claim]) or obstacle}.",
        )
    mentions = {
        name: [
            claim
            for claim, is_object in aligner.touching(aligner.entities[name])
            if _names(aligner, item, claim.object if is_object else claim.subject, name)
        ]
        for name in item.names
    }
    nearest = next((claims[0] for claims in reversed(mentions.values()) if claims), None)
    if nearest is None:
        return f"{lead} No claim names any of them."
    missing = [name for name, claims in mentions.items() if not claims]
    why = f"{missing[0]} has no node: it was merged or left out" if missing else "no sameAs or the like joins the nodes"
    return Miss(nearest, f"{lead} The nearest is {cite(nearest)}: {why}.")
