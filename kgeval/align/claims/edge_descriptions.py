"""An undirected edge has keywords and prose where a claim has a predicate."""

import re
from collections.abc import Callable, Iterator

from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateComparison
from kgeval.language.words import FUNCTION_WORDS, word_set, words
from kgeval.model.claims import Claim

_LONGEST_DESCRIPTION = 600
_CLAUSE_END = re.compile(r"[.;]\s|\sbut\s|,?\s(?=which\b|who\b|whose\b)")
_DENYING = word_set("not never no neither nor without hasnt hadnt havent didnt doesnt isnt wasnt failed denied refused")


def edge_verdict(
    edge: Claim, by_keyword: PredicateComparison, compare: Callable[[str], PredicateComparison]
) -> PredicateComparison:
    """`compare` holds a phrase against the gold's predicate. A denial outweighs a keyword."""
    stating = None
    for phrase, is_denied in ((edge.predicate, False), *_phrases(edge)):
        if compare(phrase).match in ACCEPTED_MATCHES | {"reversed"}:
            if is_denied:
                return PredicateComparison("never", f"the edge's description denies '{phrase}'")
            stating = stating or phrase
    if by_keyword.match in ACCEPTED_MATCHES or stating is None:
        return by_keyword
    return PredicateComparison("stated", f"the edge says '{stating}', and the format has no direction")


def _phrases(edge: Claim) -> Iterator[tuple[str, bool]]:
    """Each run of up to three words, and whether a denial comes just before it."""
    ends = set(words(f"{edge.subject.name} {edge.object.name}"))
    for clause in _CLAUSE_END.split(edge.description[:_LONGEST_DESCRIPTION]):
        said = words(clause)
        # "Ana ate at the café, which was founded by Paul" joins the café to someone else.
        is_aside = said[:1] in (["which"], ["who"], ["whose"]) and not clause.islower() and ends.isdisjoint(said)
        for size in () if is_aside else (1, 2, 3):
            for at in range(len(said) - size + 1):
                if not FUNCTION_WORDS.issuperset(said[at : at + size]):
                    before = said[max(0, at - 3) : at]
                    yield " ".join(said[at : at + size]), not _DENYING.isdisjoint(before) and "only" not in before
