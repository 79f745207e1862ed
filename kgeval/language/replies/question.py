"""What a question asks for: the words and relations by which a reply shows that it speaks to the point."""

import re
from enum import Enum, auto
from functools import lru_cache

from propcache import cached_property

from kgeval.language.names import name_of
from kgeval.language.negation import denial_in
from kgeval.language.predicates.lexicon import Sense, bundled_lexicon
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, PREPOSITIONS, fold, root, words

# These relations say nothing of a name's role: any answer may be "in" a place, or "be" a thing.
_VAGUE = frozenset({"located in", "place in", "type", "name", "part of", "related to", "start date", "date"})
_LIFE_PLACES = frozenset({"birth place", "death place", "burial place"})
_OF_A_COUNTRY = frozenset({"citizenship", "origin", "origin country", "country", "continent"})
_SMALL_TALK = FUNCTION_WORDS.union(*(word_set(f"answers.{each}") for each in ("chatter", "openers", "believers")))
_OPEN = re.compile(r"(?i)\W*(?:why|how (?!many|much|long|old|tall|high|far|big)|tell|describe|explain|summari[sz]e)")
_WH_WORD = re.compile(r"(?i)\b(?:who|whom|whose|what|which|where|when|how|name|list)\b")
_ASKS_WHAT_IS = re.compile(r"(?i)(?:who|what|which) (?P<verb>is|was|are|were) (?P<rest>(?:the |.*['’]s ).*)")
_INVERTED = re.compile(
    r"(?i)(?:(?P<preposition>in|on|at|from|to|for|by|of) )?(?P<wh>whom?|what|which|where|when)(?: [a-z]+){0,3}?"
    r" (?:is|was|are|were|did|does|do) (?P<rest>.+)"
)
_ASKS_FOR_A_SUBJECT = re.compile(r"(?i)(?:who|(?:which|what) [a-z]+) (?P<rest>.+)")


class Cue(Enum):
    """What a word says of the name that it governs."""

    ASKED = auto()
    # It names no relation that we know.
    UNKNOWN = auto()
    OTHER = auto()
    # It names a relation that is never the one asked for.
    APART = auto()


