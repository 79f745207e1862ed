"""`kgeval serve`, and the keys that let runners in."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgeval.cli.check import judge_options, judge_settings
from kgeval.cli.options import PATH, count_option, output_options, path_option, show
from kgeval.cli.run_options import models_option, prompt_option

if TYPE_CHECKING:
    from kgeval.server.contest.keys import Keys

data_dir_option = path_option("--data-dir", "DIR", "Where runs and keys are kept.", default="kgeval-data")


@click.command()
@click.argument("suite", type=PATH)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@count_option("--port", "0 takes a free one.", least=0, most=65535, default=8000)
@data_dir_option
@models_option
@prompt_option
@count_option("--max-body", "The largest body of a request.", default=1_000_000, metavar="BYTES")
@count_option("--max-claims", "The most claims that an agent may submit for one document.", default=5000)
@judge_options
def serve(suite: Path, **options: Any) -> None:
    """Hold a contest on a suite: an API for agents, hosted runs and a board. The gold is never shown.

    Runners need a key from `kgeval keys create`, or the one in KGEVAL_API_KEY. --base-url and --api-key are the
    judge's.

    \b
    Example:
      kgeval serve contested --port 8000 --data-dir contest/
    """
    from kgeval.server.serve import serve as run_server

    judge = judge_settings(options)
    run_server(suite, judge=judge, **options)


@click.group()
def keys() -> None:
    """Make, list and revoke the API keys of `kgeval serve`. A running server sees a change at once.

    \b
    Example:
      kgeval keys create ana --data-dir contest/
    """


@keys.command()
@click.argument("name")
@data_dir_option
@output_options("table", "json")
def create(name: str, data_dir: Path, form: str, output: Path | None) -> None:
    """Print a new key. Only its hash is kept, so it can't be shown again.

    \b
    Example:
      kgeval keys create ana
    """
    key = _keys_in(data_dir, create=True).create(name)
    show({"name": name, "key": key}, form, output, lambda _: f"{key}\n")


@keys.command("list")
@data_dir_option
@output_options("table", "json")
def list_keys(data_dir: Path, form: str, output: Path | None) -> None:
    """List the keys' names, with when each was made.

    \b
    Example:
      kgeval keys list --format json
    """
    from kgeval.reports.terminal.text_table import text_table

    stored = _keys_in(data_dir).stored()
    rows = [(key.name, key.created_at) for key in stored]
    show({"keys": stored}, form, output, lambda terminal: text_table(("name", "created"), rows, terminal))


@keys.command()
@click.argument("name")
@data_dir_option
@output_options("table", "json")
def revoke(name: str, data_dir: Path, form: str, output: Path | None) -> None:
    """Stop a key from starting runs. Those that it started go on.

    \b
    Example:
      kgeval keys revoke ana
    """
    _keys_in(data_dir).revoke(name)
    show({"revoked": name}, form, output, lambda _: "Revoked.\n")


def _keys_in(data_dir: Path, create: bool = False) -> "Keys":
    from kgeval.server.contest.database import Database
    from kgeval.server.contest.keys import Keys

    return Keys(Database(data_dir, create=create))
