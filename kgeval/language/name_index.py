"""Find, among many names, those that a given name may be, without comparing it with all of them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from kgeval.language.compare import NameMatch, compare_names, numbers_to_try
from kgeval.language.names import Name, name_of
from kgeval.limits import MAX_WORDS_VARIED

Owner = TypeVar("Owner")


class NameIndex(Generic[Owner]):
    def __init__(self, names: Sequence[tuple[Owner, Name]]) -> None:
        """Each name comes with whatever it is the name of."""
        self._by_key: dict[Hashable, list[tuple[Owner, Name]]] = defaultdict(list)
        uses = Counter(word for _, name in names for word in name.content)
        for pair in names:
            name = pair[1]
            # The other name may have initials for all but the last word.
            telling = {min(name.content, key=uses.__getitem__, default=""), *name.content[-1:]}
            keys = {
                *_whole_keys(name),
                *(("abbreviation", key) for key in name.abbreviations()),
                *(("word", name.numbers, word) for word in name.content),
                *(("telling word", name.numbers, word) for word in telling),
            }
            for key in keys:
                self._by_key[key].append(pair)

    def closest(self, name: Name) -> list[tuple[Owner, Name, NameMatch]]:
        """Return the names that this one is, by the closest kind of likeness that finds any."""
        keys = _whole_keys(name)
        if len(name.words) <= MAX_WORDS_VARIED:
            keys += [("abbreviation", name.key), *(("spelling", key) for key in sorted(name.abbreviations()))]
            keys += [("word", name.numbers, word) for word in name.content[-1:]]
            keys += [("telling word", numbers, word) for numbers in numbers_to_try(name) for word in name.content]
        candidates = dict.fromkeys(pair for key in keys for pair in self._by_key.get(key, ()))
        found = [(owner, known, match) for owner, known in candidates if (match := compare_names(name, known))]
        best = min((match.closeness for *_, match in found), default=None)
        return [each for each in found if each[2].closeness == best]

    def of_the_country(self, name: Name) -> list[tuple[Owner, Name]]:
        """Return the names of this name's country, and of its people."""
        return self._by_key.get(("country", name.country), [])


def _whole_keys(name: Name) -> list[Hashable]:
    keys: list[Hashable] = [*(("spelling", key) for key in sorted(name.spellings)), ("words", name.bag)]
    if name.country:
        keys.append(("country", name.country))
    if name.region:
        keys.append(("region", name.region))
    if name.parts[1]:
        keys.append(("before an aside", name_of(name.parts[0]).key))
    return keys
