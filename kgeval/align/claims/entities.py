"""The things and values that a document's gold speaks of, and which of them a term may name."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgeval.language.compare import readings
from kgeval.language.name_index import NameIndex
from kgeval.language.names import Name, name_of
from kgeval.language.qualifiers import Qualifiers, qualifiers_in
from kgeval.language.values.value import THING, Value, parse_value, value_of
from kgeval.language.word_lists import word_map
from kgeval.model.gold.lexicon import ObjectKind
from kgeval.model.terms import Term, local_name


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
        self._index = NameIndex(self._names)

    def __getitem__(self, written: str) -> Entity:
        return self._by_text[written]

    def label(self, written: str) -> str:
        return self._by_text[written].label if written in self._by_text else written

    def fits(self, term: Term) -> list[Fit]:
        """Return what the term may name. Text is tried whole, and then without its remarks."""
        if term.kind in ("node", "number"):
            return self._fits(term)
        truth = word_map("names.truth_values").get(term.text.lower())
        for text in (*readings(term.text), *filter(None, [truth])):
            if found := self._fits(Term(text, "text")):
                return found
        return []

    def _fits(self, term: Term) -> list[Fit]:
        value = value_of(term)
        if value and (found := list(self._value_fits(value))):
            return found
        name = name_of(term.name)
        if exact := self._exact_fits(name, term):
            return exact
        if value and (term.kind != "node" or value.period):
            return []
        return [
            Fit(entity, match.reason, known, False, frozenset(match.added.before + match.added.after))
            for entity, known, match in self._index.closest(name)
            if not _has_other_qualifier(entity, known, match.added)
        ]

    def same_country_matches(self, term: Term) -> list[Fit]:
        """The other names of the term's country, and of its people."""
        name = name_of(term.name)
        found = self._index.of_the_country(name)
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


def _has_other_qualifier(entity: Entity, short: Name, sides: Qualifiers) -> bool:
    """Return whether the gold spells this name out another way: John Aas is not the "Aas" who is Tove Aas."""
    if not any(sides):
        return False
    known = {word for name in entity.names for word in name.content}
    fuller = [found for name in entity.names if (found := qualifiers_in(name, short))]
    return any(
        added and known.isdisjoint(added) and any(other[side] for other in fuller) for side, added in enumerate(sides)
    )
