"""Mark the failures that an earlier report had already, so that only new ones fail a run."""

import logging
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.io.text import read_text
from kgeval.model.files import AnyPath
from kgeval.model.output.report import GATE_FAILED, Report
from kgeval.model.output.results import CheckResult, Finding
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.model.output.validation import Validation

_log = logging.getLogger(__name__)


def against_baseline(report: Report, baseline: Report) -> Report:
    earlier = {check.key: check for check in baseline.checks}
    # Release 1.0 did not verify claims, so its reports can't tell which false ones are new.
    predates_support = "support" in report.signature and "support" not in baseline.signature
    checks = []
    for check in report.checks:
        is_excused = predates_support and check.dimension == "support" and check.outcome == "fail"
        is_known = is_excused or _is_known(check, earlier.get(check.key))
        checks.append(replace(check, known=True) if is_known else check)
    # Lines move whenever a claim is added, so a finding is known by what it is about.
    unclaimed = Counter(map(_subject, baseline.findings))
    findings = []
    for finding in report.findings:
        unclaimed[_subject(finding)] -= 1
        is_known = unclaimed[_subject(finding)] >= 0 and finding.rule != GATE_FAILED
        is_excused = predates_support and finding.rule in SUPPORT_RULES.values()
        findings.append(replace(finding, known=True) if is_known or is_excused else finding)
    if predates_support and any(each.rule in SUPPORT_RULES.values() for each in findings):
        _log.warning(
            "The baseline is from a kgeval that verified no claims, so false ones count as known. Record it again."
        )
    failures = [check for check in checks if check.outcome == "fail"]
    known = sum(check.known for check in failures)
    tally = {"known": known, "new": len(failures) - known}
    return replace(report, checks=tuple(checks), findings=tuple(findings), metrics=report.metrics | {"baseline": tally})


def _is_known(check: CheckResult, earlier: CheckResult | None) -> bool:
    if earlier is None or earlier.outcome != "fail" or check.outcome == "pass" or check.wanted != earlier.wanted:
        return False
    # These are shares of all the claims, and drift with their number. A new fault there is a new finding.
    if check.dimension in ("anchoring", "hygiene", "support"):
        return True
    return check.possible - check.earned <= earlier.possible - earlier.earned


def _subject(finding: Finding) -> tuple[str, str | None, str | None]:
    return finding.rule, finding.document, finding.value


def read_validation(given: AnyPath | Validation) -> Validation:
    if isinstance(given, Validation):
        return given
    try:
        return msgspec.json.decode(read_text(Path(given)), type=Validation)
    except (msgspec.MsgspecError, RecursionError) as error:
        remedy = "Make one with `kgeval validate --format json`."
        raise KgevalError(f"is not the report of a validation ({error})", remedy, given) from None


def known_from(baseline: Validation, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Yield the findings, with a mark on as many of each as the baseline had, in whatever file and at whatever line."""
    # A report from release 1.0 names neither constraints nor blank nodes.
    is_detailed = any(each.constraint for each in baseline.findings)

    def identity(finding: Finding) -> Hashable:
        details = (finding.constraint, finding.fingerprint) if is_detailed else ()
        return *_subject(finding), finding.severity, finding.focus, finding.path, details

    unclaimed = Counter(map(identity, baseline.findings))
    for finding in findings:
        unclaimed[identity(finding)] -= 1
        yield replace(finding, known=True) if unclaimed[identity(finding)] >= 0 else finding
