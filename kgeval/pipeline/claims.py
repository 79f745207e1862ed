"""Grade a submission of claims, document by document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgeval.api.store import load_records
from kgeval.checks.claims.grader import Graded
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.checks.shape_findings import unused_shapes
from kgeval.errors import KgevalError
from kgeval.language.keys import triple_key
from kgeval.language.values.dates import instant
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.model.output.report import Counts, Report
from kgeval.model.output.results import Finding, points
from kgeval.model.runs import Run
from kgeval.model.tasks import DocumentTask, Rules
from kgeval.pipeline.records import claim_records
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.shards import Setup, graders
from kgeval.pipeline.signature import signature
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.reports.export import write_export
from kgeval.reports.html.details import add_claims


def check_claims(request: CheckRequest, suite: Suite | None) -> Report:
    if request.complete:
        if suite is None:
            raise KgevalError("--complete says that the gold lists every fact", "Pass --gold too.")
        suite = replace(suite, gold=replace(suite.gold, complete=True))
    inputs = read_claim_inputs(
        request.input, suite, request.docs, request.doc, request.tier, request.only, request.from_format
    )
    rules = Rules.of(suite, Run(instant(request.now)), request.native_shacl)
    tasks = [inputs.task(slug) for slug in inputs.slugs]
    outside = request.ontology_findings({slug: each.claims for slug, each in inputs.submissions.items()})
    graded = _grade(tasks, Setup(suite, rules, request.limits, exporting=request.export is not None), request)
    extensions, judge = suite.extensions if suite else Extensions(), request.panel.signature
    report = build_report(
        CLAIMS.reweighted(suite.gold.weights) if suite else CLAIMS,
        [result for each in graded for result in each.results],
        [*inputs.findings, *_once_each(graded), *_unused(graded), *outside],
        Counts(documents=len(tasks), claims=inputs.count),
        signature(inputs.gold, inputs.documents.values(), extensions, judge)
        | {"strict_anchors": rules.strict_anchors, "allow_grids": rules.allow_grids},
        _precision_and_recall(tasks, graded) if suite and suite.gold.complete else {},
    )
    if request.export is not None:
        write_export(request.export, ((each.nquads, each.asks) for each in graded))
    if request.exhibits is not None:
        add_claims(request.exhibits, inputs, report)
    if request.store is not None:
        load_records(claim_records(inputs, suite), request.store, request.source, request.now)
    return report


def _grade(tasks: Sequence[DocumentTask], setup: Setup, request: CheckRequest) -> list[Graded]:
    """Documents that left questions for the judge are graded again, with its rulings."""
    panel = request.panel
    with graders(setup, request.parallelism) as grade:
        graded = grade([(task, panel.docket()) for task in tasks])
        panel.hear(question for each in graded for question in each.questions)
        again = [index for index, each in enumerate(graded) if each.questions]
        regraded = grade([(tasks[index], panel.docket(graded[index].questions)) for index in again])
    for index, each in zip(again, regraded, strict=True):
        graded[index] = each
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
