"""The things and values that a document's gold speaks of, and which of them a term may name."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgeval.language.names import Name, name_of
from kgeval.language.values.value import THING, Value, parse_value, value_of
from kgeval.limits import MAX_WORDS_VARIED
from kgeval.model.gold.lexicon import ObjectKind
from kgeval.model.terms import Term, local_name

_YEAR = re.compile(r"1\d{3}|20\d\d")


@dataclass(eq=False)
class Entity:
    """An entry of the gold's `entities`, or a name or a value that an item gives directly."""

    label: str
    names: list[Name] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)

    @property
    def kinds(self) -> frozenset[ObjectKind]:
        return self.values[0].kinds if self.values and not self.names else THING


class Fit(NamedTuple):
    entity: Entity
    reason: str
    name: Name | None = None
    exact: bool = True
    # The words that the term has and the name lacks.
    added: frozenset[str] = frozenset()


class GoldEntities:
    def __init__(self, declared: Mapping[str, Sequence[str] | str], written: Iterable[str]) -> None:
        self._by_text: dict[str, Entity] = {}
        self._by_key: dict[str, Entity] = {}
        self._exact: dict[str, list[tuple[Entity, Name]]] = defaultdict(list)
        self._values: dict[Hashable, list[tuple[Entity, Value]]] = defaultdict(list)
        self._names: list[tuple[Entity, Name]] = []
        for key, names in declared.items():
            entity = self._add([names] if isinstance(names, str) else list(names) or [key])
            self._by_text[key] = self._by_key[name_of(key).key] = entity
        for text in written:
            if text not in self._by_text:
                known = [] if parse_value(local_name(text)) else self._exact.get(name_of(local_name(text)).key, [])
                self._by_text[text] = known[0][0] if len({entity for entity, _ in known}) == 1 else self._add([text])
        self._index_names()

    def __getitem__(self, written: str) -> Entity:
        return self._by_text[written]

    def label(self, written: str) -> str:
        return self._by_text[written].label if written in self._by_text else written

    def fits(self, term: Term) -> list[Fit]:
        """What the term may name, by the closest kind of likeness that finds anything."""
        value = value_of(term)
        if value and (found := list(self._value_fits(value))):
            return found
        name = name_of(term.name)
        if exact := self._exact_fits(name, term):
            return exact
        if value and (term.kind != "node" or value.period):
            return []
        if len(name.words) > MAX_WORDS_VARIED:
            return self._alike(name)
        return self._alike(name) or self._abbreviated(name) or list(self._qualified(name))

    def same_country_matches(self, term: Term) -> list[Fit]:
        """The other names of the term's country, and of its people."""
        name = name_of(term.name)
        found = self._countries.get(name.country or "", [])
        return [Fit(entity, "the same country", known) for entity, known in found if known.key != name.key]

    def _add(self, texts: Sequence[str]) -> Entity:
        entity = Entity(texts[0])
        for text in map(local_name, texts):
            if value := parse_value(text):
                entity.values.append(value)
                for key in value.keys():  # noqa: SIM118
                    self._values[key].append((entity, value))
            name = name_of(text)
            if not value:
                entity.names.append(name)
                self._names.append((entity, name))
            # "3 Rivers" and "one direction" may be names after all.
            if not value or (value.quantity and (value.quantity.counted or not name.numbers)):
                for spelling in name.spellings:
                    self._exact[spelling].append((entity, name))
        return entity

    def _index_names(self) -> None:
        self._countries: dict[str, list[tuple[Entity, Name]]] = defaultdict(list)
        self._bags: dict[Hashable, list[tuple[Entity, Name]]] = defaultdict(list)
        self._abbreviations: dict[str, list[tuple[Entity, Name]]] = defaultdict(list)
        self._with_word: dict[Hashable, list[tuple[Entity, Name]]] = defaultdict(list)
        self._by_rarest_word: dict[Hashable, list[tuple[Entity, Name]]] = defaultdict(list)
        uses = Counter(word for _, name in self._names for word in name.content)
        for pair in self._names:
            name = pair[1]
            if name.country:
                self._countries[name.country].append(pair)
            self._bags[name.bag].append(pair)
            for key in set(name.abbreviations()):
                self._abbreviations[key].append(pair)
            for word in set(name.content):
                self._with_word[name.numbers, word].append(pair)
            # The other name may have initials for all but the last word.
            for word in {min(name.content, key=uses.__getitem__, default=""), *name.content[-1:]}:
                self._by_rarest_word[name.numbers, word].append(pair)

    def _value_fits(self, value: Value) -> Iterator[Fit]:
        candidates = (pair for key in value.lookup_keys() for pair in self._values.get(key, ()))
        for entity, gold in dict.fromkeys(candidates):
            if reason := value.states(gold):
                yield Fit(entity, reason)

    def _exact_fits(self, name: Name, term: Term) -> list[Fit]:
        pairs = (pair for spelling in sorted(name.spellings) for pair in self._exact.get(spelling, ()))
        fits = [Fit(entity, "the same name", known) for entity, known in dict(pairs).items()]
        if not fits and term.kind == "node" and name.key in self._by_key:
            return [Fit(self._by_key[name.key], "the entity's key")]
        return fits

    def _alike(self, name: Name) -> list[Fit]:
        pairs = self._bags.get(name.bag, ())
        return [Fit(entity, "the same words", known, False) for entity, known in pairs if not name.runs_against(known)]

    def _abbreviated(self, name: Name) -> list[Fit]:
        pairs = list(self._abbreviations.get(name.key, ()))
        for key in name.abbreviations():
            pairs += [pair for pair in self._exact.get(key, ()) if re.search(r"[A-Z]\.?[A-Z]", pair[1].text)]
        return [Fit(entity, "an abbreviation", known, False) for entity, known in pairs]

    def _qualified(self, name: Name) -> Iterator[Fit]:
        whole_words = [word for word in name.content if len(word) > 1 or word == name.content[-1]]
        lists = (self._with_word.get((name.numbers, word), []) for word in whole_words[-1:])
        for entity, known in min(lists, key=len, default=[]):
            if len(name.key) > 1 and name.qualifiers_in(known) is not None:
                yield Fit(entity, "the name without a qualifier", known, False)
        # A year may be added to a name that has no number: "the fire" is ex:fire-of-1890.
        dated = len(name.numbers) == 1 and _YEAR.fullmatch(name.numbers[0])
        keys = [
            (numbers, word) for numbers in ((name.numbers, ()) if dated else (name.numbers,)) for word in name.content
        ]
        for entity, known in dict.fromkeys(pair for key in keys for pair in self._by_rarest_word.get(key, ())):
            sides = known.qualifiers_in(name)
            if sides and any(sides) and not _has_other_qualifier(entity, known, sides):
                yield Fit(entity, "the name with a qualifier", known, False, frozenset(sides[0] + sides[1]))


def _has_other_qualifier(entity: Entity, short: Name, sides: tuple[list[str], list[str]]) -> bool:
    """Whether the gold spells this name out another way: John Aas is not the "Aas" who is Tove Aas."""
    known = {word for name in entity.names for word in name.content}
    fuller = [found for name in entity.names if (found := short.qualifiers_in(name))]
    return any(
        added and known.isdisjoint(added) and any(other[side] for other in fuller) for side, added in enumerate(sides)
    )
