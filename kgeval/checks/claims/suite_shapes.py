"""A suite's own shapes. This is imported only for a suite that has some, since pySHACL is slow to load."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.checks.validation.shape_findings import locate
from kgeval.graph.rdflib_graphs import GraphNodes, to_rdflib
from kgeval.graph.shacl.runner import ShapeRunner
from kgeval.graph.shacl.shapes import Shapes
from kgeval.graph.worker import TimeLimitError
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.results import Finding


class SuiteShapes:
    def __init__(self, sources: Sequence[SourceFile], runner: ShapeRunner) -> None:
        self._files = {f"shapes/{source.path.name}": Shapes([source]) for source in sources}
        self._runner = runner

    def check(self, grading: Grading) -> Counter[tuple[str, str]]:
        """Record one check for each file of shapes, and return the nodes examined, by file and shape."""
        examined: Counter[tuple[str, str]] = Counter()
        view = to_rdflib(grading.graph.view())
        for file, shapes in self._files.items():
            name = CheckName(Path(file).stem, "suite_shape", "hygiene")
            try:
                conformance = self._runner.validate(shapes, view)
            except TimeLimitError as error:
                _leave_unscored(grading, name, file, error)
                continue
            findings = [locate(result, GraphNodes(view)).finding for result in conformance.results]
            grading.findings += (replace(finding, document=grading.task.slug) for finding in findings)
            broken = sorted({finding.rule for finding in findings if finding.severity == "error"})
            failure = f"The claims violate {', '.join(broken)}." if broken else None
            grading.record(name, failure if failure or grading.says_something else grading.no_claims_message)
            examined.update({(file, rule): count for rule, count in conformance.examined.items()})
        return examined


def _leave_unscored(grading: Grading, name: CheckName, file: str, error: TimeLimitError) -> None:
    message = f"In {file}, {error.advice}"
    grading.score(name, "unscored", 0, 0, message)
    grading.results[-1] = replace(grading.results[-1], at_stake=1)
    grading.findings.append(
        Finding(rule="shape_timed_out", severity="warning", document=grading.task.slug, message=message)
    )