class Question:
    def __init__(self, text: str = "", relation: str = "", subject: str = "") -> None:
        """`relation` is the label of what is asked for, and `subject` the name of what it is asked about."""
        self.text, self.relation, self.subject = text, relation, subject

    def has(self, *said: str) -> bool:
        """Return whether any of these words is one of the question's, in any form."""
        return any(root(fold(word)) in self._roots for word in said)

    def is_chatter(self, text: str) -> bool:
        """Return whether a phrase has only small talk and words of the question."""
        return all(is_small_talk(word) or self.has(word) for word in words(text))

    def is_its_label(self, text: str) -> bool:
        """Return whether a few words name what is asked for, as "Capital" does in a table."""
        said = [word for word in words(text) if word not in FUNCTION_WORDS]
        return bool(said) and all(map(self.asks_with, said))

    def answered_by(self, name: str) -> str:
        """Return the question as a statement, with a name in the place of what it asks for."""
        text = self.text.strip().rstrip("?")
        if found := _ASKS_WHAT_IS.fullmatch(text):
            return f"{name} is {'one of ' * (found['verb'] in ('are', 'were'))}{found['rest']}."
        if found := _INVERTED.fullmatch(text):
            # The verb stays before its subject, since only a parser could tell where that ends.
            preposition = found["preposition"] or {"where": "in", "when": "on"}.get(found["wh"].lower(), "")
            return " ".join(filter(None, [found["rest"], preposition.lower(), f"{name}."]))
        if found := _ASKS_FOR_A_SUBJECT.fullmatch(text):
            return f"{name} {found['rest']}."
        return f"The answer is {name}."

    @cached_property
    def is_open(self) -> bool:
        """Whether it asks for an account, or for yes or no, so that no name has the role of its answer."""
        return bool(_OPEN.match(self.text)) or not (self.relation or _WH_WORD.search(self.text))

    @cached_property
    def expects_denial(self) -> bool:
        return bool(denial_in(self._frame))

    @cached_property
    def is_about_the_past(self) -> bool:
        said = set(words(self._frame))
        return bool(said & {"was", "were", "did", "has", "have", "had"} or said & word_set("answers.bygone"))

    @cached_property
    def asks_where(self) -> bool:
        return not word_set("answers.places").isdisjoint(words(f"{self._frame} {self.relation}"))

    @cached_property
    def asks_who(self) -> bool:
        return not {"who", "whom"}.isdisjoint(words(self._frame))

    @cached_property
    def asks_for_a_doer(self) -> bool:
        """Whether its answer does something to its subject, and not the other way round: "Who taught her?"."""
        is_mutual = any(Sense(name, True) in bundled_lexicon().entailed_by(Sense(name)) for name in self._relations)
        is_passive = re.match(r"(?i)whom? (?:did|does|do|has|have)\b", self.text) or self.text.endswith(
            (" by?", " to?")
        )
        return self.asks_who and not is_mutual and not is_passive

    @cached_property
    def asks_for_an_object(self) -> bool:
        """Whether its subject does something to its answer, which is no person: "What did she play?"."""
        return not self.asks_who and not {"did", "does", "do"}.isdisjoint(words(self._frame))

    @cached_property
    def asks_for_a_parent(self) -> bool:
        """Whether "the daughter of A and B" gives one answer, and not two."""
        return len(self._relations & {"father", "mother"}) == 1

    @cached_property
    def takes_a_year(self) -> bool:
        """Whether it asks when something happened, and neither it nor its relation asks for the date."""
        said = words(f"{self._frame} {self.relation}")
        return "when" in said and {"date", "day", "month", "birth", "born", "death", "die"}.isdisjoint(said)

    @cached_property
    def years(self) -> list[str]:
        return re.findall(r"\b\d{4}\b", self._frame)

    @cached_property
    def asks_for_a_country(self) -> bool:
        """Whether "She is Polish" answers it."""
        return not _OF_A_COUNTRY.isdisjoint(self._relations) and "residence" not in self._relations

    @cached_property
    def asks_for_one(self) -> bool:
        """Whether its words allow only one answer."""
        is_single = any(bundled_lexicon().is_single(Sense(name)) for name in self._relations)
        return is_single or bool(re.match(r"(?i)when\b|(?:what|who) (?:is|was) the\b", self.text))

    def fits(self, preposition: str) -> bool:
        """Return whether its answer may follow a preposition. Who founded it is not "in" anything."""
        if preposition in words(f"{self._frame} {self.relation}"):
            return True
        if self.asks_who:
            return preposition not in ("in", "at", "on", "during", "near", "for", "after", "since")
        if preposition == "to":
            return not self._relations & _LIFE_PLACES
        return preposition not in ("by", "with", "for") or "where" not in words(self._frame)

    def asks_with(self, word: str) -> bool:
        """Return whether a word, in any case, is one by which the question asks, and no part of a name in it."""
        return root(fold(word)) in self._cues

    def cue(self, word: str, preposition: str = "") -> Cue:
        """Return what a word of the reply says, with the preposition that follows it."""
        if self.asks_with(word):
            return Cue.ASKED
        relations = relations_of(word, preposition)
        if is_an_associate(word) and word.removesuffix("s") in words(self.relation):
            return Cue.OTHER
        if relations & self._related or any(_wider(each) & self._relations for each in relations):
            return Cue.ASKED
        if not relations or not self._relations or word in word_set("answers.loose_verbs"):
            return Cue.UNKNOWN
        if "origin" in relations:
            return Cue.UNKNOWN
        pairs = [(Sense(one), Sense(other)) for one in relations for other in self._relations]
        is_apart = any(bundled_lexicon().keeps_apart(*pair) for pair in pairs)
        is_another_stay = self._relations & _LIFE_PLACES and relations & word_set("answers.stays")
        return Cue.APART if is_apart or is_another_stay else Cue.OTHER

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(map(root, words(f"{self.text} {self.subject}")))

    @cached_property
    def _frame(self) -> str:
        """The question without the names in it."""
        text = self.text.replace(self.subject, " ") if self.subject else self.text
        return re.sub(r"(?<=\s)(?![A-Z]{3}\b)[^\W\d_a-z][\w'’-]*", " ", text)

    @cached_property
    def _cues(self) -> frozenset[str]:
        # The label "student of" asks for a teacher.
        label = [word for word in words(self.relation) if not (is_an_associate(word) and self.relation.endswith(" of"))]
        return frozenset(root(word) for word in (*words(self._frame), *label) if word not in FUNCTION_WORDS)

    @cached_property
    def _relations(self) -> frozenset[str]:
        """The relations that its label names; or else any that one of its words may name."""
        if self.relation and (labelled := relations_of(self.relation.lower())):
            return labelled
        found: set[str] = set()
        said = words(self._frame)
        for word, following in zip(said, [*said[1:], ""], strict=False):
            if word not in FUNCTION_WORDS:
                found |= relations_of(word, following if following in PREPOSITIONS else "")
                found |= relations_of(word, "in") if "where" in said or "in" in said else set()
        return frozenset(found)

    @cached_property
    def _related(self) -> frozenset[str]:
        """The relations asked for, and those by which a text may state them."""
        lexicon = bundled_lexicon()
        stating = {sense.relation for name in self._relations for sense in lexicon.stated_by(Sense(name))}
        return self._relations | (stating - _VAGUE - {"origin"})


@lru_cache(maxsize=16384)
def relations_of(word: str, preposition: str = "") -> frozenset[str]:
    """Return the lexicon's relations that a word may name, with its preposition or else without."""
    for text in (f"{word} {preposition}".strip(), word):
        if senses := bundled_lexicon().senses(wording_of(text)):
            return frozenset(sense.relation for sense in senses) - _VAGUE
    return frozenset()


def is_small_talk(word: str) -> bool:
    """Return whether a word in lower case is one that no answer consists of."""
    is_an_adverb = len(word) > 5 and word.endswith("ly") and not name_of(word).country and not name_of(word).region
    return word in _SMALL_TALK or is_an_adverb or word.removesuffix("s") in ("it", "that", "here", "there")


def is_an_associate(word: str) -> bool:
    """Return whether a noun names someone's relative, colleague or the like."""
    is_kin = any("relative" in _wider(each) for each in relations_of(word))
    return is_kin or word.removesuffix("s") in word_set("answers.associates")


@lru_cache(maxsize=4096)
def _wider(relation: str) -> frozenset[str]:
    return frozenset(sense.relation for sense in bundled_lexicon().entailed_by(Sense(relation)))
