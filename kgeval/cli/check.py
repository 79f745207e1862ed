"""`kgeval check`."""

import sys
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.options import (
    CI_FORMATS,
    PATH,
    all_option,
    document_options,
    emit,
    is_terminal,
    now_option,
    output_options,
    query_limit_options,
    source_option,
)


@click.command()
@click.argument("input", type=PATH)
@click.option("--gold", type=PATH, metavar="SUITE", help="A suite's folder, or its gold file.")
@document_options
@click.option("--tier", metavar="NAME", help="Check only the gold's documents of this tier.")
@click.option("--only", metavar="SLUG", multiple=True, help="Check only this document. May be repeated.")
@click.option("--fail-under", type=click.FloatRange(0, 100), metavar="SCORE", help="Fail only below this score.")
@click.option("--export", type=PATH, metavar="DIR", help="Write dataset.nq and checks.jsonl, to rerun every ASK.")
@click.option("--store", type=PATH, metavar="DIR", help="Also load the input into this store.")
@source_option
@output_options("table", "json", *CI_FORMATS)
@all_option
@now_option
@query_limit_options
def check(form: str, output: Path | None, everything: bool, fail_under: float | None, **options: Any) -> None:
    """Score claims against gold: what was missed, what was invented, and where.

    INPUT is a JSON array of claims, a folder of SLUG.json, or JSON Lines. With no gold, it still reports
    anchors, hygiene, duplicates and conflicts.

    \b
    Examples:
      kgeval check claims.json --gold suite/
      kgeval check claims.json --doc report.txt
      kgeval check claims/ --gold suite/ --fail-under 80 --format json -o report.json
    """
    from kgeval.reports.ci import CI_RENDERERS
    from kgeval.reports.problems import check_sheet
    from kgeval.reports.terminal import render_report

    report = kgeval.check(**options)
    if form in CI_RENDERERS:
        emit(CI_RENDERERS[form](check_sheet(report, options["input"])), output)
    else:
        emit(report.to_json() if form == "json" else render_report(report, is_terminal(output), everything), output)
    sys.exit(report.exit_code(fail_under))
