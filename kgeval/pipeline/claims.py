"""The pipeline for claims: read, assess, align, judge, and give verdicts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from kgeval.align.claims.items import align_claims
from kgeval.checks.claims.grader import Graded
from kgeval.checks.ontology_fit import ontology_findings
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.checks.shape_findings import unused_shapes
from kgeval.errors import KgevalError
from kgeval.evidence.assessment import assess
from kgeval.evidence.support.verify import sample_of
from kgeval.judges.runner import JudgeRunner
from kgeval.language.keys import triple_key
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.model.judging import Judged
from kgeval.model.output.report import Counts
from kgeval.model.output.results import Finding, points
from kgeval.model.output.support import support_metrics
from kgeval.model.runs import Parallelism, QueryLimits, Run
from kgeval.model.tasks import AlignedDocument, DocumentTask, Rules
from kgeval.pipeline.assessed import assessed_claims
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.shards import Setup, Shards
from kgeval.pipeline.signature import digest, signature
from kgeval.read.claims.inputs import read_claim_inputs


def evaluate_claims(request: CheckRequest, suite: Suite | None, judge: JudgeRunner) -> Evaluation:
    if request.complete:
        if suite is None:
            raise KgevalError("--complete says that the gold lists every fact", "Pass --gold too.")
        suite = replace(suite, gold=replace(suite.gold, complete=True))
    extensions = suite.extensions if suite else Extensions()
    scheme = CLAIMS.reweighted(suite.gold.weights) if suite else CLAIMS
    rules = Rules(
        strict_anchors=bool(suite and suite.gold.strict_anchors),
        allow_grids=bool(suite and suite.gold.allow_grids),
        native_shacl=request.engine == "native",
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

    tasks = inputs.tasks(inputs.slugs)
    if request.sample is not None:
        tasks = sample_of(tasks, request.sample)
    limits = QueryLimits(request.timeout, request.allow_network)
    setup = Setup(suite, rules, Run(instant(request.now)), limits, request.keep)
    graded, judged = _graded(tasks, setup, Parallelism(request.workers, request.scheduler), judge)

    metrics: dict[str, Any] = _precision_and_recall(tasks, graded) if suite and suite.gold.complete else {}
    if suite and not judge.kinds:
        metrics["matching"] = {"near_misses": sum(result.near_miss for each in graded for result in each.results)}
    if rules.support:
        verdicts: Counter[str] = Counter()
        for each in graded:
            verdicts.update(each.verdicts)
        metrics["support"] = support_metrics(verdicts, is_sample=request.sample is not None)
    report = build_report(
        scheme,
        [result for each in graded for result in each.results],
        [*inputs.findings, *_once_each(graded), *_unused(graded), *outside],
        Counts(documents=len(tasks), claims=inputs.count),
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
    known = {task.slug: each.claims for task, each in zip(tasks, graded, strict=True)}
    return Evaluation(
        report=report,
        gold=suite,
        input=assessed_claims(inputs, extensions, rules, known if Keep.CLAIMS in request.keep else None),
        alignments={key: item for each in graded for key, item in each.alignments.items()},
        judged=judged,
        asks=tuple(row for each in graded for row in each.asks),
        nquads=tuple(each.nquads for each in graded if each.nquads),
    )


def _graded(
    tasks: Sequence[DocumentTask], setup: Setup, parallelism: Parallelism, judge: JudgeRunner
) -> tuple[list[Graded], Judged]:
    """Take each document as far as it can go without the judge; then ask the judge once, and finish the rest."""
    with Shards(setup, parallelism) as shards:
        started = shards.map(_start, [(task, task) for task in tasks])
        waiting = [each for each in started if isinstance(each, AlignedDocument)]
        judged = judge.ask_all((asked for each in waiting for asked in each.requests()), setup.rules.support)
        jobs = [(each.task, (each, judged.only(each.requests()))) for each in waiting]
        finished = iter(shards.map(_finish, jobs))
    return [each if isinstance(each, Graded) else next(finished) for each in started], judged


def _start(setup: Setup, tasks: Iterable[DocumentTask]) -> Iterator[Graded | AlignedDocument]:
    predicates = predicate_matcher(setup.suite.extensions if setup.suite else Extensions())
    with setup.grader() as grader:
        for task in tasks:
            claims = assess(task, predicates, setup.rules)
            alignments = align_claims(task, claims, predicates, setup.rules, explain=Keep.ALIGNMENTS in setup.keep)
            aligned = AlignedDocument(task, claims, alignments)
            yield aligned if any(aligned.requests()) else grader.grade(aligned, Judged())


def _finish(setup: Setup, documents: Iterable[tuple[AlignedDocument, Judged]]) -> Iterator[Graded]:
    with setup.grader() as grader:
        for aligned, judged in documents:
            yield grader.grade(aligned, judged)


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


def _precision_and_recall(tasks: Sequence[DocumentTask], graded: Sequence[Graded]) -> dict[str, Any]:
    """Over distinct facts. One that stands in several documents is right if the gold of any has it."""
    claims = (claim for task in tasks if task.submission for claim in task.submission.claims)
    facts = {claim: (claim.file, triple_key(claim)) for claim in claims if claim.is_fact and not claim.text}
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
