"""Tell what an input and its gold are, and run the pipeline for that kind."""

from itertools import chain

from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.judges.runner import JudgeRunner
from kgeval.model.answers import QuestionSet
from kgeval.model.evaluation import Evaluation
from kgeval.model.gold.claims import Gold
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.results import Finding
from kgeval.pipeline.request import CheckRequest
from kgeval.read.harness_logs import harness_of
from kgeval.read.registry import ANSWER_KINDS, kind_of, read_gold
from kgeval.read.text2kgbench import is_ground_truth

# The options that mean something for only some kinds of input. For any other they are refused, not ignored.
_OPTIONS = {
    "claims": ("docs", "doc", "tier", "only", "complete", "ontology", "sample", "labels", "export", "store"),
    "a wiki": (
        "docs",
        "ontology",
        "reingested",
        "answers",
        "thresholds",
        "only",
        "sample",
        "labels",
        "export",
        "store",
    ),
    "answers": ("export",),
    "Text2KGBench": ("ontology", "ids"),
}

_UNREVIEWED = Finding(
    rule="gold_unreviewed",
    severity="warning",
    message="The gold is a draft that nobody has reviewed, so the score is only agreement with the runs that it "
    "came from.",
)


def run_pipeline(request: CheckRequest, judge: JudgeRunner | None = None) -> Evaluation:
    judge = judge or JudgeRunner(request.judge)
    evaluation = _of_its_kind(request, judge)
    gold, report = evaluation.gold, evaluation.report
    settings = gold.gold if isinstance(gold, Suite) else gold
    unreviewed = [_UNREVIEWED] if isinstance(settings, Gold | WikiSuite) and settings.unreviewed else []
    findings = (*judge.findings(), *unreviewed, *report.findings)
    return replace(evaluation, report=replace(report, findings=findings, metrics=report.metrics | judge.metrics()))


def _of_its_kind(request: CheckRequest, judge: JudgeRunner) -> Evaluation:
    # Each kind's module is imported only for it, since most of one small check's time is imports.
    if request.from_format == "text2kgbench" or (request.gold and is_ground_truth(request.gold)):
        from kgeval.pipeline.text2kgbench import evaluate_text2kgbench

        return evaluate_text2kgbench(_fitting(request, "Text2KGBench"), judge)
    gold = read_gold(request.gold) if request.gold else None
    if isinstance(gold, QuestionSet):
        from kgeval.pipeline.answers import evaluate_answers

        return evaluate_answers(_fitting(request, "answers"), gold, judge)
    if request.from_format in ANSWER_KINDS or harness_of(request.input):
        raise KgevalError("answers are graded against their items", "Pass --gold ITEMS.jsonl.")
    kind = kind_of(request.input, request.from_format or ("wiki" if isinstance(gold, WikiSuite) else None))
    if kind == "wiki" and not isinstance(gold, Suite):
        from kgeval.pipeline.wiki import evaluate_wiki

        return evaluate_wiki(_fitting(request, "a wiki"), gold, judge)
    if kind != "wiki" and not isinstance(gold, WikiSuite):
        from kgeval.pipeline.claims import evaluate_claims

        return evaluate_claims(_fitting(request, "claims"), gold, judge)
    problem = f"is read as {kind}, and the gold is not for that"
    raise KgevalError(problem, "Give gold of its kind, or --from.", request.input)


def _fitting(request: CheckRequest, kind: str) -> CheckRequest:
    for name in chain.from_iterable(_OPTIONS.values()):
        if getattr(request, name) and name not in _OPTIONS[kind]:
            flag = "threshold" if name == "thresholds" else name
            raise KgevalError(f"--{flag} does not apply to {kind}", "Leave it out.")
    return request
