"""`kgeval questions`: build a benchmark from Wikidata."""

import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import kgeval
from kgeval.cli.check import deliver, report_options
from kgeval.cli.options import (
    PATH,
    NumberRange,
    all_option,
    choice_option,
    count_option,
    output_options,
    path_option,
    show,
    together,
)

summary_options = together(output_options("table", "json"), all_option)
limit_option = count_option("--limit", "Only the first N.")


class _Stage(click.Command):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        try:
            return super().parse_args(context, arguments)
        except click.NoSuchOption as error:
            if error.option_name not in ("--config", "--work-dir"):
                raise
            example = f"kgeval questions --config bench.yaml {self.name}"
            raise click.UsageError(f"{error.option_name} goes before the command: {example}", context) from None


class _Stages(click.Group):
    command_class = _Stage


@click.group(cls=_Stages)
@path_option("--config", "FILE", "The benchmark's settings, as init writes them.  [required]")
@path_option("--work-dir", "DIR", "Where the store and the results go.  [default: work_dir]")
# MUSART's command lines have it.
@click.option("-v", "--verbose", is_flag=True, hidden=True, expose_value=False)
def questions(config: Path | None, work_dir: Path | None) -> None:
    """Build a knowledge benchmark from Wikidata, given Wikipedia titles and their domains.

    \b
    Examples:
      kgeval questions --config bench.yaml init --corpus titles.csv --contact you@your.org
      kgeval questions --config bench.yaml collect
      kgeval questions --config bench.yaml run
    """


def _project() -> "kgeval.QuestionProject":
    """Return the project that --config names. It is required only here, so that a subcommand's --help needs none."""
    group = click.get_current_context().parent
    if group is None or group.params["config"] is None:
        raise click.UsageError("Give --config FILE before the command.", group)
    return kgeval.QuestionProject(group.params["config"], work_dir=group.params["work_dir"])


def _show(summary: "kgeval.Summary", form: str, output: Path | None, everything: bool) -> None:
    from kgeval.questions.summary_text import render_summary

    show(summary, form, output, lambda terminal: render_summary(summary, terminal, everything))
    sys.exit(0 if summary.passed else 1)


@questions.command()
@path_option("--corpus", "FILE", "Titles and domains.  [default: corpus.csv or corpus.json]")
@click.option("--contact", metavar="ADDRESS", help="Your e-mail address or web page, for Wikimedia.")
@summary_options
def init(corpus: Path | None, contact: str | None, **shown: Any) -> None:
    """Write a commented config.

    Its thresholds suit the size of the corpus.

    \b
    Example:
      kgeval questions --config bench.yaml init --corpus titles.csv --contact you@your.org
    """
    _show(_project().init(corpus=corpus, contact=contact), **shown)


@questions.command()
@limit_option
@summary_options
def collect(limit: int | None, **shown: Any) -> None:
    """Fetch the titles' statements, or load a snapshot.

    They go into the store. One that was stopped goes on where it was; one that finished shows what has changed.

    \b
    Example:
      kgeval questions --config bench.yaml collect --limit 100
    """
    _show(_project().collect(limit=limit), **shown)


@questions.command()
@summary_options
def saliency(**shown: Any) -> None:
    """Find the relations that are typical of each domain.

    \b
    Example:
      kgeval questions --config bench.yaml saliency
    """
    _show(_project().saliency(), **shown)


@questions.command()
@summary_options
def select(**shown: Any) -> None:
    """Apply the filters, and show the funnel.

    \b
    Example:
      kgeval questions --config bench.yaml select --format json -o funnel.json
    """
    _show(_project().select(), **shown)


@questions.command()
@summary_options
def build(**shown: Any) -> None:
    """Write items.jsonl: questions, gold and exemplars.

    \b
    Example:
      kgeval questions --config bench.yaml build
    """
    _show(_project().build(), **shown)


