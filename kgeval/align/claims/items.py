"""The align stage for claims: what the claims of a document have to offer for each item of its gold."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace
from propcache import cached_property

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.attestation import edges_to_source
from kgeval.align.claims.identity import align_identity
from kgeval.align.claims.nearby import nearby_claims
from kgeval.align.claims.patterns import PatternAligner
from kgeval.align.claims.roles import missing_qualifier
from kgeval.evidence.support.dates import has_invented_end
from kgeval.language.negation import denied_by
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatch, PredicateMatcher
from kgeval.model.alignment import Alignment, ItemAlignment, Miss, Pattern, patterns_of
from kgeval.model.claims import AssessedClaim, Claim, Document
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
    items = _ItemAligner(task.gold, claims, task.document, predicates, rules.judge_kinds)
    assessed = {each.claim: each for each in claims}
    return {
        CheckKey(task.slug, item.id, check_type): ItemAlignment(
            tuple(items.parts(check_type, item)), nearby_claims(items.aligner, assessed, item) if explain else ()
        )
        for check_type, item in task.gold.checked_items()
    }


class _ItemAligner:
    def __init__(
        self,
        gold: DocumentGold,
        claims: Sequence[AssessedClaim],
        document: Document | None,
        predicates: PredicateMatcher,
        judge_kinds: frozenset[RequestKind],
    ) -> None:
        patterns = [pattern for _, item in gold.checked_items() for pattern in patterns_of(item)]
        patterns += (Pattern(None, None, item.by) for item in gold.attestations)
        self.aligner = Aligner([each.claim for each in claims], gold.entities, patterns, predicates, document)
        self._patterns = PatternAligner(self.aligner, claims, document, judge_kinds)
        self._claims, self._document = claims, document
        self._can_earn = {each.claim for each in claims if each.can_earn}
        self._positive = {claim for claim in self._can_earn if not claim.negated}

    def parts(self, check_type: str, item: Item) -> list[Alignment]:
        match item:
            case Identity():
                return align_identity(self.aligner, item)
            case Trap():
                return [self._trap(item)]
            case Attestation():
                return self._attestation(item)
            case GoldClaim():
                return [self._denial(item) if item.negated else self._claim(item)]
            case Temporal():
                return [self._dated(item)]
        parts = [self._statement(pattern, self._positive) for pattern in patterns_of(item)]
        return list(map(_between_two_nodes, parts)) if check_type == "relationship_in_graph" else parts

    def _statement(
        self, pattern: Pattern, usable: Collection[Claim], accept: frozenset[PredicateMatch] = ACCEPTED_MATCHES
    ) -> Alignment:
        return self._patterns.align(pattern, "states", accept, usable)

    def _claim(self, item: GoldClaim) -> Alignment:
        (pattern,) = patterns_of(item)
        alignment = self._statement(pattern, self._positive)
        denied = denied_by(item.p) if item.p and not item.qualifiers else None
        if denied and not any(match.claim in self._positive for match in alignment.matches):
            # Gold has `doesNotSell`, and the claim has `sells` with `not`.
            flagged = [each for each in self.aligner.matches(replace(pattern, p=denied)) if each.claim.negated]
            if flagged:
                return replace(self.aligner.alignment(pattern, flagged), is_denial=True)
        return alignment

    def _denial(self, item: GoldClaim) -> Alignment:
        (pattern,) = patterns_of(item)
        worded = [
            each
            for each in self.aligner.worded_denials(pattern)
            if not missing_qualifier(each.claim, pattern, self.aligner)
        ]
        alignment = self._statement(pattern, () if worded else self._can_earn - self._positive)
        return replace(alignment, matches=(*worded, *alignment.matches))

    def _dated(self, item: Temporal) -> Alignment:
        periods = (value.period for value in self.aligner.entities[item.o].values if value.period)
        alignment = replace(
            self._statement(Pattern(item.s, item.p, item.o), self._positive), period=next(periods, None)
        )
        if item.valid_to or not item.valid_from:
            return alignment
        invented = [each for each in alignment.matches if has_invented_end(each.claim, self._document)]
        if not invented:
            return alignment
        claim = invented[0].claim
        nearest = Miss(claim, f"it ends in {claim.valid_to}, which neither the gold nor the document gives")
        return replace(
            alignment, matches=tuple(each for each in alignment.matches if each not in invented), nearest=nearest
        )

    def _attestation(self, item: Attestation) -> list[Alignment]:
        """Return alignments of the statement, of the edges to its source, and of claims that fold the two into one."""
        pattern = Pattern(item.s, item.p, item.o)
        plain = self.aligner.matches(pattern, ACCEPTED_MATCHES - {"attributed"})
        every = self.aligner.matches(pattern)
        folded = {each.claim for each in every} - {each.claim for each in plain}
        statement = self._statement(pattern, self._positive - folded, ACCEPTED_MATCHES - {"attributed"})
        return [
            replace(statement, matches=tuple(each for each in statement.matches if each.claim not in folded)),
            self.aligner.alignment(Pattern(item.s, "according to", item.by), edges_to_source(self.aligner, item)),
            self.aligner.alignment(pattern, every),
        ]

    def _trap(self, item: Trap) -> Alignment:
        # The trap of a number is the number itself, however its measure is worded.
        is_value = item.o is not None and "thing" not in self.aligner.entities[item.o].kinds
        accept = frozenset[PredicateMatch]({"entailed", "stated"} if is_value else {"entailed"})
        alignment = self._patterns.align(Pattern(item.s, item.p, item.o), "trap", accept, self._facts)
        return replace(alignment, is_near_miss=False)

    @cached_property
    def _facts(self) -> set[Claim]:
        return {each.claim for each in self._claims if each.claim.is_fact}


def _between_two_nodes(alignment: Alignment) -> Alignment:
    """A sentence is no edge, and neither is an event node."""
    return replace(
        alignment,
        matches=tuple(each for each in alignment.matches if not (each.claim.text or each.needs)),
        candidates=tuple(each for each in alignment.candidates if not (each.claim.text or each.needs)),
    )
