"""`kgeval gold`: help with writing gold."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.options import PATH, choice_option, document_options, emit, emit_json, output_options, path_option, show
from kgeval.errors import KgevalError


@click.group()
def gold() -> None:
    """Draft gold from runs, lint it, or print its schema.

    \b
    Example:
      kgeval gold draft run-a/ run-b/ --docs suite/corpus -o suite/gold.yaml
    """


@gold.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@document_options
@path_option("--labels", "FILE", "Take only the claims labelled there: the right as gold, the wrong as traps.")
@output_options("yaml", "json")
def draft(form: str, output: Path | None, **options: Any) -> None:
    """Pool runs of claims, or wikis, into YAML to edit: disagreements first, and marked unreviewed.

    \b
    Example:
      kgeval gold draft run-a/ run-b/ --docs suite/corpus -o suite/gold.yaml
    """
    if output is not None and output.is_file():
        raise KgevalError("exists, and may hold your edits", "Remove it, or write to another file.", output)
    emit(kgeval.draft_gold(format=form, **options), output)


@gold.command()
@click.argument("suite", type=PATH)
@path_option("--docs", "DIR", "The documents.  [default: the suite's corpus]")
@output_options("table", "json")
def lint(suite: Path, docs: Path | None, form: str, output: Path | None) -> None:
    """Find gold that the corpus does not support, that contradicts itself, or that can't fail.

    \b
    Example:
      kgeval gold lint suite/
    """
    from kgeval.reports.terminal.report import render_findings

    findings = kgeval.lint_gold(suite, docs=docs)
    show({"findings": findings}, form, output, partial(render_findings, findings))
    sys.exit(any(finding.severity == "error" for finding in findings))


@gold.command()
@choice_option("--kind", choices=("claims", "wiki"), help="The kind of gold.")
@output_options("json")
def schema(kind: str, form: str, output: Path | None) -> None:
    """Print the JSON Schema of a gold file, for an editor.

    \b
    Example:
      kgeval gold schema -o gold.schema.json
    """
    from kgeval.curation.lint import gold_schema

    emit_json(gold_schema(kind), output)
