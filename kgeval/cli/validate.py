"""`kgeval validate`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.options import (
    CI_FORMATS,
    PATH,
    all_option,
    document_options,
    from_option,
    output_options,
    show,
)


@click.command()
@click.argument("input", type=PATH)
@click.option(
    "--shapes", type=PATH, multiple=True, metavar="FILE", help="Run these, not the bundled shapes. May be repeated."
)
@document_options
@from_option
@click.option("--inference", type=click.Choice(("rdfs", "owlrl")), help="Add what follows from the data first.")
@click.option(
    "--fail-on",
    type=click.Choice(("violation", "error", "warning", "info", "never"), case_sensitive=False),
    default="violation",
    show_default=True,
    help="The least severity that fails.",
)
@output_options("table", "json", "turtle", *CI_FORMATS)
@all_option
def validate(input: Path, fail_on: str, form: str, output: Path | None, everything: bool, **options: Any) -> None:
    """Run SHACL shapes on claims, a wiki, a store's folder or any RDF file.

    \b
    Examples:
      kgeval validate claims/ --docs corpus/
      kgeval validate data.ttl --shapes shapes.ttl --format sarif -o kgeval.sarif
    """
    from kgeval.reports.render import Rendering

    validation = kgeval.validate(input, **options)
    rendering = partial(Rendering, form, input, everything=everything)
    show(validation.to_dict(), form, output, lambda terminal: rendering(terminal).validation(validation, fail_on))
    sys.exit(validation.exit_code(fail_on))
