"""Grade a submission of claims, document by document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from kgeval.checks.claims.grader import ClaimsGrader, Graded
from kgeval.checks.claims.grading import DocumentTask, Rules
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.checks.shape_findings import unused_shapes
from kgeval.evaluation.claim_inputs import ClaimInputs
from kgeval.evaluation.export import write_export
from kgeval.evaluation.signature import signature
from kgeval.matching.judges.panel import Panel
from kgeval.model.judging import Docket
from kgeval.model.report import Counts, Report
from kgeval.model.results import Finding
from kgeval.model.runs import QueryLimits, Run
from kgeval.model.suite import Extensions, Suite
from kgeval.progress import progress


def check_claims(
    inputs: ClaimInputs, suite: Suite | None, run: Run, limits: QueryLimits, panel: Panel, export: Path | None
) -> Report:
    rules = Rules(run, suite.gold.strict_anchors, suite.gold.allow_grids) if suite else Rules(run)
    tasks = [
        DocumentTask(slug, inputs.submissions.get(slug), inputs.documents.get(slug), (inputs.gold or {}).get(slug))
        for slug in inputs.slugs
    ]
    with ClaimsGrader(suite, rules, limits, exporting=export is not None) as grader:
        graded = _grade(grader, [(task, panel.docket()) for task in tasks])
        panel.hear(question for each in graded for question in each.questions)
        again = [index for index, each in enumerate(graded) if each.questions]
        regraded = _grade(grader, [(tasks[index], panel.docket(graded[index].questions)) for index in again])
    for index, each in zip(again, regraded, strict=True):
        graded[index] = each
    if export is not None:
        write_export(export, ((each.nquads, each.asks) for each in graded))
    return build_report(
        CLAIMS.reweighted(suite.gold.weights) if suite else CLAIMS,
        [result for each in graded for result in each.results],
        [*inputs.findings, *(finding for each in graded for finding in each.findings), *_unused(graded)],
        Counts(documents=len(tasks), claims=sum(len(each.claims) for each in inputs.submissions.values())),
        signature(inputs.gold, inputs.documents.values(), suite.extensions if suite else Extensions(), panel.signature)
        | {"strict_anchors": rules.strict_anchors, "allow_grids": rules.allow_grids},
    )


def _grade(grader: ClaimsGrader, work: Sequence[tuple[DocumentTask, Docket]]) -> list[Graded]:
    graded = []
    with progress("Checking", len(work)) as advance:
        for task, docket in work:
            graded.append(grader.grade(task, docket))
            advance(1)
    return graded


def _unused(graded: Sequence[Graded]) -> Iterator[Finding]:
    by_file: dict[str, Counter[str]] = defaultdict(Counter)
    for each in graded:
        for (file, rule), count in each.examined.items():
            by_file[file][rule] += count
    for file, examined in by_file.items():
        yield from unused_shapes(examined, file)
