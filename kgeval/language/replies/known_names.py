"""Which of the things that we know of a phrase names, and where a sentence names them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from propcache import cached_property

from kgeval.language.compare import Closeness, is_same, readings
from kgeval.language.mentions import CAPITALISED, gives, is_beside, mentions_of, places_of
from kgeval.language.names import name_of
from kgeval.language.replies.question import Cue, Question, is_an_associate, is_small_talk
from kgeval.language.replies.variants import is_a_namesake, is_variant, practitioners_of, short_forms_of
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, is_past, words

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
    """Return "value", "continent", "country" or "name". Only two of one sort compete to be an answer."""
    name = name_of(text)
    if parse_value(text):
        return "value"
    if not name.country or name.is_demonym or name.country.endswith(("ism", "Christianity", "Islam")):
        return "name"
    return "continent" if name.country.lower() in word_set("answers.continents") else "country"


class KnownNames:
    """The things that a reply is held against, each with all of its names."""

    def __init__(self, things: Sequence[Sequence[str]], question: Question) -> None:
        self._question = question
        self.things = [
            [*(short for name in names[-1:] for short in short_forms_of(name, question)), *names] for names in things
        ]
        self.names = [name for names in self.things for name in names]
        self._written = {name.casefold() for name in self.names}

    @cached_property
    def sorts(self) -> frozenset[str]:
        labels = frozenset(sort_of(names[-1]) for names in self.things if names) or frozenset({"name"})
        return labels | {"country"} if self._stand_for_countries else labels

    @cached_property
    def _stand_for_countries(self) -> bool:
        """Whether each goes by a country's name, as a national team does."""
        return bool(self.things) and all("country" in map(sort_of, names) for names in self.things)

    @cached_property
    def are_common_nouns(self) -> bool:
        labels = (names[-1] for names in self.things if names and names[-1].strip())
        has_one = any(label.split()[-1].islower() and not parse_value(label) for label in labels)
        return has_one and not self._stand_for_countries

    def has(self, text: str) -> bool:
        """Return whether the text is one of the names, letter for letter."""
        return text.casefold() in self._written

    def named_exactly(self, phrase: str) -> tuple[int, ...]:
        """Return the things of which a phrase is a name, with no word added or dropped."""
        keys = [key for text in readings(phrase.strip()) for key in _keys_of(text)]
        alike = {pair for key in (*keys, None) for pair in self._by_key.get(key, ())}
        return tuple(sorted({at for at, name in alike if is_form_of(phrase, name)}))

    @cached_property
    def _by_key(self) -> dict[Hashable, list[tuple[int, str]]]:
        """Each name with its thing, under its keys. A value has too many spellings for that, and is under None."""
        index = defaultdict(list)
        for at, names in enumerate(self.things):
            for name in names:
                is_a_value = parse_value(name) or name.lower() in ("true", "false", "yes", "no")
                keys: list[Hashable] = [None] if is_a_value else _keys_of(name)
                for key in keys:
                    index[key].append((at, name))
        return index

    def named_by(self, phrase: str) -> tuple[int, ...]:
        """Return the things that a phrase names, which may have words around the name, or lack a qualifier."""
        if exact := self.named_exactly(phrase):
            return exact
        subject = self._question.subject
        # A phrase that repeats the subject has not thereby named a thing whose name is part of the subject's.
        rest = phrase.replace(subject, "it") if subject and phrase != subject else phrase
        rest = _without_a_part_or_kind(rest)
        *first, last = rest.split() or [""]
        if first and last.islower() and self._question.asks_with(last) and first[-1].istitle():
            # "The Persian language".
            return self.named_by(" ".join(first))
        return tuple(
            at for at, names in enumerate(self.things) if any(self._gives(rest, name, names) for name in names)
        )

    def _gives(self, phrase: str, name: str, names: Sequence[str]) -> bool:
        is_given = gives(phrase, name, self._question.text) or is_variant(phrase, name)
        is_given = is_given or phrase.lower().removesuffix("s") in map(str.lower, practitioners_of(name))
        return is_given and self._is_telling(name, phrase, names) and not is_a_namesake(phrase, names, self._question)

    def mentions_in(self, sentence: str) -> list[Mention]:
        """Return where a sentence names the things, in order. Of two mentions that overlap, the longer stays."""
        places: dict[tuple[int, int], list[int]] = {}
        first = re.split("[ '’]", sentence, maxsplit=1)[0]
        if first.isascii() and (is_small_talk(first.lower()) or is_past(first.lower())):
            # Its capital would make it part of the name that follows.
            sentence = (
                sentence
                if any(name.startswith(first) for name in self.names)
                else first.lower() + sentence[len(first) :]
            )
        subjects = places_of(self._question.subject, sentence) if self._question.subject else []
        for at, names in enumerate(self.things):
            for start, end in dict.fromkeys(self._places(names, sentence)):
                is_in_subject = any(a <= start and end <= b and b - a > end - start for a, b in subjects)
                if not is_in_subject and not self._is_only_beside(sentence, start, end):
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

    def _is_only_beside(self, sentence: str, start: int, end: int) -> bool:
        """Return whether a name is that of a neighbour or a relative, as in "near Paris", and none is asked for."""
        kin = re.search(r"(\w+)(?:-in-law)? of (?:the )?$", sentence[max(0, start - 30) : start])
        kin = kin or re.match(r"['’]s (?:\w+ )??([a-z]+)\b", sentence[end : end + 30])
        if kin and is_an_associate(kin[1].lower()):
            return "-in-law" in kin[0] or self._question.cue(kin[1].lower()) is not Cue.ASKED
        return is_beside(sentence, start, end)

    def _places(self, names: Sequence[str], sentence: str) -> Iterator[tuple[int, int]]:
        for name in names:
            if self._is_telling(name, sentence, names):
                for start, end in mentions_of(name, sentence, self._question.text):
                    whole = CAPITALISED.match(sentence, start)
                    is_a_common_word = name.istitle() and sentence[start:end].islower() and not sentence[1:].islower()
                    if not is_a_common_word and not (whole and is_a_namesake(whole[0], names, self._question)):
                        yield start, end
                plurals = [f"{name}s"] if name.rpartition(" ")[2].islower() else []
                for word in (*practitioners_of(name), *plurals):
                    yield from (found.span() for found in re.finditer(rf"(?i)\b{re.escape(word)}s?\b", sentence))
        for run in CAPITALISED.finditer(sentence):
            written = re.sub(r"['’]s$|\.$", "", run[0])
            if any(is_variant(written, name) for name in names) or self._is_its_given_name(written, names, sentence):
                yield run.start(), run.start() + len(written)
            for name in names:
                # "South African" does not make another name of the one after it, as "South" would.
                if " " in name and written.endswith(name) and name_of(written.removesuffix(name) or "_").is_demonym:
                    yield run.start() + len(written) - len(name), run.start() + len(written)
        countries = {name_of(name).country for name in names[-2:]} - {None}
        if countries and self._question.asks_for_a_country:
            for run in CAPITALISED.finditer(sentence):
                for part in (run, *re.compile(r"\w+").finditer(sentence, *run.span())):
                    if name_of(part[0]).is_demonym and name_of(part[0]).country in countries:
                        yield part.span()

    def _is_its_given_name(self, written: str, names: Sequence[str], sentence: str) -> bool:
        """Return whether a word is the "Marie" of "Marie and Pierre Curie"."""
        surnames = [name.removeprefix(f"{written} ") for name in names if name.startswith(f"{written} ")]
        return any(each in sentence and list(self._surnames.values()).count(each) > 1 for each in surnames)

    @cached_property
    def _surnames(self) -> dict[int, str]:
        full_names = ((at, name) for at, names in enumerate(self.things) for name in names)
        return {at: name.rpartition(" ")[2] for at, name in full_names if " " in name and name.istitle()}

    def _is_telling(self, alias: str, text: str, names: Sequence[str]) -> bool:
        """Return False for an alias such as "in" or "GA", which many a wrong answer has, and for a namesake's."""
        is_short = len(alias) < 4 and alias.isascii() and not alias.isdigit() and not alias.istitle()
        if is_short and alias not in names[-1].split():
            return alias.isupper() and (alias in re.findall(r"\w+", text) or is_same(text, alias))
        return not FUNCTION_WORDS.issuperset(words(alias)) and not _has_another_given_name(alias, text, names)


