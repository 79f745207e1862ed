"""`kgeval run`: drive the system under test, then check it."""

from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.check import deliver, health_options, judge_options, report_options
from kgeval.cli.options import PATH, now_option, seconds_option
from kgeval.cli.run_options import folder_options, model_options, take_model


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
