"""A source, indexed once, in which to find the sentences that bear on a claim."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from propcache import cached_property

from kgeval.evidence.support.layout import Sentence, sentences_of
from kgeval.language.names import name_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import identifier_words, root, words
from kgeval.model.claims import Document
from kgeval.model.support import Evidence

_ENGLISH = word_set("support.english")
_FOREIGN = word_set("support.foreign")
# The sentences that are looked at for one claim, however long the source is.
_MOST_CANDIDATES = 200
_INITIALS = re.compile(r"\b[A-Z][a-z]+(?:[ -](?:(?:of|and|for|the|&) )*[A-Z][a-z]+)+")


class Source:
    """One document, or all of those among which a claim with no document of its own may stand."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.sentences = [sentence for document in documents for sentence in sentences_of(document)]
        for number, sentence in enumerate(self.sentences):
            sentence.number = number
        self._places = [(sentence.document.slug, sentence.start) for sentence in self.sentences]
        self._is_english: dict[str, bool | None] = {}

    @cached_property
    def _by_root(self) -> dict[str, list[Sentence]]:
        index = defaultdict(list)
        for sentence in self.sentences:
            for each in sentence.roots:
                index[each].append(sentence)
        return dict(index)

    def at(self, slug: str, start: int, end: int) -> list[Sentence]:
        """Return the sentences that a stretch of a document touches. Documents are in the order of their slugs."""
        first = max(0, bisect_right(self._places, (slug, start)) - 1)
        near = self.sentences[first : bisect_left(self._places, (slug, end))]
        return [each for each in near if each.document.slug == slug and each.end > start]

    def around(self, sentence: Sentence, before: int = 1, after: int = 1) -> list[Sentence]:
        """Return a sentence's neighbours in its document, the nearest first."""
        near = self.sentences[max(0, sentence.number - before) : sentence.number + after + 1]
        others = [each for each in near if each is not sentence and each.document is sentence.document]
        return sorted(others, key=lambda each: abs(each.number - sentence.number))

    def title(self, sentence: Sentence) -> Sentence:
        """Return the first sentence of a sentence's document."""
        return self.sentences[bisect_left(self._places, (sentence.document.slug, 0))]

    def having(self, word_root: str) -> list[Sentence]:
        return self._by_root.get(word_root, [])

    @cached_property
    def has_years(self) -> bool:
        return any(re.fullmatch(r"(?:19|20)\d\d", each) for each in self._by_root)

    def has_identifier(self, name: str) -> bool:
        """Return whether the source has `maxRetries`: in any case, as words, or as part of a longer identifier."""
        letters = _letters(name).removesuffix("s")
        # In a long one, the source may have dropped a letter.
        misspelt = (letters[:at] + letters[at + 1 :] for at in range(len(letters))) if 15 <= len(letters) <= 40 else ()
        return letters in self._all_letters or any(each in self._all_letters for each in misspelt)

    @cached_property
    def _all_letters(self) -> str:
        return " ".join(_letters(sentence.text) for sentence in self.sentences)

    def has_word(self, word_root: str) -> bool:
        """Return whether the source has this word: whole, in parts, by its beginning, or as initials."""
        if word_root in self._by_root or word_root[:5] in self._beginnings:
            return True
        return word_root in self._initialisms or word_root in self._compounds

    @cached_property
    def _compounds(self) -> set[str]:
        """Each two words in a row, as one: an identifier writes "GitHub" and "e-mail" with no break."""
        pairs = {pair for sentence in self.sentences for pair in pairwise(identifier_words(sentence.text))}
        whole = {word for sentence in self.sentences for word in words(sentence.text)}
        return {root(word) for word in (*map("".join, pairs), *whole)}

    @cached_property
    def _beginnings(self) -> set[str]:
        return {each[:5] for each in self._by_root if len(each) >= 5 and not each.isdigit()}

    @cached_property
    def _initialisms(self) -> set[str]:
        names = {name for sentence in self.sentences for name in _INITIALS.findall(sentence.text)}
        return {root(short) for name in names for short in name_of(name).abbreviations()}

    def weights(self, roots: Iterable[str]) -> dict[str, float]:
        """Return how much each of these words tells sentences apart, if the source has it."""
        total = len(self.sentences)
        return {each: math.log(1 + total / len(self._by_root[each])) for each in sorted(roots) if each in self._by_root}

    def candidates(self, roots: Collection[str]) -> list[Sentence]:
        """Return sentences that have some of these words, taking the rarest words first."""
        found: dict[Sentence, None] = {}
        for each in sorted(roots, key=lambda each: (len(self.having(each)), each)):
            having, room = self.having(each), _MOST_CANDIDATES - len(found)
            if len(having) > room:
                # Too common to take whole, so take those of its sentences that have most of the other words.
                if len(found) < _MOST_CANDIDATES // 10:
                    some = having[: 10 * _MOST_CANDIDATES]
                    found |= dict.fromkeys(sorted(some, key=lambda one: -len(one.roots.intersection(roots)))[:room])
                break
            found |= dict.fromkeys(having)
        return list(found)

    def ranked(self, roots: Collection[str], most: int) -> list[Sentence]:
        """Return the sentences that have most of these words, best first."""
        weights = self.weights(roots)
        return sorted(self.candidates(roots), key=lambda each: (-relevance(each, weights), each.number))[:most]

    def is_english(self, sentence: Sentence) -> bool:
        """Return whether the rules can read a sentence. One that is too short to tell goes by its document."""
        slug = sentence.document.slug
        if slug not in self._is_english:
            self._is_english[slug] = looks_english(sentence.document.text[:5000])
        if self._is_english[slug]:
            return not is_clearly_foreign(sentence.text)
        own = looks_english(sentence.text)
        return self._is_english[slug] is not False if own is None else own


