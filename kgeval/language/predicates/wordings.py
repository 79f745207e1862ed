"""The grammar of a predicate: what is left of it without tense and articles, and which way it points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from kgeval.language.words import (
    ARTICLES,
    AUXILIARIES,
    PREPOSITIONS,
    ends_in_s,
    identifier_words,
    is_past,
    stem,
    trim,
    word_set,
)
from kgeval.limits import MAX_WORDS_VARIED
from kgeval.model.terms import local_name

# `dateOfBirth` is `birthDate`, but `memberOfTeam` is not `teamMember`.
_ATTRIBUTES = word_set(
    "date year month day time place country city town location cause manner field area language site port "
    "color colour name"
)
# A last word that only says what kind of thing the object is: `bornInYear`, `foundedCompany`.
_KINDS = word_set(
    "year date month day time period place location city town village state country county region province "
    "district area continent territory municipality company organization organisation institution firm business "
    "team club group band person people individual school university college work book film album song series "
    "award prize event project product role position language instrument party entity document source amount"
)
HARMLESS = word_set(
    "also first later then now still again already always both jointly currently current officially "
    "estimated approximate"
)
# The claim stands at a distance from the fact: it recovers gold, but springs no trap.
_HEDGES = word_set(
    "former formerly ex previously once past possibly possible probably probable likely perhaps maybe may might "
    "could reportedly reported apparently presumably presumed"
)
_REPORTING = word_set("says said states stated reports reported claims claimed records recorded gives lists shows")
_DENIALS = word_set("not never no doesnt didnt isnt wasnt hasnt")
_BECOMING = word_set("became becomes become remains remained appointed elected named served serves worked works acts")
# Words that turn a relation into another one.
CHANGES_MEANING = word_set(
    "not no non never neither nor without un anti counter almost nearly hardly barely falsely wrongly mistakenly "
    "allegedly alleged supposedly supposed purportedly rumored rumoured unsuccessfully unlikely false fake "
    "planned plans plan planning intended proposed expected scheduled projected forecast target future will would "
    "should must prospective potential candidate attempted failed refused denied denies rejected disputed "
    "step half grand great foster god law vice deputy assistant associate sub shadow honorary rival opposing "
    "father mother parent son daughter child brother sister sibling wife husband spouse friend "
    "min minimum max maximum average mean median before after until since change increase decrease growth"
)
# Words that make a date or a number that of something else: `femaleEmployees`, `marriageEndedIn`.
CHANGES_MEASURE = word_set(
    "density rank ranking margin thousands millions billions male female men women student foreign youth lethal toxic "
    "rise rose grew gain gained added fell fall drop dropped decline declined reduction reduced cut lost saved "
    "shortfall overrun deficit excess gap difference remaining spent unspent outstanding "
    "hired laid fired dismissed injured killed died born gave sentenced ended cancelled canceled annulled revoked"
)
# These narrow a relation, where most adverbs only colour it.
_TELLING_ADVERBS = word_set(
    "hourly daily weekly monthly quarterly positively negatively directly indirectly inversely partly partially "
    "wholly fully"
)
_NOT_ADVERBS = word_set("family assembly ally supply july italy apply reply rally fly monopoly anomaly rely")
_SYNONYMS = {
    "yearly": "annual",
    "annually": "annual",
    "max": "maximum",
    "highest": "maximum",
    "min": "minimum",
    "lowest": "minimum",
}
_SYNONYMS |= {
    "observed": "seen",
    "sighted": "seen",
    "spotted": "seen",
    "avg": "average",
    "organisation": "organization",
}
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
            elif word in _TELLING_ADVERBS:
                yield self._with(rest, "narrower")
            elif word in HARMLESS or (word.endswith("ly") and word not in _NOT_ADVERBS | CHANGES_MEANING):
                yield self._with(rest, "same")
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
    found = tuple(identifier_words(local_name(predicate))) or (predicate,)
    words = _without_auxiliaries(tuple(_SYNONYMS.get(word, word) for word in found if word not in ARTICLES) or found)
    if len(words) == 3 and words[1] == "of" and words[0] in _ATTRIBUTES:
        words = (words[2], words[0])
    return Wording(words, after_has=found[0] in ("has", "have", "had") and "been" not in found)


def denied_by(predicate: str) -> str | None:
    """What the predicate denies, if it is a denial: `contains` for `doesNotContain`."""
    first, *rest = wording_of(predicate).words
    rest = rest[first == "no" and rest[:1] == ["longer"] :]
    # After "does not", a bare word is a verb; alone it would be read as a noun, which points the other way.
    is_verb = len(rest) == 1 and identifier_words(local_name(predicate))[0] in ("do", "does", "did", "doesnt", "didnt")
    return " ".join(rest) + "s" * is_verb if rest and first in _DENIALS else None


def _without_auxiliaries(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and words[0] in AUXILIARIES:
        words = words[1:]
    return words


def _is_verb(word: str) -> bool:
    return is_past(word) or ends_in_s(word)
