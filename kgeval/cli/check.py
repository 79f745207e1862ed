"""`kgeval check`, and what other commands that end in a report share with it."""

import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import kgeval
from kgeval.cli.options import (
    CI_FORMATS,
    PATH,
    Decorator,
    NumberRange,
    all_option,
    choice_option,
    count_option,
    document_options,
    from_option,
    now_option,
    output_options,
    path_option,
    query_limit_options,
    seconds_option,
    show,
    source_option,
    support_option,
    together,
)

if TYPE_CHECKING:
    from kgeval.model.evaluation import Evaluation


_log = logging.getLogger(__name__)


def _named_numbers(flag: str, name: str, metavar: str, help: str, default: str = "") -> Decorator[Any]:
    """Return an option that is repeated as RULE=N, and gives a dict."""

    def parse(context: click.Context, option: click.Parameter, pairs: Iterable[str]) -> dict[str, float]:
        number, numbers = NumberRange(0, 1e12), {}
        for pair in pairs:
            rule, _, value = pair.partition("=")
            numbers[rule.replace("-", "_")] = number(value or default, option, context)
        return numbers

    return click.option(flag, name, multiple=True, callback=parse, metavar=metavar, help=help)


def _paths_by_key(_: click.Context, __: click.Parameter, pairs: Iterable[str]) -> dict[str, str]:
    paths = {}
    for key, _equals, path in (pair.partition("=") for pair in pairs):
        if not path or key in paths:
            raise click.BadParameter(f"give {key} one path, as in --map s=head.name")
        paths[key] = path
    return paths


map_option = click.option(
    "--map",
    multiple=True,
    callback=_paths_by_key,
    metavar="KEY=PATH",
    help="Read any JSON or table: where s, p, o, a or doc is, by column or JMESPath; `rows` leads to the records.",
)
workers_option = count_option("--workers", "Processes to grade in.  [default: as many as pay]")
gold_options = together(
    path_option("--gold", "SUITE", "A suite's folder or gold file, or a bundled suite's name."),
    document_options,
    from_option,
    click.option("--tier", metavar="NAME", help="Check only the gold's documents of this tier."),
    click.option("--only", metavar="SLUG", multiple=True, help="Check only this document. May be repeated."),
    path_option("--reingested", "DIR", "The wiki after its designated document was ingested again."),
    path_option("--answers", "FILE", "The answers to a wiki's questions, by id."),
)
health_options = together(
    _named_numbers("--threshold", "thresholds", "RULE=N", "Set a wiki health rule's threshold."),
    _named_numbers("--gate", "gates", "RULE[=N]", "Fail if a rule has more than N findings (0). May be repeated.", "0"),
)
support_options = together(
    support_option,
    count_option("--sample", "Verify only this many claims, drawn at random, and give an interval."),
    click.option(
        "--min-support",
        type=NumberRange(0, 1),
        metavar="SHARE",
        help="Fail only if less than this share of the claims is supported.",
    ),
)

judge_options = together(
    click.option(
        "--judge",
        metavar="local|MODEL",
        help="Rule on what the rules leave open: local[:MODEL], or a model at an OpenAI-compatible endpoint.",
    ),
    click.option("--base-url", metavar="URL", help="The endpoint.  [default: $OPENAI_BASE_URL]"),
    click.option("--api-key", metavar="KEY", help="Its key.  [default: $OPENAI_API_KEY]"),
    count_option("--concurrency", "Calls to a model at once.", most=256, default=4),
    path_option("--judge-cache", "FILE", "The verdicts so far.  [default: .kgeval/verdicts.sqlite]"),
    seconds_option("--judge-timeout", "The time limit of one call.", default=120, most=None),
    click.option("--judge-anchors/--no-judge-anchors", default=True, help="Ask the judge about doubtful anchors too."),
    count_option("--max-calls", "Stop asking the judge after this many calls.", least=0),
    count_option("--max-judge-tokens", "Stop after about this many tokens.", least=0),
)
report_options = together(
    click.option("--fail-under", type=NumberRange(0, 100), metavar="SCORE", help="Fail only below this score."),
    output_options("table", "json", "html", *CI_FORMATS),
    all_option,
)


@click.command()
@click.argument("input", type=PATH)
@gold_options
@report_options
@map_option
@support_options
@path_option("--labels", "FILE", "The labels from `kgeval review`: estimate accuracy, and let them overrule verdicts.")
@path_option("--export", "DIR", "Write dataset.nq and checks.jsonl, to rerun every ASK.")
@path_option("--store", "DIR", "Also load the input into this store.")
@source_option
@click.option("--complete", is_flag=True, help="The gold lists every fact, so report precision and F1 too.")
@path_option("--ontology", "FILE", "Report relations outside it, and breaches of domain and range.")
@path_option("--ids", "FILE", "For Text2KGBench: score only these sentences.")
@path_option("--baseline", "REPORT", "Fail only on what this JSON report did not have.")
@health_options
@judge_options
@click.option("--dry-run", is_flag=True, help="Say how many calls and tokens the judge would take, and make none.")
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@choice_option("--engine", choices=("builtin", "pyshacl", "native"), help="For the bundled shapes. native is builtin.")
@now_option
@query_limit_options
def check(input: Path, **options: Any) -> None:
    """Tell which claims are false to their sources and, with gold, what was missed.

    INPUT is a JSON array of claims, a folder of SLUG.json, JSON Lines, another extractor's output, or a wiki's folder.

    \b
    Examples:
      kgeval check claims/ --docs corpus/
      kgeval check claims/ --docs corpus/ --judge local --min-support 0.9
      kgeval check claims.json --gold suite/
      kgeval check claims/ --gold suite/ --judge local --fail-under 80 --format json -o report.json
      kgeval check wiki/ --docs corpus/ --gate red_link
    """
    deliver(lambda **rest: kgeval.check(input, **rest), input, **options)


def judge_settings(options: dict[str, Any]) -> "kgeval.JudgeSettings":
    """Take the judge's options out of a command's."""
    names = {"judge": "name", "judge_cache": "cache", "judge_timeout": "timeout", "max_judge_tokens": "max_tokens"}
    names |= {"judge_anchors": "anchors"}
    names |= {name: name for name in ("base_url", "api_key", "concurrency", "max_calls", "dry_run")}
    return kgeval.JudgeSettings(**{field: options.pop(name) for name, field in names.items() if name in options})


def deliver(
    run: Callable[..., "kgeval.Report"],
    input: Path,
    form: str,
    output: Path | None,
    everything: bool,
    fail_under: float | None,
    min_support: float | None = None,
    **options: Any,
) -> None:
    """Run the check, write its report, and exit with its code."""
    from kgeval.model.output.report import PASSED, has_a_score

    judge = judge_settings(options)
    evaluations: list[Evaluation] = []
    report = run(judge=judge, _on_evaluation=evaluations.append if form == "html" else None, **options)
    if fail_under is not None and not has_a_score(report):
        _log.warning("--fail-under gates form alone here: neither truth to the source nor coverage was measured.")

    def render(terminal: bool) -> str:
        from kgeval.reports.render import report_as

        return report_as(form, report, input, terminal, everything, *evaluations)

    show(report, form, output, render)
    sys.exit(PASSED if judge.dry_run else report.exit_code(fail_under, min_support))
