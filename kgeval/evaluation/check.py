"""`kgeval check`, as a function."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from kgeval.checks.baseline import against_baseline
from kgeval.errors import KgevalError
from kgeval.evaluation.input_kinds import kind_of, read_gold
from kgeval.formats.report import read_report
from kgeval.formats.text import AnyPath, optional_path
from kgeval.formats.text2kgbench import is_ground_truth
from kgeval.matching.judges.panel import Panel
from kgeval.model.answers import QuestionSet
from kgeval.model.claims import Claim
from kgeval.model.exhibits import Exhibits
from kgeval.model.judging import JudgeSettings
from kgeval.model.periods import instant
from kgeval.model.report import Report
from kgeval.model.results import Finding
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT, QueryLimits, Run
from kgeval.model.suite import Extensions, Suite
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
    exhibits: Exhibits | None = None,
) -> Report:
    """Score claims or a wiki against a suite's gold; with no gold, check what needs none.

    The arguments are those of `kgeval check`; `exhibits` is filled with what the HTML report shows.
    Raises KgevalError if the check can't be run.
    """
    path, folder, when = Path(input), optional_path(docs), instant(now)
    earlier = read_report(baseline) if baseline is not None else None
    panel = Panel(judge if isinstance(judge, JudgeSettings) else JudgeSettings(judge))
    if from_format == "text2kgbench" or (gold is not None and is_ground_truth(Path(gold))):
        from kgeval.evaluation.check_text2kgbench import check_text2kgbench

        if gold is None:
            raise KgevalError("Text2KGBench scores against its ground truth", "Pass --gold.")
        _refuse("Text2KGBench", docs=docs, doc=doc, only=only, export=export, store=store, judge=panel.signature)
        return _with_notes(
            check_text2kgbench(path, Path(gold), optional_path(ontology), optional_path(ids)), panel, earlier, False
        )
    _refuse("this input", ids=ids)
    suite = read_gold(Path(gold)) if gold is not None else None
    if complete and isinstance(suite, Suite):
        suite = msgspec.structs.replace(suite, gold=msgspec.structs.replace(suite.gold, complete=True))
    if isinstance(suite, QuestionSet):
        from kgeval.evaluation.check_answers import check_answers

        if from_format and kind_of(path, from_format) != ("lm-kbc" if suite.is_lm_kbc else "answers"):
            raise KgevalError(f"is not gold for --from {from_format}", "Leave out --from.", gold)
        _refuse("answers", docs=docs, doc=doc, tier=tier, only=only, export=export, store=store, gate=gates)
        return _with_notes(check_answers(path, suite, panel), panel, earlier, False)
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
        report = check_wiki(
            path, suite, health, panel, exhibits, **{name: optional_path(each) for name, each in paths.items()}
        )
        if ontology is not None:
            from kgeval.evaluation.record_inputs import wiki_claims

            report = _with_ontology(report, Path(ontology), wiki_claims(path))
    else:
        from kgeval.evaluation.check_claims import check_claims
        from kgeval.evaluation.claim_inputs import read_claim_inputs
        from kgeval.evaluation.exhibits import add_claims

        assert not isinstance(suite, WikiSuite)
        _refuse("claims", reingested=reingested, answers=answers, threshold=thresholds, gate=gates)
        inputs = read_claim_inputs(
            path, suite, folder, optional_path(doc), tier, [only] if isinstance(only, str) else only, from_format
        )
        report = check_claims(
            inputs, suite, Run(when), QueryLimits(timeout, allow_network), panel, optional_path(export)
        )
        if ontology is not None:
            report = _with_ontology(
                report, Path(ontology), {slug: each.claims for slug, each in inputs.submissions.items()}
            )
        if exhibits is not None:
            add_claims(exhibits, inputs, report)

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
    unreviewed = suite.unreviewed if isinstance(suite, WikiSuite) else bool(suite and suite.gold.unreviewed)
    return _with_notes(report, panel, earlier, unreviewed)


def _with_notes(report: Report, panel: Panel, baseline: Report | None, unreviewed: bool) -> Report:
    message = (
        "The gold is a draft that nobody has reviewed, so the score is only agreement with the runs that it came from."
    )
    draft = [Finding(rule="gold_unreviewed", severity="warning", message=message)] * unreviewed
    findings, metrics = (*draft, *panel.findings(), *report.findings), report.metrics | panel.metrics()
    report = msgspec.structs.replace(report, findings=findings, metrics=metrics)
    return against_baseline(report, baseline) if baseline else report


def _with_ontology(report: Report, path: Path, claims: Mapping[str, Sequence[Claim]]) -> Report:
    from kgeval.checks.ontology_fit import OntologyFit
    from kgeval.evaluation.ontologies import read_ontology
    from kgeval.matching.predicates import predicate_matcher

    fit = OntologyFit(read_ontology(path)[0], predicate_matcher(Extensions()))
    found = {
        msgspec.structs.replace(each, document=None): each
        for slug in claims
        for each in fit.findings(slug, claims[slug])
    }
    return msgspec.structs.replace(
        report, findings=tuple(sorted((*report.findings, *found.values()), key=lambda each: each.order))
    )


def _refuse(kind: str, **options: object) -> None:
    for name in (name for name, value in options.items() if value):
        raise KgevalError(f"--{name} does not apply to {kind}", "Leave it out.")
