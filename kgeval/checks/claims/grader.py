"""The verdict stage for claims: run every check of one document, in a small graph of its own."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import msgspec

from kgeval.checks.claims.anchoring import check_anchors, check_extras, note_anchors
from kgeval.checks.claims.attestation import check_attestation
from kgeval.checks.claims.coverage import check_claims, check_contradiction, check_inference, check_relationship
from kgeval.checks.claims.forbidden_claims import check_injections, check_trap
from kgeval.checks.claims.grading import Grading
from kgeval.checks.claims.hygiene import check_hygiene
from kgeval.checks.claims.identity import check_identity
from kgeval.checks.claims.observations import (
    note_ambiguous_dates,
    note_conflicts,
    note_duplicates,
    note_guesses,
    note_wrong_merges,
)
from kgeval.checks.claims.skipping import skip_what_is_not_carried
from kgeval.checks.claims.suite_rules import SuiteQuery, check_queries
from kgeval.checks.claims.support import check_support
from kgeval.checks.claims.temporal import check_temporal
from kgeval.graph.sparql.engine import QueryEngine
from kgeval.graph.worker import Worker
from kgeval.model.alignment import ItemAlignment
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.evaluation import Keep
from kgeval.model.gold.suite import SourceFile
from kgeval.model.judging import Judged
from kgeval.model.output.results import AskRow, CheckKey, CheckResult, Finding
from kgeval.model.runs import QueryLimits, Run
from kgeval.model.tasks import AlignedDocument, Rules

# By the section of the gold that holds their items.
_CHECKS: dict[str, Callable[[Grading, Any], None]] = {
    "relationships": check_relationship,
    "contradictions": check_contradiction,
    "identities": check_identity,
    "temporal": check_temporal,
    "attestations": check_attestation,
    "inferences": check_inference,
    "traps": check_trap,
}


@dataclass(frozen=True)
class Graded:
    results: list[CheckResult]
    findings: list[Finding]
    # The nodes that a suite's shapes examined, by file and shape.
    examined: Counter[tuple[str, str]]
    verdicts: Counter[str]
    # Filled only if the gold is complete.
    stating_gold: set[Claim]
    # The rest are filled only where `Keep` asks for them.
    claims: tuple[AssessedClaim, ...]
    alignments: dict[CheckKey, ItemAlignment]
    asks: list[AskRow]
    nquads: bytes


class ClaimsGrader(ExitStack):
    def __init__(
        self,
        shapes: Sequence[SourceFile],
        queries: Mapping[str, list[SuiteQuery]],
        is_gold_complete: bool,
        rules: Rules,
        run: Run,
        limits: QueryLimits,
        keep: Keep,
    ) -> None:
        super().__init__()
        self._rules = rules
        self._limits = limits
        self._run = run
        self._keep = keep
        self._complete = is_gold_complete
        self._queries = queries
        self._worker = self.enter_context(Worker(QueryEngine, limits.seconds))
        self._shapes = None
        if shapes:
            from kgeval.checks.claims.suite_shapes import SuiteShapes
            from kgeval.graph.shacl.runner import ShapeRunner

            self._shapes = SuiteShapes(shapes, self.enter_context(ShapeRunner(limits.seconds)))

    def grade(self, aligned: AlignedDocument, judged: Judged) -> Graded:
        task, grading = aligned.task, Grading(aligned, judged, self._rules, self._run)
        _check_gold(grading)
        check_queries(grading, self._queries.get(task.slug, []), self._worker, self._limits.allow_network)
        check_anchors(grading)
        check_support(grading)
        check_hygiene(grading)
        examined = self._shapes.check(grading) if self._shapes else Counter()
        if task.gold is not None:
            check_extras(grading)
        for note in (
            note_anchors,
            note_duplicates,
            note_ambiguous_dates,
            note_conflicts,
            note_wrong_merges,
            note_guesses,
        ):
            note(grading)
        skip_what_is_not_carried(grading)
        findings = [*(task.submission.findings if task.submission else ()), *grading.findings]
        if task.submission and task.submission.call_failed is not None:
            _leave_unscored(grading, task.submission.call_failed)
        return Graded(
            grading.results,
            findings,
            examined,
            Counter(each.support.verdict for each in grading.every_claim if each.support),
            stating_gold=grading.stating_gold if self._complete else set(),
            claims=grading.every_claim if Keep.CLAIMS in self._keep else (),
            alignments=grading.alignments if Keep.ALIGNMENTS in self._keep else {},
            asks=grading.asks if self._keep & (Keep.GRAPH | Keep.ALIGNMENTS) else [],
            nquads=grading.graph.nquads() if Keep.GRAPH in self._keep else b"",
        )


def _leave_unscored(grading: Grading, reason: str) -> None:
    """With no claims every check has failed, which tells what each would have been worth."""
    message = f"The call to the model failed: {reason}."
    grading.asks = []
    grading.results = [
        msgspec.structs.replace(each, outcome="unscored", earned=0, possible=0, at_stake=each.possible, message=message)
        if each.outcome != "skipped"
        else each
        for each in grading.results
    ]


def _check_gold(grading: Grading) -> None:
    check_claims(grading)
    for section, check in _CHECKS.items():
        for item in getattr(grading.gold, section):
            check(grading, item)
    check_injections(grading, grading.gold.injections)
