"""Options that several commands share, and where their output goes."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from kgeval.reports.plain_text import printable

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)


def together(*decorators: Decorator[Any]) -> Decorator[Any]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


CI_FORMATS = ("junit", "sarif", "github", "markdown")

output_option = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to this file, not to stdout.")


def output_options(*formats: str) -> Decorator[Any]:
    choice = click.Choice(formats)
    form = click.option(
        "--format", "form", type=choice, default=formats[0], show_default=True, help="The form of the output."
    )
    return together(form, output_option)


all_option = click.option("--all", "everything", is_flag=True, help="List every failure and finding in the table.")
source_option = click.option(
    "--source",
    metavar="NAME",
    default="default",
    show_default=True,
    help="Who says so, in the store: an extractor's name.",
)
document_options = together(
    click.option("--docs", type=PATH, metavar="DIR", help="The documents, as SLUG.txt or SLUG.md."),
    click.option("--doc", type=PATH, metavar="FILE", help="The one document that the claims quote."),
)
query_limit_options = together(
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        default=30,
        show_default=True,
        metavar="SECONDS",
        help="The time limit of one query.",
    ),
    click.option("--allow-network", is_flag=True, help="Let queries use SERVICE."),
)
from_option = click.option(
    "--from", "from_format", metavar="FORMAT", help="The input's format.  [default: by its content]"
)
now_option = click.option("--now", metavar="TIME", help="The time to take for now.  [default: the clock]")


def is_terminal(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def emit(text: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    else:
        from kgeval.formats.output import write_text

        write_text(output, text)


def show_error(error: Exception | str) -> None:
    click.echo(f"{click.style('error:', fg='red', bold=True)} {printable(str(error))}", err=True)
