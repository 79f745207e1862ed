"""A validation, for people."""

from rich.console import RenderableType
from rich.text import Text

from kgeval.model.grouping import grouped
from kgeval.model.output.results import gravest_first
from kgeval.model.output.validation import Validation
from kgeval.reports.ci.sheet import validation_headline, validation_totals
from kgeval.reports.plain_text import one_line
from kgeval.reports.terminal.console import to_text
from kgeval.reports.terminal.report import SHOWN, finding_lines
from kgeval.reports.terminal.text_table import text_table

_SHOWN_OF_A_FLOOD = 5


def render_validation(validation: Validation, terminal: bool = False, everything: bool = False) -> str:
    parts: list[RenderableType] = [
        Text(validation_headline(validation), style="bold red" if validation.exit_code() else "bold green")
    ]
    findings = [each for each in validation.findings if everything or not each.known]
    if everything or len(findings) <= 2 * SHOWN:
        parts += finding_lines(findings)
    else:
        for rule, own in grouped(gravest_first(findings), lambda each: each.rule).items():
            parts += finding_lines(own, _SHOWN_OF_A_FLOOD, title=f"{one_line(rule)}: {len(own):,}")
    header, *rows = validation_totals(validation)
    return to_text([*parts, ""], terminal) + text_table(header, rows, terminal)
