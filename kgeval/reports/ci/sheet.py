"""What the CI formats need of a check's report or of a validation, so that each has one renderer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from propcache import cached_property

from kgeval.errors import place
from kgeval.model.output.report import Report, headline_of
from kgeval.model.output.results import SEVERITIES, CheckResult, Finding, Outcome, Severity
from kgeval.model.output.support import SUPPORT_RULES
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
    # The points that it cost the score.
    cost: float = 0

    @property
    def file(self) -> str | None:
        """Its path, if there is such a file. A stored claim or a missing document has a name, but no file."""
        return self.path if self.path and _is_a_file(Path(self.path)) else None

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
    # What was given. A case that has no file of its own is shown there.
    inputs: Sequence[Path] = ()

    @cached_property
    def problems(self) -> list[Case]:
        """The cases that want attention: by severity, false claims first, then by cost and each rule's first."""
        seen: Counter[str] = Counter()
        ranked = []
        for case in self.cases:
            if case.severity:
                seen[case.rule] += 1
                is_of_form = case.rule not in SUPPORT_RULES.values()
                ranked.append(((SEVERITIES.index(case.severity), is_of_form, -case.cost, seen[case.rule]), case))
        return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]

    @cached_property
    def some_input(self) -> str | None:
        """A file of the input that exists."""
        files = (file for each in self.inputs for file in ([each] if each.is_file() else sorted(each.rglob("[!.]*"))))
        return next((_from_here(each) for each in files if each.is_file()), None)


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
        + [_finding(each, ("error",), [input]) for each in report.findings if not each.known],
        tuple(answers),
        [input],
    )


def validation_sheet(validation: Validation, inputs: Sequence[Path], fail_on: str) -> Sheet:
    findings = [_finding(each, FAIL_ON[fail_on], inputs) for each in validation.findings if not each.known]
    found = {case.rule for case in findings}
    clean = [
        Case("shapes", rule, rule, "pass" if count else "skipped", message="" if count else "It examined no node.")
        for rule, count in validation.shapes.items()
        if rule not in found
    ]
    clean += [Case("queries", name, name, "pass") for name in validation.queries if name not in found]
    return Sheet(
        "validate", validation_headline(validation), validation_totals(validation), findings + clean, (), inputs
    )


def validation_totals(validation: Validation) -> list[tuple[str, ...]]:
    """Return a table of the shapes and queries, with its header first."""
    results = Counter(finding.rule for finding in validation.findings)
    shapes = [(rule, f"{count:,}", f"{results[rule]:,}") for rule, count in validation.shapes.items()]
    queries = [(name, "", f"{results[name]:,}") for name in validation.queries]
    return [("shape or query" if queries else "shape", "nodes examined", "results"), *shapes, *queries]


def validation_headline(validation: Validation) -> str:
    severities = [finding.severity for finding in validation.findings if not finding.known]
    nouns: dict[Severity, str] = {"error": "violation", "warning": "warning", "info": "note"}
    tally = [counted(severities.count(each), noun) for each, noun in nouns.items() if each in severities]
    known = [finding.severity for finding in validation.findings if finding.known]
    if "error" in severities:
        verdict = "Not valid"
    elif not (validation.queries or any(validation.shapes.values())):
        verdict = "Nothing was examined"
    else:
        verdict = "No new violation" if "error" in known else "Valid"
    tally += [f"{len(known):,} known from the baseline"] if known else []
    return f"{verdict}: {', '.join(tally)}" if tally else verdict


def _check(check: CheckResult, input: Path) -> Case:
    severities: dict[Outcome, Severity] = {"fail": "error", "unscored": "warning"}
    name = f"{check.document} {check.id} ({check.type})"
    if check.known:
        return Case(check.dimension, name, check.type, "skipped", message=f"Known from the baseline. {check.message}")
    own = f"{check.document}.json"
    path = _path(check.file or (own if _is_a_file(input / own) else None), [input])
    cost = (check.possible - check.earned) * (check.weight or 0)
    severity = severities.get(check.outcome)
    return Case(check.dimension, name, check.type, check.outcome, severity, check.message, path, check.line, cost)


def _finding(finding: Finding, failing: tuple[Severity, ...], inputs: Sequence[Path]) -> Case:
    where = place(finding.file or finding.document, finding.line)
    message = finding.message
    if finding.constraint and finding.focus not in (finding.value, "[]") and not finding.document:
        message += f" Focus node: {finding.focus}."
    if finding.evidence:
        page = f" (page {finding.evidence.page})" if finding.evidence.page else ""
        message += f" The source{page} has: “{one_line(finding.evidence.text, 300)}”"
    return Case(
        "findings",
        " ".join(filter(None, (finding.rule, where, "" if finding.line else finding.focus or ""))),
        finding.rule,
        "fail" if finding.severity in failing else "pass",
        finding.severity,
        f"{finding.value}: {message}" if finding.value and finding.value != "[]" else message,
        _path(finding.file, inputs),
        finding.line,
    )


def _path(file: str | None, inputs: Sequence[Path]) -> str | None:
    """Return the path of a file that is named as it is inside an input, or by its own path."""
    if file is None:
        return _from_here(inputs[0]) if len(inputs) == 1 and inputs[0].is_file() else None
    inside = (each / file if each.is_dir() else each for each in inputs if each.is_dir() or each.name == file)
    for path in (*inside, Path(file), *(inputs if len(inputs) == 1 else ())):
        if _is_a_file(path):
            return _from_here(path)
    return file


def _from_here(path: Path) -> str:
    here, whole = Path.cwd(), path.parent.resolve() / path.name
    return (whole.relative_to(here) if whole.is_relative_to(here) else path).as_posix()


def _is_a_file(path: Path) -> bool:
    """A name from the input may be too long for a file."""
    try:
        return path.is_file() or path.is_symlink()
    except OSError:
        return False
