"""Options that the runners and the server share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kgeval.cli.options import Decorator, NumberRange, count_option, path_option, seconds_option, together

if TYPE_CHECKING:
    from kgeval.model.chat import ModelSettings
    from kgeval.runners.folder import RunKind

prompt_option = path_option("--prompt", "FILE", "A prompt in place of the bundled one.")
models_option = path_option("--models", "FILE", "Models by name, each with its endpoint, sampling and key's variable.")


def folder_options(default: str) -> Decorator[Any]:
    return together(
        path_option("--out", "DIR", f"The run's folder.  [default: kgeval-run/{default}]"),
        click.option("--fresh", is_flag=True, help="Discard the earlier run in that folder, and do not resume it."),
    )


model_options = together(
    click.option("--model", required=True, metavar="NAME", help="The model at the endpoint, or an entry of --models."),
    models_option,
    prompt_option,
    click.option("--temperature", type=NumberRange(0), metavar="T", help="[default: the endpoint's]"),
    count_option("--max-tokens", "The longest reply.  [default: the endpoint's]"),
    click.option("--sampling", multiple=True, metavar="NAME=VALUE", help="Any other setting to send. May be repeated."),
    seconds_option("--timeout", "The time limit of one call to the model.  [default: 120]"),
    count_option("--retries", "Further tries of a failed call. [default: 3]", least=0),
)


def take_model(kind: "RunKind", options: dict[str, Any]) -> tuple["ModelSettings", Path, str | None]:
    """Take a model's settings, its run's folder and its key out of a command's options."""
    from kgeval.io.http.models import sampling_from
    from kgeval.runners.folder import default_folder
    from kgeval.runners.model_run import chosen_model

    model, models = options.pop("model"), options.pop("models")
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
    return settings, options.pop("out") or default_folder(kind, model), None if models else options["api_key"]
