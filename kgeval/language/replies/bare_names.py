"""A name, or a list of names, that stands alone and in no clause."""

import re
from collections.abc import Sequence

from kgeval.language.compare import readings
from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.replies.clauses import BRACKETED, is_verb
from kgeval.language.replies.known_names import KnownNames
from kgeval.language.replies.name_lists import is_an_address
from kgeval.language.replies.question import Cue, Question
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import ARTICLES, AUXILIARIES, FUNCTION_WORDS, PRONOUNS, is_past, words

_SEPARATOR = re.compile(rf"(?<!\d),|,(?! ?\d)|;| ?/ ?(?!\d)| [|&+] |(?<![\w-])(?:or|{any_of('answers.conjunctions')}) ")
_ANOTHER_NAME = re.compile(rf"(?i)(?:\(|, ){any_of('answers.renamings')} (?:the )?([^(),;]+)|\(([^(),;]+)\)")
_MORE_EXACTLY = re.compile(r"(?:, (?:at|in|on|specifically) |\s[-–]\s|—)\s*(?:at |in )?(?:the )?([^(),;.]+)")
_ONLY = re.compile(
    r"(?i)^(?:(?:only|just|both|either|also|first the|then|later|most likely|modern-day|present-day|in|at|\w{4,}ly) )+"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_PARTICLES = word_set("answers.particles")

# A part of a list, and the known things that it names.
Named = tuple[str, tuple[int, ...]]


class BareNames:
    def __init__(self, known: KnownNames, question: Question) -> None:
        self._known, self._question = known, question

    def is_bare(self, text: str) -> bool:
        text = BRACKETED.sub("", text).strip(" .!?")
        if self._known.has(text) or parse_value(text):
            return True
        first, second, *_ = *_LETTERS.findall(text), "", ""
        if second and (first.lower() in PRONOUNS or (is_past(first.lower()) and second.islower())):
            return False
        return not any(self._is_a_clause(part.strip()) for part in _SEPARATOR.split(text))

    def looks_like_a_name(self, part: str) -> bool:
        """Return whether a phrase has the form of the known names: capitals, a value, or a few plain nouns."""
        plain = _ONLY.sub("", BRACKETED.sub("", part)).strip()
        if parse_value(plain) or not (said := _LETTERS.findall(plain)):
            return "value" in self._known.sorts
        if all(not word.islower() or word in _PARTICLES for word in said) and not is_past(said[0].lower()):
            return True
        is_plain = len(said) < 5 and FUNCTION_WORDS.difference(ARTICLES, {"of"}).isdisjoint(map(str.lower, said))
        return is_plain and self._known.are_common_nouns

    def description_in(self, text: str) -> int:
        """Return where a comma goes on from names to a description, as in "Ana, the English novelist"; or the end."""
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), text)
        if self._known.are_common_nouns or text.islower() or self._known.has(text):
            return len(text)
        for comma in re.finditer(r", (?!and |or |along |together |as well |plus )", outside):
            part = _SEPARATOR.split(text[comma.end() :], maxsplit=1)[0].strip(" .!")
            is_an_epithet = part.startswith("the ") and not _SEPARATOR.search(outside, comma.end())
            is_a_name = self.looks_like_a_name(part) and not is_an_epithet
            if (
                part
                and not is_a_name
                and not (len(part.split()) < 4 and self._known.named_by(part))
                and not parse_value(text[: comma.end()] + part)
            ):
                return comma.start()
        return len(text)

    def names_in(self, text: str, sentence: str) -> list[Named]:
        """Return the parts of a bare list. What follows in its `sentence` may give a single name another."""
        parts = self._parts(text)
        return [(part, self._named_by(part, sentence if len(parts) == 1 else part)) for part in parts]

    def are_guesses(self, text: str, named: Sequence[Named]) -> bool:
        """Return whether names are alternatives, or run on with nothing between them."""
        if len(named) > 1:
            return bool(re.search(r"\bor\b", BRACKETED.sub("", text))) and not all(things for _, things in named)
        said = words(text)
        has_structure = not FUNCTION_WORDS.isdisjoint(said) or re.search(r"[,;(/|]|[A-Z]\w* [a-z]+[ -]", text)
        return len(said) > 5 and not has_structure and not self._known.named_exactly(text)

    def _is_a_clause(self, part: str) -> bool:
        said = _LETTERS.findall(part)
        if self._known.has(part) or len(said) < 2:
            return False
        # A verb has something after it, and in "oil painting" there is nothing.
        has_verb = any(
            is_verb(word) or word in word_set("answers.believing") or self._is_the_verb_asked(word)
            for word in said[1:-1]
        )
        ends_in_verb = said[-1] in AUXILIARIES or (said[-1].endswith("ed") and is_verb(said[-1]))
        plain_words = sum(word.islower() and word not in _PARTICLES for word in said)
        is_long = plain_words > (4 if self._known.are_common_nouns or part.islower() else 2)
        return has_verb or ends_in_verb or is_long or not PRONOUNS.isdisjoint(said)

    def _is_the_verb_asked(self, word: str) -> bool:
        return word.islower() and not self._known.are_common_nouns and self._question.cue(word) is Cue.ASKED

    def _named_by(self, part: str, context: str) -> tuple[int, ...]:
        if "(" in part and len(list(readings(part))) == 1 and part.endswith(")"):
            # The remark takes the name back, as "(incorrect)" does.
            return self._known.named_exactly(part)
        plain = _ONLY.sub("", BRACKETED.sub("", part).strip())
        if things := self._known.named_exactly(part) or self._known.named_by(plain):
            return things
        # A gold name with a comma says which place it is, so the rest of this address must agree.
        places = [] if any(", " in name for name in self._known.names[-1:]) else plain.split(", ")
        if len(places) > 1 and (things := self._known.named_by(places[0])):
            return things
        other_names = [called or bracketed for called, bracketed in _ANOTHER_NAME.findall(context)]
        if self._question.asks_where:
            other_names += [*_MORE_EXACTLY.findall(context)[:1], *plain.split(" in ")[1:]]
        return next(filter(None, map(self._known.named_exactly, [*places[1:], *other_names])), ())

    def _parts(self, text: str) -> list[str]:
        """Return the names of a list. "Paris, France" is one, and so is "Trinidad and Tobago"."""
        if not self._known.has(text):
            text = re.sub(r"(?<![.\s][A-Z])[\s.!?…]+$", "", text)
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), text)
        cuts = list(_SEPARATOR.finditer(outside))
        if not cuts or parse_value(text) or (";" not in text and self._known.named_exactly(BRACKETED.sub("", text))):
            return [text] if text else []
        whole = [place for name in self._known.names if _SEPARATOR.search(name) for place in places_of(name, text)]
        cuts = [each for each in cuts if not any(start < each.start() < end for start, end in whole)]
        edges = zip([0, *(each.end() for each in cuts)], [*(each.start() for each in cuts), len(text)], strict=True)
        parts = [part for start, end in edges if (part := text[start:end].strip(' "“”'))]
        parts = [part for part in parts if self._known.has(part) or not Question().is_chatter(part)] or parts
        is_one_thing = len({self._known.named_exactly(part) for part in parts} - {()}) < 2
        if len(parts) > 1 and is_one_thing and all(each[0] == "," for each in cuts) and self._is_one_answer(parts):
            return [text]
        return self._with_surnames(parts)

    def _is_one_answer(self, parts: Sequence[str]) -> bool:
        """Return whether the later parts only say where the first is, or which it is: "King's College, Cambridge"."""
        plain = [BRACKETED.sub("", part).strip() for part in parts]
        is_qualified = len(plain) == 2 and self._known.named_by(plain[0]) and not name_of(plain[1]).country
        is_qualified = is_qualified or (
            len(plain) == 2 and plain[0].startswith("The ") and not plain[1].startswith("the ")
        )
        return bool(is_qualified and not self._known.are_common_nouns) or is_an_address(plain, self._question)

    def _with_surnames(self, parts: list[str]) -> list[str]:
        """Return "Marie Curie" for the first part of "Marie and Pierre Curie"."""
        last_words = [part.split()[-1] for part in parts[:1] + parts[-1:]]
        surnames = [*last_words, *(word.removesuffix("s") for word in last_words)]
        in_full = ([f"{part} {surname}" for surname in surnames] for part in parts)
        return [next(filter(self._known.has, own), part) for part, own in zip(parts, in_full, strict=True)]
