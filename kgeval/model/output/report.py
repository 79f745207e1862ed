"""The report of a run."""

from typing import Any

import msgspec
from msgspec import Struct

from kgeval.errors import require_one_of
from kgeval.model.output.accuracy import accuracy_in_words
from kgeval.model.output.notebook import html_fragment, records_dataframe
from kgeval.model.output.results import CheckResult, Finding, costliest_failures, gravest_first
from kgeval.model.output.support import SUPPORT_RULES, support_in_words, support_range, verdict_count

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
    # Which of "support" and "coverage" stand behind the score. With neither, it is of form alone.
    measured: tuple[str, ...] = ()
    counts: Counts
    dimensions: dict[str, DimensionTotal]
    checks: tuple[CheckResult, ...]
    findings: tuple[Finding, ...]
    metrics: dict[str, Any]

    def exit_code(self, fail_under: float | None = None, min_support: float | None = None) -> int:
        """Return 0 for a pass, 1 for a failure, and 3 when the outcome hangs on what was not measured."""
        codes = {FAILED for finding in self.findings if finding.rule == GATE_FAILED}
        if fail_under is not None:
            is_scored = any(check.outcome != "skipped" for check in self.checks)
            codes.add(_against(fail_under, *self.score_range) if is_scored else UNDECIDED)
        if min_support is not None:
            codes.add(_against(min_support, *support_range(self.metrics.get("support"))))
        if (fail_under is None and min_support is None) or "baseline" in self.metrics:
            codes.add(self._by_its_faults())
        if not set(SUPPORT_RULES.values()).isdisjoint(self.metrics.get("gates", ())) and "support" not in self.measured:
            codes.add(UNDECIDED)
        return FAILED if FAILED in codes else max(codes)

    def _by_its_faults(self) -> int:
        # A rule with a gate fails by that gate alone.
        gates = self.metrics.get("gates", {})
        is_gated = SUPPORT_RULES["contradicted"] in gates
        outcomes = {
            each.outcome
            for each in self.checks
            if not each.known and not (is_gated and each.type == "claims_supported")
        }
        errors = (each for each in self.findings if each.severity == "error" and not each.known)
        if "fail" in outcomes or any(each.rule not in gates for each in errors):
            return FAILED
        return UNDECIDED if "unscored" in outcomes else PASSED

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
        headline, *answers = headline_of(self)
        failures, findings = costliest_failures(self.checks), gravest_first(self.findings)
        return html_fragment(
            headline, answers=answers, dimensions=self.dimensions, failures=failures, findings=findings
        )


def _against(least: float, lowest: float, highest: float) -> int:
    if highest < least:
        return FAILED
    return UNDECIDED if lowest < least else PASSED


def headline_of(report: Report) -> list[str]:
    """Return the score, or why there is none; and then the answer to each of the two questions."""
    support, has_gold = report.metrics.get("support"), bool(report.signature.get("gold"))
    lines = [f"Score {report.score:.1f} / 100"]
    if not has_a_score(report):
        lines = ["No score: neither truth to the source nor coverage was measured"]
    elif report.counts.unscored:
        lines[0] += " (from {:.1f} to {:.1f}, as the unscored checks fall)".format(*report.score_range)
    if report.measured == ("support",) and support and support["unverified"]:
        lines[0] += f", with {support['unverified']:,} of {verdict_count(support):,} claims unverified"
    if any(finding.rule == "gold_unreviewed" for finding in report.findings):
        lines[0] += " against unreviewed gold"
    if "support" in report.signature:
        lines.append(f"True to the source? {support_in_words(support, report.signature)}")
    if "labels" in report.signature:
        lines += accuracy_in_words(report.metrics["accuracy"])
    coverage = report.dimensions.get("coverage")
    if not has_gold:
        lines.append("Complete? Not measured. With no gold, this says nothing of what was missed: pass --gold.")
    elif coverage and coverage.possible:
        lines.append(f"Complete? {coverage.earned:,g} of {coverage.possible:,g} gold facts were recovered.")
        if near := report.metrics.get("matching", {}).get("near_misses"):
            lines[-1] += f" Of the failures, {near:,} may be only in other words: pass --judge local to decide them."
    return lines


def has_a_score(report: Report) -> bool:
    """Return whether the score means anything. For a wiki with no gold it is of health."""
    return bool(report.measured) or "health" in report.metrics


def to_json(value: object) -> str:
    return indented_json(value).decode() + "\n"


def indented_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2)
