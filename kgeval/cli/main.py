"""The `kgeval` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import click

from kgeval.cli.check import check
from kgeval.cli.compare import compare, explain
from kgeval.cli.diff import diff
from kgeval.cli.example import example
from kgeval.cli.exits import Commands
from kgeval.cli.gold import gold
from kgeval.cli.progress import show_progress
from kgeval.cli.query import history, query, shell
from kgeval.cli.questions import questions
from kgeval.cli.review import review
from kgeval.cli.run import run
from kgeval.cli.serve import keys, serve
from kgeval.cli.store import export, load, retract
from kgeval.cli.validate import validate
from kgeval.garbage import collect_seldom
from kgeval.version import __version__


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kgeval")
def main() -> None:
    """Check the knowledge that a language-model pipeline produced.

    \b
    Example:
      kgeval check claims/ --docs corpus/

    Exit codes: 0 passed, 1 failed, 2 could not run, 3 the outcome hangs on what was not measured.
    """
    collect_seldom()
    show_progress()


for command in (check, compare, explain, gold, validate, query, shell, load, retract, history, export, example):
    main.add_command(command)
for command in (diff, review, run, questions, serve, keys):
    main.add_command(command)
