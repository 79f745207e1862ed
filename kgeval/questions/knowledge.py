"""What is known from Wikidata, whether it was collected or came as a snapshot."""

import re
from typing import NamedTuple

from msgspec import Struct

from kgeval.questions.values import kind_of, value_of

UNKNOWN_TIME = "unknown"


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
    # How many Wikimedia sites have a page on each subject.
    sitelinks: dict[str, int] = {}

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
