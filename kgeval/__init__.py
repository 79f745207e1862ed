"""kgeval tells whether the knowledge that a language-model pipeline produced is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgeval.errors import KgevalError
from kgeval.version import __version__

if TYPE_CHECKING:
    from kgeval.evaluation.check import check
    from kgeval.model.report import Report
    from kgeval.model.results import CheckResult, Finding

__all__ = ["CheckResult", "Finding", "KgevalError", "Report", "__version__", "check"]

# Imported on first use, so that `kgeval --help` loads no RDF library.
_HOMES = {
    "CheckResult": "model.results",
    "Finding": "model.results",
    "Report": "model.report",
    "check": "evaluation.check",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgeval' has no attribute '{name}'")
    return getattr(import_module(f"kgeval.{_HOMES[name]}"), name)
