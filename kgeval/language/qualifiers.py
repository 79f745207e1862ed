"""Whether a longer name is a shorter one with a qualifier, or the name of something else."""

import re
from typing import NamedTuple

from kgeval.language.names import FORMS_OF_PLACE, Name, name_of
from kgeval.language.negation import denial_in, hedge_in
from kgeval.language.word_lists import any_of, word_set

_ANOTHER_THING = word_set("names.another_thing")
_BELONGS_TO_IT = word_set("names.belongs_to_it")
_OF_A_COUNTRY = FORMS_OF_PLACE - {"city", "town"} | {"country", "nation", "person", "citizen"}
_ADJECTIVE = re.compile(r"\w{3,}(?:al|ous|ic|ive|ed|ful|ary|able|ent|ant|est)")
_ROLE = re.compile(r"\w{2,}(?:er|or|ist|ian|ant|ent|ess|man|ee|ect|et)s?")
_PAST = re.compile(rf"\b{any_of('negation.disowning')}\b")
_MOST_ADDED = 4


class Qualifiers(NamedTuple):
    """The words that the longer name has before the shorter one's last word, and after it."""

    before: list[str]
    after: list[str]


def qualifiers_in(longer: Name, short: Name) -> Qualifiers | None:
    """Return the words that `longer` adds to `short`, or None if it names something else."""
    places = _places_in(short.content, longer.content)
    is_an_option = short.text.startswith("--") and short.text not in longer.text
    if places is None or is_an_option or not longer.head & {longer.content[place] for place in places}:
        return None
    added = [(place, word) for place, word in enumerate(longer.content) if place not in places]
    found = Qualifiers(
        [word for place, word in added if place < places[-1]], [word for place, word in added if place > places[-1]]
    )
    new_words = " ".join(word for word in longer.words if word not in short.words)
    if not is_placed(longer, short) and (len(added) > _MOST_ADDED or _changes_it(longer, short, found)):
        return None
    if {"and", "or"}.intersection(new_words.split()) and not name_of(longer.parts[1]).region:
        return None
    # In lower case, a name or a month would look like "may".
    stance_words = re.sub(r"\bmay\b", "", new_words) if "may" not in longer.text.split() else new_words
    return None if denial_in(stance_words) or hedge_in(stance_words) or _PAST.search(stance_words) else found


def is_placed(longer: Name, short: Name) -> bool:
    """Return whether `longer` only adds where the thing is: "Cape Town, South Africa"."""
    main, aside = longer.parts
    if not aside or name_of(main).key != short.key or short.country:
        return False
    places = [name_of(part) for part in aside.split(", ")]
    # Two regions or two countries are a list.
    regions = {each.region for each in (short, *places) if each.region}
    countries = {each.country for each in places if each.country and not each.region}
    return len(regions) < 2 and len(countries) < 2 and all(each.country or each.region for each in places)


def _changes_it(longer: Name, short: Name, added: Qualifiers) -> bool:
    every_word, in_the_name = {*added.before, *added.after}, longer.head.intersection(added.after)
    # "New York" is not York, but "the new lane" is the lane.
    is_description = short.text.islower() and " " in short.text
    if every_word & (_ANOTHER_THING - {"new"} if is_description else _ANOTHER_THING) or in_the_name & _BELONGS_TO_IT:
        return True
    if short.country:
        return longer.country not in (None, short.country) or not every_word <= _OF_A_COUNTRY
    if word_set("names.sequels").intersection(name_of(longer.parts[1]).words):
        return True
    if _is_common_noun(longer, short):
        return _is_compound(short, added.before)
    # An identifier may end in the kind of its thing, as ex:bergen-city does.
    named_after = in_the_name & word_set("names.places_named_after")
    if named_after and longer.is_slug and not short.region:
        named_after -= FORMS_OF_PLACE
    return bool(named_after) or (
        len(short.content) == 1 and not word_set("names.named_before").isdisjoint(added.before[-1:])
    )


def _is_common_noun(longer: Name, short: Name) -> bool:
    if short.content[-1] in word_set("names.compounded") and len(short.content) == 1:
        return True
    in_lower_case = [name for name in (short, longer) if short.content[-1] in name.text.split()]
    # One of the two may be an identifier, which is in lower case whatever it names.
    return any(not name.is_slug for name in in_lower_case) or (
        bool(in_lower_case) and longer.text.islower() and short.text.islower()
    )


def _is_compound(short: Name, before: list[str]) -> bool:
    """Return whether the word before a common noun makes another noun of it: "ice hockey", "carbon monoxide"."""
    if not before or before[-1] in word_set("names.descriptions"):
        return False
    if short.content[-1] in word_set("names.compounded"):
        return not before[-1].endswith("ed") and len(short.content) == 1
    # "The fire" is one thing, which may be told more exactly; and a jazz musician is a musician.
    is_particular = short.text.lower().startswith("the ") or len(short.content) > 1
    return not (
        is_particular
        or _ROLE.fullmatch(short.content[-1])
        or _ADJECTIVE.fullmatch(before[-1])
        or name_of(before[-1]).country
        or before[-1].isdigit()
    )


def _places_in(shorter: tuple[str, ...], longer: tuple[str, ...]) -> list[int] | None:
    """Return where each word stands in the longer name, in order. All but the last may be initials."""
    places: list[int] = []
    for index, word in enumerate(shorter):
        initials_do = index < len(shorter) - 1
        for place in range(places[-1] + 1 if places else 0, len(longer)):
            other = longer[place]
            if word == other or (initials_do and word.isalpha() and (word == other[0] or word[0] == other)):
                places.append(place)
                break
        else:
            return None
    return places or None
