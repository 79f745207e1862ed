"""Find the predicates and nodes that have another name throughout a run."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from kgeval.align.runs.pairing import Pair, Pairing
from kgeval.language.facts.comparison import compare_facts
from kgeval.language.facts.fact import Fact
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.values.value import value_of
from kgeval.model.claims import Claim
from kgeval.model.grouping import grouped
from kgeval.model.listed_claims import ListedClaim, assertion_of
from kgeval.model.output.diff import Rename

# Fewer claims with one replacement may be chance.
_FEWEST = 3

Part = Literal["node", "predicate"]
_PARTS: tuple[Part, ...] = ("node", "predicate", "node")


class Replacement(NamedTuple):
    part: Part
    before: str
    after: str


def pair_renamed(pairing: Pairing, predicates: PredicateMatcher, judged: bool) -> None:
    """Pair claims that differ in one name, where the old name has left the run and the new one was not in it."""
    gone = _names(pairing.before) - _names(pairing.after)
    fresh = _names(pairing.after) - _names(pairing.before)
    olds, news = _without_one_name(pairing.old, gone), _without_one_name(pairing.new, fresh)
    found: dict[Replacement, list[tuple[ListedClaim, ListedClaim]]] = {}
    for rest, (old, *rivals) in olds.items():
        if rivals or len(news.get(rest, ())) != 1:
            continue
        (new,) = news[rest]
        (replacement,) = replacements(Pair("changed", old, new))
        found.setdefault(replacement, []).append((old, new))

    matched = Counter(each for pair in pairing.pairs for each in replacements(pair))
    for replacement, pairs in sorted(found.items(), key=lambda each: -len(each[1])):
        if len(pairs) + matched[replacement] < _FEWEST:
            continue
        means_the_same = bool(matched[replacement]) or (not judged and _may_be_a_synonym(replacement, predicates))
        for old, new in pairs:
            if pairing.are_free(old, new):
                reason = f"{replacement.before} is now {replacement.after}"
                pairing.add("reworded" if means_the_same else "changed", old, new, reason)


def renames_among(pairs: Sequence[Pair]) -> tuple[list[Rename], set[Pair]]:
    """Return each replacement that many pairs have, and the pairs that differ by nothing else."""
    counts = Counter((pair.kind, each) for pair in pairs for each in replacements(pair))
    common = {key: count for key, count in counts.most_common() if count >= _FEWEST}
    renames = [
        Rename(kind="reworded" if kind == "reworded" else "changed", count=count, **replacement._asdict())
        for (kind, replacement), count in common.items()
    ]
    explained = set()
    for pair in pairs:
        own = replacements(pair)
        if own and all((pair.kind, each) in common for each in own):
            explained.add(pair)
    return renames, explained


def replacements(pair: Pair) -> list[Replacement]:
    """Return the names in which a pair differs, or none if it differs in anything else too."""
    if pair.kind == "same" or pair.before is None or pair.after is None:
        return []
    old, new = pair.before.claim, pair.after.claim
    written = assertion_of(old), assertion_of(new)
    has_other_value = old.object != new.object and not (_is_a_name(old, 2) and _is_a_name(new, 2))
    if has_other_value or written[0][3:] != written[1][3:]:
        return []
    found = (Replacement(part, str(one), str(other)) for part, one, other in zip(_PARTS, *written, strict=False))
    return list(dict.fromkeys(each for each in found if each.before != each.after))


def _may_be_a_synonym(replacement: Replacement, predicates: PredicateMatcher) -> bool:
    """A predicate that joins all the ends that another did is taken for its new name, unless the rules know better."""
    if replacement.part != "predicate":
        return False
    old, new = (Fact("Ana", each, "Kiln") for each in (replacement.before, replacement.after))
    is_unknown = predicates.compare(replacement.after, replacement.before).match == "unrelated"
    return is_unknown and compare_facts(new, old).outcome != "differs"


def _is_a_name(claim: Claim, position: int) -> bool:
    if claim.text:
        return False
    return position < 2 or (claim.object.kind in ("node", "text") and not value_of(claim.object))


def _named_parts(listed: ListedClaim) -> Iterator[tuple[int, tuple[Part, Hashable]]]:
    written = assertion_of(listed.claim)
    for position, part in enumerate(_PARTS):
        if _is_a_name(listed.claim, position):
            yield position, (part, written[position])


def _names(claims: Iterable[ListedClaim]) -> set[tuple[Part, Hashable]]:
    return {name for each in claims for _, name in _named_parts(each)}


def _without_one_name(
    claims: Iterable[ListedClaim], names: set[tuple[Part, Hashable]]
) -> dict[Hashable, list[ListedClaim]]:
    """Return the claims by all that is left of them when one of those names is taken out."""
    keyed = []
    for each in claims:
        written = assertion_of(each.claim)
        for position, name in _named_parts(each):
            if name in names:
                keyed.append(((each.document, position, written[:position], written[position + 1 :]), each))
    return {rest: [each for _, each in group] for rest, group in grouped(keyed, lambda each: each[0]).items()}