@questions.command()
@path_option("--answers", "FILE", "Then grade these answers against the items.")
@report_options
def run(answers: Path | None, fail_under: float | None, **shown: Any) -> None:
    """Do saliency, select and build.

    \b
    Examples:
      kgeval questions --config bench.yaml run
      kgeval questions --config bench.yaml run --answers answers.jsonl --fail-under 60
    """
    from kgeval.questions.summary_text import render_summary

    project = _project()
    if answers is None:
        # A gate that pyproject.toml sets for every command is no mistake here.
        is_gated = click.get_current_context().get_parameter_source("fail_under") is ParameterSource.COMMANDLINE
        if is_gated or shown["form"] not in ("table", "json"):
            raise click.UsageError("--fail-under, HTML and the CI formats are for grading: give --answers too.")
        return _show(project.run(), **shown)
    click.echo(render_summary(project.run()), err=True)
    items = project.items_file
    return deliver(lambda **rest: kgeval.check(answers, items, **rest), answers, fail_under=fail_under, **shown)


@questions.command()
@click.option("--to", type=click.Choice(("lm-eval", "inspect", "dataset")), required=True, help="What to write.")
@click.option("-o", "--output", type=PATH, metavar="DIR", required=True, help="A new folder, or an earlier export.")
@click.option("--name", metavar="NAME", help="The task's name.  [default: kgeval_ and the config's name]")
@path_option("--items", "FILE", "Other items than the built ones, such as those that augment wrote.")
@choice_option("--format", "form", choices=("table", "json"), help="The form of the summary.")
def export(form: str, **options: Any) -> None:
    """Write the benchmark for another harness, or as a data set.

    The tasks grade with kgeval's matcher, and `kgeval check` reads their logs.

    \b
    Examples:
      kgeval questions --config bench.yaml export --to lm-eval -o tasks/bench
      kgeval questions --config bench.yaml export --to dataset -o bench-data --name bench
    """
    _show(_project().export(**options), form, None, everything=False)


@questions.command("repro-check")
@path_option("--against", "FILE", "Another build's items.jsonl.", required=True)
@summary_options
def repro_check(against: Path, **shown: Any) -> None:
    """Compare this build with another.

    Exits 1 if they differ in anything but exemplars.

    \b
    Example:
      kgeval questions --config bench.yaml repro-check --against published/items.jsonl
    """
    _show(_project().repro_check(against), **shown)


@questions.command("fetch-articles")
@limit_option
@summary_options
def fetch_articles(limit: int | None, **shown: Any) -> None:
    """Fetch the corpus's articles, for augment.

    \b
    Example:
      kgeval questions --config bench.yaml fetch-articles --limit 20
    """
    _show(_project().fetch_articles(limit=limit), **shown)


@questions.command()
@limit_option
@click.option("--extract-only", is_flag=True, help="Make the calls, but link and merge nothing.")
@click.option("--dry-run", is_flag=True, help="Show the cost, and make no call.")
@click.option("--retry-unreadable", is_flag=True, help="Pay again for replies that could not be read.")
@click.option("-y", "--yes", is_flag=True, help="In a terminal, do not ask before spending.")
@summary_options
def augment(yes: bool, form: str, output: Path | None, everything: bool, **options: Any) -> None:
    """Add the answers that each article gives.

    A model finds them. Exits 1 if any item got no reply.

    \b
    Examples:
      kgeval questions --config bench.yaml augment --dry-run
      kgeval questions --config bench.yaml augment --limit 20
    """
    approve = None if yes or not sys.stdin.isatty() else lambda _: click.confirm("Go on?", err=True)
    _show(_project().augment(approve=approve, **options), form, output, everything)


@questions.command()
@click.option(
    "--guessable-from",
    type=NumberRange(0, 1),
    default=0.5,
    show_default=True,
    metavar="SHARE",
    help="List the pairs whose commonest answer fits this share of their items.",
)
@summary_options
def audit(guessable_from: float, **shown: Any) -> None:
    """Find what would make the scores mislead.

    It reports visible answers, guessable pairs, doubtful aliases and ended answers.

    \b
    Example:
      kgeval questions --config bench.yaml audit --guessable-from 0.8 --all
    """
    _show(_project().audit(guessable_from=guessable_from), **shown)
