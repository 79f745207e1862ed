"""`kgeval check`, as a function: tell what the input is, and hand it to the module for its kind."""

from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path
from typing import Literal, get_args

from msgspec.structs import replace

from kgeval.checks.baseline import against_baseline
from kgeval.errors import KgevalError, require_one_of
from kgeval.io.text import AnyPath, optional_path
from kgeval.judges.runner import JudgeRunner
from kgeval.language.values.dates import instant
from kgeval.model.answers import QuestionSet
from kgeval.model.exhibits import Exhibits
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report
from kgeval.model.output.results import Finding
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT, Parallelism, QueryLimits
from kgeval.pipeline.request import CheckRequest
from kgeval.read.registry import kind_of, read_gold
from kgeval.read.report import read_report
from kgeval.read.text2kgbench import is_ground_truth

Engine = Literal["pyshacl", "native"]

# The options that mean something for only some kinds of input. For any other they are refused, not ignored.
_OPTIONS = {
    "claims": ("docs", "doc", "tier", "only", "complete", "ontology", "export", "store"),
    "a wiki": ("docs", "ontology", "reingested", "answers", "thresholds", "gates", "export", "store"),
    "answers": (),
    "Text2KGBench": ("ontology", "ids"),
}
_UNREVIEWED = Finding(
    rule="gold_unreviewed",
    severity="warning",
    message="The gold is a draft that nobody has reviewed, so the score is only agreement with the runs that it "
    "came from.",
)


def check(
    input: AnyPath,
    gold: AnyPath | None = None,
    *,
    docs: AnyPath | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    complete: bool = False,
    ontology: AnyPath | None = None,
    ids: AnyPath | None = None,
    judge: str | JudgeSettings | None = None,
    reingested: AnyPath | None = None,
    answers: AnyPath | None = None,
    thresholds: Mapping[str, float] | None = None,
    gates: Mapping[str, float] | None = None,
    baseline: AnyPath | Report | None = None,
    export: AnyPath | None = None,
    store: AnyPath | None = None,
    source: str = DEFAULT_SOURCE,
    now: str | datetime | None = None,
    timeout: float = DEFAULT_TIME_LIMIT,
    allow_network: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    engine: Engine = "pyshacl",
    _exhibits: Exhibits | None = None,
) -> Report:
    """Score claims, a wiki or answers against a suite's gold; with no gold, check what needs none.

    The arguments are those of `kgeval check`. Raises KgevalError if the check can't be run.
    """
    require_one_of(engine, get_args(Engine), "engine")
    earlier = read_report(baseline) if baseline is not None else None
    request = CheckRequest(
        input=Path(input),
        gold=optional_path(gold),
        docs=optional_path(docs),
        doc=optional_path(doc),
        from_format=from_format,
        tier=tier,
        only=(only,) if isinstance(only, str) else tuple(only),
        complete=complete,
        ontology=optional_path(ontology),
        ids=optional_path(ids),
        reingested=optional_path(reingested),
        answers=optional_path(answers),
        thresholds=thresholds or {},
        gates=gates or {},
        export=optional_path(export),
        store=optional_path(store),
        source=source,
        now=None if now is None else instant(now),
        panel=JudgeRunner(judge if isinstance(judge, JudgeSettings) else JudgeSettings(judge)),
        limits=QueryLimits(timeout, allow_network),
        parallelism=Parallelism(workers, scheduler),
        native_shacl=engine == "native",
        exhibits=_exhibits,
    )
    report = _report(request)
    findings, metrics = (*request.panel.findings(), *report.findings), report.metrics | request.panel.metrics()
    report = replace(report, findings=findings, metrics=metrics)
    return against_baseline(report, earlier) if earlier else report


def _report(request: CheckRequest) -> Report:
    """Each kind's module is imported only for it, since most of one small check's time is imports."""
    if request.from_format == "text2kgbench" or (request.gold and is_ground_truth(request.gold)):
        from kgeval.pipeline.text2kgbench import check_text2kgbench

        return check_text2kgbench(_fitting(request, "Text2KGBench"))
    suite = read_gold(request.gold) if request.gold else None
    if isinstance(suite, QuestionSet):
        from kgeval.pipeline.answers import check_answers

        return check_answers(_fitting(request, "answers"), suite)
    if request.from_format in ("answers", "lm-kbc"):
        raise KgevalError("answers are graded against their items", "Pass --gold ITEMS.jsonl.")
    report = _of_a_wiki_or_claims(request, suite)
    unreviewed = suite.gold.unreviewed if isinstance(suite, Suite) else suite and suite.unreviewed
    return replace(report, findings=(_UNREVIEWED, *report.findings)) if unreviewed else report


def _of_a_wiki_or_claims(request: CheckRequest, suite: Suite | WikiSuite | None) -> Report:
    kind = kind_of(request.input, request.from_format or ("wiki" if isinstance(suite, WikiSuite) else None))
    if kind == "wiki" and not isinstance(suite, Suite):
        from kgeval.pipeline.wiki import check_wiki

        return check_wiki(_fitting(request, "a wiki"), suite)
    if kind != "wiki" and not isinstance(suite, WikiSuite):
        from kgeval.pipeline.claims import check_claims

        return check_claims(_fitting(request, "claims"), suite)
    problem = f"is read as {kind}, and the gold is not for that"
    raise KgevalError(problem, "Give gold of its kind, or --from.", request.input)


def _fitting(request: CheckRequest, kind: str) -> CheckRequest:
    for name in (name for names in _OPTIONS.values() for name in names):
        if getattr(request, name) and name not in _OPTIONS[kind]:
            flag = {"thresholds": "threshold", "gates": "gate"}.get(name, name)
            raise KgevalError(f"--{flag} does not apply to {kind}", "Leave it out.")
    return request
