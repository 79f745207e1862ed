"""The concept of a word, which it shares with its other forms and its synonyms."""

from functools import cache, lru_cache

from kgeval.language.word_lists import word_map, word_set
from kgeval.language.words import root

# Derived words that the stemmer leaves apart, such as "responsible" and "responsibility", agree this far.
_LETTERS = 7


@lru_cache(maxsize=65536)
def concept_of(word: str) -> str:
    # A licensee is no licensor.
    if len(word) > 5 and word.removesuffix("s").endswith("ee") and word.removesuffix("s") not in _by_word():
        return word.removesuffix("s")
    positive = _denied_by(word) or word
    if first := _by_word().get(positive) or _by_root().get(root(positive)):
        return root(first)[:_LETTERS]
    return root(positive)[:_LETTERS]


def is_a_denial(word: str) -> bool:
    """Return whether the word is the denial of its concept, as "excludes" is of "includes"."""
    return _denied_by(word) is not None


def _denied_by(word: str) -> str | None:
    denial, positive = _denials().get(root(word), ("", None))
    # An option is not optional.
    return positive if len(word) >= len(denial) else None


@cache
def concepts_in(word_list: str) -> frozenset[str]:
    return frozenset(map(concept_of, word_set(word_list)))


@cache
def opposites() -> frozenset[tuple[str, str]]:
    pairs = [
        tuple(map(concept_of, pair.split(":")))
        for pair in word_set("concepts.opposites") | word_set("concepts.contraries")
    ]
    return frozenset(each for one, other in pairs for each in ((one, other), (other, one)))


@cache
def _by_word() -> dict[str, str]:
    groups = [group.split("/") for group in sorted(word_set("concepts.synonyms"))]
    return {word: group[0] for group in groups for word in group}


@cache
def _by_root() -> dict[str, str]:
    """A root that words of two groups have, as "last" and "lasted" do, is in neither."""
    firsts: dict[str, set[str]] = {}
    for word, first in _by_word().items():
        firsts.setdefault(root(word), set()).add(first)
    return {each: min(found) for each, found in firsts.items() if len(found) == 1}


@cache
def _denials() -> dict[str, tuple[str, str]]:
    pairs = sorted(word_map("concepts.denials").items(), reverse=True)
    return {root(word): (word, positive) for word, positive in pairs}
