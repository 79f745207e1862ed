"""kgeval tells whether the knowledge that a language-model pipeline produced is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgeval.errors import KgevalError as KgevalError
from kgeval.version import __version__ as __version__

if TYPE_CHECKING:
    from kgeval.api.cases import Case as Case
    from kgeval.api.cases import cases as cases
    from kgeval.api.check import check as check
    from kgeval.api.compare import compare as compare
    from kgeval.api.diff import diff as diff
    from kgeval.api.explain import explain as explain
    from kgeval.api.query import QuerySession as QuerySession
    from kgeval.api.query import query as query
    from kgeval.api.review import Review as Review
    from kgeval.api.review import review as review
    from kgeval.api.store import export as export
    from kgeval.api.store import load as load
    from kgeval.api.store import retract as retract
    from kgeval.api.validate import validate as validate
    from kgeval.curation.draft import draft_gold as draft_gold
    from kgeval.curation.lint import lint_gold as lint_gold
    from kgeval.graph.sparql.results import QueryResult as QueryResult
    from kgeval.model.chat import ModelSettings as ModelSettings
    from kgeval.model.judging import JudgeSettings as JudgeSettings
    from kgeval.model.output.changes import Loaded as Loaded
    from kgeval.model.output.comparison import Comparison as Comparison
    from kgeval.model.output.diff import Diff as Diff
    from kgeval.model.output.explanation import Explanation as Explanation
    from kgeval.model.output.report import Report as Report
    from kgeval.model.output.results import CheckResult as CheckResult
    from kgeval.model.output.results import Finding as Finding
    from kgeval.model.output.validation import Validation as Validation
    from kgeval.questions.project import QuestionProject as QuestionProject
    from kgeval.questions.summary import Summary as Summary
    from kgeval.runners.answers import run_answers as run_answers
    from kgeval.runners.extract import run_extract as run_extract
    from kgeval.runners.wiki import run_wiki as run_wiki

# Imported on first use, so that `kgeval --help` loads no RDF library.
_HOMES = {
    "api.cases": ("Case", "cases"),
    "api.check": ("check",),
    "api.compare": ("compare",),
    "api.diff": ("diff",),
    "api.review": ("Review", "review"),
    "model.output.diff": ("Diff",),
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
# Type checkers can't read a computed list, and go by the imports above.
if not TYPE_CHECKING:
    __all__ = sorted(["KgevalError", "__version__", *(name for names in _HOMES.values() for name in names)])

    def __dir__() -> list[str]:
        return __all__


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"kgeval.{module}"), name)
    raise AttributeError(f"module 'kgeval' has no attribute '{name}'")
