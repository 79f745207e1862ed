"""Find the claims that may state a gold pattern, and the nearest one when none does."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace
from propcache import cached_property

from kgeval.align.claims.edge_descriptions import edge_verdict
from kgeval.align.claims.entities import Entity, GoldEntities
from kgeval.align.claims.resolution import Resolution
from kgeval.language.aliases import DocumentAliases
from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.negation import denied_by
from kgeval.language.predicates.matcher import (
    ACCEPTED_MATCHES,
    Kinds,
    PredicateComparison,
    PredicateMatch,
    PredicateMatcher,
)
from kgeval.language.sentences import sentence_spans
from kgeval.language.values.dates import is_ambiguous_date, why_not_a_date
from kgeval.language.values.measures import unit_mismatch_reason
from kgeval.language.values.value import THING, value_of
from kgeval.model.alignment import Alignment, Match, Miss, Pattern
from kgeval.model.claims import Claim, Document
from kgeval.model.terms import Term

_FALSE = Term("false", "boolean")
_NEAREST_FIRST: tuple[PredicateMatch, ...] = (
    "attributed",
    "stated",
    "doubted",
    "reversed",
    "unrelated",
    "never",
    "entailed",
)


class Aligner:
    def __init__(
        self,
        claims: Sequence[Claim],
        declared: Mapping[str, Sequence[str] | str],
        patterns: Sequence[Pattern],
        predicates: PredicateMatcher,
        document: Document | None = None,
    ) -> None:
        """`patterns` is all that will be asked for, since a name is matched only where one entity fits."""
        roles = [term for claim in claims for _, term in claim.qualifiers]
        self.claims = claims = [claim for claim in claims if not claim.text]
        self.predicates = predicates
        written = (text for each in patterns for text in (each.s, each.o, *dict(each.qualifiers).values()))
        self.entities = GoldEntities(declared, filter(None, written))
        edges = [(self.entities[each.s], self.entities[each.o]) for each in patterns if each.s and each.o]
        self._document = document
        self.resolution = Resolution(self.entities, claims, roles, edges, self._labels(), lambda: self.aliases)
        self._between: dict[tuple[Entity, Entity], list[Claim]] = defaultdict(list)
        self._from: dict[Entity, list[Claim]] = defaultdict(list)
        self._to: dict[Entity, list[Claim]] = defaultdict(list)
        for claim in claims:
            subjects, objects = self.named_by(claim.subject), self.named_by(claim.object)
            for subject in subjects:
                self._from[subject].append(claim)
                for value in objects:
                    self._between[subject, value].append(claim)
            for value in objects:
                self._to[value].append(claim)

    @cached_property
    def aliases(self) -> DocumentAliases:
        return DocumentAliases(self._document.text if self._document else "")

    @cached_property
    def sentences(self) -> list[str]:
        text = self._document.text if self._document else ""
        return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]

    def alignment(self, pattern: Pattern, matches: Iterable[Match], nearest: Miss | None = None) -> Alignment:
        """Return the pattern and its matches as a value that no longer needs this aligner."""
        subject, value = (self.entities.label(end) if end else None for end in (pattern.s, pattern.o))
        roles = "; ".join(f"{role}: {self.entities.label(text)}" for role, text in pattern.qualifiers)
        triple = " | ".join(part or "anything" for part in (subject, pattern.p, value))
        return Alignment(
            pattern=pattern,
            labels=tuple(filter(None, (subject, value))),
            wanted=pattern.text.rstrip(".") or (f"{triple} [{roles}]" if roles else triple),
            matches=tuple(matches),
            nearest=nearest,
        )

    def named_by(self, term: Term) -> list[Entity]:
        return [fit.entity for fit in self.resolution.fits(term)]

    def touching(self, entity: Entity) -> Iterator[tuple[Claim, bool]]:
        """Each claim about the entity, and whether the entity is its object."""
        yield from ((claim, False) for claim in self._from.get(entity, ()))
        yield from ((claim, True) for claim in self._to.get(entity, ()))

    def matches(self, pattern: Pattern, accept: frozenset[PredicateMatch] = ACCEPTED_MATCHES) -> list[Match]:
        found = []
        for claim, backwards in self.with_the_ends(pattern):
            verdict = self.verdict(claim, pattern, backwards)
            # `appealed false` is no case of `appealed`.
            if verdict.match in accept and (pattern.o or claim.object != _FALSE):
                reason = "; ".join((verdict.reason, *self._end_reasons(claim, pattern, backwards)))
                is_strict = verdict.match == "entailed" or "direction" in claim.lacks
                found.append(Match(claim, reason, is_strict=is_strict))
        return found + list(self._of_a_subclass(pattern))

    def worded_denials(self, pattern: Pattern) -> Iterator[Match]:
        """The claims that deny the pattern in their predicate, and need no flag: `doesNotContain`."""
        for claim, backwards in self.with_the_ends(pattern):
            denied = denied_by(claim.predicate)
            if denied and self.verdict(replace(claim, predicate=denied), pattern, backwards).match in ACCEPTED_MATCHES:
                yield Match(claim, f"{claim.predicate} denies {pattern.p}", denies_in_words=True, is_strict=True)

    def with_the_ends(self, pattern: Pattern) -> Iterator[tuple[Claim, bool]]:
        """The claims that join the pattern's ends, and whether each does so backwards."""
        subject, value = (self.entities[end] if end else None for end in (pattern.s, pattern.o))
        if subject and value:
            forwards, backwards = (
                self._between.get((subject, value), ()),
                self._between.get((value, subject), ()),
            )
        elif subject:
            forwards, backwards = self._from.get(subject, ()), self._to.get(subject, ())
        elif value:
            forwards, backwards = self._to.get(value, ()), self._from.get(value, ())
        else:
            forwards, backwards = () if pattern.text else list(self.claims), ()
        yield from ((claim, False) for claim in forwards)
        if pattern.p or (subject and value):
            yield from ((claim, True) for claim in backwards)

    def ways_to_join(self, claim: Claim, pattern: Pattern) -> list[bool]:
        """Return, for each way in which the claim joins the pattern's two ends, whether that is backwards."""
        if claim.text or not (pattern.s and pattern.o):
            return []
        subject, value = self.entities[pattern.s], self.entities[pattern.o]
        first, last = self.named_by(claim.subject), self.named_by(claim.object)
        ways = ((False, subject in first and value in last), (True, value in first and subject in last))
        return [backwards for backwards, joins in ways if joins]

    def verdict(self, claim: Claim, pattern: Pattern, backwards: bool) -> PredicateComparison:
        if pattern.p is None:
            return PredicateComparison("entailed", "any predicate")
        if "predicates" in claim.lacks:
            return PredicateComparison("stated", "the format has no predicates, so only the ends were compared")
        kinds = self._kinds(claim, pattern)
        verdict = self.predicates.compare(claim.predicate, pattern.p, kinds, backwards)
        if verdict.match == "doubted" and claim.hypothesis:
            return PredicateComparison("stated", f"{claim.predicate} is {pattern.p}, as a hypothesis")
        if "direction" in claim.lacks:
            wanted = pattern.p
            return edge_verdict(claim, verdict, lambda said: self.predicates.compare(said, wanted, kinds, backwards))
        if verdict.match in ACCEPTED_MATCHES and "number" in kinds and pattern.o and not backwards:
            reason = unit_mismatch_reason(claim.predicate, claim.object.name, pattern.p, self.entities[pattern.o].label)
            return PredicateComparison("never", reason) if reason else verdict
        return verdict

    def nearest(self, pattern: Pattern) -> Miss | None:
        """For a pattern with no match."""
        if not (pattern.s and pattern.p and pattern.o):
            return None
        joined = [(self.verdict(claim, pattern, back), claim, back) for claim, back in self.with_the_ends(pattern)]
        if joined:
            verdict, claim, backwards = min(joined, key=lambda each: self._distance(*each[:2]))
            could_mean_it = verdict.match == "unrelated" and not denied_by(claim.predicate)
            line = lexicon_line(claim.predicate, pattern.p, backwards) if could_mean_it else None
            return Miss(claim, verdict.reason, line)
        subject, value = self.entities[pattern.s], self.entities[pattern.o]
        if merged := self._wrong_merge(pattern, subject, value):
            return merged

        def is_of_another_kind(touching: tuple[Claim, bool]) -> bool:
            return bool(value_of(touching[0].object)) != bool(value.values)

        for known, wanted, turn in ((subject, value, False), (value, subject, True)):
            # A date is nearer to a date than a place is, though `bornIn` gives both.
            for claim, is_object in sorted(self.touching(known), key=is_of_another_kind):
                if self.verdict(claim, pattern, is_object != turn).match in ACCEPTED_MATCHES:
                    return Miss(claim, self.why_not(claim.subject if is_object else claim.object, wanted))
        for known, wanted in ((subject, value), (value, subject)):
            for claim, _ in self.touching(known):
                return Miss(claim, f"no claim joins {known.label} to {wanted.label}")
        return None

    def _wrong_merge(self, pattern: Pattern, subject: Entity, value: Entity) -> Miss | None:
        """Return the claim that gives the fact to another thing's node, though its quote is about the right thing."""
        for known, wanted, turn in ((value, subject, True), (subject, value, False)):
            for claim, is_object in self.touching(known):
                node = claim.subject if is_object else claim.object
                others = [each for each in self.named_by(node) if each.names and node.kind == "node"]
                has_the_fact = others and self.verdict(claim, pattern, is_object != turn).match in ACCEPTED_MATCHES
                if has_the_fact and _quotes(claim, wanted) and not _quotes(claim, others[0]):
                    merge = f"{wanted.label} was merged with {others[0].label} into the node {node}"
                    return Miss(claim, f"its quote is about {wanted.label}, so {merge}")
        return None

    def _distance(self, verdict: PredicateComparison, claim: Claim) -> tuple[bool, int]:
        return self.predicates.means(claim.predicate, "according to"), _NEAREST_FIRST.index(verdict.match)

    def why_not(self, term: Term, wanted: Entity) -> str:
        if is_ambiguous_date(term.text):
            return why_not_a_date(term.text)
        given = value_of(term)
        for gold in wanted.values:
            if given and given.period and gold.period and given.period.contains(gold.period):
                return f"{term} is coarser than {wanted.label}"
        if self.resolution.passed_over(term, wanted):
            return f"{term} could be {wanted.label} or something else"
        return f"{term} is not {wanted.label}"

    def _kinds(self, claim: Claim, pattern: Pattern) -> Kinds:
        if pattern.o:
            return self.entities[pattern.o].kinds
        value = value_of(claim.object)
        return value.kinds if value else THING

    def _end_reasons(self, claim: Claim, pattern: Pattern, backwards: bool) -> Iterator[str]:
        terms = (claim.object, claim.subject) if backwards else (claim.subject, claim.object)
        for term, end in zip(terms, (pattern.s, pattern.o), strict=True):
            if end and (fit := self.resolution.fit(term, self.entities[end])):
                yield f"{term} is {fit.entity.label} ({fit.reason})"

    def _of_a_subclass(self, pattern: Pattern) -> Iterator[Match]:
        if not (pattern.s and pattern.p and pattern.o and self.predicates.means(pattern.p, "type")):
            return
        wanted = {name.bag for name in self.entities[pattern.o].names}
        for claim in self._from.get(self.entities[pattern.s], ()):
            is_typed = self.predicates.compare(claim.predicate, pattern.p).match in ACCEPTED_MATCHES
            if is_typed and wanted & self.predicates.lexicon.superclasses(claim.object.name):
                yield Match(claim, f"{claim.object} is a kind of {pattern.o}")

    def _labels(self) -> dict[Term, list[Term]]:
        labels = defaultdict(list)
        for claim in self.claims:
            if claim.object.kind == "text" and not claim.negated and self.predicates.means(claim.predicate, "name"):
                labels[claim.subject].append(claim.object)
        return labels


def _quotes(claim: Claim, entity: Entity) -> bool:
    return any(places_of(name.text, claim.quote or "") for name in entity.names)


def lexicon_line(claimed: str, gold: str, backwards: bool) -> str:
    return f"{'inverse' if backwards else 'narrower'}: [[{', '.join(_yaml_texts((claimed, gold)))}]]"


def _yaml_texts(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        is_plain = text.replace(" ", "").isalnum() and name_of(text).key != "null"
        yield text if is_plain else json.dumps(text, ensure_ascii=False)
