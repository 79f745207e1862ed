"""One self-contained HTML file, for a check or a validation."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kgeval.checks.costs import Costs
from kgeval.model.answers import QuestionSet
from kgeval.model.evaluation import Evaluation
from kgeval.model.gold.suite import Suite
from kgeval.model.grouping import grouped
from kgeval.model.output.report import GATE_FAILED, Counts, Report, has_a_score, headline_of
from kgeval.model.output.validation import Validation
from kgeval.reports.ci.sheet import validation_headline, validation_totals
from kgeval.reports.html.dimensions import dimension_rows
from kgeval.reports.html.documents import documents_of
from kgeval.reports.html.headline import answers_of
from kgeval.reports.html.link_graph import draw_links
from kgeval.reports.html.listing import listing_of
from kgeval.reports.html.templating import render, short_path
from kgeval.reports.plain_text import counted
from kgeval.reports.terminal.metric_tables import metric_tables


def render_html(evaluation: Evaluation, report: Report, input: Path) -> str:
    """Return the page of a report. A runner adds to the report that its evaluation has, so both are given."""
    pages, is_scored = evaluation.input.pages, has_a_score(report)
    documents, gold = documents_of(evaluation.input, report), evaluation.gold
    questions = {item.id: item.question for item in gold.items} if isinstance(gold, QuestionSet) else {}
    costs = Costs(report.checks).by_dimension() if is_scored else {}
    by_rule = grouped(report.findings, lambda finding: finding.rule)
    score_line, *lines = headline_of(report)
    not_measured = ((each.outcome, each.message) for each in report.checks if each.outcome in ("unscored", "skipped"))
    return render(
        "report.html",
        report=report,
        input=short_path(input),
        suite=_suite_name(evaluation),
        sizes=counted(len(questions), "question") if questions else _sizes(report.counts),
        has_a_score=is_scored,
        score_line=score_line,
        answers=answers_of(report),
        failed_gates=by_rule[GATE_FAILED],
        notes=[line for line in lines if "? " not in line],
        outcomes=Counter(check.outcome for check in report.checks),
        not_measured=Counter(not_measured).most_common(),
        listing=listing_of(documents, report.findings, report.checks, is_scored, questions),
        dimensions=dimension_rows(report.dimensions, costs, is_a_wiki="health" in report.metrics),
        figures={name: value for name, value in report.metrics.items() if isinstance(value, int | float)},
        tables=metric_tables(report.metrics),
        orphans=by_rule["orphan_page"],
        red_links=Counter(finding.value for finding in by_rule["red_link"]).most_common(),
        drawing=draw_links(pages, {each.file for each in by_rule["orphan_page"]}) if pages else None,
    )


def render_validation_html(validation: Validation, inputs: Sequence[Path]) -> str:
    return render(
        "validation.html",
        input=", ".join(map(short_path, inputs)),
        sizes=_sizes(validation.counts),
        headline=validation_headline(validation),
        has_failed=bool(validation.exit_code()),
        totals=validation_totals(validation),
        listing=listing_of((), validation.findings),
    )


def _suite_name(evaluation: Evaluation) -> str | None:
    gold = evaluation.gold
    if gold is None:
        return None
    if isinstance(gold, Suite) and gold.gold.name:
        return gold.gold.name
    file = gold.file if isinstance(gold, QuestionSet) else gold.gold_file
    return short_path(file) if isinstance(file, Path) else file.name


def _sizes(counts: Counts) -> str:
    sizes = {"document": counts.documents, "claim": counts.claims}
    if counts.pages:
        sizes = {"page": counts.pages, "fact": counts.claims, "link": counts.links, "source": counts.documents}
    return ", ".join(counted(count, noun) for noun, count in sizes.items() if count)