def _keys_of(text: str) -> list[Hashable]:
    """Return keys of which two forms of one name share at least one."""
    return [*name_of(text).spellings, name_of(text).bag]


def _without_a_part_or_kind(phrase: str) -> str:
    """Return the country in "northern Peru", and the language in "Brazilian Portuguese"."""
    first, _, rest = phrase.partition(" ")
    if not rest or name_of(phrase).country or name_of(phrase).region or not name_of(rest).country:
        return phrase
    if name_of(rest).is_demonym:
        return rest if name_of(first).is_demonym else phrase
    ending = "(?:ern)?" if sort_of(rest) == "continent" else "ern"
    is_a_part = re.fullmatch(rf"(?i)(?:north|south|east|west|-)+{ending}|central", first)
    return rest if is_a_part and rest not in ("Ireland", "America") else phrase


def _has_another_given_name(alias: str, text: str, names: Sequence[str]) -> bool:
    """Return whether the alias is part of a full name, and the text has it only after a given name of another's."""
    is_a_part = any(f" {alias.casefold()} " in f" {name.casefold()} " for name in names if name != alias)
    if not is_a_part or alias.casefold() not in text.casefold():
        return False
    own = {word for name in names for word in words(name)} | (
        set() if re.search(rf"\b[A-Z]\. {re.escape(alias)}", text) else word_set("answers.titles")
    )
    before = [
        "".join(words(each)[:1])
        for each in re.findall(rf"(?:\b([A-Z]\w+|(?:[A-Z]\. ?)*[A-Z]\.) )?(?i:{re.escape(alias)})\b", text)
    ]
    is_its_own = (
        (len(word) > 1 and is_small_talk(word)) or is_past(word) or any(each.startswith(word) for each in own)
        for word in before
    )
    return bool(before) and not any(is_its_own)
