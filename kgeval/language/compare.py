"""The one answer to "same name?" and "same value?", for claims, wiki facts and answers alike."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from kgeval.language.names import Name, name_of
from kgeval.language.qualifiers import Qualifiers, qualifiers_in
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of, word_map, word_set
from kgeval.limits import MAX_WORDS_VARIED

_TRUTH = word_map("names.truth_values")
_REMARK = re.compile(r" [-–—] (?=[^\W\d])|; | #(?=[^\W\d])")
_AFTER_A_COMMA = re.compile(r", (?!or\b|but\b|and\b|\W?\d)")
_RETRACTION = re.compile(
    rf"(?i)\W*(?:but )?(?:(?:this|that|it) is )?(?:{any_of('negation.disowning')}|not (?:true|so))\W*"
)
_YEAR = re.compile(r"1\d{3}|20\d\d")


class Closeness(IntEnum):
    """The ways in which two names are one, closest first."""

    SPELLING = 0
    WORDS = 1
    ABBREVIATION = 2
    QUALIFIER = 3
    PLACE = 4


class NameMatch(NamedTuple):
    closeness: Closeness
    reason: str
    # The words that the given name has, and the wanted one lacks.
    added: Qualifiers = Qualifiers([], [])


def is_same(given: str, wanted: str, at_most: Closeness = Closeness.PLACE) -> bool:
    """Return whether the given text, whole or but for a remark, is the wanted name or states the wanted value."""
    gold = parse_value(wanted)
    for text in readings(given):
        value = parse_value(text)
        if value and gold:
            if value.states(gold):
                return True
            continue
        match = compare_names(*(name_of(_TRUTH.get(each.lower(), each)) for each in (text, wanted)))
        # "3 Rivers" may be a name after all, but "before 1868" is not 1868 with a qualifier.
        if match and match.closeness <= (Closeness.SPELLING if value or gold else at_most):
            return True
    return False


def readings(text: str) -> Iterator[str]:
    """Yield the text, and then the text without each remark: "12,000 (approved)", "12,000 — see the minutes"."""
    yield text.removesuffix(".") if text.count(".") == 1 or text[-2:-1].isdigit() else text
    main = re.sub(r"\s*\([^()]*\)\.?$", "", _REMARK.split(text)[0])
    first, *rest = _AFTER_A_COMMA.split(main, maxsplit=1)
    if main != text and main and not _takes_it_back(text[len(main) :]):
        yield main
    if rest and parse_value(first) and not _takes_it_back(rest[0]):
        yield first


def compare_names(given: Name, wanted: Name) -> NameMatch | None:
    """Return how the two names are one, or None if they are two."""
    if given.spellings & wanted.spellings:
        return NameMatch(Closeness.SPELLING, "the same name")
    if word_set("names.beside") & (set(given.words) ^ set(wanted.words)):
        return None
    if given.bag == wanted.bag and not _order_matters(given, wanted):
        return NameMatch(Closeness.WORDS, "the same words")
    if max(len(given.words), len(wanted.words)) > MAX_WORDS_VARIED:
        return None
    if _abbreviates(given, wanted, any_case=True) or _abbreviates(wanted, given, any_case=False):
        return NameMatch(Closeness.ABBREVIATION, "an abbreviation")
    if given.country and given.country == wanted.country:
        return NameMatch(Closeness.PLACE, "the same country")
    if _is_same_region(given, wanted):
        return NameMatch(Closeness.PLACE, "the same place")
    if given.numbers == wanted.numbers and len(given.key) > 1 and qualifiers_in(wanted, given):
        return NameMatch(Closeness.QUALIFIER, "the name without a qualifier")
    if wanted.numbers in numbers_to_try(given) and (added := qualifiers_in(given, wanted)) and any(added):
        return NameMatch(Closeness.QUALIFIER, "the name with a qualifier", added)
    return None


def numbers_to_try(name: Name) -> list[tuple[str, ...]]:
    """Return the numbers that a shorter form of the name may have. "The fire" is ex:fire-of-1890."""
    is_dated = len(name.numbers) == 1 and _YEAR.fullmatch(name.numbers[0])
    return [name.numbers, ()] if is_dated else [name.numbers]


def _takes_it_back(remark: str) -> bool:
    """Return whether a remark disowns the value, as "(incorrect)" does. One that names another value does not."""
    return bool(_RETRACTION.fullmatch(remark))


def _order_matters(one: Name, other: Name) -> bool:
    """For two names of the same words: "London to Paris" and "Paris to London"."""
    ends = [name.words[name.words.index("to") + 1 :] for name in (one, other) if "to" in name.words]
    if len(ends) == 2 and set(ends[0]).isdisjoint(ends[1]):
        return True
    # Washington University is not the University of Washington.
    for first, last in ((one, other), (other, one)):
        if first.words[1:2] == ("of",) and first.words[0] == last.words[-1] in word_set("names.institutions"):
            return not name_of(last.words[0]).is_demonym
    return False


def _abbreviates(short: Name, full: Name, any_case: bool) -> bool:
    has_capitals = re.search(r"[A-Z]\.?[A-Z]", short.text) or (any_case and not short.text.istitle())
    return bool(has_capitals) and not short.spellings.isdisjoint(full.abbreviations())


def _is_same_region(one: Name, other: Name) -> bool:
    """Return whether both name one region, or one town in it: "Austin, TX" and "Austin, Texas"."""
    if one.region and one.region == other.region:
        return True
    (town, region), (other_town, other_region) = (map(name_of, name.parts) for name in (one, other))
    place = region.region or region.country
    return bool(place) and place in (other_region.region, other_region.country) and town.key == other_town.key
