"""The report of a run."""

from typing import Any

import msgspec
from msgspec import Struct

from kgeval.errors import require_one_of
from kgeval.model.output.notebook import html_fragment, records_dataframe
from kgeval.model.output.results import CheckResult, Finding, costliest_failures, gravest_first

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
        """Return 0 for a pass, 1 for a failure, and 3 when the outcome hangs on unscored checks."""
        if any(finding.rule == GATE_FAILED for finding in self.findings):
            return FAILED
        failed = undecided = False
        if fail_under is not None:
            lowest, highest = self.score_range
            failed, undecided = highest < fail_under, lowest < fail_under
        if fail_under is None or "baseline" in self.metrics:
            outcomes = {check.outcome for check in self.checks if not check.known}
            has_error = any(finding.severity == "error" and not finding.known for finding in self.findings)
            failed = failed or has_error or "fail" in outcomes
            undecided = undecided or "unscored" in outcomes
        if failed:
            return FAILED
        return UNDECIDED if undecided else PASSED

    def to_json(self) -> str:
        return to_json(self)

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])

    def to_dataframe(self, records: str = "checks") -> Any:
        """Return the "checks" or the "findings" as a pandas DataFrame, with a row for each."""
        require_one_of(records, ("checks", "findings"), "table")
        if records == "checks":
            return records_dataframe(self.checks, CheckResult)
        return records_dataframe(self.findings, Finding)

    def _repr_html_(self) -> str:
        headline = f"Score {self.score:.1f} / 100"
        if self.counts.unscored:
            headline += " (from {:.1f} to {:.1f}, as the unscored checks fall)".format(*self.score_range)
        if not self.signature.get("gold"):
            headline += ". With no gold, this says nothing of what was missed."
        failures, findings = costliest_failures(self.checks), gravest_first(self.findings)
        return html_fragment(headline, dimensions=self.dimensions, failures=failures, findings=findings)


def to_json(value: object) -> str:
    return indented_json(value).decode() + "\n"


def indented_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2)
