"""The pairs that have been found between two runs, and the claims that are still unpaired."""

from collections.abc import Callable, Hashable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from kgeval.language.keys import triple_key
from kgeval.model.grouping import grouped
from kgeval.model.listed_claims import ListedClaim, assertion_of, stance_of
from kgeval.model.output.diff import ChangeKind


class Pair(NamedTuple):
    kind: ChangeKind
    before: ListedClaim | None
    after: ListedClaim | None
    reason: str = ""
    near_miss: bool = False

    @property
    def either(self) -> ListedClaim:
        """The later claim, or the only one."""
        found = self.after or self.before
        assert found
        return found


class Pairing:
    def __init__(self, before: Sequence[ListedClaim], after: Sequence[ListedClaim]) -> None:
        self.before, self.after = before, after
        self.pairs: list[Pair] = []
        # As ordered sets.
        self.old, self.new = dict.fromkeys(before), dict.fromkeys(after)
        # For an unpaired claim, one of the other run that may say the same.
        self.near_misses: dict[ListedClaim, ListedClaim] = {}

    def add(self, kind: ChangeKind, old: ListedClaim, new: ListedClaim, reason: str, near_miss: bool = False) -> None:
        self.old.pop(old, None)
        self.new.pop(new, None)
        # The matcher calls the side that it seeks the gold.
        self.pairs.append(Pair(kind, old, new, reason.replace("the gold", "the other"), near_miss))

    def are_free(self, old: ListedClaim, new: ListedClaim) -> bool:
        return old in self.old and new in self.new

    def pair_by_key(self, kind: ChangeKind, key: Callable[[ListedClaim], Hashable], reason: str = "") -> None:
        """Pair the claims that have one key. A claim that one run repeats is neither added nor removed."""
        later = grouped(self.new, key)
        for shared, olds in grouped(self.old, key).items():
            news = later.get(shared)
            if shared is None or not news:
                continue
            for old, new in zip_longest(olds, news):
                self.add(kind, old or olds[0], new or news[0], reason)

    def finished(self) -> list[Pair]:
        """Return the pairs, and then the claims that have none as removed or added."""
        removed = [Pair("removed", each, None, *self._doubt_about(each, self.new)) for each in self.old]
        added = [Pair("added", None, each, *self._doubt_about(each, self.old)) for each in self.new]
        return [*self.pairs, *removed, *added]

    def _doubt_about(self, listed: ListedClaim, unpaired: dict[ListedClaim, None]) -> tuple[str, bool]:
        other = self.near_misses.get(listed)
        if other is None or other not in unpaired:
            return "", False
        return f"it may be the other run's {other.claim}", True


def pair_by_spelling(pairing: Pairing) -> None:
    """Pair the claims that are written alike, or differ only in case and punctuation."""
    pairing.pair_by_key("same", lambda each: (each.document, assertion_of(each.claim)))
    pairing.pair_by_key("reworded", _spelling, "it is spelt otherwise")


def pair_moved_lines(pairing: Pairing) -> None:
    """For wikis, where a page is no source: a line that has gone to another page is not lost."""
    pairing.pair_by_key("reworded", lambda each: assertion_of(each.claim), "it has moved to another page")


def _spelling(listed: ListedClaim) -> Hashable:
    claim = listed.claim
    texts = (claim.subject.name, claim.object.name, claim.text, claim.qualifier_text)
    # In a figure or an identifier, the punctuation that a key drops may be a sign or a decimal point.
    figures = [word.strip(".,;") for text in texts for word in text.split() if any(map(str.isdigit, word))]
    return listed.document, triple_key(claim), stance_of(claim), tuple(figures)
