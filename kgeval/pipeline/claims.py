"""The pipeline for claims: read, assess, align, judge, and give verdicts."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from kgeval.checks.claims.suite_rules import queries_by_document
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.checks.validation.ontology_fit import ontology_findings
from kgeval.errors import KgevalError
from kgeval.evidence.support.verify import sample_of
from kgeval.judges.runner import JudgeRunner
from kgeval.language.values.dates import instant
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.model.output.report import Counts
from kgeval.model.output.support import support_metrics
from kgeval.model.runs import Parallelism, QueryLimits, Run
from kgeval.model.tasks import Rules
from kgeval.pipeline.assessed import assessed_claims
from kgeval.pipeline.grading import DocumentGrader, Setup
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import digest, signature
from kgeval.pipeline.totals import Totals
from kgeval.read.claims.inputs import read_claim_inputs


def evaluate_claims(request: CheckRequest, suite: Suite | None, judge: JudgeRunner) -> Evaluation:
    with DocumentGrader(Parallelism(request.workers, request.scheduler), judge) as grader:
        if not (request.only or request.tier):
            grader.expect(request.input)
        return _evaluate(request, suite, judge, grader)


def _evaluate(request: CheckRequest, suite: Suite | None, judge: JudgeRunner, grader: DocumentGrader) -> Evaluation:
    if request.complete:
        if suite is None:
            raise KgevalError("--complete says that the gold lists every fact", "Pass --gold too.")
        suite = replace(suite, gold=replace(suite.gold, complete=True))
    extensions = suite.extensions if suite else Extensions()
    scheme = CLAIMS.reweighted(suite.gold.weights) if suite else CLAIMS
    rules = Rules(
        strict_anchors=bool(suite and suite.gold.strict_anchors),
        allow_grids=bool(suite and suite.gold.allow_grids),
        engine=request.engine,
        support=request.support,
        support_counts=scheme.weights["support"] > 0,
        judge_kinds=judge.kinds,
        judge_reads_sections=judge.reads_sections,
        labels=dict(request.labels or {}),
    )
    inputs = read_claim_inputs(
        request.input, suite, request.docs, request.doc, request.tier, request.only, request.from_format
    )
    outside = ontology_findings(request.ontology, {slug: each.claims for slug, each in inputs.submissions.items()})

    sizes, all_tasks = inputs.sizes(inputs.slugs), partial(inputs.tasks, inputs.slugs)
    tasks = all_tasks() if request.sample is None else sample_of(all_tasks, request.sample)
    queries, is_complete = queries_by_document(suite) if suite else {}, bool(suite and suite.gold.complete)
    limits = QueryLimits(request.timeout, request.allow_network)
    setup = Setup(extensions, queries, is_complete, rules, Run(instant(request.now)), limits, request.keep)
    totals = Totals()
    # Leaving this stops the workers, before the report is put together.
    with grader:
        for slug, graded in zip(sizes, grader.graded(setup, tasks, sizes, bool(inputs.corpus)), strict=True):
            totals.add(slug, graded)
            if is_complete and slug in inputs.submissions:
                totals.add_facts(inputs.submissions[slug].claims, graded)

    metrics: dict[str, Any] = totals.precision_and_recall() if is_complete else {}
    if suite and not judge.kinds:
        metrics["matching"] = {"near_misses": sum(result.near_miss for result in totals.results)}
    if rules.support:
        metrics["support"] = support_metrics(totals.verdicts, is_sample=request.sample is not None)
    report = build_report(
        scheme,
        totals.results,
        [*inputs.findings, *totals.findings, *totals.unused_shapes(), *outside],
        Counts(documents=len(sizes), claims=inputs.count),
        signature(inputs.gold, inputs.documents.values(), extensions, judge.signature)
        | {"strict_anchors": rules.strict_anchors, "allow_grids": rules.allow_grids}
        | {"support": rules.support, "sample": request.sample}
        | (
            {"sources": digest([each.sha256 for each in inputs.corpus])}
            if len(inputs.corpus) > len(inputs.documents)
            else {}
        ),
        metrics,
    )
    return Evaluation(
        report=report,
        gold=suite,
        input=assessed_claims(inputs, extensions, rules, totals.claims if Keep.CLAIMS in request.keep else None),
        alignments=totals.alignments,
        judged=grader.judged,
        asks=totals.asks,
        nquads=totals.nquads,
    )
