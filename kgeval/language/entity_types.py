"""Whether two types can be those of one thing, as Company and Organization can, and Company and Town can't."""

from collections.abc import Iterable
from functools import cache

from kgeval.language.word_lists import lists_in, word_set
from kgeval.language.words import identifier_words


@cache
def kinds_by_type() -> dict[str, str]:
    return {name: kind for kind in lists_in("types") for name in sorted(word_set(f"types.{kind}"))}


def kind_of(entity_type: str) -> str | None:
    """Return "organization" for `SoftwareCompany`, and None for a type that is not known."""
    said = identifier_words(entity_type.replace("rganisation", "rganization"))
    return kinds_by_type().get(said[-1]) if said else None


def types_apart(entity_types: Iterable[str]) -> dict[str, str]:
    """Return the first type of each kind, by kind, if there are several kinds. Otherwise return nothing."""
    firsts = {kind: each for each in sorted(entity_types, reverse=True) if (kind := kind_of(each))}
    return dict(sorted(firsts.items())) if len(firsts) > 1 else {}
