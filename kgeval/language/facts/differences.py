"""What makes two facts differ for certain: a figure, an identifier, a denial, a hedge or an opposite.

Small models are weak at just these, so a judge is never asked about such a pair.
"""

import re

from kgeval.language.facts.concepts import concept_of, concepts_in, opposites
from kgeval.language.facts.fact import Fact, Measure
from kgeval.language.names import name_of
from kgeval.language.negation import clauses_in, has_negative_word, hedge_in, may_hedge
from kgeval.language.values.figures import figures_in
from kgeval.language.values.rounding import in_units_of, rounds_to
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import word_set
from kgeval.language.words import words

_HEDGES = word_set("concepts.hedges")
_BOUNDS = frozenset(map(concept_of, ("minimum", "maximum")))
_BOUNDING = word_set("support.bounding")


def difference(given: Fact, wanted: Fact, passage: str) -> str | None:
    """Return how the given fact surely fails to state the wanted one, if it does."""
    return (
        _other_figure(given, wanted, passage)
        or _other_bound(given, wanted)
        or _other_identifier(given, wanted)
        or _other_stance(given, wanted)
    )


def states_measure(given: Measure, wanted: Measure, passage: str = "") -> bool:
    """The passage may itself give one amount in two units, rounded: "65 mph (100 km/h)"."""
    if given.value.states(wanted.value):
        return True
    mine, theirs = given.value.quantity, wanted.value.quantity
    if not (passage and mine and theirs and mine.unit and theirs.unit and (ends := in_units_of(mine, theirs))):
        return False
    written = [figure.value for figure in figures_in(passage)]
    are_written = all(any(each.value.states(one) for one in written) for each in (given, wanted))
    is_converted = mine.unit != theirs.unit and all(
        rounds_to(end, own, is_converted=True) for end, own in zip(ends, theirs[:2], strict=True)
    )
    return are_written and is_converted


def _other_figure(given: Fact, wanted: Fact, passage: str) -> str | None:
    unused = list(given.measures)
    for measure in wanted.measures:
        same = next((each for each in unused if states_measure(each, measure, passage)), None)
        if same:
            unused.remove(same)
        elif not _is_written_otherwise(measure, given, unused):
            rival = next((each for each in unused if each.value.kinds & measure.value.kinds), None)
            return f"it gives {rival.text}, not {measure.text}" if rival else f"it does not give {measure.text}"
    mine, theirs = ({word for part in fact.parts for word in part.words} for fact in (given, wanted))
    times = word_set("concepts.times")
    if theirs & times and theirs & times != mine & times:
        return f"it does not say {min(theirs & times - mine or theirs & times)}"
    # "30 business days" and "5 mg/kg" have units that the rules can't convert, so the words must be there.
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
    if (missing := wanted.numbers - known) and strange:
        return f"it has the number {min(strange)} where the gold has {min(missing)}"
    own = [name_of(each) for each in (given.subject, given.value) if each]
    for name in (name_of(each) for each in (wanted.subject, wanted.value) if each and not wanted.is_sentence):
        rivals = [each for each in own if each.words[:-1] == name.words[:-1] and each.numbers and name.numbers]
        is_a_name = len(name.words) > 1 and not parse_value(name.text)
        if is_a_name and rivals and all(each.numbers != name.numbers for each in rivals):
            return f"{rivals[0].text} is not {name.text}"
    return None


def _other_stance(given: Fact, wanted: Fact) -> str | None:
    mine, theirs = _relation(given, wanted), _relation(wanted, given)
    if (hedge := hedge_of(mine)) and not may_hedge(wanted.sentence):
        return f'it hedges ("{hedge}"), and the gold does not'
    if (hedge := hedge_of(theirs)) and not may_hedge(given.sentence):
        return f'the gold hedges ("{hedge}"), and it does not'
    if given.is_sentence or wanted.is_sentence:
        return None
    positive = wanted if given.is_denial else given
    if given.is_denial != wanted.is_denial and not has_negative_word(positive.sentence) and not wanted.measures:
        return "one of the two denies it"
    return None


def opposed(given: Fact, wanted: Fact) -> bool:
    """Return whether a word of one fact has its opposite in the other."""
    extra, missing = given.concepts - wanted.concepts, wanted.concepts - given.concepts
    return any((one, other) in opposites() for one in extra for other in missing)


def hedge_of(relation: str) -> str:
    said = [word for word in words(relation) if word in _HEDGES and (word != "may" or "may" in relation)]
    return said[0] if said else hedge_in(relation)


def _relation(fact: Fact, other: Fact) -> str:
    """Return a fact's predicate; or, of a sentence, the clause that is most like the other fact."""
    if not fact.is_sentence:
        return " ".join(fact.predicate_part.words)
    wanted = other.concepts - concepts_in("concepts.hedges")
    return max(clauses_in(fact.value), key=lambda each: len(wanted.intersection(map(concept_of, words(each)))))
