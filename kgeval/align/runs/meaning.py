"""Pair claims by meaning: each claim of one run is put to the matcher as if it were gold for the other."""

from collections.abc import Sequence
from typing import NamedTuple

from propcache import cached_property

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.patterns import PatternAligner
from kgeval.align.claims.statements import Compared
from kgeval.evidence.support.source import source_of
from kgeval.evidence.support.wording import spelt_as_in
from kgeval.language.facts.differences import states_measure
from kgeval.language.phrasing import spaced
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatcher
from kgeval.language.values.value import value_of
from kgeval.limits import MAX_FACT_CHARACTERS
from kgeval.model.alignment import Alignment, Pattern
from kgeval.model.claims import Document
from kgeval.model.judging import MatchRequest, RequestKind
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.terms import Term


class Sought(NamedTuple):
    """A claim, and what the other run has to offer for it."""

    listed: ListedClaim
    alignment: Alignment


class RunAligner:
    """Looks for one run's claims about a document among another's."""

    def __init__(
        self,
        sought: Sequence[ListedClaim],
        offered: Sequence[ListedClaim],
        document: Document | None,
        predicates: PredicateMatcher,
        judge_kinds: frozenset[RequestKind],
    ) -> None:
        self._source = source_of((document,) if document else ())
        short = (each for each in sought if len(str(each.claim)) <= MAX_FACT_CHARACTERS)
        self._patterns = {each: self._pattern(each) for each in short}
        self.offered = {each.claim: each for each in offered}
        self._aligner = Aligner(list(self.offered), {}, list(self._patterns.values()), predicates, document)
        self._matcher = PatternAligner(self._aligner, [each.assessed for each in offered], document, judge_kinds)

    @cached_property
    def alignments(self) -> list[Sought]:
        found = []
        for listed, pattern in self._patterns.items():
            denials = list(self._aligner.worded_denials(pattern)) if listed.claim.negated else []
            if denials:
                alignment = self._aligner.alignment(pattern, denials)
            else:
                alignment = self._matcher.align(pattern, "states", ACCEPTED_MATCHES, self.offered)
            found.append(Sought(listed, alignment))
        return found

    def requests(self) -> list[MatchRequest]:
        return [request for each in self.alignments for request in each.alignment.requests()]

    def coarser_figure(self, listed: ListedClaim, other: ListedClaim) -> str | None:
        """Return how an offered claim gives a sought one's date or amount less exactly, if it does."""
        if listed not in self._patterns:
            return None
        facts = self._matcher.statements.compare(other.claim, self._patterns[listed]).facts
        for wanted in facts.wanted.measures:
            for given in facts.given.measures:
                if states_measure(wanted, given) and not states_measure(given, wanted):
                    return f"it gives {given.text}, which says less than {wanted.text}"
        return None

    def alike(self, listed: ListedClaim) -> list[Compared]:
        """Return the offered claims that have most of a sought claim's words, each compared with it."""
        pattern, statements = self._patterns[listed], self._matcher.statements
        return [statements.compare(claim, pattern) for claim in statements.alike(pattern)]

    def has_its_subject_and_relation(self, listed: ListedClaim, other: ListedClaim) -> bool:
        pattern, claim = self._patterns[listed], other.claim
        if (
            not pattern.s
            or claim.text
            or self._aligner.entities[pattern.s] not in self._aligner.named_by(claim.subject)
        ):
            return False
        return self._aligner.verdict(claim, pattern, backwards=False).match in ACCEPTED_MATCHES

    def _pattern(self, listed: ListedClaim) -> Pattern:
        claim = listed.claim
        if claim.text:
            return Pattern(None, None, None, text=claim.text)
        roles = tuple((role, self._name(term)) for role, term in claim.qualifiers)
        return Pattern(self._name(claim.subject), claim.predicate, self._name(claim.object), roles)

    def _name(self, term: Term) -> str:
        if term.kind == "node" and not value_of(term):
            return spelt_as_in(self._source, spaced(term)) or term.text
        return term.name or '""'
