"""Relations, their wordings, and which of them entails which."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, pairwise, product
from typing import NamedTuple, TypeVar

from kgeval.bundled import LANGUAGE_DATA
from kgeval.io.syntax.structured import StructuredFile
from kgeval.language.names import name_of
from kgeval.language.predicates.wordings import Wording, wording_of
from kgeval.model.gold.lexicon import LexiconFile, ObjectKind, Relation

T = TypeVar("T")


class Sense(NamedTuple):
    """A relation, read forwards or backwards."""

    relation: str
    backwards: bool = False

    def turned(self, turn: bool = True) -> "Sense":
        return Sense(self.relation, self.backwards != turn)


class Lexicon:
    def __init__(self, additions: Sequence[LexiconFile] = ()) -> None:
        self._entries: dict[tuple[str, ...], list[tuple[Wording, Sense]]] = defaultdict(list)
        self._objects: dict[str, ObjectKind | None] = {}
        self._implies: dict[Sense, set[Sense]] = defaultdict(set)
        self._stated_by: dict[Sense, set[Sense]] = defaultdict(set)
        self._superclasses: dict[object, set[object]] = defaultdict(set)
        self._single: set[Sense] = set()
        self._never: set[frozenset[str]] = set()
        self._closures: dict[Sense, frozenset[Sense]] = {}
        self._add(bundled_files())
        self._bundled_never, self._never = self._never, set()
        self._add(additions)

    def senses(self, wording: Wording, kinds: frozenset[ObjectKind] | None = None) -> list[Sense]:
        """What the wording means with an object of these kinds, going by its closest entries."""
        entries = self._entries.get(wording.core, []) + self._entries.get(wording.verb_core or (), [])
        alike = [(found, sense) for known, sense in entries if (found := wording.likeness(known))]
        if kinds is not None:
            alike = [pair for pair in alike if self._objects[pair[1].relation] in (*kinds, None)]
        closest = min((likeness.distance for likeness, _ in alike), default=0)
        senses = [sense.turned(likeness.opposite) for likeness, sense in alike if likeness.distance == closest]
        particular = [sense for sense in senses if self._objects[sense.relation]] if kinds else []
        return list(dict.fromkeys(particular or senses))

    def entailed_by(self, sense: Sense) -> frozenset[Sense]:
        """The sense itself, and all that follows from it."""
        if sense not in self._closures:
            self._closures[sense] = frozenset(_reachable(sense, self._implies))
        return self._closures[sense]

    def stated_by(self, sense: Sense) -> set[Sense]:
        return self._stated_by.get(sense, set())

    def suite_keeps_apart(self, one: Sense, other: Sense) -> bool:
        return frozenset((one.relation, other.relation)) in self._never

    def keeps_apart(self, one: Sense, other: Sense) -> bool:
        return frozenset((one.relation, other.relation)) in self._bundled_never

    def is_single(self, sense: Sense) -> bool:
        return sense in self._single

    def object_kind(self, sense: Sense) -> ObjectKind | None:
        return self._objects[sense.relation]

    def superclasses(self, narrower: str) -> set[object]:
        """The bags of words of each class above this one."""
        bag = name_of(narrower).bag if self._superclasses else None
        return _reachable(bag, self._superclasses) - {bag}

    def _add(self, files: Sequence[LexiconFile]) -> None:
        relations = [pair for file in files for pair in file.relations.items()]
        for name, relation in relations:
            self._objects[name] = relation.object or self._objects.get(name)
            for texts, backwards in (((name, *relation.same), False), (relation.inverse, True)):
                for text in texts:
                    self._enter(wording_of(text), Sense(name, backwards))
        for name, relation in relations:
            self._link_relation(Sense(name), relation)
        for file in files:
            self._link_lists(file)

    def _enter(self, wording: Wording, sense: Sense) -> None:
        for core in filter(None, (wording.core, wording.verb_core)):
            self._entries[core].append((wording, sense))

    def _link_relation(self, sense: Sense, relation: Relation) -> None:
        for text in relation.implies:
            self._link([sense], self._named(text))
        for text in relation.stated_by:
            for other in self._named(text):
                self._stated_by[sense].add(other)
                self._stated_by[sense.turned()].add(other.turned())
        if relation.symmetric:
            self._link([sense], [sense.turned()])
        if relation.single:
            self._single.add(sense)

    def _link_lists(self, file: LexiconFile) -> None:
        equal = [pair for group in file.same for pair in pairwise(group)]
        equal += [(one, f"^{other}") for one, other in file.inverse] + [(one, f"^{one}") for one in file.symmetric]
        for narrower, broader in (*equal, *(pair[::-1] for pair in equal), *file.narrower):
            self._link(self._named(narrower), self._named(broader))
        for one, other in (pair for group in file.never for pair in combinations(group, 2)):
            self._part(one, other)
            pairs = product(self._named(one), self._named(other))
            self._never.update(frozenset((a.relation, b.relation)) for a, b in pairs)
        self._single.update(sense for text in file.single for sense in self._named(text))
        self._single.difference_update(sense for text in file.many for sense in self._named(text))
        for narrower, broader in file.subclasses:
            self._superclasses[name_of(narrower).bag].add(name_of(broader).bag)

    def _part(self, one: str, other: str) -> None:
        """Two wordings of one bundled relation can be kept apart only by giving one a relation of its own."""
        shared = {sense.relation for sense in self._named(one)} & {sense.relation for sense in self._named(other)}
        if shared:
            text = other if one in self._objects else one
            wording = wording_of(text)
            self._entries[wording.core] = [pair for pair in self._entries[wording.core] if pair[0].form != wording.form]
            self._new_relation(text)

    def _named(self, text: str) -> list[Sense]:
        """The senses of a relation's name or of a wording. One that is not known becomes a relation."""
        name = text.removeprefix("^")
        senses = [Sense(name)] if name in self._objects else self.senses(wording_of(name)) or [self._new_relation(name)]
        return [sense.turned(name != text) for sense in senses]

    def _new_relation(self, name: str) -> Sense:
        self._objects[name] = None
        self._enter(wording_of(name), Sense(name))
        return Sense(name)

    def _link(self, narrower: Iterable[Sense], broader: Sequence[Sense]) -> None:
        for one in narrower:
            self._implies[one].update(broader)
            self._implies[one.turned()].update(sense.turned() for sense in broader)


def _reachable(start: T, edges: dict[T, set[T]]) -> set[T]:
    found, frontier = {start}, [start]
    while frontier:
        new = edges.get(frontier.pop(), set()) - found
        found |= new
        frontier += new
    return found


@cache
def bundled_files() -> tuple[LexiconFile, ...]:
    paths = sorted((LANGUAGE_DATA / "lexicon").glob("*.yaml"))
    return tuple(StructuredFile(path).convert(LexiconFile) for path in paths)


@cache
def bundled_lexicon() -> Lexicon:
    return Lexicon()
