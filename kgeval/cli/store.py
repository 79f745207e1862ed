"""`kgeval load`, `kgeval retract` and `kgeval export`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.options import (
    PATH,
    document_options,
    from_option,
    output_option,
    output_options,
    show,
    source_option,
    store_option,
    support_option,
)

_at_option = click.option(
    "--at", "--now", "at", metavar="TIME", help="The transaction time, for a backfill.  [default: the clock]"
)


@click.command()
@click.argument("input", type=PATH)
@store_option
@document_options
@source_option
@from_option
@support_option
@_at_option
@output_options("table", "json")
def load(form: str, output: Path | None, **options: Any) -> None:
    """Keep claims or a wiki in a store, in place of what the same source said of the same documents.

    Nothing is deleted: claims that went are closed. INPUT may also be a store's export.

    \b
    Example:
      kgeval load claims/ --docs corpus/ --store kg/ --source extractor-v2
    """
    from kgeval.reports.terminal.store_changes import render_load

    loaded = kgeval.load(**options)
    show(loaded, form, output, partial(render_load, loaded))
    sys.exit(any(finding.severity == "error" for finding in loaded.findings))


@click.command()
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@store_option
@click.option("--reason", required=True, help="Why. It is kept with each claim.")
@click.option("--source", metavar="NAME", help="The claims of this source.")
@click.option("--document", metavar="SLUG", help="The claims from this document.")
@click.option("--subject", help="The claims with this subject.")
@click.option("--predicate", help="The claims with this predicate.")
@click.option("--object", help="The claims with this object.")
@_at_option
@output_options("table", "json")
def retract(form: str, output: Path | None, **options: Any) -> None:
    """Close claims, by their ids or by all that the options say of them. They stay in the history.

    \b
    Examples:
      kgeval retract claim:5d41402abc4b2a76-1 --store kg/ --reason "misread date"
      kgeval retract --source extractor-v1 --store kg/ --reason "bad prompt"
    """
    from kgeval.reports.plain_text import counted

    closed = kgeval.retract(**options)
    show({"retracted": closed}, form, output, lambda _: f"Retracted {counted(len(closed), 'claim')}.\n")


@click.command()
@store_option
@click.option(
    "--format",
    "form",
    type=click.Choice(("nquads", "trig", "jsonld", "json")),
    help="[default: by the file's suffix, else nquads]",
)
@output_option
def export(store: Path, form: str | None, output: Path | None) -> None:
    """Write the whole store, history included. `kgeval load` makes the same store from it.

    \b
    Example:
      kgeval export --store kg/ -o backup.nq
    """
    kgeval.export(store, output or sys.stdout.buffer, format=form)
