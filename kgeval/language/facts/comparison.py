"""The one answer to "does this fact state that one?", wherever each was cut into a triple."""

from typing import Literal, NamedTuple

from kgeval.language.facts.concepts import concept_of, concepts_in, opposites
from kgeval.language.facts.differences import difference, hedge_of, opposed
from kgeval.language.facts.direction import are_converse, are_swapped, direction, turned_comparison
from kgeval.language.facts.fact import Fact, Part, head_of
from kgeval.language.negation import has_negative_word, may_hedge
from kgeval.language.values.figures import figures_in
from kgeval.language.values.value import Value
from kgeval.language.words import words

# `same` and `narrower` state the wanted fact. A judge may rule on `open`, and never on `differs`.
Outcome = Literal["same", "narrower", "open", "differs"]


class FactComparison(NamedTuple):
    outcome: Outcome
    reason: str


def compare_facts(given: Fact, wanted: Fact, passage: str = "") -> FactComparison:
    """`passage` is the text on which both rest, if they rest on the same. Its words may be added to a fact."""
    if reason := difference(given, wanted, passage):
        return FactComparison("differs", reason)
    if given.is_sentence or wanted.is_sentence:
        return _compare_sentences(given, wanted)
    if turned := turned_comparison(given, wanted):
        return compare_facts(turned, wanted, passage)
    if opposed(given, wanted) and given.is_denial == wanted.is_denial and not are_swapped(given, wanted):
        return FactComparison("differs", "it has the opposite of one of the gold's words")

    missing = wanted.concepts - given.concepts - given.role_concepts
    extra = given.concepts - wanted.concepts - wanted.role_concepts
    way = direction(given, wanted)
    if way == "opposite" and not missing and not extra and given.is_denial == wanted.is_denial:
        return FactComparison("differs", "it has the two sides the other way round")
    if are_converse(given, wanted) and way == "same":
        missing, extra = (each - _of_giving() for each in (missing, extra))
    if missing and extra and _restates_its_figure(given, wanted, extra, passage):
        return FactComparison("narrower", "it gives the one such figure of the gold's passage, in that passage's words")
    if passage:
        missing -= _left_out_of_names(given, wanted)
    if missing or wanted.numbers - given.numbers - _years(given):
        return FactComparison("open", "it lacks some of the gold's words")
    if way != "same" or not _has_same_stance(given, wanted) or _has_longer_name(given, wanted):
        return FactComparison("open", "it has the gold's words, and may join them otherwise")
    if not extra - _of_qualifiers(given):
        return FactComparison("same", "it has the gold's words and figures")
    if extra - _of_qualifiers(given) <= _harmless_in(passage):
        return FactComparison("narrower", "it has the gold's words and figures, and others from the same passage")
    if passage and wanted.ends_in_a_figure and extra <= _harmless_in(passage) | _describing_a_figure(given):
        return FactComparison("narrower", "it says more closely what the same figure of the same passage is")
    return FactComparison("open", "it has words that the gold does not")


def _compare_sentences(given: Fact, wanted: Fact) -> FactComparison:
    mine, theirs = (Fact("", "", each.sentence) for each in (given, wanted))
    links = [[word for word in each.value_part.words if word in ("by", "to", "for", "with")] for each in (mine, theirs)]
    has_same_words = mine.value_part.concepts == theirs.value_part.concepts and links[0] == links[1]
    has_same_figures = [each.value for each in mine.measures] == [each.value for each in theirs.measures]
    if has_same_words and has_same_figures and mine.is_denial == theirs.is_denial and mine.numbers == theirs.numbers:
        return FactComparison("same", "it is the same sentence")
    return FactComparison("open", "only a judge can tell whether one sentence states another")


def _of_giving() -> frozenset[str]:
    return concepts_in("concepts.receiving") | {concept_of("from"), concept_of("give")}


def _restates_its_figure(given: Fact, wanted: Fact, extra: frozenset[str], passage: str) -> bool:
    """Return whether both facts can only be about one figure: `movesAt 12 mph`, and `forwardSpeed 12 mph`."""
    if not (wanted.is_of_a_value and given.subject == wanted.subject and _has_same_stance(given, wanted)):
        return False
    (measure, *_), figures = wanted.value_part.measures, [each.value for each in figures_in(passage)]
    alike = {each for each in figures if _sort_of(each) == _sort_of(measure.value)}
    changing = concepts_in("predicates.changes_meaning") | concepts_in("predicates.changes_measure")
    is_plain = changing.isdisjoint(given.concepts ^ wanted.concepts) and given.numbers == wanted.numbers
    return len(alike) == 1 and is_plain and extra <= _harmless_in(passage)


def _sort_of(value: Value) -> str:
    unit = value.quantity.unit if value.quantity else None
    return "date" if value.period else f"{unit.dimension} {unit.factor}" if unit else "number"


def _has_same_stance(given: Fact, wanted: Fact) -> bool:
    hedges = [bool(hedge_of(" ".join(each.predicate_part.words))) for each in (given, wanted)]
    return given.is_denial == wanted.is_denial and hedges[0] == hedges[1]


def _left_out_of_names(given: Fact, wanted: Fact) -> set[str]:
    """Return the words that a shorter form of a description leaves out: "the upgrade" for "the planned upgrade"."""
    left_out: set[str] = set()
    for text, part in ((wanted.subject, wanted.subject_part), (wanted.value, wanted.value_part)):
        own = set(part.concepts)
        is_replaced = any(own & set(end.concepts) and set(end.concepts) - wanted.concepts for end in _ends(given))
        if (
            concept_of(head_of(text)) in given.concepts
            and len(own & given.concepts) >= len(own) / 2
            and not is_replaced
        ):
            left_out |= own
    return left_out - set(wanted.predicate_part.concepts)


def _has_longer_name(given: Fact, wanted: Fact) -> bool:
    """Return whether an end of the given fact only contains the wanted one's name, as "Ana's brother" does."""
    other_things = concepts_in("names.another_thing") | concepts_in("names.belongs_to_it")
    for text, part in ((wanted.subject, wanted.subject_part), (wanted.value, wanted.value_part)):
        for end in _ends(given):
            added = set(end.concepts) - wanted.concepts - wanted.role_concepts - concepts_in("concepts.light")
            is_listed = {"and", "or"}.intersection(end.words) - set(part.words)
            is_proper = not text.islower() and not part.measures
            if set(part.concepts) & set(end.concepts) and added and (is_proper or is_listed or added & other_things):
                return True
    return False


def _ends(fact: Fact) -> tuple[Part, Part]:
    return fact.subject_part, fact.value_part


def _years(fact: Fact) -> set[int]:
    return {each.value.period.start.year for each in fact.measures if each.value.period}


def _of_qualifiers(fact: Fact) -> set[str]:
    """A qualifier only narrows its fact."""
    return {concept for part in fact.qualifier_parts for concept in part.concepts}


def _describing_a_figure(fact: Fact) -> set[str]:
    """Return the concepts of the predicate's words, such as "retail" in `retailPrice`, that can't make it another."""
    plain = (word for word in fact.predicate_part.words if not may_hedge(word) and not has_negative_word(word))
    changing = concepts_in("predicates.changes_meaning") | concepts_in("predicates.changes_measure")
    return set(map(concept_of, plain)) - changing - {one for one, _ in opposites()}


def _harmless_in(passage: str) -> set[str]:
    changing = concepts_in("predicates.changes_meaning") - {concept_of("minimum"), concept_of("maximum")}
    return set(map(concept_of, words(passage))) - changing
