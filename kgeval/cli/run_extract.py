"""`kgeval run extract`."""

from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.check import deliver, judge_options, report_options
from kgeval.cli.options import PATH, now_option
from kgeval.cli.run_options import folder_options, model_options, take_model


@click.command()
@click.argument("suite", type=PATH)
@model_options
@click.option("--tier", metavar="NAME", help="Only the documents of this tier.")
@click.option("--only", metavar="SLUG", multiple=True, help="Only this document. May be repeated.")
@folder_options("extract/MODEL")
@judge_options
@now_option
@report_options
def extract(suite: Path, **options: Any) -> None:
    """Send each document of a suite to a model at an OpenAI-compatible endpoint, and check its claims.

    Run again, it makes only the calls that have no reply yet. --base-url and --api-key serve the model and the
    judge; with --models, they serve the judge alone.

    \b
    Example:
      kgeval run extract contested --tier quick --model qwen3 --base-url http://localhost:8080/v1
    """
    from kgeval.evaluation.run_folder import RunFolder

    model, out, key = take_model("extract", options)
    claims = RunFolder(out, "extract").claims
    deliver(lambda **rest: kgeval.run_extract(suite, model, out, api_key=key, **rest), claims, **options)
