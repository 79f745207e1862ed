"""`kgeval compare` and `kgeval explain`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.check import gold_options, judge_options, judge_settings, map_option
from kgeval.cli.options import PATH, all_option, output_options, show, support_option


@click.command()
@click.argument("before", type=PATH)
@click.argument("after", type=PATH, nargs=-1, required=True)
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of the bootstrap.")
@output_options("table", "json", "markdown")
@all_option
def compare(before: Path, after: tuple[Path, ...], seed: int, form: str, output: Path | None, everything: bool) -> None:
    """Say what was lost and gained between two JSON reports, and whether it is more than noise.

    It exits 1 if the second is worse, or has lost a critical item. With more reports, it sets each against the first.

    \b
    Example:
      kgeval compare before.json after.json --format markdown
    """
    from kgeval.reports.comparison import render_comparison, render_systems

    others = {str(path): kgeval.compare(before, path, seed=seed) for path in after}
    if len(after) > 1:
        systems = {"reference": str(before), "systems": others}
        return show(systems, form, output, partial(render_systems, str(before), others, form))
    (comparison,) = others.values()
    show(comparison, form, output, partial(render_comparison, comparison, form, everything=everything))
    sys.exit(comparison.exit_code())


@click.command()
@click.argument("id")
@click.argument("input", type=PATH)
@gold_options
@map_option
@support_option
@judge_options
@output_options("table", "json")
def explain(form: str, output: Path | None, **options: Any) -> None:
    """Show a check's gold, its source passage, the nearest claims and why each missed or matched, and its ASK.

    ID is a gold item's id, or DOCUMENT/ID. With FILE:LINE, it shows that claim's support;
    with `support`, every false claim.

    \b
    Examples:
      kgeval explain tove/G1 claims/ --gold suite/
      kgeval explain tove.json:4 claims/ --docs corpus/
    """
    from kgeval.reports.explanation import render_explanations

    explanations = kgeval.explain(judge=judge_settings(options), **options)
    show(explanations, form, output, lambda _: render_explanations(explanations))
