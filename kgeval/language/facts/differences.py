"""What makes two facts differ for certain: a figure, an identifier, a denial, a hedge or an opposite.

Small models are weak at just these, so a judge is never asked about such a pair.
"""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise, product

from kgeval.language.compare import compare_names
from kgeval.language.facts.concepts import concept_of, concepts_in, opposites
from kgeval.language.facts.fact import Fact, Measure, measure_of
from kgeval.language.names import Name, name_of
from kgeval.language.negation import clauses_in, has_negative_word, hedge_in, may_hedge
from kgeval.language.values.figures import figures_in
from kgeval.language.values.rounding import in_units_of
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import word_set
from kgeval.language.words import words

_HEDGES = word_set("concepts.hedges")
_BOUNDS = frozenset(map(concept_of, ("minimum", "maximum")))
_OFFSET = re.compile(r"(?<=:\d\d) ?[+-]\d\d:?\d\d$")
_UNIVERSAL = word_set("concepts.universal")
_BOUNDING = word_set("support.bounding")


def difference(given: Fact, wanted: Fact, passage: str) -> str | None:
    """Return how the given fact surely fails to state the wanted one, if it does."""
    return (
        _figure_as_subject(given, wanted)
        or _other_figure(given, wanted, passage)
        or _other_bound(given, wanted)
        or _other_identifier(given, wanted)
        or _other_name(given, wanted)
        or _other_stance(given, wanted)
        or _wider_scope(given, wanted, passage)
    )


def states_measure(given: Measure, wanted: Measure, passage: str = "") -> bool:
    """The passage may itself give one amount in two units, rounded: "65 mph (100 km/h)"."""
    if given.value.states(wanted.value) or _is_same_local_time(given, wanted) or _is_same_in_binary(given, wanted):
        return True
    mine, theirs = given.value.quantity, wanted.value.quantity
    if not (passage and mine and theirs and mine.unit and theirs.unit and (ends := in_units_of(mine, theirs))):
        return False
    is_near = all(abs(end - own) <= abs(own) / 10 for end, own in zip(ends, theirs[:2], strict=True))
    return mine.unit != theirs.unit and is_near and _stand_side_by_side(given, wanted, passage)


def _stand_side_by_side(one: Measure, other: Measure, passage: str) -> bool:
    for before, after in pairwise(figures_in(passage)):
        first, second = (measure_of(each.value, "").value for each in (before, after))
        are_these = any(a.value.states(first) and b.value.states(second) for a, b in ((one, other), (other, one)))
        if are_these and after.start - before.end <= len(", or about "):
            return True
    return False


def _is_same_local_time(given: Measure, wanted: Measure) -> bool:
    """Where only one of two times gives its offset from UTC, the clocks are compared."""
    texts = [_OFFSET.sub("", each.text) for each in (given, wanted)]
    if (texts[0] == given.text) == (texts[1] == wanted.text):
        return False
    mine, theirs = map(parse_value, texts)
    return bool(mine and theirs and mine.states(theirs))


def _is_same_in_binary(given: Measure, wanted: Measure) -> bool:
    """A kilobyte is often 1,024 bytes."""
    mine, theirs = given.value.quantity, wanted.value.quantity
    if not (mine and theirs and mine.unit and theirs.unit and mine.unit.dimension == theirs.unit.dimension == "data"):
        return False
    less, more = sorted(each.in_base_unit for each in (mine, theirs))
    return any(tuple(end * Decimal("1.024") ** power for end in less) == more for power in range(1, 5))


def _figure_as_subject(given: Fact, wanted: Fact) -> str | None:
    value = parse_value(given.subject)
    is_bare = value and (value.period or (value.quantity and not value.quantity.counted))
    return "its subject is a date or a number" if is_bare and given.subject != wanted.subject else None


def _other_figure(given: Fact, wanted: Fact, passage: str) -> str | None:
    unused = list(given.measures)
    for measure in wanted.measures:
        same = next((each for each in unused if states_measure(each, measure, passage)), None)
        if same:
            unused.remove(same)
        elif not _is_written_otherwise(measure, given, unused):
            rival = next((each for each in unused if each.value.kinds & measure.value.kinds), None)
            return f"it gives {rival.text}, not {measure.text}" if rival else f"it does not give {measure.text}"
    mine = {word for part in given.parts for word in part.words}
    changing = word_set("concepts.changes_amount")
    theirs = changing.intersection(wanted.value_part.words) if wanted.measures else set()
    has_more_figures = len(given.measures) > len(wanted.measures)
    if theirs and theirs != mine & changing and (mine & changing or not has_more_figures):
        return f"it does not say {min(theirs - mine or theirs)}"
    # "5 mg/kg" has a unit that the rules can't convert, so the words must be there.
    units = {word for word in wanted.value_part.words if unit_named(word) and len(word) > 1}
    has_a_number = wanted.value_part.measures or wanted.value_part.numbers
    if has_a_number and given.is_of_a_value and set(map(concept_of, units)) - set(map(concept_of, mine)):
        return f"{given.value} is not in the unit of {wanted.value}"
    return None


def _is_written_otherwise(measure: Measure, given: Fact, unused: list[Measure]) -> bool:
    """Return whether the figure's numbers are there, in a form that is not read as a figure: a year in a name."""
    numbers = {int(each) for each in re.findall(r"\d{1,19}", measure.text.replace(",", ""))}
    has_a_rival = any(each.value.kinds & measure.value.kinds for each in unused) and given.is_of_a_value
    if has_a_rival and not (measure.value.period and measure.value.period.precision == "year"):
        return False
    return bool(numbers) and numbers <= given.numbers | _numbers_of(unused if not has_a_rival else [])


