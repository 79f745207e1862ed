"""The check that a page's statements are true to its sources, and the findings about statements."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from kgeval.checks.labels import with_label
from kgeval.checks.outcomes import no_verdict, with_judged_support
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.evidence.listing import listed_statement
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.verdicts import support_graph
from kgeval.model.grouping import grouped
from kgeval.model.judging import Judged
from kgeval.model.labels import Label
from kgeval.model.output.results import AskRow, CheckResult, Finding, Outcome, Severity, points
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.model.support import WORST_FIRST, Support, as_a_sentence
from kgeval.model.wiki import AssessedPage, Conflict


def with_verdicts(page: AssessedPage, judged: Judged, labels: Mapping[str, Label] | None = None) -> AssessedPage:
    """Return the page with the judge's verdicts on its statements, and with each line's worst on that line's facts."""
    statements = tuple(replace(each, assessed=with_judged_support(each.assessed, judged)) for each in page.statements)
    if labels:
        statements = tuple(
            replace(each, assessed=with_label(each.assessed, labels.get(listed_statement(each, page).id)))
            for each in statements
        )
    by_line = grouped((each for each in statements if each.assessed.support), lambda each: each.statement.line)
    claims = []
    for each in page.claims:
        verdicts = (one.assessed.support for one in by_line[each.fact.line] if one.assessed.support)
        support = min(verdicts, key=lambda one: WORST_FIRST.index(one.verdict), default=None)
        claims.append(each if each.fact.ended else replace(each, assessed=replace(each.assessed, support=support)))
    return replace(page, statements=statements, claims=tuple(claims))


def verdicts_of(page: AssessedPage) -> list[Support]:
    return [each.assessed.support for each in page.statements if each.assessed.support]


def check_support(grading: WikiGrading, page: AssessedPage) -> Iterator[CheckResult]:
    """Score a page by the share of its decided statements that are supported. A contradicted one fails it.

    The rules flag more readily than they confirm, so a page's points are scaled by the share that was decided.
    """
    verdicts, slug = verdicts_of(page), page.page.slug
    result = partial(CheckResult, id="support", document=slug, dimension="support", file=page.page.path)
    if failures := [each.failure for each in verdicts if each.failure]:
        message = no_verdict(failures[0])
        yield result(
            type="claims_judged", outcome="unscored", earned=0, possible=0, at_stake=len(failures), message=message
        )
    counts = Counter(each.verdict for each in verdicts)
    if decided := counts.total() - counts["unverified"]:
        query = bundled_query("claim_contradicted").bind({"support": support_graph(slug)})
        grading.asks.append(AskRow(slug, "support", "claims_supported", query, False))
        outcome: Outcome = "fail" if grading.graph.run(query).boolean else "pass"
        flagged = f"{counts['contradicted']} are contradicted and {counts['unsupported']} unsupported"
        message = f"Of {counts.total()} statements, {flagged}." if decided > counts["supported"] else ""
        earned, possible = (points(count * decided / counts.total()) for count in (counts["supported"], decided))
        yield result(type="claims_supported", outcome=outcome, earned=earned, possible=possible, message=message)


def statement_findings(page: AssessedPage) -> Iterator[Finding]:
    for each in page.statements:
        claim, support = each.assessed.claim, each.assessed.support
        if support and support.is_flagged:
            severity: Severity = "error" if support.verdict == "contradicted" else "warning"
            rule, message = SUPPORT_RULES[support.verdict], as_a_sentence(support.reason)
        elif (
            support
            and support.verdict == "supported"
            and support.evidence
            and support.evidence.document == each.better_source
        ):
            cited = ", ".join((each.rests_on or page.rests_on)[:3])
            rule, severity = "citation_wrong", "warning"
            message = f"It is true, but it is {each.better_source} that says so, and not {cited}. Cite that."
        else:
            continue
        probability = support.probability if support.is_flagged and support.probability is not None else UNSET
        finding = claim.finding(rule, severity, page.page.slug, claim.text, message)
        yield replace(finding, evidence=support.evidence or UNSET, probability=probability)


def conflict_findings(conflicts: Iterable[Conflict], judged: Judged) -> Iterator[Finding]:
    for each in conflicts:
        response = judged.responses[each.request] if each.request else None
        if response is None or response.contradicts:
            claim, reason = each.other.said.assessed.claim, response.reason if response else each.reason
            message = f"This and {each.one} can't both be true: {reason.rstrip('.')}."
            finding = claim.finding("lines_conflict", "warning", each.other.page.slug, claim.text, message)
            yield replace(finding, rival=each.one.said.statement.text)
