"""Whether one predicate states another."""

from collections import deque
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from kgeval.language.predicates.lexicon import Lexicon, Sense, bundled_lexicon
from kgeval.language.predicates.wordings import CHANGES_MEANING, CHANGES_MEASURE, HARMLESS, Step, Wording, wording_of
from kgeval.language.values.units import unit_named
from kgeval.language.values.value import THING
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, root, root_set
from kgeval.model.gold.lexicon import LexiconFile, ObjectKind
from kgeval.model.gold.suite import Extensions

Kinds = frozenset[ObjectKind]
# `stated` recovers gold but is not strict entailment; `attributed` has a source folded into it; `doubted` says only
# that it may be so.
PredicateMatch = Literal["entailed", "stated", "attributed", "doubted", "reversed", "never", "unrelated"]

ACCEPTED_MATCHES: frozenset[PredicateMatch] = frozenset({"entailed", "stated", "attributed"})
_WITH_ITS_MEANING = ACCEPTED_MATCHES | {"doubted"}
OF_TIME = word_set("predicates.of_time")
OF_NUMBER = word_set("predicates.of_number")
_DOUBTS = word_set("predicates.doubts")
_MOST_READINGS = 40


class PredicateComparison(NamedTuple):
    match: PredicateMatch
    reason: str


class Reading(NamedTuple):
    wording: Wording
    steps: frozenset[Step]
    senses: list[Sense]
    # Stems and names of relations. One reading can state another only if it gives something that the other needs.
    gives: frozenset[object]
    needs: frozenset[object]


class PredicateMatcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._cached_readings = lru_cache(maxsize=65536)(self._readings)
        self._cached_verdict = lru_cache(maxsize=131072)(self._compare)

    def compare(self, claimed: str, gold: str, kinds: Kinds = THING, backwards: bool = False) -> PredicateComparison:
        """`kinds` is what the object may be. `backwards` is for a claim whose subject is the gold's object."""
        return self._cached_verdict(claimed, gold, kinds, backwards)

    def means(self, predicate: str, relation: str) -> bool:
        return self._cached_verdict(predicate, relation, THING, False).match in _WITH_ITS_MEANING

    def readings(self, predicate: str, kinds: Kinds) -> list[Reading]:
        """The predicate, then ever simpler wordings of it, down to those that the lexicon knows."""
        return self._cached_readings(predicate, kinds)

    def _readings(self, predicate: str, kinds: Kinds) -> list[Reading]:
        found: dict[Wording, Reading] = {}
        queue: deque[tuple[Wording, frozenset[Step], int]] = deque([(wording_of(predicate), frozenset(), 0)])
        known_at = _MOST_READINGS
        while queue and len(found) < _MOST_READINGS:
            wording, steps, depth = queue.popleft()
            if wording not in found and depth <= known_at:
                found[wording] = self._reading(wording, steps - {"same"}, kinds)
                known_at = depth if found[wording].senses else known_at
                kept = frozenset() if "thing" in kinds else CHANGES_MEASURE.intersection(wording.words)
                simpler = (each for each in wording.rewordings() if kept.issubset(each.wording.words))
                queue += ((each.wording, steps | {each.step}, depth + 1) for each in simpler)
        return list(found.values())

    def _reading(self, wording: Wording, steps: frozenset[Step], kinds: Kinds) -> Reading:
        senses = self.lexicon.senses(wording, kinds)
        stems = {wording.core, wording.verb_core or wording.core}
        entailed = {each.relation for sense in senses for each in self.lexicon.entailed_by(sense)}
        enough = {each.relation for sense in senses for each in (sense, *self.lexicon.stated_by(sense))}
        return Reading(wording, steps, senses, frozenset((*stems, *entailed)), frozenset((*stems, *enough)))

    def _compare(self, claimed: str, gold: str, kinds: Kinds, backwards: bool) -> PredicateComparison:
        wanted = [reading for reading in self.readings(gold, kinds) if not reading.steps]
        offers = [each for each in self.readings(claimed, kinds) if "thing" in kinds or _keeps_measure(claimed, each)]
        pairs = [(offered, reading) for offered in offers for reading in wanted]
        senses = [(a, b) for offered, reading in pairs for a in offered.senses for b in reading.senses]
        apart = PredicateComparison("never", f"{claimed} is never {gold}")
        if any(self.lexicon.suite_keeps_apart(*pair) for pair in senses) or _have_other_numbers(claimed, gold):
            return apart
        # Most predicates have nothing to do with each other, and this spares them four searches.
        pairs = [(offered, reading) for offered, reading in pairs if not offered.gives.isdisjoint(reading.needs)]
        if verdict := self._best(pairs, claimed, gold, backwards, loosely=False):
            return verdict
        if any(self.lexicon.keeps_apart(*pair) for pair in senses):
            return apart
        if verdict := self._best(pairs, claimed, gold, backwards, loosely=True):
            return verdict
        if "thing" not in kinds and not backwards and (match := _value_match(claimed, gold, kinds)):
            return PredicateComparison(match, f"{claimed} and {gold} name the same measure or event")
        if not backwards and (event := _place_of(claimed)) and event == _place_of(gold):
            return PredicateComparison("stated", f"{claimed} and {gold} name the place of the same event")
        if any(self._best(pairs, claimed, gold, not backwards, loosely) for loosely in (False, True)):
            return PredicateComparison("reversed", f"{claimed} points the other way from {gold}")
        return PredicateComparison("unrelated", f"{claimed} is not known to mean {gold}")

    def _best(
        self, pairs: list[tuple[Reading, Reading]], claimed: str, gold: str, backwards: bool, loosely: bool
    ) -> PredicateComparison | None:
        for offered, wanted in sorted(pairs, key=lambda pair: len(pair[0].steps - {"narrower"})):
            link = self._stated(offered, wanted, backwards) if loosely else self._entailed(offered, wanted, backwards)
            if link:
                weak: PredicateMatch = "stated" if loosely or "hedged" in offered.steps else "entailed"
                dropped = set(wording_of(claimed).words) - set(offered.wording.words)
                if "hedged" in offered.steps and not _DOUBTS.isdisjoint(dropped):
                    return PredicateComparison("doubted", f"{claimed} leaves it in doubt, and {gold} does not")
                reason = f"{claimed}{', read backwards,' if backwards else ''} {link} {gold}"
                return PredicateComparison("attributed" if "attributed" in offered.steps else weak, reason)
        return None

    def _entailed(self, offered: Reading, wanted: Reading, backwards: bool) -> str | None:
        # The lexicon may know `sired`, and take `sire` for that verb. Beside `siredBy`, it is the noun.
        forms = {offered.wording.form, wanted.wording.form}
        is_its_passive = forms == {"bare", "by"} and offered.wording.core == wanted.wording.core
        if offered.senses and wanted.senses and not is_its_passive:
            senses = [sense.turned(backwards) for sense in offered.senses]
            if not offered.steps and any(sense in wanted.senses for sense in senses):
                return "means"
            if any(self.lexicon.entailed_by(sense).intersection(wanted.senses) for sense in senses):
                return "entails"
            # `raisedBy` has a sense of its own in the lexicon, and is still the passive of `raised`.
            if offered.wording.is_noun or wanted.wording.is_noun:
                return None
        likeness = offered.wording.likeness(wanted.wording)
        return ("entails" if offered.steps else "means") if likeness and likeness.opposite == backwards else None

    def _stated(self, offered: Reading, wanted: Reading, backwards: bool) -> str | None:
        enough = {other for sense in wanted.senses for other in self.lexicon.stated_by(sense)}
        entailed = (self.lexicon.entailed_by(sense.turned(backwards)) for sense in offered.senses)
        return "is, between these two, a way to say" if any(map(enough.intersection, entailed)) else None


