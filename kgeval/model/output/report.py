"""The report of a run."""

from typing import Any

import msgspec
from msgspec import Struct

from kgeval.model.output.results import CheckResult, Finding

SCHEMA = 1
# The rule of the finding that fails a run whatever its score.
GATE_FAILED = "gate_failed"
PASSED, FAILED, COULD_NOT_RUN, UNDECIDED = 0, 1, 2, 3


class Counts(Struct, frozen=True):
    documents: int = 0
    claims: int = 0
    pages: int = 0
    links: int = 0
    unscored: int = 0
    skipped: int = 0


class DimensionTotal(Struct, frozen=True):
    earned: float
    possible: float
    unscored: int
    skipped: int


class Report(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    signature: dict[str, Any]
    score: float
    # The score if every unscored check failed, and if every one passed.
    score_range: tuple[float, float]
    counts: Counts
    dimensions: dict[str, DimensionTotal]
    checks: tuple[CheckResult, ...]
    findings: tuple[Finding, ...]
    metrics: dict[str, Any]

    def exit_code(self, fail_under: float | None = None) -> int:
        """0 for a pass, 1 for a failure, 3 when the outcome hangs on unscored checks."""
        if any(finding.rule == GATE_FAILED for finding in self.findings):
            return FAILED
        codes = set()
        if fail_under is not None:
            lowest, highest = self.score_range
            codes.add(FAILED if highest < fail_under else UNDECIDED if lowest < fail_under else PASSED)
        if fail_under is None or "baseline" in self.metrics:
            outcomes = {check.outcome for check in self.checks if not check.known}
            has_error = any(finding.severity == "error" and not finding.known for finding in self.findings)
            codes.add(FAILED if "fail" in outcomes or has_error else UNDECIDED if "unscored" in outcomes else PASSED)
        return FAILED if FAILED in codes else max(codes)

    def to_json(self) -> str:
        return to_json(self)

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])


def to_json(value: object) -> str:
    return indented_json(value).decode() + "\n"


def indented_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2)
