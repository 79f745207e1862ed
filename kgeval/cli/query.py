"""`kgeval query`, `kgeval history` and `kgeval shell`."""

from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.options import (
    RESULT_FORMATS,
    document_options,
    emit,
    from_option,
    is_terminal,
    named_values,
    output_option,
    output_options,
    path_option,
    query_limit_options,
    store_option,
    together,
)
from kgeval.errors import KgevalError

_format_option = click.option(
    "--format",
    "form",
    type=click.Choice(RESULT_FORMATS),
    help="The form of the output.  [default: table; turtle for a graph]",
)
_time_options = together(
    click.option(
        "--valid-at", metavar="TIME", help="See only claims that hold at some time in this year, month or day."
    ),
    click.option("--known-at", metavar="TIME", help="See the store as it was at the first instant of this time."),
)
_source_options = together(
    path_option("--data", "INPUT", "Claims, a wiki or an RDF file."),
    path_option("--store", "DIR", "A store."),
    click.option("--endpoint", metavar="URL", help="A SPARQL endpoint."),
    click.option("--contact", metavar="ADDRESS", help="Your e-mail or web page, which Wikimedia's endpoints need."),
    from_option,
    document_options,
    path_option("--gold", "SUITE", "Check --data against this first, to see its alignment too."),
    path_option("--queries", "DIR", "Your own saved queries.  [default: ./queries]"),
    _time_options,
    query_limit_options,
)


def _saved_names(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from kgeval.graph.sparql.saved import saved_queries

    try:
        return [name for name in saved_queries(context.params.get("queries")) if name.startswith(typed)]
    except KgevalError:
        return []


@click.command()
@click.argument("query", required=False, metavar="NAME|FILE|TEXT", shell_complete=_saved_names)
@click.option("--list", "listing", is_flag=True, help="List the saved queries.")
@click.option("--param", "params", multiple=True, metavar="NAME=VALUE", help="Bind a parameter. May be repeated.")
@_source_options
@_format_option
@output_option
def query(
    query: str | None, listing: bool, params: list[str], form: str | None, output: Path | None, **options: Any
) -> None:
    """Run a saved query, a query file or SPARQL text. The usual prefixes are declared.

    \b
    Examples:
      kgeval query --list
      kgeval query contradictions --data claims/
      kgeval query claims-about --param subject=ex:ana --store kg/ --known-at 2026-03
      kgeval query 'SELECT ?who { ?who ex:owns ?what }' --store kg/ --format csv
    """
    from kgeval.graph.sparql.saved import saved_queries
    from kgeval.reports.query_results import render_query_list, render_result

    if listing:
        return emit(render_query_list(saved_queries(options["queries"]), form, is_terminal(output)), output)
    if query is None:
        raise click.UsageError("Give a query, or --list.")
    result = kgeval.query(query, params=named_values(params), **options)
    return emit(render_result(result, form, is_terminal(output)), output)


@click.command()
@click.argument("subject")
@store_option
@click.option("--predicate", help="Only claims with this predicate.")
@_time_options
@output_options("table", "csv", "tsv", "json")
def history(subject: str, predicate: str | None, form: str, output: Path | None, **options: Any) -> None:
    """Show what was believed about a subject, when, and from which quote.

    \b
    Example:
      kgeval history ex:ana --store kg/
    """
    from kgeval.reports.query_results import render_result

    params = {"subject": subject} | ({"predicate": predicate} if predicate else {})
    emit(render_result(kgeval.query("history", params=params, **options), form, is_terminal(output)), output)


@click.command()
@_source_options
@_format_option
def shell(valid_at: str | None, known_at: str | None, form: str | None, **options: Any) -> None:
    """Query at a prompt, with completion and history. Type :help there.

    \b
    Example:
      kgeval shell --store kg/
    """
    from kgeval.cli.interactive.shell import Shell

    with kgeval.QuerySession(**options) as session:
        Shell(session, valid_at, known_at, form).loop()
