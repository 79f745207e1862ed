"""kgeval tells whether the knowledge that a language-model pipeline produced is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgeval.errors import KgevalError
from kgeval.version import __version__

if TYPE_CHECKING:
    from kgeval.evaluation.cases import Case, cases
    from kgeval.evaluation.check import check
    from kgeval.evaluation.compare import compare
    from kgeval.evaluation.explain import explain
    from kgeval.evaluation.gold_draft import draft_gold
    from kgeval.evaluation.gold_tools import lint_gold
    from kgeval.evaluation.query import QuerySession, query
    from kgeval.evaluation.run_answers import run_answers
    from kgeval.evaluation.run_extract import run_extract
    from kgeval.evaluation.run_wiki import run_wiki
    from kgeval.evaluation.store import export, load, retract
    from kgeval.evaluation.validate import validate
    from kgeval.graph.query_results import QueryResult
    from kgeval.model.changes import Loaded
    from kgeval.model.chat import ModelSettings
    from kgeval.model.comparison import Comparison
    from kgeval.model.explanation import Explanation
    from kgeval.model.judging import JudgeSettings
    from kgeval.model.report import Report
    from kgeval.model.results import CheckResult, Finding
    from kgeval.model.validation import Validation
    from kgeval.questions.project import QuestionProject
    from kgeval.questions.summary import Summary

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
    "evaluation.cases": ("Case", "cases"),
    "evaluation.check": ("check",),
    "evaluation.compare": ("compare",),
    "evaluation.explain": ("explain",),
    "evaluation.gold_draft": ("draft_gold",),
    "evaluation.gold_tools": ("lint_gold",),
    "evaluation.query": ("QuerySession", "query"),
    "evaluation.run_answers": ("run_answers",),
    "evaluation.run_extract": ("run_extract",),
    "evaluation.run_wiki": ("run_wiki",),
    "evaluation.store": ("export", "load", "retract"),
    "evaluation.validate": ("validate",),
    "graph.query_results": ("QueryResult",),
    "model.changes": ("Loaded",),
    "model.chat": ("ModelSettings",),
    "model.comparison": ("Comparison",),
    "model.explanation": ("Explanation",),
    "model.judging": ("JudgeSettings",),
    "model.report": ("Report",),
    "model.results": ("CheckResult", "Finding"),
    "model.validation": ("Validation",),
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
