"""Whether two facts with the same words point the same way."""

from dataclasses import replace
from typing import Literal

from kgeval.language.facts.concepts import concept_of, concepts_in, opposites
from kgeval.language.facts.fact import Fact, concepts_of_name
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import PREPOSITIONS, ends_in_s, is_past

Direction = Literal["same", "opposite", "unknown"]
_OF_A_PLACE = {"in": "in", "at": "in", "on": "in", "within": "in", "into": "to", "of": "", "by": "", "as": ""}


def direction(given: Fact, wanted: Fact) -> Direction:
    if wanted.ends_in_a_figure:
        return "same"
    swapped = are_swapped(given, wanted)
    if swapped and are_converse(given, wanted):
        return "same"
    if swapped is None or _link(given) != _link(wanted):
        return "unknown"
    if swapped and _link(wanted) in ("with", "to", "near", "between") and _is_passive(given) == _is_passive(wanted):
        # "Married to" and "merged with" go both ways.
        return "unknown"
    if swapped == (_is_passive(given) != _is_passive(wanted)):
        return "same"
    # With the ends in order, only "by" on one side and a plain verb on the other shows that the two are opposed.
    forms = {wording_of(each.predicate).form for each in (given, wanted)}
    return "opposite" if swapped or forms in ({"by", "s"}, {"by", "past"}) else "unknown"


def are_swapped(given: Fact, wanted: Fact) -> bool | None:
    """Return whether the given fact has the wanted one's object first, or None if its ends are not those two."""
    subject, value = concepts_of_name(wanted.subject), concepts_of_name(wanted.value)
    subject, value = subject - value, value - subject
    first, last = concepts_of_name(given.subject), concepts_of_name(given.value)
    forwards = bool(subject & first) + bool(value & last) - bool(subject & last) - bool(value & first)
    return None if abs(forwards) < 2 else forwards < 0


def turned_comparison(given: Fact, wanted: Fact) -> Fact | None:
    """Return "B is lower than A" for "A is higher than B", if that is how the wanted fact has it."""
    own, other = given.predicate_part.words, wanted.predicate_part.words
    if own[-1:] != ("than",) or other[-1:] != ("than",) or not are_swapped(given, wanted):
        return None
    pairs = [(one, two) for one in own for two in other if (concept_of(one), concept_of(two)) in opposites()]
    if len(pairs) != 1:
        return None
    predicate = " ".join(pairs[0][1] if word == pairs[0][0] else word for word in own)
    return replace(given, subject=given.value, predicate=predicate, value=given.subject)


def are_converse(one: Fact, other: Fact) -> bool:
    """Return whether the two are such as `receivesRentFrom` and `paysRentTo`."""
    links = {_link(each): each for each in (one, other)}
    is_receiving = "from" in links and set(links["from"].predicate_part.concepts) & concepts_in("concepts.receiving")
    return "to" in links and bool(is_receiving)


def _link(fact: Fact) -> str:
    """Return the preposition that leads to the object: working for someone is not working with them."""
    last = fact.predicate_part.words[-1:]
    return _OF_A_PLACE.get(last[0], last[0]) if last and last[0] in PREPOSITIONS else ""


def _is_passive(fact: Fact) -> bool:
    """Return whether the object is the one who acts, as it is after `ownedBy`, `owner` and `hasOwner`."""
    wording = wording_of(fact.predicate)
    if wording.form in ("by", "of", "preposition"):
        return wording.form == "by"
    verbs = word_set("predicates.bare_verbs") | word_set("predicates.modals") | word_set("negation.denials")
    has_a_verb = any(_is_finite(word) or word in verbs for word in wording.words[:2])
    return wording.after_has or not has_a_verb


def _is_finite(word: str) -> bool:
    return (is_past(word) and not word.endswith("ing")) or ends_in_s(word)
