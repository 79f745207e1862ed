"""`kgeval run`: drive the system under test, then check it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import kgeval
from kgeval.cli.check import deliver, health_options, judge_options, report_options
from kgeval.cli.options import (
    PATH,
    Decorator,
    NumberRange,
    count_option,
    now_option,
    path_option,
    seconds_option,
    together,
)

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


@click.group()
def run() -> None:
    """Drive the system under test, then check it. Each run keeps a folder, from which it resumes.

    \b
    Examples:
      kgeval run extract suite/ --model qwen3 --base-url http://localhost:8080/v1
      kgeval run wiki suite/ --ingest 'python ingest.py {doc} {wiki}'
    """


@run.command()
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
    from kgeval.runners.folder import RunFolder

    model, out, key = take_model("extract", options)
    claims = RunFolder(out, "extract").claims
    deliver(lambda **rest: kgeval.run_extract(suite, model, out, api_key=key, **rest), claims, **options)


@run.command()
@click.argument("suite", type=PATH)
@click.option("--ingest", metavar="COMMAND", help="Run for each document, with {doc} and {wiki} filled in.")
@click.option(
    "--ask", metavar="COMMAND", help="Run for each question, with {question} and {wiki}. It prints the answer."
)
@click.option("--system", metavar="MODULE:OBJECT", help="A Python object with ingest and ask, in place of commands.")
@seconds_option("--timeout", "The time limit of one ingest or question.", default=600)
@folder_options("wiki")
@health_options
@judge_options
@now_option
@report_options
def wiki(suite: Path, out: Path | None, **options: Any) -> None:
    """Ingest a suite's corpus, re-ingest its designated document, ask its questions, and check.

    A command is split into arguments and run without a shell. With no placeholders, they are added at its end.
    Run again, it keeps a wiki that was ingested to the end, and asks only what has no answer yet.

    \b
    Example:
      kgeval run wiki suite/ --ingest 'python ingest.py {doc} {wiki}' --ask 'python ask.py {question} {wiki}'
    """
    from kgeval.runners.folder import RunFolder, default_folder

    folder = out or default_folder("wiki")
    deliver(lambda **rest: kgeval.run_wiki(suite, folder, **rest), RunFolder(folder, "wiki").first_wiki, **options)


@run.command()
@click.argument("items", type=PATH)
@model_options
@folder_options("answers/MODEL")
@judge_options
@report_options
def answers(items: Path, **options: Any) -> None:
    """Put a benchmark's questions to a model at an OpenAI-compatible endpoint, and grade its answers.

    Run again, it makes only the calls that have no reply yet. --base-url and --api-key serve the model and the
    judge; with --models, they serve the judge alone.

    \b
    Example:
      kgeval run answers items.jsonl --model qwen3 --base-url http://localhost:8080/v1 --temperature 0
    """
    from kgeval.runners.folder import RunFolder

    model, out, key = take_model("answers", options)
    answers_file = RunFolder(out, "answers").answers
    deliver(lambda **rest: kgeval.run_answers(items, model, out, api_key=key, **rest), answers_file, **options)
