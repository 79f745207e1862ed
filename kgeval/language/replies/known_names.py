"""Which of the things that we know of a phrase names, and where a sentence names them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from kgeval.language.compare import Closeness, is_same
from kgeval.language.mentions import CAPITALISED, gives, is_beside, mentions_of, places_of
from kgeval.language.names import name_of
from kgeval.language.replies.question import Question
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, words

_FAMILY = r"(?:e?s\b| (?:brothers|sisters|siblings)\b)"


class Mention(NamedTuple):
    start: int
    end: int
    # The known things that it may name, by their index. For any other name there are none.
    things: tuple[int, ...] = ()


def is_form_of(answer: str, name: str) -> bool:
    """Return whether the answer is the name with no word added or dropped."""
    return is_same(answer.strip(), name, Closeness.WORDS if len(name) > 3 else Closeness.SPELLING)


def sort_of(text: str) -> str:
    """Return "value", "country" or "name". Only two of one sort compete to be an answer."""
    if parse_value(text):
        return "value"
    return "country" if name_of(text).country else "name"


class KnownNames:
    """The things that a reply is held against, each with all of its names."""

    def __init__(self, things: Sequence[Sequence[str]], question: Question) -> None:
        self.things, self._question = things, question
        self.names = [name for names in things for name in names]
        self._written = {name.casefold() for name in self.names}

    @cached_property
    def sorts(self) -> frozenset[str]:
        return frozenset(sort_of(names[-1]) for names in self.things if names) or frozenset({"name"})

    @cached_property
    def are_common_nouns(self) -> bool:
        return any(names[-1].islower() and not parse_value(names[-1]) for names in self.things if names)

    def has(self, text: str) -> bool:
        """Return whether the text is one of the names, letter for letter."""
        return text.casefold() in self._written

    def named_exactly(self, phrase: str) -> tuple[int, ...]:
        return tuple(at for at, names in enumerate(self.things) if any(is_form_of(phrase, name) for name in names))

    def named_by(self, phrase: str) -> tuple[int, ...]:
        """Return the things that a phrase names, which may have words around the name, or lack a qualifier."""
        if exact := self.named_exactly(phrase):
            return exact
        subject = self._question.subject
        # A phrase that repeats the subject has not thereby named a thing whose name is part of the subject's.
        rest = phrase.replace(subject, "it") if subject and phrase != subject else phrase
        return tuple(
            at
            for at, names in enumerate(self.things)
            if any(self._is_telling(name, rest, names) and gives(rest, name, self._question.text) for name in names)
        )

    def mentions_in(self, sentence: str) -> list[Mention]:
        """Return where a sentence names the things, in order. Of two mentions that overlap, the longer stays."""
        places: dict[tuple[int, int], list[int]] = {}
        subjects = places_of(self._question.subject, sentence) if self._question.subject else []
        for at, names in enumerate(self.things):
            for start, end in dict.fromkeys(self._places(names, sentence)):
                is_in_subject = any(a <= start and end <= b and b - a > end - start for a, b in subjects)
                if not is_in_subject and not is_beside(sentence, start, end):
                    places.setdefault((start, end), []).append(at)
        kept: list[Mention] = []
        for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
            if not kept or start >= kept[-1].end:
                kept.append(Mention(start, end, tuple(places[start, end])))
        return kept

    def family_in(self, text: str) -> list[int]:
        """Return the things that a text names together by their surname, as "the Coen brothers" does."""
        found = [at for at, surname in self._surnames.items() if re.search(rf"\b{re.escape(surname)}{_FAMILY}", text)]
        return found if len(found) > 1 else []

    def _places(self, names: Sequence[str], sentence: str) -> Iterator[tuple[int, int]]:
        for name in names:
            if self._is_telling(name, sentence, names):
                yield from mentions_of(name, sentence, self._question.text)
        yield from self._given_names(names, sentence)
        countries = {name_of(name).country for name in names[-2:]} - {None}
        if countries and self._question.asks_for_a_country:
            for run in CAPITALISED.finditer(sentence):
                for word in (run, *re.compile(r"\w+").finditer(sentence, *run.span())):
                    if name_of(word[0]).is_demonym and name_of(word[0]).country in countries:
                        yield word.span()

    def _given_names(self, names: Sequence[str], sentence: str) -> Iterator[tuple[int, int]]:
        """Yield the "Marie" of "Marie and Pierre Curie"."""
        for name in names if len(self.things) > 1 else ():
            given, _, surname = name.rpartition(" ")
            if given and surname in sentence:
                shared = rf"\b{re.escape(given)}(?=,? (?:and|&) \S+ {re.escape(surname)}\b)"
                yield from (found.span() for found in re.finditer(shared, sentence))

    @cached_property
    def _surnames(self) -> dict[int, str]:
        full_names = ((at, name) for at, names in enumerate(self.things) for name in reversed(names))
        return {at: name.rpartition(" ")[2] for at, name in full_names if " " in name and name.istitle()}

    def _is_telling(self, alias: str, text: str, names: Sequence[str]) -> bool:
        """Return False for an alias such as "in" or "GA", which many a wrong answer has, and for a namesake's."""
        if len(alias) < 4 and not alias.isdigit() and len(names) > 1 and alias.isascii() and not alias.istitle():
            return alias.isupper() and (alias in re.findall(r"\w+", text) or is_same(text, alias))
        return not FUNCTION_WORDS.issuperset(words(alias)) and not _has_another_given_name(alias, text, names)


def _has_another_given_name(alias: str, text: str, names: Sequence[str]) -> bool:
    """Return whether the alias is a surname, and the text has it only after a given name that is not its bearer's."""
    if " " in alias or alias not in text or not any(alias in name.split()[1:] for name in names):
        return False
    own = {word for name in names for word in words(name)} | word_set("answers.titles") | FUNCTION_WORDS
    before = re.findall(rf"(?:\b([A-Z]\w+) )?{re.escape(alias)}\b", text)
    return all(word and not own.issuperset(words(word)) for word in before)
