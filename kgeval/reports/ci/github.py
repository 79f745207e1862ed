"""GitHub Actions annotations."""

from collections import Counter

from kgeval.reports.ci.sheet import Sheet
from kgeval.reports.plain_text import printable

# What a step of GitHub Actions keeps.
_MOST_SHOWN, _LONGEST = 10, 4096
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def render_github(sheet: Sheet) -> str:
    lines = []
    for case in sheet.problems:
        given = {"file": case.file, "line": case.file and case.line, "title": case.title}
        pairs = (f"{key}={printable(str(value)).translate(_PROPERTY)}" for key, value in given.items() if value)
        level = "notice" if case.severity == "info" else case.severity
        lines.append(f"::{level} {','.join(pairs)}::{printable(case.message[:_LONGEST]).translate(_MESSAGE)}")
    hidden = sum(max(0, count - _MOST_SHOWN) for count in Counter(case.severity for case in sheet.problems).values())
    cut = [f"GitHub shows {_MOST_SHOWN} annotations of each level; {hidden:,} more are only in this log."] * bool(
        hidden
    )
    return "\n".join([*lines, " | ".join((sheet.headline, *sheet.notes, *cut))]) + "\n"
