"""The align stage for claims: what the claims of a document have to offer for each item of its gold."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.attestation import edges_to_source
from kgeval.align.claims.candidates import Candidates
from kgeval.align.claims.identity import align_identity
from kgeval.align.claims.nearby import nearby_claims
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatch, PredicateMatcher
from kgeval.model.alignment import Alignment, ItemAlignment, Pattern, patterns_of
from kgeval.model.claims import AssessedClaim
from kgeval.model.gold.claims import Attestation, DocumentGold, GoldClaim, Identity, Item, Temporal, Trap
from kgeval.model.judging import RequestKind
from kgeval.model.output.results import CheckKey
from kgeval.model.tasks import DocumentTask, Rules


def align_claims(
    task: DocumentTask, claims: Sequence[AssessedClaim], predicates: PredicateMatcher, rules: Rules, explain: bool
) -> dict[CheckKey, ItemAlignment]:
    """Return the matches of each gold item by rule, and its requests for the judge; with `explain`, its near misses."""
    if task.gold is None:
        return {}
    items = _ItemAligner(task.gold, claims, predicates, rules.judge_kinds)
    assessed = {each.claim: each for each in claims}
    return {
        CheckKey(task.slug, item.id, check_type): ItemAlignment(
            tuple(items.parts(item)), nearby_claims(items.aligner, assessed, item) if explain else ()
        )
        for check_type, item in task.gold.checked_items()
    }


class _ItemAligner:
    def __init__(
        self,
        gold: DocumentGold,
        claims: Sequence[AssessedClaim],
        predicates: PredicateMatcher,
        judge_kinds: frozenset[RequestKind],
    ) -> None:
        patterns = [pattern for _, item in gold.checked_items() for pattern in patterns_of(item)]
        patterns += (Pattern(None, None, item.by) for item in gold.attestations)
        self.aligner = Aligner(
            [each.claim for each in claims if not each.claim.text], gold.entities, patterns, predicates
        )
        self._candidates = Candidates(self.aligner)
        self._judge_kinds = judge_kinds
        self._can_earn = {each.claim for each in claims if each.can_earn}

    def parts(self, item: Item) -> list[Alignment]:
        match item:
            case Identity():
                return align_identity(self.aligner, item)
            case Trap():
                return [self._trap(item)]
            case Attestation():
                return self._attestation(item)
            case GoldClaim(negated=True):
                return [self._denial(item)]
            case Temporal():
                return [self._dated(item)]
        return [self._statement(pattern) for pattern in patterns_of(item)]

    def _statement(self, pattern: Pattern, accept: frozenset[PredicateMatch] = ACCEPTED_MATCHES) -> Alignment:
        matches = self.aligner.matches(pattern, accept)
        alignment = self.aligner.alignment(pattern, matches, self.aligner.nearest(pattern))
        if "states" in self._judge_kinds and not any(match.claim in self._can_earn for match in matches):
            return replace(alignment, candidates=self._candidates.for_pattern(pattern, "states", self._can_earn))
        return alignment

    def _denial(self, item: GoldClaim) -> Alignment:
        alignment = self._statement(Pattern(item.s, item.p, item.o))
        return replace(alignment, matches=(*self.aligner.worded_denials(alignment.pattern), *alignment.matches))

    def _dated(self, item: Temporal) -> Alignment:
        periods = (value.period for value in self.aligner.entities[item.o].values if value.period)
        return replace(self._statement(Pattern(item.s, item.p, item.o)), period=next(periods, None))

    def _attestation(self, item: Attestation) -> list[Alignment]:
        """Return alignments of the statement, of the edges to its source, and of claims that fold the two into one."""
        pattern = Pattern(item.s, item.p, item.o)
        return [
            self._statement(pattern, ACCEPTED_MATCHES - {"attributed"}),
            self.aligner.alignment(Pattern(item.s, "according to", item.by), edges_to_source(self.aligner, item)),
            self.aligner.alignment(pattern, self.aligner.matches(pattern)),
        ]

    def _trap(self, item: Trap) -> Alignment:
        pattern = Pattern(item.s, item.p, item.o)
        # The trap of a number is the number itself, however its measure is worded.
        is_value = item.o is not None and "thing" not in self.aligner.entities[item.o].kinds
        matches = self.aligner.matches(pattern, frozenset({"entailed", "stated"} if is_value else {"entailed"}))
        alignment = self.aligner.alignment(pattern, matches)
        if "trap" in self._judge_kinds and not any(match.claim.is_fact for match in matches):
            facts = {claim for claim in self.aligner.claims if claim.is_fact}
            return replace(alignment, candidates=self._candidates.for_pattern(pattern, "trap", facts))
        return alignment
