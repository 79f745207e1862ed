"""GitHub Actions annotations."""

from kgeval.reports.ci.sheet import Sheet
from kgeval.reports.plain_text import printable

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def render_github(sheet: Sheet) -> str:
    lines = []
    for case in sheet.problems:
        given = {"file": case.path, "line": case.line, "title": case.title}
        pairs = (f"{key}={printable(str(value)).translate(_PROPERTY)}" for key, value in given.items() if value)
        level = "notice" if case.severity == "info" else case.severity
        lines.append(f"::{level} {','.join(pairs)}::{printable(case.message).translate(_MESSAGE)}")
    return "\n".join([*lines, " | ".join((sheet.headline, *sheet.notes))]) + "\n"
