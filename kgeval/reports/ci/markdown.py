"""Markdown, for a pull-request comment or a job summary."""

import re
from collections.abc import Sequence

from kgeval.errors import place
from kgeval.reports.ci.sheet import Sheet
from kgeval.reports.plain_text import counted, one_line

# A comment on GitHub holds 65,536 characters.
MOST_ROWS = 100
_LINKED = re.compile(r"@|:(?=//)|(?i:www)(?=\.)|#(?=\d)")


def render_markdown(sheet: Sheet) -> str:
    parts = [f"## kgeval {sheet.command}: {sheet.headline}", *sheet.notes, table(sheet.totals)]
    if problems := sheet.problems:
        rows = [(str(case.severity), case.title, place(case.path, case.line), case.message) for case in problems]
        parts.append(table([("severity", "what", "where", "message"), *rows]))
    return "\n\n".join(parts) + "\n"


def table(rows: Sequence[Sequence[str]], most: int = MOST_ROWS) -> str:
    """Return a Markdown table, whose header is the first row."""
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows[: most + 1]]
    lines.insert(1, "|" + "---|" * len(rows[0]))
    hidden = len(rows) - 1 - most
    return "\n".join(lines) + (f"\n\n… and {counted(hidden, 'more row')}." if hidden > 0 else "")


def escaped(text: str) -> str:
    """Return text that stays text: no markup, no link, and no @ that would notify someone."""
    marked = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text, 400))
    # A zero-width space breaks what GitHub would make a link of.
    return _LINKED.sub(r"\g<0>&#8203;", marked.replace("&", "&amp;").replace("<", "&lt;"))
