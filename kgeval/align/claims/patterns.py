"""Align one pattern: by its ends, by whole statements and by event nodes; and leave the rest to the judge."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.earlier_requests import EarlierRequests
from kgeval.align.claims.facts import FactPair, fact_pair, gold_fact
from kgeval.align.claims.requests import match_request
from kgeval.align.claims.roles import Events, crosses_roles, missing_qualifier
from kgeval.align.claims.statements import Compared, StatementAligner
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatch, predicate_matcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.model.alignment import Alignment, Candidate, Match, Miss, Pattern
from kgeval.model.claims import AssessedClaim, Claim, Document
from kgeval.model.gold.suite import Extensions
from kgeval.model.judging import RequestKind

# For one pattern, so that a flood of claims can't run up a bill or buy more tries.
MOST_CANDIDATES = 4


class PatternAligner:
    def __init__(
        self,
        aligner: Aligner,
        claims: Sequence[AssessedClaim],
        document: Document | None,
        judge_kinds: frozenset[RequestKind],
    ) -> None:
        self._aligner = aligner
        self.statements = StatementAligner(aligner, claims, document)
        self._events = Events(aligner)
        self._earlier = EarlierRequests(aligner)
        self._judge_kinds = judge_kinds

    def align(
        self, pattern: Pattern, kind: RequestKind, accept: frozenset[PredicateMatch], usable: Collection[Claim]
    ) -> Alignment:
        """`usable` are the claims that could pass the pattern's check. Where one has its ends, the search stops."""
        aligner, matches, nearest = self._aligner, [], None
        for match in aligner.matches(pattern, accept):
            if reason := missing_qualifier(match.claim, pattern, aligner):
                nearest = nearest or Miss(match.claim, reason)
            else:
                matches.append(match)
        if any(match.claim in usable for match in matches):
            alignment = aligner.alignment(pattern, matches)
        else:
            alignment = self._searched(
                aligner.alignment(pattern, matches, nearest or aligner.nearest(pattern)), kind, usable
            )
        return self._with_confirmation(alignment, kind, usable) if kind in self._judge_kinds else alignment

    def _searched(self, alignment: Alignment, kind: RequestKind, usable: Collection[Claim]) -> Alignment:
        pattern, matched = alignment.pattern, {match.claim for match in alignment.matches}
        earlier = self._earlier.for_pattern(pattern, kind)
        joined = [claim for claim, _ in self._aligner.with_the_ends(pattern)] if pattern.is_whole else []
        known = sorted({claim for claim in (*earlier, *joined) if claim in usable}, key=lambda claim: claim.content)[
            : 5 * MOST_CANDIDATES
        ]
        is_explained = _explains_it(alignment.nearest)
        found = (
            self.statements.near(pattern, known, with_hopeless=not is_explained)
            if pattern.is_whole
            else [self.statements.compare(each, pattern) for each in known]
        )
        near = [each for each in found if each.claim not in matched and self._may_state(each, pattern)]
        events = [each for each in self._events.carrying(pattern) if kind == "states"]

        matches = [
            Match(each.claim, each.comparison.reason, is_strict=each.comparison.outcome == "same")
            for each in near
            if each.comparison.outcome in ("same", "narrower")
        ]
        matches += (
            Match(each.claims[0], f"{each.node} carries every role", needs=each.claims[1:])
            for each in events
            if each.is_certain
        )
        alignment = replace(alignment, matches=(*alignment.matches, *matches))
        if any(match.claim in usable for match in matches):
            return alignment

        wanted = gold_fact(pattern, self._aligner)
        opened = [each for each in near if each.comparison.outcome == "open" and each.claim in usable]
        candidates = [
            Candidate(each.claims[0], match_request(kind, FactPair(each.fact, wanted, each.fact)), each.claims[1:])
            for each in events
        ]
        candidates += (
            Candidate(each.claim, match_request(kind, each.facts, earlier=earlier.get(each.claim, ())))
            for each in opened[: 2 * MOST_CANDIDATES]
        )
        closest = next((each for each in found if each.closeness), None)
        if closest and not is_explained:
            alignment = replace(alignment, nearest=Miss(closest.claim, closest.comparison.reason))
        if kind not in self._judge_kinds:
            return replace(alignment, is_near_miss=bool(candidates))
        asked = list(dict.fromkeys(each.request for each in candidates))[:MOST_CANDIDATES]
        return replace(alignment, candidates=tuple(each for each in candidates if each.request in asked))

    def _may_state(self, compared: Compared, pattern: Pattern) -> bool:
        claim = compared.claim
        # An edge with no direction, or no predicate, has been compared as well as it can be.
        is_vague = "predicates" in claim.lacks or ("direction" in claim.lacks and compared.comparison.outcome != "open")
        return not is_vague and not crosses_roles(claim, pattern, self._aligner)

    def _with_confirmation(self, alignment: Alignment, kind: RequestKind, usable: Collection[Claim]) -> Alignment:
        """Give each match that is not exact a request, by which the judge may refuse it."""
        pattern, counting = alignment.pattern, [each for each in alignment.matches if each.claim in usable]
        if not pattern.is_whole or any(self._is_exact(each, pattern) for each in counting):
            return alignment
        requests = {}
        for match in sorted(counting, key=lambda each: each.claim.content)[:MOST_CANDIDATES]:
            request = match_request(kind, fact_pair(match.claim, pattern, self._aligner, self.statements.source), True)
            if request.given != request.wanted and not match.needs:
                requests[match] = request
        return replace(
            alignment, matches=tuple(replace(each, request=requests.get(each)) for each in alignment.matches)
        )

    def _is_exact(self, match: Match, pattern: Pattern) -> bool:
        """Return whether it has the gold's names and predicate, or a predicate that the suite itself allows."""
        aligner, claim = self._aligner, match.claim
        if not claim.lacks.isdisjoint(("predicates", "direction")):
            return True
        for backwards in aligner.ways_to_join(claim, pattern):
            fits = [fit for term in (claim.subject, claim.object) for fit in aligner.resolution.fits(term)]
            own, wanted = wording_of(claim.predicate), wording_of(str(pattern.p))
            is_worded_alike = not backwards and (own.core, own.form) == (wanted.core, wanted.form)
            verdicts = (
                each.compare(claim.predicate, str(pattern.p), aligner.entities[str(pattern.o)].kinds, backwards)
                for each in (predicate_matcher(Extensions()), aligner.predicates)
            )
            is_the_suites = [each.match in ACCEPTED_MATCHES for each in verdicts] == [False, True]
            if (is_worded_alike or is_the_suites) and not any(fit.added for fit in fits):
                return True
        return False


def _explains_it(nearest: Miss | None) -> bool:
    """A claim with the gold's ends or predicate explains a miss better than the closest by its statement does."""
    return nearest is not None and not nearest.reason.startswith("no claim joins")
