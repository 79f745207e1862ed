"""A report or a validation, in any format but its own JSON."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kgeval.model.evaluation import Evaluation
from kgeval.model.output.report import Report
from kgeval.model.output.validation import Validation
from kgeval.reports.ci.github import render_github
from kgeval.reports.ci.junit import render_junit
from kgeval.reports.ci.markdown import render_markdown
from kgeval.reports.ci.sarif import render_sarif
from kgeval.reports.ci.sheet import Sheet, check_sheet, validation_sheet
from kgeval.reports.html.details import ReportDetails, details_of
from kgeval.reports.terminal.report import render_dry_run, render_report
from kgeval.reports.terminal.validation import render_validation

_log = logging.getLogger(__name__)
_FOR_CI: dict[str, Callable[[Sheet], str]] = {
    "junit": render_junit,
    "sarif": render_sarif,
    "github": render_github,
    "markdown": render_markdown,
}


@dataclass(frozen=True)
class Rendering:
    form: str
    # What was checked, so that CI formats can name its files.
    input: Path
    terminal: bool = False
    everything: bool = False

    def report(self, report: Report, evaluation: Evaluation | None = None) -> str:
        if "dry_run" in report.metrics:
            return render_dry_run(report)
        if self.form == "html":
            from kgeval.reports.html.page import render_html

            return render_html(report, details_of(evaluation) if evaluation else ReportDetails())
        if self.form in _FOR_CI:
            return _FOR_CI[self.form](check_sheet(report, self.input))
        return render_report(report, self.terminal, self.everything)

    def validation(self, validation: Validation, fail_on: str) -> str:
        if self.form in _FOR_CI:
            return _FOR_CI[self.form](validation_sheet(validation, self.input, fail_on))
        if self.form == "turtle":
            # The report graph holds SHACL results only.
            for finding in (finding for finding in validation.findings if not finding.focus):
                _log.warning("%s: %s", finding.rule, finding.message)
            return validation.to_turtle()
        return render_validation(validation, self.terminal, self.everything)
