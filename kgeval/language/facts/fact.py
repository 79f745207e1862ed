"""A claim or a gold fact in plain words, taken apart into its figures, its numbers and its concepts."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from propcache import cached_property

from kgeval.language.facts.concepts import concept_of, concepts_in, is_a_denial
from kgeval.language.names import name_of
from kgeval.language.negation import denial_in
from kgeval.language.phrasing import as_sentence, clause, qualifying
from kgeval.language.values.figures import figures_in
from kgeval.language.values.measures import unit_in
from kgeval.language.values.quantities import periods_in
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import Value, parse_value
from kgeval.language.word_lists import word_map, word_set
from kgeval.language.words import FUNCTION_WORDS, identifier_words, stem, words
from kgeval.model.terms import local_name

_SILENT = (FUNCTION_WORDS | word_set("negation.denials")) - word_set("concepts.telling_prepositions")
_SILENT -= {"may", "might", "could", "must", "shall", "should", "within", "since", "all"}
_YEARS = re.compile(r"\b((?:19|20)\d\d)[-–/ ](\d\d)\b(?![-/]\d)")
_QUARTER = re.compile(r"(?i)\b(first|second|third|fourth)[ -]quarter\b(?! of (?:a|the) [a-z])")
_LETTER_OF_A_CODE = re.compile(r"\b([b-z]) (?=\d)")
_NO_VALUE = re.compile(r"(?i)false|no|none|never|nothing|nil")


class Measure(NamedTuple):
    """A date or an amount. A bound is taken off it, and counts as the word "minimum" or "maximum"."""

    value: Value
    # As it is written, without the words for what it counts.
    text: str
    bound: str = ""


@dataclass(frozen=True)
class Part:
    """One part of a fact, in the order in which it is written."""

    words: tuple[str, ...]
    measures: tuple[Measure, ...] = ()

    @cached_property
    def concepts(self) -> list[str]:
        return [concept_of(word) for word in self.words if word not in _SILENT and not word.isdigit()]

    @cached_property
    def numbers(self) -> set[int]:
        """The numbers that are no amounts: those of an identifier, a version or a year."""
        return {int(word) for word in self.words if word.isdecimal() and len(word) < 20}


@dataclass(frozen=True)
class Fact:
    """For a fact that is a sentence, `value` is all of it."""

    subject: str
    predicate: str
    value: str
    qualifiers: tuple[tuple[str, str], ...] = ()

    def with_ends(self, subject: str, value: str) -> "Fact":
        return fact_of(subject, self.predicate, value, self.qualifiers)

    @property
    def is_sentence(self) -> bool:
        return not self.predicate

    @cached_property
    def subject_part(self) -> Part:
        return _name_part(self.subject)

    @cached_property
    def predicate_part(self) -> Part:
        return _predicate_part(self.predicate, self.is_of_a_value)

    @cached_property
    def value_part(self) -> Part:
        return _value_part(self.value, self.predicate)

    @cached_property
    def qualifier_parts(self) -> list[Part]:
        return [_value_part(value, role) for role, value in self.qualifiers]

    @cached_property
    def parts(self) -> list[Part]:
        return [self.subject_part, self.predicate_part, self.value_part, *self.qualifier_parts]

    @cached_property
    def is_of_a_value(self) -> bool:
        """Whether its object is a date or an amount, so that it has no direction."""
        return not self.is_sentence and parse_value(self.value) is not None

    @cached_property
    def ends_in_a_figure(self) -> bool:
        """Whether its object is a date or an amount, with at most a few words about it: "10:20 CET"."""
        return self.is_of_a_value or (bool(self.value_part.measures) and len(self.value_part.words) <= 2)

    @cached_property
    def measures(self) -> list[Measure]:
        return [measure for part in self.parts for measure in part.measures]

    @cached_property
    def concepts(self) -> frozenset[str]:
        """All that it says, but for its figures and for words that only say what kind of value it has."""
        bounds = [concept_of(each.bound) for each in self.measures if each.bound]
        return frozenset(bounds).union(*[part.concepts for part in self.parts]) - concepts_in("concepts.light")

    @cached_property
    def role_concepts(self) -> frozenset[str]:
        return frozenset(concept for role, _ in self.qualifiers for concept in _name_part(role).concepts)

    @cached_property
    def numbers(self) -> set[int]:
        return {number for part in self.parts for number in part.numbers}

    @cached_property
    def is_denial(self) -> bool:
        """Whether its words deny: `doesNotCover`, `excludes`, or the object "none"."""
        said = self.value if self.is_sentence else " ".join(self.predicate_part.words)
        explicit = bool(denial_in(said)) or bool(_NO_VALUE.fullmatch(self.value))
        implied = any(is_a_denial(word) and not denial_in(word) for word in words(said))
        return (explicit != implied) != self.denies_its_object

    @cached_property
    def denies_its_object(self) -> bool:
        """Whether its object is such as "not Bergen". A bound, as in "no more than 5", denies nothing."""
        opening = self.value.split()[:3]
        is_a_phrase = not self.is_sentence and len(opening) > 1 and not parse_value(self.value)
        return is_a_phrase and bool(denial_in(" ".join(opening))) and "than" not in opening

    @cached_property
    def sentence(self) -> str:
        spaced = " ".join(identifier_words(local_name(self.predicate)))
        predicate = _LETTER_OF_A_CODE.sub(lambda found: found[1].upper(), spaced).split() or [self.predicate]
        said = self.value.rstrip(".") if self.is_sentence else clause(self.subject, predicate, self.value)
        return as_sentence(said + qualifying(self.qualifiers))


@lru_cache(maxsize=1024)
def fact_of(subject: str, predicate: str, value: str, qualifiers: tuple[tuple[str, str], ...]) -> Fact:
    """Return the same object for the same words, so that a fact which is compared with many is taken apart once."""
    return Fact(subject, predicate, value, qualifiers)


@lru_cache(maxsize=16384)
def concepts_of_name(text: str) -> frozenset[str]:
    """Return the concepts of a name, with its numbers."""
    part = _name_part(text)
    return frozenset({*part.concepts, *map(str, part.numbers)}) - concepts_in("concepts.light")


def concepts_of_predicate(predicate: str) -> list[str]:
    return _predicate_part(predicate, False).concepts


@lru_cache(maxsize=16384)
def head_of(text: str) -> str:
    """Return the word that says what a thing is: "upgrade" in "the planned upgrade of the cluster"."""
    name = name_of(text)
    return next((word for word in reversed(name.words) if word in name.head), "")


@lru_cache(maxsize=16384)
def _name_part(text: str) -> Part:
    in_full = _YEARS.sub(lambda found: f"{found[1]} {found[1][:2]}{found[2]}", re.sub(r"['’]s\b", "", text))
    in_full = _QUARTER.sub(lambda found: f" Q {word_map('values.ordinals')[found[1].lower()]} ", in_full)
    return Part(tuple(words(in_full)) if " " in in_full else identifier_words(in_full))


@lru_cache(maxsize=16384)
def _predicate_part(predicate: str, is_of_a_value: bool) -> Part:
    said = identifier_words(local_name(predicate))
    has_unit = len(said) > 1 and is_of_a_value and unit_in(predicate)
    return _name_part(" ".join(said[:-1] if has_unit else said))


@lru_cache(maxsize=16384)
def _value_part(text: str, predicate: str) -> Part:
    """`predicate` may give the unit or the period of a bare number."""
    if whole := parse_value(text):
        whole = _with_a_later_unit(whole, text)
        counted = whole.quantity.counted - whole.quantity.every if whole.quantity else ()
        following = tuple(word for word in words(text) if stem(word) in counted)
        figures = figures_in(text) if following else ()
        written = text[: figures[0].end] if len(figures) == 1 else text
        return Part(following, (measure_of(_as_the_predicate_has_it(whole, predicate), written),))
    measures, rest = [], text
    for figure in reversed(figures_in(text)):
        written = text[figure.start : figure.end]
        # The number of a name, as in "Hall 2", is no amount.
        if not (written.isdigit() and len(written) < 4 and re.search(r"[A-Z]\w* $", text[: figure.start])):
            measures.append(measure_of(figure.value, written))
            rest = f"{rest[: figure.start]} {rest[figure.end :]}"
    return Part(_name_part(rest).words, tuple(reversed(measures))) if measures else _name_part(text)


def _with_a_later_unit(value: Value, text: str) -> Value:
    """Read the unit of "five unused days" and of "ninety days' notice", but not the period of "five a day"."""
    quantity = value.quantity
    if quantity is None or quantity.unit:
        return value
    for before, word in pairwise(words(text)):
        is_a_rate = before in FUNCTION_WORDS | {"per", "each", "every"}
        if len(word) > 3 and stem(word) in quantity.counted and not is_a_rate and (unit := unit_named(word)):
            return value._replace(quantity=quantity._replace(unit=unit, counted=quantity.counted - {stem(word)}))
    return value


def _as_the_predicate_has_it(value: Value, predicate: str) -> Value:
    quantity, said = value.quantity, identifier_words(local_name(predicate))
    if quantity is None or not said:
        return value
    named = unit_in(predicate) if len(said) > 1 else None
    # 1868 is a year after `birthYear`, and an amount after `priceUsd`.
    if named and value.period and named.dimension not in ("calendar time", "duration"):
        value = value._replace(period=None)
    unit = quantity.unit or (None if value.period else named)
    return value._replace(quantity=quantity._replace(unit=unit, counted=quantity.every or periods_in(said)))


def measure_of(value: Value, text: str) -> Measure:
    """Return the value without its bound, and without the words for what it counts."""
    quantity = value.quantity
    if quantity is None:
        return Measure(value, text)
    ends = [end for end in quantity[:2] if end.is_finite()]
    bound = "" if len(ends) == 2 else "minimum" if quantity.low.is_finite() else "maximum"
    plain = quantity._replace(low=ends[0], high=ends[-1], counted=quantity.every)
    return Measure(value._replace(quantity=plain), text, bound)
