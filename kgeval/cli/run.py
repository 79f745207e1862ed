"""`kgeval run`: drive the system under test, then check it."""

from pathlib import Path
from typing import Any

import click

import kgeval
from kgeval.cli.check import deliver, health_options, judge_options, report_options
from kgeval.cli.options import PATH, now_option


@click.group()
def run() -> None:
    """Drive the system under test, then check it.

    \b
    Example:
      kgeval run wiki suite/ --ingest 'python ingest.py {doc} {wiki}'
    """


@run.command()
@click.argument("suite", type=PATH)
@click.option("--ingest", metavar="COMMAND", help="Run for each document, with {doc} and {wiki} filled in.")
@click.option(
    "--ask", metavar="COMMAND", help="Run for each question, with {question} and {wiki}. It prints the answer."
)
@click.option("--system", metavar="MODULE:OBJECT", help="A Python object with ingest and ask, in place of commands.")
@click.option(
    "--out", type=PATH, default="kgeval-run", show_default=True, metavar="DIR", help="Where the wiki and answers go."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="The time limit of one command.",
)
@health_options
@judge_options
@now_option
@report_options
def wiki(suite: Path, out: Path, **options: Any) -> None:
    """Ingest a suite's corpus, re-ingest its designated document, ask its questions, and check.

    A command is split into arguments and run without a shell. With no placeholders, they are added at its end.

    \b
    Example:
      kgeval run wiki suite/ --ingest 'python ingest.py {doc} {wiki}' --ask 'python ask.py {question} {wiki}'
    """
    deliver(lambda **rest: kgeval.run_wiki(suite, out, **rest), out / "first", **options)


@run.command()
@click.argument("items", type=PATH)
@click.option("--model", required=True, metavar="NAME", help="A model at an OpenAI-compatible endpoint.")
@click.option(
    "--out", type=PATH, default="answers.jsonl", show_default=True, metavar="FILE", help="Where the answers go."
)
@click.option("--temperature", type=float, default=0, show_default=True, help="The model's temperature.")
@judge_options
@report_options
def answers(items: Path, model: str, out: Path, temperature: float, **options: Any) -> None:
    """Put a benchmark's questions to a model, and grade it. Run it again to resume.

    \b
    Example:
      kgeval run answers output/items.jsonl --model gpt-5-mini
    """
    from kgeval.model.chat import ModelSettings

    server = {name: options[name] for name in ("base_url", "concurrency")}
    settings, key = ModelSettings(model=model, sampling={"temperature": temperature}, **server), options["api_key"]
    deliver(lambda **rest: kgeval.run_answers(items, settings, out, api_key=key, **rest), out, **options)
