"""`kgeval review`."""

import sys
from typing import Any

import click

import kgeval
from kgeval.cli.check import judge_options, judge_settings, map_option
from kgeval.cli.options import PATH, choice_option, count_option, document_options, from_option, path_option, show
from kgeval.errors import KgevalError
from kgeval.reports.plain_text import counted, one_line


@click.command()
@click.argument("input", type=PATH)
@document_options
@path_option("--labels", "FILE", "Where the labels are kept: .jsonl or .csv. A review resumes from it.", required=True)
@count_option("--sample", "The number of claims to draw.  [default: the file's, or 60]")
@count_option("--seed", "The seed of the draw.  [default: the file's, or 0]", least=0, most=10**9, metavar="S")
@click.option("--sheet", is_flag=True, help="Write the sample with empty labels, for a spreadsheet, and ask nothing.")
@from_option
@map_option
@judge_options
@choice_option("--format", "form", choices=("table", "json"), help="The form of the summary.")
def review(sheet: bool, form: str, **options: Any) -> None:
    """Label a random sample of claims as right or wrong, so that `check --labels` can estimate their accuracy.

    \b
    Examples:
      kgeval review claims/ --docs corpus/ --labels labels.jsonl
      kgeval review claims/ --docs corpus/ --labels labels.csv --sample 100 --sheet
    """
    if not sheet and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise KgevalError("a review asks at a terminal, and there is none", "Pass --sheet, and fill in the file.")
    sample = kgeval.review(judge=judge_settings(options), **options)
    if not sheet:
        from kgeval.cli.interactive.review_prompt import ask_for_labels

        ask_for_labels(sample)

    counts = {"claims": sample.population, "sampled": len(sample.claims), "labelled": len(sample.labels)}
    claims = counted(sample.population, "claim")
    said = f"{sample.path} has {counts['sampled']:,} of {claims}, {counts['labelled']:,} labelled."
    if counts["labelled"] < counts["sampled"]:
        said += " Put right, wrong or unsure in its column `label`." if sheet else " Run this again to go on."
    said += " Pass it to `kgeval check --labels` for the accuracy."
    show(counts, form, None, lambda _: one_line(said) + "\n")
