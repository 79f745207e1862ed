"""Options that several commands share, and where their output goes."""

import math
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from kgeval.errors import KgevalError
from kgeval.io.overwriting import note_output
from kgeval.reports.plain_text import for_a_log, without_commands

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]


class _GivenPath(click.Path):
    """A path that may not be empty: an unset shell variable would otherwise mean the current folder."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self.fail("the path is empty.", param, ctx) if value == "" else super().convert(value, param, ctx)


PATH = _GivenPath(path_type=Path)


class NumberRange(click.FloatRange):
    """A range that refuses NaN, which is inside every range of click's and would pass any gate."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is not a number.", param, ctx)


def together(*decorators: Decorator[Any]) -> Decorator[Any]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _formats(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    from kgeval.read.registry import KINDS

    return [kind for kind in KINDS if kind.startswith(typed)]


def path_option(flag: str, metavar: str, help: str, **settings: Any) -> Decorator[Any]:
    return click.option(flag, type=PATH, metavar=metavar, help=help, show_default=True, **settings)


def count_option(flag: str, help: str, least: int = 1, most: int | None = None, **settings: Any) -> Decorator[Any]:
    settings.setdefault("metavar", "N")
    return click.option(flag, type=click.IntRange(least, most), help=help, show_default=True, **settings)


def seconds_option(flag: str, help: str, default: float | None = None, most: float | None = 86400) -> Decorator[Any]:
    seconds = NumberRange(0, most, min_open=True)
    return click.option(flag, type=seconds, default=default, show_default=True, metavar="SECONDS", help=help)


def choice_option(*names: str, choices: tuple[str, ...], help: str, case_sensitive: bool = True) -> Decorator[Any]:
    """Return an option whose default is its first choice."""
    choice = click.Choice(choices, case_sensitive)
    return click.option(*names, type=choice, default=choices[0], show_default=True, help=help)


def output_options(*formats: str) -> Decorator[Any]:
    return together(choice_option("--format", "form", choices=formats, help="The form of the output."), output_option)


CI_FORMATS = ("junit", "sarif", "github", "markdown")
RESULT_FORMATS = ("table", "csv", "tsv", "json", "turtle")


def _guard_output(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Name the output before any work, so that a clash costs no call to a model and no change to a store."""
    if path is not None:
        note_output(path, "-o")
    return path


output_option = click.option(
    "-o", "--output", type=PATH, metavar="FILE", callback=_guard_output, help="Write to this file, not to stdout."
)
all_option = click.option("--all", "everything", is_flag=True, help="List every failure and finding in the table.")
store_option = path_option("--store", "DIR", "The store.", required=True)
source_option = click.option(
    "--source",
    metavar="NAME",
    default="default",
    show_default=True,
    help="Who says so, in the store: an extractor's name.",
)
document_options = together(
    path_option(
        "--docs", "DIR", "The documents: a folder of text, PDF, HTML or DOCX files, or a table of ids and texts."
    ),
    path_option("--doc", "FILE", "The one document that the claims quote."),
)
query_limit_options = together(
    seconds_option("--timeout", "The time limit of one query, or of a suite's file of shapes.", default=30),
    click.option("--allow-network", is_flag=True, help="Let queries use SERVICE."),
)
from_option = click.option(
    "--from",
    "from_format",
    metavar="FORMAT",
    shell_complete=_formats,
    help="The input's format.  [default: by its content]",
)
now_option = click.option("--now", metavar="TIME", help="The time to take for now.  [default: the clock]")


def is_terminal(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def emit(text: str, output: Path | None) -> None:
    if is_terminal(output):
        text = without_commands(text)
    _write([text.encode(errors="replace")], output)


def show(value: object, form: str | None, output: Path | None, render: Callable[[bool], str]) -> None:
    """Write a result as JSON, or as the text that `render` returns when told whether it is for a terminal."""
    if form == "json":
        return emit_json(value, output)
    return emit(render(is_terminal(output)), output)


def emit_json(value: object, output: Path | None) -> None:
    from kgeval.model.output.report import json_parts, to_json

    if is_terminal(output):
        return emit(to_json(value), output)
    return _write(json_parts(value), output)


def _write(parts: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
    else:
        from kgeval.io.output import replacing

        # Again, since the command itself may have made this file and read it.
        note_output(output, "-o")
        with replacing(output) as file:
            file.writelines(parts)


def show_error(error: Exception | str) -> None:
    click.echo(f"{click.style('error:', fg='red', bold=True)} {for_a_log(str(error))}", err=True)


def named_values(pairs: Iterable[str]) -> dict[str, str]:
    values = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise KgevalError(f"the parameter '{pair}' has no value", "Write it as NAME=VALUE.")
        values[name.lstrip("?$")] = value
    return values


support_option = click.option("--support/--no-support", default=True, help="Verify each claim against its source.")
