"""`kgeval example`."""

from pathlib import Path

import click

from kgeval.bundled import suite_names
from kgeval.cli.options import output_options, path_option, show


@click.command()
@click.argument("name", type=click.Choice(suite_names()), default="example")
@path_option("--out", "DIR", "A folder to make.  [default: ./NAME]")
@output_options("table", "json")
def example(name: str, out: Path | None, form: str, output: Path | None) -> None:
    """Copy a bundled suite and its sample inputs, to try kgeval on or to start your own from.

    \b
    Example:
      kgeval example
      kgeval check example/claims --gold example
    """
    from kgeval.api.examples import copy_example

    folder = out or Path(name)
    copy_example(name, folder)
    show({"folder": str(folder)}, form, output, lambda _: f"Wrote {folder}/.\n")
