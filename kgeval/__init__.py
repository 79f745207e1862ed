"""kgeval tells whether the knowledge that a language-model pipeline produced is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgeval.errors import KgevalError
from kgeval.version import __version__

if TYPE_CHECKING:
    from kgeval.evaluation.check import check
    from kgeval.evaluation.query import QuerySession, query
    from kgeval.evaluation.run_answers import run_answers
    from kgeval.evaluation.run_wiki import run_wiki
    from kgeval.evaluation.store import export, load, retract
    from kgeval.evaluation.validate import validate
    from kgeval.graph.answers import Answer
    from kgeval.model.judging import JudgeSettings
    from kgeval.model.report import Report
    from kgeval.model.results import CheckResult, Finding
    from kgeval.model.validation import Validation

__all__ = [
    "Answer",
    "CheckResult",
    "Finding",
    "JudgeSettings",
    "KgevalError",
    "QuerySession",
    "Report",
    "Validation",
    "__version__",
    "check",
    "export",
    "load",
    "query",
    "retract",
    "run_answers",
    "run_wiki",
    "validate",
]

# Imported on first use, so that `kgeval --help` loads no RDF library.
_HOMES = {
    "evaluation.check": ("check",),
    "evaluation.query": ("QuerySession", "query"),
    "evaluation.run_answers": ("run_answers",),
    "evaluation.run_wiki": ("run_wiki",),
    "evaluation.store": ("export", "load", "retract"),
    "evaluation.validate": ("validate",),
    "graph.answers": ("Answer",),
    "model.judging": ("JudgeSettings",),
    "model.report": ("Report",),
    "model.results": ("CheckResult", "Finding"),
    "model.validation": ("Validation",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"kgeval.{module}"), name)
    raise AttributeError(f"module 'kgeval' has no attribute '{name}'")
