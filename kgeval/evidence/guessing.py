"""Tell a grid of guesses from knowledge.

Joining every name to every value by every predicate recovers all gold and knows nothing. Its mark is that
a claim has rivals which differ in one part only, and that its anchor does not say which of them is meant.
"""

from collections import Counter
from collections.abc import Sequence

from kgeval.language.keys import TripleKey, triple_key
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.words import content_of
from kgeval.model.claims import AssessedClaim, Claim

_SMALLEST_GRID = 8
_LARGE_GRID = 27


def guessed_claims(claims: Sequence[AssessedClaim], predicates: PredicateMatcher) -> list[Claim]:
    """The claims that belong to a grid, if the submission is one; else none."""
    by_key: dict[TripleKey, list[AssessedClaim]] = {}
    for each in claims:
        if "predicates" not in each.claim.lacks and not each.claim.text:
            by_key.setdefault(triple_key(each.claim), []).append(each)
    rivals = Counter(line for key in by_key for line in _lines(key))
    crowded: list[Claim] = []
    unsupported = with_many_predicates = 0
    for key, group in by_key.items():
        subjects, wordings, objects = counts = [rivals[line] for line in _lines(key)]
        if subjects * wordings * objects < _SMALLEST_GRID:
            continue
        # A list, or many things of the same few types, is no grid.
        if wordings == 1 and (min(subjects, objects) < 3 or predicates.means(group[0].claim.predicate, "type")):
            continue
        crowded += (each.claim for each in group)
        if not any(_names_its_choice(each, counts) for each in group):
            unsupported += 1
            with_many_predicates += wordings > 2
    return crowded if unsupported > len(by_key) / 2 or with_many_predicates >= _LARGE_GRID else []


def _lines(key: TripleKey) -> list[tuple[int, str, str]]:
    subject, predicate, value = key
    return [(0, predicate, value), (1, subject, value), (2, subject, predicate)]


def _names_its_choice(assessed: AssessedClaim, rivals: list[int]) -> bool:
    claim = assessed.claim
    if claim.quote is None or not (assessed.anchor.credit or assessed.anchor.status == "unchecked"):
        return False
    quoted = content_of(claim.quote)
    parts = (claim.subject.name, claim.predicate, claim.object.name)
    return all(count == 1 or quoted & content_of(part, True) for part, count in zip(parts, rivals, strict=True))