def _numbers_of(measures: list[Measure]) -> set[int]:
    return {int(each) for measure in measures for each in re.findall(r"\d{1,19}", measure.text.replace(",", ""))}


def _other_bound(given: Fact, wanted: Fact) -> str | None:
    if not wanted.measures or given.is_denial != wanted.is_denial:
        return None
    mine, theirs = given.concepts & _BOUNDS, wanted.concepts & _BOUNDS
    if mine and theirs:
        return "one is a minimum, and the other a maximum" if mine.isdisjoint(theirs) else None
    for one, other in ((given, wanted), (wanted, given)):
        own = (each for each in one.measures if any(each.value.states(mate.value) for mate in other.measures))
        bounded = next((each for each in own if each.bound), None)
        if bounded and not other.concepts & _BOUNDS and _BOUNDING.isdisjoint(other.predicate_part.words):
            return f"{bounded.text} is a bound, and not the value itself"
    return None


def _other_identifier(given: Fact, wanted: Fact) -> str | None:
    known = given.numbers | _numbers_of(given.measures)
    strange = given.numbers - wanted.numbers - _numbers_of(wanted.measures)
    for other, missing in product(sorted(strange), sorted(wanted.numbers - known)):
        if _is_a_year(other) == _is_a_year(missing):
            return f"it has the number {other} where the gold has {missing}"
    own = [name_of(each) for each in (given.subject, given.value) if each]
    for name in (name_of(each) for each in (wanted.subject, wanted.value) if each and not wanted.is_sentence):
        rivals = [each for each in own if each.words[:-1] == name.words[:-1] and each.numbers and name.numbers]
        is_a_name = len(name.words) > 1 and not parse_value(name.text)
        if is_a_name and rivals and all(each.numbers != name.numbers for each in rivals):
            return f"{rivals[0].text} is not {name.text}"
    return None


def _is_a_year(number: int) -> bool:
    return 1500 <= number < 2200


def _other_name(given: Fact, wanted: Fact) -> str | None:
    """Return how an end has just the words of one of the gold's names, and is another thing: Apollo 11 for Apollo."""
    if given.is_sentence or wanted.is_sentence:
        return None
    ends = [[name_of(text) for text in (each.subject, each.value) if not parse_value(text)] for each in (given, wanted)]
    for own, name in product(*ends):
        if _plain_words(own) != _plain_words(name) or any(compare_names(own, each) for each in ends[1]):
            continue
        added = [each for each in own.numbers if each not in name.numbers]
        is_numbered = any(not each.isdecimal() or not _may_belong(int(each[:19]), wanted) for each in added)
        if is_numbered or own.bag == name.bag:
            return f"{own.text} is not {name.text}"
    return None


def _plain_words(name: Name) -> list[str]:
    return sorted([word for word in name.content if word not in name.numbers])


def _may_belong(number: int, wanted: Fact) -> bool:
    return _is_a_year(number) or number in wanted.numbers | _numbers_of(wanted.measures)


def _wider_scope(given: Fact, wanted: Fact, passage: str) -> str | None:
    # "Undetected in all" is "not detected in any".
    if not passage or wanted.is_denial:
        return None
    said = _UNIVERSAL.intersection(words(given.sentence))
    if said and _UNIVERSAL.isdisjoint(words(f"{wanted.sentence} {passage}")):
        return f'it says "{min(said)}", and neither the gold nor the source does'
    return None


def _other_stance(given: Fact, wanted: Fact) -> str | None:
    mine, theirs = _relation(given, wanted), _relation(wanted, given)
    # A word that both have, as "entitled" in `mayBeEntitledTo` and `isEntitledTo`, is no way to say the hedge.
    for one, other, relation in ((given, wanted, mine), (wanted, given, theirs)):
        hedge = hedge_of(relation)
        if not hedge or hedge_of(other.sentence):
            continue
        shared = set(words(one.sentence))
        if not may_hedge(" ".join(word for word in words(other.sentence) if word not in shared)):
            return f'it hedges ("{hedge}"), and the gold does not' if one is given else f'the gold hedges ("{hedge}")'
    if given.is_sentence or wanted.is_sentence or given.is_denial == wanted.is_denial:
        return None
    # "Never fell below 5" is "at least 5".
    if wanted.measures and not given.denies_its_object:
        return None
    denial, positive = (given, wanted) if given.is_denial else (wanted, given)
    # "Not breached" may be "intact", so only the denial of the other's own words is certain.
    is_denied = positive.concepts <= denial.concepts or not set(denial.predicate_part.concepts).isdisjoint(
        set(positive.predicate_part.concepts) - concepts_in("concepts.light")
    )
    return "one of the two denies it" if is_denied and not has_negative_word(positive.sentence) else None


def opposed(given: Fact, wanted: Fact) -> bool:
    """Return whether a word of one fact has its opposite in the other."""
    extra, missing = given.concepts - wanted.concepts, wanted.concepts - given.concepts
    return any((one, other) in opposites() for one in extra for other in missing)


@lru_cache(maxsize=4096)
def hedge_of(relation: str) -> str:
    """Return the word that hedges the relation. A word that is all of it, as `suspected` may be, hedges nothing."""
    if len(words(relation)) == 1:
        return ""
    said = [word for word in words(relation) if word in _HEDGES and (word != "may" or "may" in relation)]
    return said[0] if said else hedge_in(relation)


def _relation(fact: Fact, other: Fact) -> str:
    """Return a fact's predicate; or, of a sentence, the clause that is most like the other fact."""
    if not fact.is_sentence:
        return " ".join(fact.predicate_part.words)
    wanted = other.concepts - concepts_in("concepts.hedges")
    return max(clauses_in(fact.value), key=lambda each: len(wanted.intersection(map(concept_of, words(each)))))
