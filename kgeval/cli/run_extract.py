"""`kgeval run extract`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import kgeval
from kgeval.cli.check import deliver, judge_options, report_options
from kgeval.cli.options import PATH, now_option

prompt_option = click.option("--prompt", type=PATH, metavar="FILE", help="An extraction prompt of your own.")
models_option = click.option(
    "--models", type=PATH, metavar="FILE", help="Models by name, each with its endpoint, sampling and key's variable."
)


@click.command()
@click.argument("suite", type=PATH)
@click.option("--model", required=True, metavar="NAME", help="The model at the endpoint, or an entry of --models.")
@models_option
@prompt_option
@click.option("--temperature", type=click.FloatRange(0), metavar="T", help="[default: the endpoint's]")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="The longest reply.  [default: the endpoint's]")
@click.option("--sampling", multiple=True, metavar="NAME=VALUE", help="Any other setting to send. May be repeated.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The time limit of one call to the model.  [default: 120]",
)
@click.option("--retries", type=click.IntRange(0), metavar="N", help="Further tries of a failed call.  [default: 3]")
@click.option("--tier", metavar="NAME", help="Only the documents of this tier.")
@click.option("--only", metavar="SLUG", multiple=True, help="Only this document. May be repeated.")
@click.option("--out", type=PATH, metavar="DIR", help="Where calls and claims go.  [default: kgeval-run/MODEL]")
@judge_options
@now_option
@report_options
def extract(suite: Path, model: str, models: Path | None, out: Path | None, **options: Any) -> None:
    """Send each document of a suite to a model at an OpenAI-compatible endpoint, and check its claims.

    Run again, it makes only the calls that have no reply yet. --base-url and --api-key serve the model and the
    judge; with --models, they serve the judge alone.

    \b
    Example:
      kgeval run extract contested --tier quick --model qwen3 --base-url http://localhost:8080/v1
    """
    from kgeval.evaluation.run_extract import chosen_model, default_folder
    from kgeval.formats.models import sampling_from

    named = {name: value for name in ("temperature", "max_tokens") if (value := options.pop(name)) is not None}
    is_default = click.get_current_context().get_parameter_source("concurrency") is ParameterSource.DEFAULT
    settings = chosen_model(
        model,
        models,
        sampling_from(options.pop("sampling")) | named,
        base_url=None if models else options["base_url"],
        concurrency=None if is_default else options["concurrency"],
        timeout=options.pop("timeout"),
        retries=options.pop("retries"),
    )
    folder, key = out or default_folder(model), None if models else options["api_key"]
    deliver(
        lambda **rest: kgeval.run_extract(suite, settings, folder, api_key=key, **rest), folder / "claims", **options
    )
