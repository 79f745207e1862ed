"""What gold asks for, and the claims that may state it."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from kgeval.model.claims import Claim
from kgeval.model.gold.claims import Contradiction, DocumentGold, GoldClaim, Identity, Item, Trap, Triple
from kgeval.model.judging import MatchRequest
from kgeval.model.output.explanation import Nearby
from kgeval.model.periods import Period


class Pattern(Struct, frozen=True):
    """A triple as gold writes it, where None is left open; or else a sentence."""

    s: str | None
    p: str | None
    o: str | None
    qualifiers: tuple[tuple[str, str], ...] = ()
    text: str = ""

    @property
    def is_whole(self) -> bool:
        return bool(self.text or (self.s and self.p and self.o))


class Match(Struct, frozen=True):
    """The hypothesis that a claim's triple means a pattern. Flags and anchors are left to the ASK."""

    claim: Claim
    reason: str
    matched_by: str = "rules"
    # The claim denies the pattern by its predicate, such as doesNotContain.
    denies_in_words: bool = False
    # The rules find that the claim entails the pattern, and not only that it is a way to say it.
    is_strict: bool = False
    # For an event node: its other claims, which carry the other roles.
    needs: tuple[Claim, ...] = ()
    # For the judge, which may refuse a match that is not exact.
    request: MatchRequest | None = None


class Miss(Struct, frozen=True):
    """The claim that came nearest to a pattern, and why it is no match."""

    claim: Claim
    reason: str
    lexicon_line: str | None = None


class Candidate(Struct, frozen=True):
    """A claim that the rules left open. It matches if the judge says yes."""

    claim: Claim
    request: MatchRequest
    needs: tuple[Claim, ...] = ()


class Alignment(Struct, frozen=True, kw_only=True):
    """One pattern of a gold item, and what the claims have to offer for it."""

    pattern: Pattern
    # The names by which the gold calls the things in the pattern, and the whole pattern in those words.
    labels: tuple[str, ...]
    wanted: str
    matches: tuple[Match, ...]
    candidates: tuple[Candidate, ...] = ()
    nearest: Miss | None = None
    # The gold's object, if it is a date.
    period: Period | None = None
    # Why the judge gave no verdict, if the pattern hangs on one.
    undecided: str | None = None
    # Some claim may state it in other words, and no judge was asked.
    is_near_miss: bool = False
    # The gold denies by its predicate, and the matches by their flag: they are of what both deny.
    is_denial: bool = False

    def requests(self) -> Iterator[MatchRequest]:
        yield from (each.request for each in self.candidates)
        yield from (each.request for each in self.matches if each.request)


class ItemAlignment(Struct, frozen=True):
    """Most gold items have one pattern; a contradiction, an identity and an attestation have several."""

    parts: tuple[Alignment, ...]
    # The nearest claims, aspect by aspect. Filled only for `explain`.
    nearby: tuple[Nearby, ...] = ()


def fact_patterns(gold: DocumentGold) -> Iterator[Pattern]:
    """The triples that the document states, by its gold."""
    for item in (*gold.claims, *gold.relationships, *gold.temporal, *gold.attestations, *gold.contradictions):
        yield from patterns_of(item)


def patterns_of(item: Item) -> list[Pattern]:
    match item:
        case Contradiction():
            return [Pattern(item.s, item.p, value) for value in item.values]
        case Identity():
            return [Pattern(one, "same as", other) for one, other in combinations(item.names, 2)]
        case GoldClaim() if item.text:
            return [Pattern(None, None, None, text=item.text)]
        case GoldClaim():
            return [Pattern(item.s, item.p, item.o, tuple(item.qualifiers.items()))]
        case Triple() | Trap():
            return [Pattern(item.s, item.p, item.o)]
    return []
