"""A report or a validation, in any format but its own JSON."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from kgeval.model.evaluation import Evaluation
from kgeval.model.output.report import Report
from kgeval.model.output.validation import Validation
from kgeval.reports.ci.github import render_github
from kgeval.reports.ci.junit import render_junit
from kgeval.reports.ci.markdown import render_markdown
from kgeval.reports.ci.sarif import render_sarif
from kgeval.reports.ci.sheet import Sheet, check_sheet, validation_sheet
from kgeval.reports.terminal.report import render_dry_run, render_report
from kgeval.reports.terminal.validation import render_validation

_log = logging.getLogger(__name__)
_FOR_CI: dict[str, Callable[[Sheet], str]] = {
    "junit": render_junit,
    "sarif": render_sarif,
    "github": render_github,
    "markdown": render_markdown,
}


def report_as(
    form: str, report: Report, input: Path, terminal: bool, everything: bool, evaluation: Evaluation | None = None
) -> str:
    """Return a report in a format. `input` is what was checked, so that CI formats can name its files."""
    if "dry_run" in report.metrics:
        return render_dry_run(report)
    if form == "html":
        from kgeval.reports.html.page import render_html

        return render_html(evaluation or Evaluation(report=report), report, input)
    if form in _FOR_CI:
        return _FOR_CI[form](check_sheet(report, input))
    return render_report(report, terminal, everything)


def validation_as(
    form: str, validation: Validation, inputs: Sequence[Path], fail_on: str, terminal: bool, everything: bool
) -> str:
    if form in _FOR_CI:
        return _FOR_CI[form](validation_sheet(validation, inputs, fail_on))
    if form == "html":
        from kgeval.reports.html.page import render_validation_html

        return render_validation_html(validation, inputs)
    if form == "turtle":
        # The report graph holds SHACL results only.
        for finding in validation.findings:
            if not finding.focus:
                _log.warning("%s: %s", finding.rule, finding.message)
        return validation.to_turtle()
    return render_validation(validation, terminal, everything)
