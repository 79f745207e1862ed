"""Mark the failures that an earlier report had already, so that only new ones fail a run."""

from collections import Counter

from msgspec.structs import replace

from kgeval.model.output.report import GATE_FAILED, Report
from kgeval.model.output.results import CheckResult, Finding


def against_baseline(report: Report, baseline: Report) -> Report:
    earlier = {check.key: check for check in baseline.checks}
    checks = tuple(
        replace(check, known=True) if _is_known(check, earlier.get(check.key)) else check for check in report.checks
    )
    # Lines move whenever a claim is added, so a finding is known by what it is about.
    unclaimed = Counter(map(_subject, baseline.findings))
    findings = []
    for finding in report.findings:
        unclaimed[_subject(finding)] -= 1
        is_known = unclaimed[_subject(finding)] >= 0 and finding.rule != GATE_FAILED
        findings.append(replace(finding, known=True) if is_known else finding)
    failures = [check for check in checks if check.outcome == "fail"]
    known = sum(check.known for check in failures)
    tally = {"known": known, "new": len(failures) - known}
    return replace(report, checks=checks, findings=tuple(findings), metrics=report.metrics | {"baseline": tally})


def _is_known(check: CheckResult, earlier: CheckResult | None) -> bool:
    if earlier is None or earlier.outcome != "fail" or check.outcome == "pass" or check.wanted != earlier.wanted:
        return False
    # These are shares of all the claims, and drift with their number. A new fault there is a new finding.
    if check.dimension in ("anchoring", "hygiene", "support"):
        return True
    return check.possible - check.earned <= earlier.possible - earlier.earned


def _subject(finding: Finding) -> tuple[str, str | None, str | None]:
    return finding.rule, finding.document, finding.value
