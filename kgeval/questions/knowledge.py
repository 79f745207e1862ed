"""What is known from Wikidata, whether it was collected or came as a snapshot.

An answer that is not an entity has a key that stands where an entity's id would.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from kgeval.io.text import composed
from kgeval.language.words import words

AnswerKind = Literal["entity", "date", "quantity", "none"]
ENTITIES_ONLY: tuple[AnswerKind, ...] = ("entity",)

# Wikidata says that the property has no value, which is not the same as saying nothing.
NO_VALUE = "NONE:none"

_KINDS: dict[str, AnswerKind] = {"DATE": "date", "QUANTITY": "quantity", "NONE": "none"}
UNKNOWN_TIME = "unknown"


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


def is_property_id(text: str) -> bool:
    return bool(re.fullmatch(r"P[0-9]+", text))


class Statement(NamedTuple):
    pid: str
    # An entity's id, or the key of a value.
    object: str
    # Whether no statement of this subject and property outranks it.
    best: bool = True
    ended: bool = False
    # A snapshot has no ranks or times.
    rank: str | None = None
    start: str | None = None
    end: str | None = None


class Names(Struct, frozen=True, omit_defaults=True, gc=False):
    labels: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    title: str | None = None

    @property
    def forms(self) -> list[str]:
        """All that counts as naming it, in MUSART's order."""
        return [*self.aliases, *([self.title] if self.title else []), *self.labels]

    @property
    def shown(self) -> str | None:
        return self.title or next(iter(self.labels), None)


NAMELESS = Names()


class Knowledge(Struct):
    # The subject that each title stands for.
    subjects: dict[str, str] = {}
    statements: dict[str, list[Statement]] = {}
    # Of items and of properties.
    names: dict[str, Names] = {}
    revisions: dict[str, int] = {}

    def named(self, key: str) -> Names:
        if key in self.names or kind_of(key) == "entity":
            return self.names.get(key, NAMELESS)
        text, unit = value_of(key)
        # An amount whose unit has no label has no name.
        return Names(tuple(f"{text} {label}" for label in self.named(unit).labels[:1]) if unit else (text,))

    def entities(self) -> set[str]:
        """Return every subject, property, unit, and object that is an entity."""
        used = {key for each in self.statements.values() for statement in each for key in statement[:2]}
        found = (key if kind_of(key) == "entity" else value_of(key).unit for key in used)
        return {entity for entity in found if entity} | self.statements.keys()


def tidy(text: str) -> str:
    """Return a title or a label as Wikimedia keeps it: accents composed, and single ordinary spaces."""
    return " ".join(composed(text).split())


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Return a name's words as the grader folds them, with initials run together, and with no leading "the"."""
    parts = words(name.replace(".", ""))
    return " ".join(parts[1:] if len(parts) > 1 and parts[0] == "the" else parts)
