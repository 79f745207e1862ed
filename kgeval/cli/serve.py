"""`kgeval serve`, the keys that let runners in, and the operator's view of the runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgeval.cli.check import judge_options, judge_settings
from kgeval.cli.options import PATH, count_option, output_options, path_option, show
from kgeval.cli.run_options import models_option, prompt_option

if TYPE_CHECKING:
    from kgeval.server.contest.keys import Keys
    from kgeval.server.contest.runs import Runs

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


@click.group()
def contest() -> None:
    """List and remove the runs of `kgeval serve`, and read why their calls failed. The server may be running.

    \b
    Example:
      kgeval contest runs --data-dir contest/
    """


@contest.command("runs")
@data_dir_option
@output_options("table", "json")
def list_runs(data_dir: Path, form: str, output: Path | None) -> None:
    """List every run, the newest first.

    \b
    Example:
      kgeval contest runs --format json
    """
    from kgeval.reports.terminal.text_table import text_table
    from kgeval.server.contest.administration import ListedRun, listed_runs

    runs = listed_runs(_runs_in(data_dir))
    rows = [run.cells for run in runs]
    show({"runs": runs}, form, output, lambda terminal: text_table(ListedRun.__struct_fields__, rows, terminal))


@contest.command()
@click.argument("run")
@data_dir_option
@output_options("table", "json")
def failures(run: str, data_dir: Path, form: str, output: Path | None) -> None:
    """Print why a run's calls failed, or why it stopped, in the endpoint's own words. Visitors never see those.

    RUN is a run's id, or the start of it.

    \b
    Example:
      kgeval contest failures 3e6d3d
    """
    from kgeval.reports.plain_text import one_line
    from kgeval.server.contest.administration import failures_of

    found = failures_of(_runs_in(data_dir), run)
    lines = [one_line(f"{each.document or 'The run stopped'}: {each.error} {each.reply or ''}") for each in found]
    show({"failures": found}, form, output, lambda _: "\n".join(lines or ["No call failed."]) + "\n")


@contest.command()
@click.argument("run")
@click.option("--finished", is_flag=True, help="Remove it even if it has a score.")
@data_dir_option
@output_options("table", "json")
def remove(run: str, finished: bool, data_dir: Path, form: str, output: Path | None) -> None:
    """Delete a run and its claims, for good.

    RUN is a run's id, or the start of it.

    \b
    Example:
      kgeval contest remove 3e6d3d
    """
    from kgeval.server.contest.administration import remove_run

    run_id = remove_run(_runs_in(data_dir), run, even_if_finished=finished)
    show({"removed": run_id}, form, output, lambda _: "Removed.\n")


def _runs_in(data_dir: Path) -> "Runs":
    from kgeval.server.contest.database import Database
    from kgeval.server.contest.runs import Runs

    return Runs(Database(data_dir, create=False))


def _keys_in(data_dir: Path, create: bool = False) -> "Keys":
    from kgeval.server.contest.database import Database
    from kgeval.server.contest.keys import Keys

    return Keys(Database(data_dir, create=create))
