"""Find the claims that join names which may be one thing."""

import re
from itertools import combinations

from msgspec.structs import replace

from kgeval.align.claims.aligner import Aligner
from kgeval.language.names import name_of
from kgeval.language.negation import denial_in
from kgeval.language.words import identifier_words
from kgeval.model.alignment import Alignment, Match, Miss, Pattern
from kgeval.model.claims import Claim
from kgeval.model.gold.claims import Identity
from kgeval.model.terms import Term, local_name

_EQUATING = re.compile(r".*\b(?:is|was|be|refers? to|same as)")


def align_identity(aligner: Aligner, item: Identity) -> list[Alignment]:
    """Return an alignment of all the links, and then one for each name that needs a link of its own."""
    links = {pair: _links(aligner, item, *pair) for pair in combinations(item.names, 2)}
    every_link = [match for matches in links.values() for match in matches]
    whole = aligner.alignment(Pattern(item.names[0], "same as", " / ".join(item.names[1:])), every_link)
    labels = tuple(aligner.entities[name].label for name in item.names)
    parts = [replace(whole, labels=labels, nearest=_nearest(aligner, item))]
    for name in item.names[1:] if len(item.names) == 2 else item.names:
        matches = [match for pair, found in links.items() if name in pair for match in found]
        parts.append(aligner.alignment(Pattern(name, "same as", None), matches))
    return parts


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
    return said in ("is", "was") or bool(claim.hypothesis and _EQUATING.fullmatch(said) and not denial_in(said))


def _names(aligner: Aligner, item: Identity, term: Term, written: str) -> bool:
    """Where gold lists both names under one entity, it is the name that a term must have."""
    entity = aligner.entities[written]
    fit = aligner.resolution.fit(term, entity)
    if fit is None or sum(aligner.entities[name] is entity for name in item.names) == 1:
        return fit is not None
    others = {name_of(local_name(name)).key for name in item.names if name != written}
    return fit.name is None or fit.name.key not in others


def _nearest(aligner: Aligner, item: Identity) -> Miss | None:
    nearest, missing = None, []
    for name in item.names:
        mentions = [
            claim
            for claim, is_object in aligner.touching(aligner.entities[name])
            if _names(aligner, item, claim.object if is_object else claim.subject, name)
        ]
        if mentions:
            nearest = mentions[0]
        else:
            missing.append(name)
    if nearest is None:
        return None
    if missing:
        return Miss(nearest, f"{missing[0]} has no node: it was merged or left out")
    return Miss(nearest, "no sameAs or the like joins the nodes")
