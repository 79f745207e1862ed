"""kgeval tells whether the knowledge that a language-model pipeline produced is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgeval.errors import KgevalError
from kgeval.version import __version__

if TYPE_CHECKING:
    from kgeval.api.cases import Case, cases
    from kgeval.api.check import check
    from kgeval.api.compare import compare
    from kgeval.api.explain import explain
    from kgeval.api.query import QuerySession, query
    from kgeval.api.store import export, load, retract
    from kgeval.api.validate import validate
    from kgeval.curation.draft import draft_gold
    from kgeval.curation.lint import lint_gold
    from kgeval.graph.sparql.results import QueryResult
    from kgeval.model.chat import ModelSettings
    from kgeval.model.judging import JudgeSettings
    from kgeval.model.output.changes import Loaded
    from kgeval.model.output.comparison import Comparison
    from kgeval.model.output.explanation import Explanation
    from kgeval.model.output.report import Report
    from kgeval.model.output.results import CheckResult, Finding
    from kgeval.model.output.validation import Validation
    from kgeval.questions.project import QuestionProject
    from kgeval.questions.summary import Summary
    from kgeval.runners.answers import run_answers
    from kgeval.runners.extract import run_extract
    from kgeval.runners.wiki import run_wiki

__all__ = [
    "Case",
    "CheckResult",
    "Comparison",
    "Explanation",
    "Finding",
    "JudgeSettings",
    "KgevalError",
    "Loaded",
    "ModelSettings",
    "QueryResult",
    "QuerySession",
    "QuestionProject",
    "Report",
    "Summary",
    "Validation",
    "__version__",
    "cases",
    "check",
    "compare",
    "draft_gold",
    "explain",
    "export",
    "lint_gold",
    "load",
    "query",
    "retract",
    "run_answers",
    "run_extract",
    "run_wiki",
    "validate",
]

# Imported on first use, so that `kgeval --help` loads no RDF library.
_HOMES = {
    "api.cases": ("Case", "cases"),
    "api.check": ("check",),
    "api.compare": ("compare",),
    "api.explain": ("explain",),
    "curation.draft": ("draft_gold",),
    "curation.lint": ("lint_gold",),
    "api.query": ("QuerySession", "query"),
    "runners.answers": ("run_answers",),
    "runners.extract": ("run_extract",),
    "runners.wiki": ("run_wiki",),
    "api.store": ("export", "load", "retract"),
    "api.validate": ("validate",),
    "graph.sparql.results": ("QueryResult",),
    "model.output.changes": ("Loaded",),
    "model.chat": ("ModelSettings",),
    "model.output.comparison": ("Comparison",),
    "model.output.explanation": ("Explanation",),
    "model.judging": ("JudgeSettings",),
    "model.output.report": ("Report",),
    "model.output.results": ("CheckResult", "Finding"),
    "model.output.validation": ("Validation",),
    "questions.project": ("QuestionProject",),
    "questions.summary": ("Summary",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"kgeval.{module}"), name)
    raise AttributeError(f"module 'kgeval' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
