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
    choice_option,
    document_options,
    from_option,
    output_options,
    path_option,
    seconds_option,
    show,
    support_option,
)

_FAIL_ON = ("violation", "error", "warning", "info", "never")


@click.command()
@click.argument("input", type=PATH, nargs=-1, required=True)
@path_option("--shapes", "FILE", "Run these, not the bundled shapes. May be repeated.", multiple=True)
@path_option("--ontology", "FILE", "Classes and other facts that the data relies on. May be repeated.", multiple=True)
@path_option(
    "--queries", "FILE|DIR", "SPARQL tests: each row of a SELECT is a finding. May be repeated.", multiple=True
)
@path_option("--baseline", "REPORT", "An earlier JSON report. Its findings no longer fail the run.")
@choice_option("--engine", choices=("pyshacl", "native"), help="What runs your shapes. native needs the extra fast.")
@seconds_option("--timeout", "The time limit of one query, and of your shapes for each 10,000 triples.", default=30)
@document_options
@from_option
@support_option
@click.option("--inference", type=click.Choice(("rdfs", "owlrl")), help="Add what follows from the data first.")
@choice_option("--fail-on", choices=_FAIL_ON, case_sensitive=False, help="The least severity that fails.")
@output_options("table", "json", "html", "turtle", *CI_FORMATS)
@all_option
def validate(
    input: tuple[Path, ...], fail_on: str, form: str, output: Path | None, everything: bool, **options: Any
) -> None:
    """Run SHACL shapes and SPARQL tests on RDF files, claims, a wiki or a store's folder.

    \b
    Examples:
      kgeval validate claims/ --docs corpus/
      kgeval validate data/ --shapes shapes.ttl --queries tests/ --format sarif -o kgeval.sarif
    """
    from kgeval.reports.render import validation_as

    validation = kgeval.validate(input, **options)
    render = partial(validation_as, form, validation, input, fail_on, everything=everything)
    show(validation.to_dict(), form, output, render)
    sys.exit(validation.exit_code(fail_on))
