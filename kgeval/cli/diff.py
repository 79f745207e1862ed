"""`kgeval diff`."""

import sys
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.check import judge_options, judge_settings, map_option, workers_option
from kgeval.cli.options import PATH, all_option, document_options, from_option, output_options, show


@click.command()
@click.argument("before", type=PATH)
@click.argument("after", type=PATH)
@document_options
@from_option
@map_option
@click.option(
    "--fail-on",
    type=click.Choice(("removed", "changed", "flagged")),
    multiple=True,
    help="Fail if a claim was removed, was changed, or is newly flagged as false. May be repeated.",
)
@output_options("table", "json", "markdown")
@all_option
@judge_options
@workers_option
def diff(fail_on: tuple[str, ...], form: str, output: Path | None, everything: bool, **options: Any) -> None:
    """Say which claims are the same, reworded, changed, added or removed between two runs. It needs no gold.

    BEFORE and AFTER are anything that `check` reads as claims, or two wikis.

    \b
    Examples:
      kgeval diff old/ new/ --docs corpus/
      kgeval diff old/ new/ --docs corpus/ --judge local --fail-on flagged --format markdown
    """
    from kgeval.reports.diff import render_diff, render_diff_markdown

    found = kgeval.diff(judge=judge_settings(options), **options)

    def render(_: bool) -> str:
        return render_diff_markdown(found) if form == "markdown" else render_diff(found, everything)

    show(found, form, output, render)
    sys.exit(found.exit_code(fail_on))
