"""`kgeval validate`."""

import logging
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
    from_option,
    is_terminal,
    output_options,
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
    from kgeval.reports.ci import CI_RENDERERS
    from kgeval.reports.problems import validation_sheet
    from kgeval.reports.validation_table import render_validation

    validation = kgeval.validate(input, **options)
    if form in CI_RENDERERS:
        text = CI_RENDERERS[form](validation_sheet(validation, input, fail_on))
    elif form == "turtle":
        text = validation.to_turtle()
        # The report graph holds SHACL results only.
        for finding in (finding for finding in validation.findings if not finding.focus):
            logging.getLogger("kgeval").warning("%s: %s", finding.rule, finding.message)
    else:
        text = (
            validation.to_json() if form == "json" else render_validation(validation, is_terminal(output), everything)
        )
    emit(text, output)
    sys.exit(validation.exit_code(fail_on))
