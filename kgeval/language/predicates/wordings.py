"""The grammar of a predicate: what is left of it without tense and articles, and which way it points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from propcache import cached_property

from kgeval.language.word_lists import word_map, word_set
from kgeval.language.words import ARTICLES, AUXILIARIES, PREPOSITIONS, ends_in_s, identifier_words, is_past, stem, trim
from kgeval.limits import MAX_WORDS_VARIED
from kgeval.model.terms import local_name

_ATTRIBUTES = word_set("predicates.attributes")
_KINDS = word_set("predicates.kinds")
HARMLESS = word_set("predicates.harmless")
_HEDGES = word_set("predicates.hedges")
_REPORTING = word_set("predicates.reporting")
_BECOMING = word_set("predicates.becoming")
CHANGES_MEANING = word_set("predicates.changes_meaning")
CHANGES_MEASURE = word_set("predicates.changes_measure")
_NOT_ADVERBS = word_set("predicates.not_adverbs")
_SYNONYMS = word_map("predicates.synonyms")
_ROLE_ENDINGS = ("er", "or", "ist", "ant", "ent", "ian")

Form = Literal["past", "s", "bare", "of", "by", "preposition"]


@dataclass(frozen=True)
class Wording:
    words: tuple[str, ...]
    after_has: bool = False

    @cached_property
    def form(self) -> Form:
        last, before = self.words[-1], self.words[-2:-1]
        if last == "of" and before and (not is_past(before[0]) or before[0].endswith("ing")):
            return "of"
        if last == "by" and before:
            return "by"
        if last in PREPOSITIONS:
            return "preposition"
        return "past" if is_past(last) else "s" if ends_in_s(last) else "bare"

    @cached_property
    def core(self) -> tuple[str, ...]:
        """The stems, without an `of` or a `by` that only gives the direction."""
        return tuple(map(stem, self.words[:-1] if self.form in ("of", "by") else self.words))

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(filter(str.isdigit, self.words))

    @cached_property
    def is_noun(self) -> bool:
        return self.form in ("of", "bare") or (self.form == "s" and self.after_has)

    @cached_property
    def verb_core(self) -> tuple[str, ...] | None:
        """For `owner`, the core of `owns`."""
        last = self.core[-1]
        is_agent = self.is_noun and len(last) > 4 and last.endswith(("er", "or"))
        return (*self.core[:-1], trim(last[:-2].removesuffix("i") + "y" * (last[-3] == "i"))) if is_agent else None

    @property
    def _is_role(self) -> bool:
        return self.after_has or self.core[-1].endswith(_ROLE_ENDINGS)

    @property
    def _points_at_doer(self) -> bool:
        """True for `owner` and `ownedBy`; false for `owns` and `ownerOf`."""
        return self.form in ("by", "bare") or (self.form == "s" and self.after_has)

    def likeness(self, other: "Wording") -> "Likeness | None":
        """How two wordings of one word stand to each other; None for different words."""
        if self.core != other.core:
            noun, verb = (self, other) if self.is_noun else (other, self)
            if verb.is_noun or noun.verb_core != verb.core:
                return None
            return Likeness(4, noun._points_at_doer != verb._points_at_doer)
        if self.form == other.form:
            return Likeness(0, False)
        forms = {self.form: self, other.form: other}
        distance = 1 + 2 * (self.is_noun != other.is_noun)
        if forms.keys() == {"s", "bare"}:
            return Likeness(min(distance, 2), False)
        if forms.keys() == {"past", "bare"}:
            return Likeness(distance, forms["bare"]._is_role)
        # `reset` is its own participle.
        if forms.keys() == {"bare", "by"} and forms["by"].words[:-1] == forms["bare"].words:
            return Likeness(1, True)
        if forms.keys() == {"s", "of"}:
            return Likeness(distance, forms["s"]._is_role)
        return Likeness(distance, self._points_at_doer != other._points_at_doer)

    def rewordings(self) -> Iterator["Rewording"]:
        """Simpler wordings that this one states."""
        words = self.words
        if len(words) > MAX_WORDS_VARIED:
            return
        for place, word in enumerate(words if len(words) > 1 else ()):
            rest = words[:place] + words[place + 1 :]
            if word in _HEDGES:
                yield self._with(rest, "hedged")
            elif word in HARMLESS:
                yield self._with(rest, "same")
            elif word.endswith("ly") and word not in _NOT_ADVERBS | CHANGES_MEANING:
                yield self._with(rest, "narrower")
            elif word in _REPORTING and len(tail := words[place + 1 :]) > 0 and tail[0] not in PREPOSITIONS:
                yield self._with(tail, "attributed" if place else "same")
        if len(words) > 1 and words[-1] in _KINDS and (words[-2] in PREPOSITIONS or _is_verb(words[-2])):
            yield self._with(words[:-1], "same")
        if len(words) > 1 and words[-1] in ("in", "at", "on", "within"):
            yield from (self._with((*words[:-1], other), "same") for other in ("in", "at") if other != words[-1])
        if len(words) > 1 and words[-1] in ("in", "at", "for", "to") and not _is_verb(words[-2]):
            yield self._with((*words[:-1], "of"), "same")
        yield from self._broader()

    def _broader(self) -> Iterator["Rewording"]:
        first, *rest = self.words
        if not set(rest) - PREPOSITIONS or first in CHANGES_MEANING | PREPOSITIONS:
            return
        if first in _BECOMING and (rest[0] == "as" or rest[0] not in PREPOSITIONS):
            yield self._with(tuple(rest[rest[0] == "as" :]), "same")
        if _is_verb(first) and rest[-1] in PREPOSITIONS:
            # `playedGuitarFor` is `playedFor`.
            if not (CHANGES_MEANING | PREPOSITIONS - {"as"}).intersection(rest[:-1]):
                yield self._with((first, rest[-1]), "narrower")
        elif rest[0] not in PREPOSITIONS and (not _is_verb(first) or first.endswith("ing")):
            # `businessSchoolOf` is `schoolOf`.
            yield self._with(tuple(rest), "narrower")
        if first.endswith("ing") and rest[0] not in PREPOSITIONS:
            yield self._with(tuple(rest), "narrower")

    def _with(self, words: tuple[str, ...], step: "Step") -> "Rewording":
        return Rewording(Wording(_without_auxiliaries(words), self.after_has), step)


class Likeness(NamedTuple):
    distance: int
    opposite: bool


Step = Literal["same", "narrower", "hedged", "attributed"]


class Rewording(NamedTuple):
    wording: Wording
    step: Step


@lru_cache(maxsize=65536)
def wording_of(predicate: str) -> Wording:
    found = identifier_words(local_name(predicate)) or (predicate,)
    words = _without_auxiliaries(tuple(_SYNONYMS.get(word, word) for word in found if word not in ARTICLES) or found)
    if len(words) == 3 and words[1] == "of" and words[0] in _ATTRIBUTES:
        words = (words[2], words[0])
    return Wording(words, after_has=found[0] in ("has", "have", "had") and "been" not in found)


def _without_auxiliaries(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and words[0] in AUXILIARIES:
        words = words[1:]
    return words


def _is_verb(word: str) -> bool:
    return is_past(word) or ends_in_s(word)


def is_adverb(word: str) -> bool:
    """Return whether the word may stand before a verb. In `monthlyRent`, it stands before a noun."""
    if word in word_set("predicates.adverbs"):
        return True
    return word.endswith("ly") and word not in _NOT_ADVERBS and word not in word_map("stored_values.same_word")
