"""Grade a submission of claims, document by document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgeval.checks.claims.grader import ClaimsGrader, Graded
from kgeval.checks.claims.grading import DocumentTask, Rules
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.checks.shape_findings import unused_shapes
from kgeval.evaluation.claim_inputs import ClaimInputs
from kgeval.evaluation.export import write_export
from kgeval.evaluation.signature import signature
from kgeval.matching.guessing import triple_key
from kgeval.matching.judges.panel import Panel
from kgeval.model.judging import Docket
from kgeval.model.report import Counts, Report
from kgeval.model.results import Finding, points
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
        [*inputs.findings, *_once_each(graded), *_unused(graded)],
        Counts(documents=len(tasks), claims=inputs.count),
        signature(inputs.gold, inputs.documents.values(), suite.extensions if suite else Extensions(), panel.signature)
        | {"strict_anchors": rules.strict_anchors, "allow_grids": rules.allow_grids},
        _precision_and_recall(tasks, graded) if suite and suite.gold.complete else {},
    )


def _grade(grader: ClaimsGrader, work: Sequence[tuple[DocumentTask, Docket]]) -> list[Graded]:
    graded = []
    with progress("Checking", len(work)) as advance:
        for task, docket in work:
            graded.append(grader.grade(task, docket))
            advance(1)
    return graded


def _once_each(graded: Sequence[Graded]) -> Iterator[Finding]:
    """A graph with no documents is checked against each, and its repeats and conflicts are the same each time."""
    owners: dict[Finding, str | None] = {}
    for finding in (finding for each in graded for finding in each.findings):
        is_of_the_claims = finding.rule in ("duplicate_claim", "conflict")
        if (
            not is_of_the_claims
            or owners.setdefault(replace(finding, document=None), finding.document) == finding.document
        ):
            yield finding


def _precision_and_recall(tasks: Sequence[DocumentTask], graded: Sequence[Graded]) -> dict[str, float]:
    """Over distinct facts. One that stands in several documents is right if the gold of any has it."""
    claims = (claim for task in tasks if task.submission for claim in task.submission.claims)
    facts = {claim: (claim.file, triple_key(claim)) for claim in claims if not (claim.hypothesis or claim.negated)}
    right = {facts[claim] for each in graded for claim in each.stating_gold if claim in facts}
    checks = [result for each in graded for result in each.results if result.dimension == "coverage"]
    precision = len(right) / max(1, len(set(facts.values())))
    recall = sum(each.earned for each in checks) / max(1, sum(each.possible for each in checks))
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
    return {"precision": points(precision), "recall": points(recall), "f1": points(f1)}


def _unused(graded: Sequence[Graded]) -> Iterator[Finding]:
    by_file: dict[str, Counter[str]] = defaultdict(Counter)
    for each in graded:
        for (file, rule), count in each.examined.items():
            by_file[file][rule] += count
    for file, examined in by_file.items():
        yield from unused_shapes(examined, file)
