"""An undirected edge has keywords and prose where a claim has a predicate."""

import re
from collections.abc import Callable, Iterator

from kgeval.language.negation import denial_before
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateComparison
from kgeval.language.sentences import line_sentences
from kgeval.language.words import FUNCTION_WORDS, words
from kgeval.model.claims import Claim

_LONGEST_DESCRIPTION = 600
_ASIDE = re.compile(r"\b(?:which|who|whose)\b[^.;]*")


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
    """Yield each run of up to three words, and whether the description denies it."""
    ends = set(words(f"{edge.subject.name} {edge.object.name}"))

    def unless_aside(clause: re.Match[str]) -> str:
        # "Ana ate at the café, which was founded by Paul" joins the café to someone else.
        return "" if not clause[0].islower() and ends.isdisjoint(words(clause[0])) else clause[0]

    text = _ASIDE.sub(unless_aside, edge.description[:_LONGEST_DESCRIPTION])
    for start, end in line_sentences(text):
        sentence = text[start:end]
        tokens = list(re.finditer(r"[\w'’]+", sentence))
        denied = [bool(denial_before(sentence, token.start())) for token in tokens]
        for size in (1, 2, 3):
            for at in range(len(tokens) - size + 1):
                said = words(sentence[tokens[at].start() : tokens[at + size - 1].end()])
                if not FUNCTION_WORDS.issuperset(said):
                    yield " ".join(said), denied[at]
