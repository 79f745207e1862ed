"""`kgeval check`, and what other commands that end in a report share with it."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import kgeval
from kgeval.cli.options import (
    CI_FORMATS,
    PATH,
    NumberRange,
    all_option,
    document_options,
    from_option,
    now_option,
    output_options,
    query_limit_options,
    show,
    source_option,
    together,
)

if TYPE_CHECKING:
    from kgeval.model.evaluation import Evaluation
    from kgeval.model.judging import JudgeSettings
    from kgeval.model.output.report import Report


def _numbers(default: str) -> Callable[[click.Context, click.Parameter, Iterable[str]], dict[str, float]]:
    def parse(context: click.Context, option: click.Parameter, pairs: Iterable[str]) -> dict[str, float]:
        number, numbers = NumberRange(0, 1e12), {}
        for name, _, value in (pair.partition("=") for pair in pairs):
            numbers[name.replace("-", "_")] = number(value or default, option, context)
        return numbers

    return parse


gold_options = together(
    click.option(
        "--gold", type=PATH, metavar="SUITE", help="A suite's folder or gold file, or a bundled suite's name."
    ),
    document_options,
    from_option,
    click.option("--tier", metavar="NAME", help="Check only the gold's documents of this tier."),
    click.option("--only", metavar="SLUG", multiple=True, help="Check only this document. May be repeated."),
    click.option(
        "--reingested", type=PATH, metavar="DIR", help="The wiki after its designated document was ingested again."
    ),
    click.option("--answers", type=PATH, metavar="FILE", help="The answers to a wiki's questions, by id."),
)
health_options = together(
    click.option(
        "--threshold",
        "thresholds",
        multiple=True,
        callback=_numbers(""),
        metavar="RULE=N",
        help="Set a wiki health rule's threshold.",
    ),
    click.option(
        "--gate",
        "gates",
        multiple=True,
        callback=_numbers("0"),
        metavar="RULE[=N]",
        help="Fail if a wiki health rule has more than N findings (0).",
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
    click.option(
        "--concurrency",
        type=click.IntRange(1, 256),
        default=4,
        show_default=True,
        metavar="N",
        help="Calls to a model at once.",
    ),
    click.option(
        "--judge-cache", type=PATH, metavar="FILE", help="The verdicts so far.  [default: .kgeval/verdicts.sqlite]"
    ),
    click.option(
        "--judge-timeout",
        type=NumberRange(0, min_open=True),
        default=120,
        show_default=True,
        metavar="SECONDS",
        help="The time limit of one call.",
    ),
    click.option("--judge-anchors/--no-judge-anchors", default=True, help="Ask the judge about doubtful anchors too."),
    click.option(
        "--max-calls", type=click.IntRange(0), metavar="N", help="Stop asking the judge after this many calls."
    ),
    click.option("--max-judge-tokens", type=click.IntRange(0), metavar="N", help="Stop after about this many tokens."),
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
@click.option("--export", type=PATH, metavar="DIR", help="Write dataset.nq and checks.jsonl, to rerun every ASK.")
@click.option("--store", type=PATH, metavar="DIR", help="Also load the input into this store.")
@source_option
@click.option("--complete", is_flag=True, help="The gold lists every fact, so report precision and F1 too.")
@click.option(
    "--ontology", type=PATH, metavar="FILE", help="Report relations outside it, and breaches of domain and range."
)
@click.option("--ids", type=PATH, metavar="FILE", help="For Text2KGBench: score only these sentences.")
@click.option("--baseline", type=PATH, metavar="REPORT", help="Fail only on what this JSON report did not have.")
@health_options
@judge_options
@click.option("--dry-run", is_flag=True, help="Say how many calls and tokens the judge would take, and make none.")
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Processes to grade in.  [default: as many as pay]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option(
    "--engine",
    type=click.Choice(("pyshacl", "native")),
    default="pyshacl",
    show_default=True,
    help="What runs the bundled shapes.",
)
@now_option
@query_limit_options
def check(input: Path, **options: Any) -> None:
    """Score claims or a wiki against gold: what was missed, what was invented, and where.

    INPUT is a JSON array of claims, a folder of SLUG.json, JSON Lines, or a wiki's folder. With no gold, it
    still reports anchors, hygiene, duplicates and conflicts, or a wiki's health.

    \b
    Examples:
      kgeval check claims.json --gold suite/
      kgeval check claims/ --gold suite/ --judge local --fail-under 80 --format json -o report.json
      kgeval check wiki/ --docs corpus/ --gate red_link
    """
    deliver(lambda **rest: kgeval.check(input, **rest), input, **options)


def judge_settings(options: dict[str, Any]) -> "JudgeSettings":
    """Take the judge's options out of a command's."""
    names = {"judge": "name", "judge_cache": "cache", "judge_timeout": "timeout", "max_judge_tokens": "max_tokens"}
    names |= {"judge_anchors": "anchors"}
    names |= {name: name for name in ("base_url", "api_key", "concurrency", "max_calls", "dry_run")}
    return kgeval.JudgeSettings(**{field: options.pop(name) for name, field in names.items() if name in options})


def deliver(
    run: Callable[..., "Report"],
    input: Path,
    form: str,
    output: Path | None,
    everything: bool,
    fail_under: float | None,
    **options: Any,
) -> None:
    """Run, render and exit."""
    from kgeval.model.output.report import PASSED

    judge = judge_settings(options)
    evaluations: list[Evaluation] = []
    report = run(judge=judge, _on_evaluation=evaluations.append if form == "html" else None, **options)

    def render(terminal: bool) -> str:
        from kgeval.reports.render import Rendering

        return Rendering(form, input, terminal, everything).report(report, *evaluations)

    show(report, form, output, render)
    sys.exit(PASSED if judge.dry_run else report.exit_code(fail_under))
