"""Add up graded documents as they come, and keep of each only what the report and its caller need."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace
from propcache import cached_property

from kgeval.checks.claims.grader import Graded
from kgeval.checks.validation.shape_coverage import unused_shapes
from kgeval.io.spool import SpooledDict, SpooledList
from kgeval.language.keys import triple_key
from kgeval.limits import CLAIM_BYTES
from kgeval.model.alignment import ItemAlignment
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.output.results import AskRow, CheckKey, CheckResult, Finding, points

_ASK_BYTES, _RESULT_BYTES = 2_000, 400
_RESULTS_AT_ONCE = 2_000


class Totals:
    def __init__(self) -> None:
        # They are the most of a large report, so they wait on disk until the workers have given back their memory.
        self._results = SpooledList[CheckResult]()
        self._latest_results: list[CheckResult] = []
        self.findings: list[Finding] = []
        self.verdicts: Counter[str] = Counter()
        self.claims = SpooledDict[tuple[AssessedClaim, ...]]()
        self.alignments: dict[CheckKey, ItemAlignment] = {}
        self.asks = SpooledList[AskRow]()
        self.nquads = SpooledList[bytes]()
        self._examined: Counter[tuple[str, str]] = Counter()
        self._owners: dict[Finding, str | None] = {}
        # Distinct facts, and whether the gold of any document has each.
        self._facts: dict[object, bool] = {}

    def add(self, slug: str, graded: Graded) -> None:
        self._latest_results += graded.results
        if len(self._latest_results) >= _RESULTS_AT_ONCE:
            self._results.extend(self._latest_results, _RESULT_BYTES)
            self._latest_results.clear()
        self.findings += filter(self._is_new, graded.findings)
        self.verdicts.update(graded.verdicts)
        self._examined.update(graded.examined)
        self.claims.put(slug, graded.claims, len(graded.claims) * CLAIM_BYTES)
        self.alignments |= graded.alignments
        self.asks.extend(graded.asks, _ASK_BYTES)
        if graded.nquads:
            self.nquads.extend([graded.nquads], len(graded.nquads))

    def add_facts(self, claims: Sequence[Claim], graded: Graded) -> None:
        """Count a document's claims towards precision, which needs complete gold."""
        for claim in claims:
            if claim.is_fact and not claim.text:
                fact = (claim.file, triple_key(claim))
                self._facts[fact] = self._facts.get(fact, False) or claim in graded.stating_gold

    @cached_property
    def results(self) -> list[CheckResult]:
        """Once every document has been added."""
        results = [*self._results, *self._latest_results]
        del self._results, self._latest_results
        return results

    def precision_and_recall(self) -> dict[str, Any]:
        checks = [each for each in self.results if each.dimension == "coverage"]
        precision = sum(self._facts.values()) / max(1, len(self._facts))
        recall = sum(each.earned for each in checks) / max(1, sum(each.possible for each in checks))
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
        return {"precision": points(precision), "recall": points(recall), "f1": points(f1)}

    def unused_shapes(self) -> Iterator[Finding]:
        by_file: dict[str, dict[str, int]] = defaultdict(dict)
        for (file, rule), count in self._examined.items():
            by_file[file][rule] = count
        for file, examined in by_file.items():
            yield from unused_shapes(examined, file)

    def _is_new(self, finding: Finding) -> bool:
        """A graph with no documents is checked against each, and its repeats and conflicts are the same each time."""
        if finding.rule not in ("duplicate_claim", "conflict"):
            return True
        return self._owners.setdefault(replace(finding, document=None), finding.document) == finding.document