def predicate_matcher(extensions: Extensions) -> PredicateMatcher:
    """Return a matcher for the bundled lexicon, with what a suite adds to it."""
    additions = [each for each in (extensions.lexicon, extensions.ontology_lexicon) if each]
    return _matcher(msgspec.json.encode(additions))


@lru_cache(maxsize=4)
def _matcher(additions_json: bytes) -> PredicateMatcher:
    # Cached, so that a worker's comparisons outlast one shard.
    additions = msgspec.json.decode(additions_json, type=list[LexiconFile])
    return PredicateMatcher(Lexicon(additions) if additions else bundled_lexicon())


@lru_cache(maxsize=16384)
def topic(predicate: str) -> frozenset[str]:
    """What a date or a number is of: the same for `emigratedOn` and `dateOfEmigration`."""
    fillers = (FUNCTION_WORDS - CHANGES_MEANING) | OF_TIME | OF_NUMBER
    words = wording_of(predicate).words
    # A last word that is a unit says how the number is given: `lengthKm`.
    words = words[:-1] if len(words) > 1 and unit_named(words[-1], stored=True) else words
    return frozenset(root(word) for word in words if word not in fillers and word not in HARMLESS)


def _have_other_numbers(claimed: str, gold: str) -> bool:
    """`costsIn2022` is never `costsIn2023`."""
    mine, theirs = wording_of(claimed).numbers, wording_of(gold).numbers
    # The number of an identifier such as P569 says nothing of its meaning.
    return bool(mine - theirs and theirs - mine) and min(len(wording_of(each).words) for each in (claimed, gold)) > 2


def _keeps_measure(predicate: str, reading: Reading) -> bool:
    """A business school is a school, but a fatal dose is not the dose. Only words of a harmless kind may be dropped."""
    dropped = topic(predicate) - set(map(root, reading.wording.words))
    return "narrower" not in reading.steps or _leave_the_measure(dropped)


def _leave_the_measure(roots: frozenset[str]) -> bool:
    return all(each.isdigit() or each in _ROOTS_THAT_KEEP_A_MEASURE for each in roots)


@lru_cache(maxsize=16384)
def _place_of(predicate: str) -> tuple[str, ...]:
    """What a place is of: the same for `landedIn` and `landingSite`."""
    *event, last = wording_of(predicate).words
    return tuple(map(root, event)) if last in ("in", "at", "site", "place", "location", "venue", "port") else ()


_ROOTS_THAT_CHANGE_MEANING = frozenset(map(root, CHANGES_MEANING))
_ROOTS_THAT_KEEP_A_MEASURE = root_set("predicates.keeps_measure") | root_set("predicates.reporting")


def _value_match(claimed: str, gold: str, kinds: Kinds) -> PredicateMatch | None:
    """A value can't be a subject, so grammar and direction say nothing here: only the words do."""
    offered, wanted = topic(claimed), topic(gold)
    if (offered ^ wanted) & _ROOTS_THAT_CHANGE_MEANING or any(map(str.isdigit, wanted - offered)):
        return None
    changing = CHANGES_MEASURE.intersection(wording_of(claimed).words + wording_of(gold).words)
    if (offered ^ wanted).intersection(map(root, changing)):
        return None
    if not wanted:
        markers = OF_TIME if OF_TIME.intersection(wording_of(gold).words) and "date" in kinds else OF_NUMBER
        return "stated" if all(markers.intersection(wording_of(each).words) for each in (claimed, gold)) else None
    if offered == wanted:
        return "entailed"
    if wanted < offered and any(step == "attributed" for _, step in wording_of(claimed).rewordings()):
        return "attributed"
    return "stated" if offered & wanted and _leave_the_measure(offered ^ wanted) else None
