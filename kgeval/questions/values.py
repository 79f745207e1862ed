"""Answers that are not entities. Each has a key that stands where an entity's id would."""

from typing import Literal, NamedTuple

AnswerKind = Literal["entity", "date", "quantity", "none"]
ENTITIES_ONLY: tuple[AnswerKind, ...] = ("entity",)

# Wikidata says that the property has no value, which is not the same as saying nothing.
NO_VALUE = "NONE:none"

_KINDS: dict[str, AnswerKind] = {"DATE": "date", "QUANTITY": "quantity", "NONE": "none"}


class Value(NamedTuple):
    # A date at its own precision, such as 1891-03; an amount; or the word for no value.
    text: str
    unit: str | None = None


def date_key(text: str) -> str:
    return f"DATE:{text}"


def quantity_key(amount: str, unit: str | None) -> str:
    return f"QUANTITY:{amount}" + (f":{unit}" if unit else "")


def kind_of(key: str) -> AnswerKind:
    return _KINDS.get(key.partition(":")[0], "entity")


def value_of(key: str) -> Value:
    """Return the value that a key stands for. The key must not be an entity's."""
    return Value(*key.split(":", 2)[1:])
