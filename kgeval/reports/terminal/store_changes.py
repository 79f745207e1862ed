"""What a load changed, for people."""

from rich.text import Text

from kgeval.model.output.changes import Loaded
from kgeval.reports.plain_text import counted
from kgeval.reports.terminal.console import to_text
from kgeval.reports.terminal.report import SHOWN, finding_lines


def render_load(loaded: Loaded, terminal: bool = False) -> str:
    changed = sum(bool(change.added or change.closed) for change in loaded.documents)
    where = f" {changed:,} of {counted(len(loaded.documents), 'document')} changed." if loaded.documents else ""
    headline = f"{loaded.added:,} added, {loaded.closed:,} closed, {loaded.unchanged:,} unchanged.{where}"
    return to_text([Text(headline, style="bold"), *finding_lines(loaded.findings, SHOWN)], terminal)
