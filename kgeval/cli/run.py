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
