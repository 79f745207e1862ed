"""What the CI formats need of a check's report or of a validation, so that each has one renderer."""

from dataclasses import dataclass
from pathlib import Path

from kgeval.errors import place
from kgeval.model.output.report import Report, headline_of
from kgeval.model.output.results import SEVERITIES, CheckResult, Finding, Outcome, Severity
from kgeval.model.output.validation import FAIL_ON, Validation
from kgeval.reports.plain_text import counted, one_line


@dataclass(frozen=True)
class Case:
    """A check, a finding, or a shape that found nothing."""

    group: str
    name: str
    rule: str
    outcome: Outcome
    severity: Severity | None = None
    message: str = ""
    # As the user would open it, from where kgeval ran.
    path: str | None = None
    line: int | None = None

    @property
    def title(self) -> str:
        return self.rule if self.group == "findings" else self.name


@dataclass(frozen=True)
class Sheet:
    command: str
    headline: str
    # A small table of totals, with its header first.
    totals: list[tuple[str, ...]]
    cases: list[Case]
    # What stands under the headline.
    notes: tuple[str, ...] = ()

    @property
    def problems(self) -> list[Case]:
        """The cases that want attention, the gravest first."""
        return [case for severity in SEVERITIES for case in self.cases if case.severity == severity]


def check_sheet(report: Report, input: Path) -> Sheet:
    totals = [
        (name, f"{total.earned:g}", f"{total.possible:g}", str(total.unscored), str(total.skipped))
        for name, total in report.dimensions.items()
        if total.possible or total.unscored or total.skipped
    ]
    score, *answers = headline_of(report)
    return Sheet(
        "check",
        score,
        [("dimension", "earned", "possible", "unscored", "skipped"), *totals],
        [_check(each, input) for each in report.checks]
        + [_finding(each, ("error",), input) for each in report.findings if not each.known],
        tuple(answers),
    )


def validation_sheet(validation: Validation, input: Path, fail_on: str) -> Sheet:
    findings = [_finding(each, FAIL_ON[fail_on], input) for each in validation.findings]
    found = {case.rule for case in findings}
    clean = [
        Case("shapes", rule, rule, "pass" if count else "skipped", message="" if count else "It examined no node.")
        for rule, count in validation.shapes.items()
        if rule not in found
    ]
    totals = [(rule, str(count)) for rule, count in validation.shapes.items()]
    return Sheet("validate", validation_headline(validation), [("shape", "nodes examined"), *totals], findings + clean)


def validation_headline(validation: Validation) -> str:
    severities = [finding.severity for finding in validation.findings]
    nouns: dict[Severity, str] = {"error": "violation", "warning": "warning", "info": "note"}
    tally = ", ".join(counted(severities.count(each), noun) for each, noun in nouns.items() if each in severities)
    verdict = "Not valid" if "error" in severities else "Valid"
    return f"{verdict}: {tally}" if tally else verdict


def _check(check: CheckResult, input: Path) -> Case:
    severities: dict[Outcome, Severity] = {"fail": "error", "unscored": "warning"}
    name = f"{check.document} {check.id} ({check.type})"
    if check.known:
        return Case(check.dimension, name, check.type, "skipped", message=f"Known from the baseline. {check.message}")
    path = _path(check.file, input) or (_path(f"{check.document}.json", input) if input.is_dir() else None)
    severity = severities.get(check.outcome)
    return Case(check.dimension, name, check.type, check.outcome, severity, check.message, path, check.line)


def _finding(finding: Finding, failing: tuple[Severity, ...], input: Path) -> Case:
    where = place(finding.file or finding.document, finding.line)
    message = finding.message
    if finding.evidence:
        page = f" (page {finding.evidence.page})" if finding.evidence.page else ""
        message += f" The source{page} has: “{one_line(finding.evidence.text, 300)}”"
    return Case(
        "findings",
        " ".join(filter(None, (finding.rule, where, "" if finding.line else finding.focus or ""))),
        finding.rule,
        "fail" if finding.severity in failing else "pass",
        finding.severity,
        f"{finding.value}: {message}" if finding.value else message,
        _path(finding.file, input),
        finding.line,
    )


def _path(file: str | None, input: Path) -> str | None:
    path = input / file if input.is_dir() and file else input
    if not (path.is_file() or (file and path.is_symlink())):
        return file
    here, whole = Path.cwd(), path.parent.resolve() / path.name
    return (whole.relative_to(here) if whole.is_relative_to(here) else path).as_posix()
