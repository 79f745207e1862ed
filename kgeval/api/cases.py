"""A suite's checks as test cases, for pytest."""

import unittest
from dataclasses import dataclass, field
from typing import Any

from kgeval.api.explain import Explainer
from kgeval.io.in_memory import Input
from kgeval.model.output.results import CheckResult
from kgeval.reports.explanation import render_explanations


@dataclass(frozen=True)
class Case:
    result: CheckResult
    _explainer: Explainer = field(repr=False)

    def verify(self) -> None:
        """Fail with the check's explanation, unless it passed or was skipped."""
        __tracebackhide__ = True
        if self.result.outcome == "skipped":
            raise unittest.SkipTest(self.result.message)
        if self.result.outcome != "pass":
            raise AssertionError(render_explanations([self._explainer.explain(self.result)]))

    def __str__(self) -> str:
        return f"{self.result.document}/{self.result.id}/{self.result.type}"

    __repr__ = __str__


def cases(input: Input, gold: Input, **options: Any) -> list[Case]:
    """One case for each check. The options are those of `check`."""
    explainer = Explainer(input, gold, **options)
    return [Case(result, explainer) for result in explainer.report.checks]
