"""The formats that `check` and `validate` share."""

from collections.abc import Callable

from kgeval.reports.github import render_github
from kgeval.reports.junit import render_junit
from kgeval.reports.markdown import render_markdown
from kgeval.reports.problems import Sheet
from kgeval.reports.sarif import render_sarif

CI_RENDERERS: dict[str, Callable[[Sheet], str]] = {
    "junit": render_junit,
    "sarif": render_sarif,
    "github": render_github,
    "markdown": render_markdown,
}
