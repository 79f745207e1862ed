"""`kgeval check`, as a function."""

from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path

import msgspec

from kgeval.errors import KgevalError
from kgeval.evaluation.input_kinds import kind_of, read_gold
from kgeval.formats.text import AnyPath, optional_path
from kgeval.matching.judges.panel import Panel
from kgeval.model.answers import QuestionSet
from kgeval.model.judging import JudgeSettings
from kgeval.model.periods import instant
from kgeval.model.report import Report
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT, QueryLimits, Run
from kgeval.model.suite import Extensions
from kgeval.model.wiki_gold import WikiSuite


def check(
    input: AnyPath,
    gold: AnyPath | None = None,
    *,
    docs: AnyPath | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    judge: str | JudgeSettings | None = None,
    reingested: AnyPath | None = None,
    answers: AnyPath | None = None,
    thresholds: Mapping[str, float] | None = None,
    gates: Mapping[str, float] | None = None,
    export: AnyPath | None = None,
    store: AnyPath | None = None,
    source: str = DEFAULT_SOURCE,
    now: str | datetime | None = None,
    timeout: float = DEFAULT_TIME_LIMIT,
    allow_network: bool = False,
) -> Report:
    """Score claims or a wiki against a suite's gold; with no gold, check what needs none.

    The arguments are those of `kgeval check`. Raises KgevalError if the check can't be run.
    """
    path, folder, when = Path(input), optional_path(docs), instant(now)
    suite = read_gold(Path(gold)) if gold is not None else None
    panel = Panel(judge if isinstance(judge, JudgeSettings) else JudgeSettings(judge))
    if isinstance(suite, QuestionSet):
        from kgeval.evaluation.check_answers import check_answers

        if from_format and kind_of(path, from_format) != ("lm-kbc" if suite.is_lm_kbc else "answers"):
            raise KgevalError(f"is not gold for --from {from_format}", "Leave out --from.", gold)
        _refuse("answers", docs=docs, doc=doc, tier=tier, only=only, export=export, store=store, gate=gates)
        return _with_notes(check_answers(path, suite, panel), panel)
    if from_format in ("answers", "lm-kbc"):
        raise KgevalError("answers are graded against their items", "Pass --gold ITEMS.jsonl.")
    kind = "wiki" if isinstance(suite, WikiSuite) and not from_format else kind_of(path, from_format)
    if suite is not None and isinstance(suite, WikiSuite) != (kind == "wiki"):
        raise KgevalError(f"is read as {kind}, and the gold is not for that", "Give gold of its kind, or --from.", path)

    if kind == "wiki":
        from kgeval.checks.wiki.health import HealthSettings
        from kgeval.evaluation.check_wiki import check_wiki

        assert suite is None or isinstance(suite, WikiSuite)
        _refuse("a wiki", doc=doc, tier=tier, only=only)
        health = HealthSettings(when, thresholds or {}, gates or {})
        paths = {"reingested": reingested, "answers": answers, "export": export, "docs": docs}
        report = check_wiki(path, suite, health, panel, **{name: optional_path(each) for name, each in paths.items()})
    else:
        from kgeval.evaluation.check_claims import check_claims
        from kgeval.evaluation.claim_inputs import read_claim_inputs

        assert not isinstance(suite, WikiSuite)
        _refuse("claims", reingested=reingested, answers=answers, threshold=thresholds, gate=gates)
        inputs = read_claim_inputs(
            path, suite, folder, optional_path(doc), tier, [only] if isinstance(only, str) else only
        )
        report = check_claims(
            inputs, suite, Run(when), QueryLimits(timeout, allow_network), panel, optional_path(export)
        )

    if store is not None:
        from kgeval.evaluation.record_inputs import claim_records, wiki_records
        from kgeval.evaluation.store import load_records

        if isinstance(suite, WikiSuite) or kind == "wiki":
            records = wiki_records(
                path, folder or (suite.corpus if suite else None), suite.extensions if suite else Extensions()
            )
        else:
            records = claim_records(inputs, suite)
        load_records(records, Path(store), source, now)
    return _with_notes(report, panel)


def _with_notes(report: Report, panel: Panel) -> Report:
    findings, metrics = (*panel.findings(), *report.findings), report.metrics | panel.metrics()
    return msgspec.structs.replace(report, findings=findings, metrics=metrics)


def _refuse(kind: str, **options: object) -> None:
    for name in (name for name, value in options.items() if value):
        raise KgevalError(f"--{name} does not apply to {kind}", "Leave it out.")