@lru_cache(maxsize=1)
def source_of(documents: tuple[Document, ...]) -> Source:
    """Return the source of these documents. The stages of one document, which run one after another, share it."""
    return Source(documents)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def relevance(sentence: Sentence, weights: Mapping[str, float]) -> float:
    """Return the weight of the words that a sentence has. Its heading's count half, and length costs a little."""
    score, own, above = 0.0, sentence.roots, sentence.roots_above
    for word, weight in weights.items():
        if word in own:
            score += weight
        elif word in above:
            score += weight / 2
    return float(score / (20 + len(own)) ** 0.25)


def looks_english(text: str) -> bool | None:
    """Return whether a text is in English, or None if it has too few of the words that tell."""
    said = text.lower().split()
    if _is_in_another_script(text):
        return False
    english, foreign = sum(word in _ENGLISH for word in said), sum(word in _FOREIGN for word in said)
    if foreign > english + 1 or (foreign and not english and len(said) > 40):
        return False
    if english > foreign + 1:
        return True
    accented = sum(not word.isascii() and word.isalpha() for word in text.split() if word.islower())
    return (
        False if not english and (foreign + accented > 1 or (foreign and len(said) < 12 and "de" not in said)) else None
    )


def is_clearly_foreign(text: str) -> bool:
    """Among English, a word or two of another language is no sign: "$60 per day", "Los Angeles", "Van der Berg"."""
    said = text.lower().split()
    surplus = sum(word in _FOREIGN for word in said) - sum(word in _ENGLISH for word in said)
    return _is_in_another_script(text) or (surplus > 1 and len(said) > 4)


def _is_in_another_script(text: str) -> bool:
    return not text.isascii() and sum(letter > "\u024f" and letter.isalpha() for letter in text) > len(text) / 4


def evidence_of(first: Sentence, last: Sentence | None = None) -> Evidence:
    end = (last or first).end
    document = first.document
    return Evidence(document.slug, first.start, end, document.text[first.start : end], document.page_at(first.start))
