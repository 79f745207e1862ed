"""Pair claims that are one fact with another value, polarity or direction."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from kgeval.align.claims.statements import Compared
from kgeval.align.runs.meaning import RunAligner
from kgeval.align.runs.pairing import Pairing
from kgeval.language.keys import qualifier_key, triple_key
from kgeval.language.names import name_of
from kgeval.language.values.value import value_of
from kgeval.model.claims import Claim
from kgeval.model.listed_claims import ListedClaim

# Of the words in either claim, so many are in both: where the rules find a difference, and in an edited sentence.
_ONE_FACT, _ONE_SENTENCE = 0.6, 0.6


class _Candidate(NamedTuple):
    likeness: float
    old: ListedClaim
    new: ListedClaim
    reason: str
    is_certain: bool = True


def stance_change(old: Claim, new: Claim, denies_in_words: bool = False) -> str | None:
    """Return how two claims of one triple differ in what they make of it, if they do."""
    if not denies_in_words and old.negated != new.negated:
        return "it is now denied" if new.negated else "it is no longer denied"
    if old.hypothesis != new.hypothesis:
        return "it is now a hypothesis" if new.hypothesis else "it is no longer a hypothesis"
    if old.superseded != new.superseded:
        return "it is now superseded" if new.superseded else "it is no longer superseded"
    if (old.valid_from, old.valid_to) != (new.valid_from, new.valid_to):
        return f"it holds {_period(new)}, not {_period(old)}"
    if _bare_key(old) == _bare_key(new) and qualifier_key(old) != qualifier_key(new):
        return f"its qualifiers are [{new.qualifier_text}], not [{old.qualifier_text}]"
    return None


def pair_changed_facts(pairing: Pairing, aligners: Iterable[RunAligner], judged: bool) -> None:
    """Pair each unpaired earlier claim with its likeliest altered form."""
    sizes = [Counter(map(_slot, side)) for side in (pairing.before, pairing.after)]
    for aligner in aligners:
        candidates: list[_Candidate] = []
        for old, _ in aligner.alignments:
            if old in pairing.old:
                candidates += _candidates(old, aligner, sizes, judged)
        for each in sorted(candidates, key=lambda each: -each.likeness):
            if pairing.are_free(each.old, each.new):
                pairing.add("changed", each.old, each.new, each.reason, near_miss=not each.is_certain)


def _candidates(
    old: ListedClaim, aligner: RunAligner, sizes: list[Counter[Hashable]], judged: bool
) -> Iterator[_Candidate]:
    for compared in aligner.alike(old):
        new, likeness = aligner.offered[compared.claim], _shared_words(compared)
        outcome, reason = compared.comparison
        # One member of a list for another is a fact removed and a fact added.
        is_single = sizes[0][_slot(old)] == sizes[1][_slot(new)] == 1 or bool(value_of(old.claim.object))
        if _is_turned_round(old.claim, new.claim):
            yield _Candidate(2, old, new, "its two ends have changed places")
        elif is_single and aligner.has_its_subject_and_relation(old, new):
            is_certain = judged or outcome == "differs" or not _may_be_one_thing(old.claim, new.claim)
            yield _Candidate(1 + likeness, old, new, _other_value(old.claim, new.claim), is_certain)
        elif outcome == "differs" and likeness >= _ONE_FACT and _is_about_one_thing(compared):
            yield _Candidate(likeness, old, new, reason)
        elif old.claim.text and new.claim.text and likeness >= _ONE_SENTENCE:
            change = stance_change(old.claim, new.claim)
            yield _Candidate(likeness, old, new, change or "it was edited", is_certain=judged or bool(change))


def _is_turned_round(old: Claim, new: Claim) -> bool:
    own, other = ([name_of(end.name).key for end in (each.subject, each.object)] for each in (old, new))
    return not old.text and old.predicate == new.predicate and own == other[::-1] != other


def _shared_words(compared: Compared) -> float:
    given, wanted = compared.facts.given.concepts, compared.facts.wanted.concepts
    return len(given & wanted) / max(1, len(given | wanted))


def _is_about_one_thing(compared: Compared) -> bool:
    """Line 3 and Line 4 have the same words, and what is said of one is no new value for the other."""
    given, wanted = compared.facts.given, compared.facts.wanted
    own, other = given.subject_part.numbers, wanted.subject_part.numbers
    return given.is_sentence or wanted.is_sentence or not (own and other) or own == other


def _may_be_one_thing(old: Claim, new: Claim) -> bool:
    """Two names are two things, but two descriptions may be of one."""
    return any(each.object.kind == "text" and not each.object.text.istitle() for each in (old, new))


def _other_value(old: Claim, new: Claim) -> str:
    if old.object == new.object:
        return stance_change(old, new) or f"it says {new.predicate}, not {old.predicate}"
    return f"it gives {new.object}, not {old.object}"


def _slot(listed: ListedClaim) -> Hashable:
    return listed.document, triple_key(listed.claim)[:2]


def _bare_key(claim: Claim) -> Hashable:
    return claim.subject, claim.predicate, claim.object, claim.text


def _period(claim: Claim) -> str:
    ends = [f"{word} {end}" for word, end in (("from", claim.valid_from), ("to", claim.valid_to)) if end]
    return " ".join(ends) or "at any time"
