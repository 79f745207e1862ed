"""`kgeval questions`: build a benchmark from Wikidata."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import kgeval
from kgeval.cli.check import deliver, report_options
from kgeval.cli.options import PATH, all_option, emit, is_terminal, output_options, together

if TYPE_CHECKING:
    from kgeval.questions.project import Project
    from kgeval.questions.summary import Summary

summary_options = together(output_options("table", "json"), all_option)
limit_option = click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N.")


@click.group()
@click.option("--config", type=PATH, metavar="FILE", help="The benchmark's settings, as init writes them.  [required]")
@click.option("--work-dir", type=PATH, metavar="DIR", help="Where the store and the results go.  [default: work_dir]")
@click.option("-v", "--verbose", is_flag=True, hidden=True, expose_value=False)
def questions(config: Path | None, work_dir: Path | None) -> None:
    """Build a knowledge benchmark from Wikidata, given Wikipedia titles and their domains.

    \b
    Examples:
      kgeval questions --config bench.yaml init --corpus titles.csv --contact you@your.org
      kgeval questions --config bench.yaml collect
      kgeval questions --config bench.yaml run
    """


def _config() -> Path:
    """Asked for here, so that a subcommand's --help needs none."""
    group = click.get_current_context().parent
    if group is None or group.params["config"] is None:
        raise click.UsageError("Give --config FILE before the command.", group)
    return Path(group.params["config"])


def _project() -> "Project":
    from kgeval.questions.project import Project

    group = click.get_current_context().parent
    return Project(_config(), group.params["work_dir"] if group else None)


def _show(summary: "Summary", form: str, output: Path | None, everything: bool) -> None:
    emit(summary.to_json() if form == "json" else summary.to_text(is_terminal(output), everything), output)
    sys.exit(0 if summary.passed else 1)


@questions.command()
@click.option("--corpus", type=PATH, metavar="FILE", help="Titles and domains.  [default: corpus.csv or corpus.json]")
@click.option("--contact", metavar="ADDRESS", help="Your e-mail address or web page, for Wikimedia.")
@summary_options
def init(corpus: Path | None, contact: str | None, **shown: Any) -> None:
    """Write a commented config, with thresholds that suit the corpus."""
    from kgeval.questions.starter import init

    _show(init(_config(), corpus, contact), **shown)


@questions.command()
@limit_option
@summary_options
def collect(limit: int | None, **shown: Any) -> None:
    """Fetch the titles' statements into the store, or load a snapshot. It resumes after a kill."""
    from kgeval.questions.collect import collect

    _show(collect(_project(), limit), **shown)


@questions.command()
@summary_options
def saliency(**shown: Any) -> None:
    """Find the relations that are typical of each domain."""
    from kgeval.questions.saliency import saliency

    _show(saliency(_project()), **shown)


@questions.command()
@summary_options
def select(**shown: Any) -> None:
    """Apply the filters, and show the funnel."""
    from kgeval.questions.selection import select

    _show(select(_project()), **shown)


@questions.command()
@summary_options
def build(**shown: Any) -> None:
    """Write items.jsonl: questions, gold and exemplars."""
    from kgeval.questions.build import build

    _show(build(_project()), **shown)


@questions.command()
@click.option("--answers", type=PATH, metavar="FILE", help="Then grade these answers against the items.")
@report_options
def run(answers: Path | None, fail_under: float | None, **shown: Any) -> None:
    """Do saliency, select and build."""
    from kgeval.questions.build import run

    if answers is None and (fail_under is not None or shown["form"] not in ("table", "json")):
        raise click.UsageError("--fail-under and the CI formats are for grading: give --answers too.")
    project = _project()
    summary = run(project)
    if answers is None:
        return _show(summary, **shown)
    click.echo(summary.to_text(), err=True)
    items = project.output("build")
    return deliver(lambda **rest: kgeval.check(answers, items, **rest), answers, fail_under=fail_under, **shown)


@questions.command("repro-check")
@click.option("--against", type=PATH, metavar="FILE", required=True, help="Another build's items.jsonl.")
@summary_options
def repro_check(against: Path, **shown: Any) -> None:
    """Compare this build with another. Exits 1 if they differ."""
    from kgeval.questions.repro import repro_check

    _show(repro_check(_project(), against), **shown)


@questions.command("fetch-articles")
@limit_option
@summary_options
def fetch_articles(limit: int | None, **shown: Any) -> None:
    """Fetch the corpus's articles, for augment."""
    from kgeval.questions.articles import fetch_articles

    _show(fetch_articles(_project(), limit), **shown)


@questions.command()
@limit_option
@click.option("--extract-only", is_flag=True, help="Make the calls, but link and merge nothing.")
@click.option("--dry-run", is_flag=True, help="Show the cost, and make no call.")
@click.option("--retry-unreadable", is_flag=True, help="Pay again for replies that could not be read.")
@click.option("-y", "--yes", is_flag=True, help="In a terminal, do not ask before spending.")
@summary_options
def augment(
    limit: int | None, extract_only: bool, dry_run: bool, retry_unreadable: bool, yes: bool, **shown: Any
) -> None:
    """Add the answers that each article gives, as a model finds them. Exits 1 if any item got no reply."""
    from kgeval.questions.augment import augment

    def approve() -> bool:
        return yes or not sys.stdin.isatty() or click.confirm("Go on?", err=True)

    summary = augment(
        _project(),
        limit,
        extract_only=extract_only,
        dry_run=dry_run,
        retry_unreadable=retry_unreadable,
        approve=approve,
    )
    _show(summary, **shown)


@questions.command()
@click.option(
    "--guessable-from",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    metavar="SHARE",
    help="List the pairs whose commonest answer fits this share of their items.",
)
@summary_options
def audit(guessable_from: float, **shown: Any) -> None:
    """Report visible answers, guessable pairs, doubtful aliases and ended answers."""
    from kgeval.questions.audit import audit

    _show(audit(_project(), guessable_from), **shown)
