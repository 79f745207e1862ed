"""The report for people: the score, then what to fix."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kgeval.errors import place
from kgeval.model.output.report import DimensionTotal, Report, has_a_score, headline_of
from kgeval.model.output.results import (
    CheckResult,
    Finding,
    Outcome,
    costliest_failures,
    gravest_first,
    likeliest_first,
)
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.reports.plain_text import counted, one_line
from kgeval.reports.terminal.console import SEVERITY_STYLES, to_text
from kgeval.reports.terminal.metric_tables import render_metrics

SHOWN = 15
_BAR = 20
_OUTCOMES: dict[Outcome, str] = {"pass": "passed", "fail": "failed", "unscored": "unscored", "skipped": "skipped"}


def render_report(report: Report, terminal: bool = False, everything: bool = False) -> str:
    limit = None if everything else SHOWN
    totals = to_text([_headline(report), "", _dimensions(report)], terminal) + render_metrics(report.metrics, terminal)
    false = [each for each in report.findings if each.rule in SUPPORT_RULES.values()]
    details = [
        *finding_lines(false, limit, "Claims that the source does not bear out", likeliest_first),
        *_failures(report, limit),
        *finding_lines([each for each in report.findings if each.rule not in SUPPORT_RULES.values()], limit),
        *_not_measured(report),
        *_lexicon_advice(report, limit),
    ]
    return totals + to_text(details, terminal)


def render_findings(findings: Sequence[Finding], terminal: bool = False) -> str:
    return to_text(finding_lines(findings), terminal).lstrip() or "No faults found.\n"


def render_dry_run(report: Report) -> str:
    cost = report.metrics["dry_run"]
    calls = f"{counted(cost['calls'], 'call')} to the judge, of about {counted(cost['tokens'], 'token')} in all"
    return f"This would make {calls}. The cache has {counted(cost['cached'], 'verdict')} already.\n"


def _headline(report: Report) -> Text:
    counts, outcomes = report.counts, Counter(check.outcome for check in report.checks)
    score, *lines = headline_of(report)
    claim = "fact" if counts.pages else "claim"
    sizes = {"document": counts.documents, "page": counts.pages, claim: counts.claims, "link": counts.links}
    read = ", ".join(counted(count, noun) for noun, count in sizes.items() if count)
    tally = ", ".join(f"{outcomes[outcome]:,} {word}" for outcome, word in _OUTCOMES.items())
    lines.append(f"{read}; checks: {tally}")
    if baseline := report.metrics.get("baseline"):
        lines.append(f"Against the baseline: {baseline['new']} new failures, and {baseline['known']} known ones.")
    colour = _colour(report.score / 100) if has_a_score(report) else "yellow"
    return Text.assemble((score, f"bold {colour}"), *(f"\n{line}" for line in lines))


def _dimensions(report: Report) -> Table:
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "left"):
        table.add_column(justify=justify)
    for name, total in report.dimensions.items():
        if total.possible or total.earned or total.unscored or total.skipped:
            counts = {"unscored": total.unscored, "skipped": total.skipped}
            left_out = (f"{count} {what}" for what, count in counts.items() if count)
            points = f"{round(total.earned, 1):,g} / {round(total.possible, 1):,g}" if total.possible else ""
            table.add_row(f"  {name}", _bar(total), points, Text(", ".join(left_out), style="dim"))
    return table


def _bar(total: DimensionTotal) -> Text:
    share = max(0, total.earned) / total.possible if total.possible else 0
    filled = int(share * _BAR)
    return Text.assemble(("█" * filled, _colour(share)), ("·" * (_BAR - filled), "dim"))


def _colour(share: float) -> str:
    if share >= 0.9:
        return "green"
    return "yellow" if share >= 0.6 else "red"


def _failures(report: Report, limit: int | None) -> Iterator[RenderableType]:
    absent = {finding.document for finding in report.findings if finding.rule == "claims_missing"}
    failed = [
        check
        for check in costliest_failures(report.checks)
        if check.document not in absent and check.type != "claims_supported"
    ]
    failed = [check for check in failed if not (check.known and limit)]
    if failed:
        yield Text("\nWhat to fix, costliest first", style="bold")
    for check in failed[:limit]:
        title = one_line(f"{check.document} {check.id} ({check.dimension})")
        yield from _entry(Text.assemble(("✗ ", "red"), (title, "bold"), _place(check)), check.message)
    yield from _more(len(failed), limit, "failed check")


def finding_lines(
    findings: Sequence[Finding],
    limit: int | None = None,
    title: str = "Findings",
    order: Callable[[Iterable[Finding]], list[Finding]] = gravest_first,
) -> Iterator[RenderableType]:
    ordered = order(each for each in findings if not (each.known and limit))
    if ordered:
        yield Text(f"\n{title}", style="bold")
    for finding in ordered[:limit]:
        label = (f"{finding.severity} ", SEVERITY_STYLES[finding.severity])
        # With no claim to go to, a SHACL result is found by its focus node and path.
        where = () if finding.line and finding.document else (finding.focus, finding.path)
        value = "".join(f"  {one_line(part, 100)}" for part in dict.fromkeys((*where, finding.value)) if part)
        yield from _entry(Text.assemble(label, (finding.rule, "bold"), _place(finding), value), finding.message)
        if finding.evidence:
            sureness = f"  (judge: {finding.probability:.0%} sure)" if finding.probability else ""
            is_elsewhere = finding.evidence.page or finding.evidence.document != finding.document
            source = f"  ({one_line(finding.evidence.place)})" if is_elsewhere else ""
            yield Padding(
                Text(f"“{one_line(finding.evidence.text, 400)}”{source}{sureness}", style="dim"),
                (0, 0, 0, 4),
                expand=False,
            )
    hidden = Counter(finding.rule for finding in ordered[limit:]) if limit else Counter()
    rules = ", ".join(f"{count} {rule}" for rule, count in hidden.most_common())
    yield from _more(len(ordered), limit, "finding", f" ({rules})")


def _not_measured(report: Report) -> Iterator[RenderableType]:
    reasons = Counter((each.outcome, each.message) for each in report.checks if each.outcome in ("unscored", "skipped"))
    if reasons:
        yield Text("\nNot measured", style="bold")
    for (outcome, message), count in reasons.most_common(SHOWN):
        yield Padding(Text(f"{count} {outcome}: {one_line(message)}"), (0, 0, 0, 2), expand=False)


def _lexicon_advice(report: Report, limit: int | None) -> Iterator[RenderableType]:
    lines = Counter(check.lexicon_line for check in report.checks if check.lexicon_line)
    if not lines:
        return
    failed = counted(lines.total(), "failed check")
    yield Text(f"\n{failed} had the right ends and a predicate that is not known", style="bold")
    yield "  Where the claim does state the gold, add its line to the suite's lexicon.yaml:"
    sections = defaultdict(list)
    for line, count in lines.most_common(limit):
        section, _, pairs = line.partition(": ")
        sections[section].append(f"      - {one_line(pairs[1:-1])}  # {counted(count, 'check')}")
    for section, entries in sorted(sections.items()):
        yield from (f"    {section}:", *entries)
    yield from _more(len(lines), limit, "line")


def _entry(heading: Text, message: str) -> Iterator[RenderableType]:
    yield Padding(heading, (0, 0, 0, 2), expand=False)
    yield Padding(Text(one_line(message, 600)), (0, 0, 0, 4), expand=False)


def _more(total: int, limit: int | None, noun: str, detail: str = "") -> Iterator[Text]:
    if limit is not None and total > limit:
        yield Text(f"  … and {counted(total - limit, f'more {noun}')}{detail}. --all shows them.", style="dim")


def _place(item: CheckResult | Finding) -> Text:
    where = place(item.file, item.line)
    return Text(f"  {one_line(where)}" if where else "", style="dim")
