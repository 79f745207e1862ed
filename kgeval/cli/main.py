"""The `kgeval` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import contextlib
import os
import sys
from typing import Any

import click

from kgeval.cli.check import check
from kgeval.cli.compare import compare, explain
from kgeval.cli.gold import gold
from kgeval.cli.options import show_error
from kgeval.cli.progress import show_progress
from kgeval.cli.project_options import project_defaults
from kgeval.cli.query import history, query, shell
from kgeval.cli.questions import questions
from kgeval.cli.run import run
from kgeval.cli.run_extract import extract
from kgeval.cli.serve import keys, serve
from kgeval.cli.store import export, load, retract
from kgeval.cli.validate import validate
from kgeval.errors import KgevalError
from kgeval.garbage import collect_seldom
from kgeval.version import __version__

_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            context.default_map = project_defaults(self)
            return super().invoke(context)
        except KgevalError as error:
            show_error(error)
            sys.exit(_COULD_NOT_RUN)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            # Python would flush stdout again on the way out, and complain.
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_PIPE_CLOSED)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            show_error(f"{place}{error.strerror or error}.")
            sys.exit(_COULD_NOT_RUN)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kgeval")
def main() -> None:
    """Check the knowledge that a language-model pipeline produced.

    \b
    Example:
      kgeval check claims.json --gold suite/

    Exit codes: 0 passed, 1 failed, 2 could not run, 3 the outcome hangs on unscored checks.
    """
    collect_seldom()
    show_progress()


run.add_command(extract)
for command in (check, compare, explain, gold, validate, query, shell, load, retract, history, export):
    main.add_command(command)
for group in (run, questions, serve, keys):
    main.add_command(group)
