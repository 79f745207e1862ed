"""`kgeval check`, as a function."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args

from msgspec.structs import replace

from kgeval.checks.baseline import against_baseline
from kgeval.checks.gates import with_gates
from kgeval.checks.labels import with_accuracy
from kgeval.errors import KgevalError, require_one_of
from kgeval.io.in_memory import Documents, Input
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.files import AnyPath, InMemory
from kgeval.model.gold.suite import Suite
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT
from kgeval.pipeline.evaluate import run_pipeline
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import digest
from kgeval.read.labels import read_labels
from kgeval.read.report import read_report
from kgeval.reports.export import write_export

Engine = Literal["pyshacl", "native"]


def check(
    input: Input,
    gold: Input | None = None,
    *,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    map: Mapping[str, str] | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    complete: bool = False,
    ontology: Input | None = None,
    ids: AnyPath | None = None,
    judge: str | JudgeSettings | None = None,
    reingested: Input | None = None,
    answers: Input | None = None,
    thresholds: Mapping[str, float] | None = None,
    gates: Mapping[str, float] | None = None,
    support: bool = True,
    sample: int | None = None,
    labels: AnyPath | None = None,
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
    _on_evaluation: Callable[[Evaluation], None] | None = None,
) -> Report:
    """Tell whether claims are true to their sources, and score claims, a wiki or answers against gold.

    The arguments are those of `kgeval check`. In place of a path, each input may be the value that its file would
    hold, and `docs` may be a dict of texts. Raises KgevalError if the check can't be run.
    """
    arguments = {name: value for name, value in locals().items() if not name.startswith("_")}
    # The command line needs the claims too, for an HTML report.
    evaluation = evaluate(**arguments, keep=Keep.CLAIMS if _on_evaluation else Keep.NOTHING)
    if _on_evaluation:
        _on_evaluation(evaluation)
    return evaluation.report


def evaluate(
    input: Input | InMemory,
    gold: Input | None = None,
    *,
    keep: Keep = Keep.NOTHING,
    baseline: AnyPath | Report | None = None,
    labels: AnyPath | None = None,
    **options: Any,
) -> Evaluation:
    """Run the pipeline once, write the export and the store that are asked for, and return the whole result."""
    earlier = read_report(baseline) if baseline is not None else None
    if options.get("export") is not None:
        keep |= Keep.GRAPH
    if options.get("store") is not None or labels is not None:
        keep |= Keep.CLAIMS
    rows = read_labels(Path(labels)) if labels is not None else []
    options["labels"] = {row.id: row.label for row in rows if row.label}
    request = CheckRequest.of(input, gold=gold, keep=keep, **options)
    require_one_of(request.engine, get_args(Engine), "engine")

    if request.sample is not None and (request.sample < 1 or not request.support):
        raise KgevalError("--sample says how many claims to verify", "Give 1 or more, and leave out --no-support.")

    evaluation = run_pipeline(request)
    report = evaluation.report
    if labels is not None:
        from kgeval.evidence.listing import claims_to_label

        report = with_accuracy(report, claims_to_label(evaluation.input), rows, Path(labels).name)
        report = replace(report, signature=report.signature | {"labels": digest(request.labels)})
    if earlier:
        report = against_baseline(report, earlier)
    if request.gates:
        shapes = evaluation.gold.extensions.shapes if isinstance(evaluation.gold, Suite) else ()
        report = with_gates(report, request.gates, shapes)

    if request.export is not None:
        write_export(Path(request.export), evaluation)
    if request.store is not None:
        from kgeval.api.store import load_assessed

        load_assessed(evaluation.input, Path(request.store), request.source, request.now)
    return replace(evaluation, report=report)
