"""A validation, for people."""

from collections import Counter

from rich.text import Text

from kgeval.model.output.validation import Validation
from kgeval.reports.ci.sheet import validation_headline
from kgeval.reports.terminal.console import to_text
from kgeval.reports.terminal.report import SHOWN, finding_lines
from kgeval.reports.terminal.text_table import text_table


def render_validation(validation: Validation, terminal: bool = False, everything: bool = False) -> str:
    results = Counter(finding.rule for finding in validation.findings)
    rows = [(rule, f"{count:,}", f"{results[rule]:,}") for rule, count in validation.shapes.items()]
    parts = [
        Text(validation_headline(validation), style="bold red" if validation.exit_code() else "bold green"),
        *finding_lines(validation.findings, None if everything else 2 * SHOWN),
        "",
    ]
    return to_text(parts, terminal) + text_table(("shape", "nodes examined", "results"), rows, terminal)
