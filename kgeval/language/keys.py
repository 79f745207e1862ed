"""Keys that are the same for every spelling of one value or one triple.

Stores keep these keys, and ids made from them, so they must never change. Matching does not use them.
"""

from functools import lru_cache

from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import OF_NUMBER, OF_TIME, PredicateMatcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import Value, stored_value, value_of
from kgeval.language.words import ends_in_s, identifier_words, stem
from kgeval.model.claims import Claim
from kgeval.model.periods import timestamp
from kgeval.model.terms import Term

TripleKey = tuple[str, str, str]


@lru_cache(maxsize=32768)
def triple_key(claim: Claim) -> TripleKey:
    """The same for claims that differ only in how they are spelt. Qualifiers count as part of the predicate."""
    if claim.text:
        return name_of(claim.text).key, qualifier_key(claim), ""
    value = claim.object.text if claim.object.kind == "number" else name_of(claim.object.name).key
    predicate = name_of(claim.predicate.removeprefix("ex:")).key + qualifier_key(claim)
    return name_of(claim.subject.name).key, predicate, value


def qualifier_key(claim: Claim) -> str:
    """The same for every spelling of a claim's qualifiers, and empty if it has none."""
    if not claim.qualifiers:
        return ""
    keys = ((name_of(role).key, value_key(term, value_of(term, stored_value))[1]) for role, term in claim.qualifiers)
    return "".join(f" | {role}={value}" for role, value in sorted(keys))


def one_reading(claim: Claim, predicates: PredicateMatcher) -> Value | None:
    """The object as a date or as a quantity. For 1868, the predicate decides."""
    value = value_of(claim.object, stored_value)
    if not value or not value.period or not value.quantity:
        return value
    senses = [sense for reading in predicates.readings(claim.predicate, value.kinds) for sense in reading.senses]
    kinds = {predicates.lexicon.object_kind(sense) for sense in senses}
    words = wording_of(claim.predicate).words
    if "date" in kinds or OF_TIME.intersection(words):
        is_date = True
    else:
        counts_something = OF_NUMBER.intersection(words) or ends_in_s(words[-1]) or unit_named(words[-1], stored=True)
        is_date = "number" not in kinds and not counts_something and 1000 <= value.quantity.low <= 2100
    return Value(value.period, None) if is_date else Value(None, value.quantity)


def value_key(filler: Term, value: Value | None) -> tuple[str, str]:
    """The sort of a value, and a key that is the same for every spelling of it."""
    if value and value.period:
        sort, key = "date", f"{timestamp(value.period.start)}/{timestamp(value.period.end)}"
    elif value and value.quantity:
        unit = value.quantity.unit
        sort = " per ".join((unit.dimension if unit else "number", *sorted(value.quantity.every)))
        key = "/".join(f"{bound.normalize():f}" for bound in dict.fromkeys(value.quantity.in_base_unit))
    else:
        # Born in Bergen and born in Norway do not conflict, nor do "Bergen" and "Bergen, Norway".
        name = name_of(filler.name.partition(",")[0])
        sort, key = ("country", name.country) if name.country else ("thing", name.key)
    return sort, key


def attribute_key(attribute: str) -> str:
    return " ".join(map(stem, identifier_words(attribute))) or attribute


def type_key(page_type: str) -> str:
    return "_".join(identifier_words(page_type)).replace("organisation", "organization")
