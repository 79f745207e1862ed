"""Run a wiki's gold, and turn its verdicts into results."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from kgeval.checks.wiki.answers import check_answer, check_rubric
from kgeval.checks.wiki.facts import check_fact, check_not_asserted, check_relationship
from kgeval.checks.wiki.grading import Verdict, WikiGrading
from kgeval.checks.wiki.pages import check_aliases, check_event_date, check_no_duplicates, check_page_type
from kgeval.model.gold.wiki import WikiItem
from kgeval.model.output.results import CheckResult, Outcome

_CHECKS: dict[str, Callable[[WikiGrading, WikiItem, Any], Iterator[Verdict]]] = {
    "page_type_correct": check_page_type,
    "aliases_preserved": check_aliases,
    "event_date_correct": check_event_date,
    "fact_in_wiki": check_fact,
    "fact_not_asserted": check_not_asserted,
    "relationship_in_graph": check_relationship,
    "no_duplicate_pages": check_no_duplicates,
    "qa_correct_with_citations": check_answer,
    "llm_judge_rubric": check_rubric,
}
_DIMENSIONS: dict[str, tuple[str, str | None]] = {
    "page_type_correct": ("coverage", "organization"),
    "aliases_preserved": ("organization", None),
    "event_date_correct": ("accuracy", None),
    "fact_in_wiki": ("coverage", "accuracy"),
    "fact_cited": ("citation", None),
    "fact_not_asserted": ("accuracy", None),
    "relationship_in_graph": ("organization", None),
    "no_duplicate_pages": ("organization", "idempotence"),
    "qa_correct_with_citations": ("retrieval", None),
    "answer_cited": ("citation", None),
    "llm_judge_rubric": ("retrieval", None),
}
_WORST_FIRST: tuple[Outcome, ...] = ("fail", "unscored", "skipped", "pass")


def grade_wiki(grading: WikiGrading) -> list[CheckResult]:
    results = []
    for item in grading.items:
        by_type = defaultdict(list)
        for kind, check in item.checks:
            for verdict in _CHECKS[kind](grading, item, check):
                by_type[verdict.type].append(verdict)
        results += _needing_both([_result(item, verdicts) for verdicts in by_type.values()])
    return results


def _result(item: WikiItem, verdicts: list[Verdict]) -> CheckResult:
    """An item's checks of one type are one result, since id and type are what name a result."""
    worst = min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.outcome))
    outcomes = [verdict.outcome for verdict in verdicts]
    dimension, also_in = _DIMENSIONS[worst.type]
    is_decided = worst.outcome in ("pass", "fail")
    return CheckResult(
        **worst._asdict(),
        id=item.fields.id,
        document=item.document,
        dimension=dimension,
        also_in=also_in,
        earned=outcomes.count("pass") if is_decided else 0,
        possible=len(outcomes) if is_decided else 0,
        at_stake=len(outcomes) if worst.outcome == "unscored" else 0,
        critical=item.fields.critical,
    )


def _needing_both(results: list[CheckResult]) -> list[CheckResult]:
    """A question with both checks earns from neither unless both pass."""
    if not any(each.dimension == "retrieval" and each.outcome == "fail" for each in results):
        return results
    message = "It passed, but earns nothing, since the question's other check failed."
    return [
        msgspec.structs.replace(each, earned=0, message=message)
        if (each.dimension, each.outcome) == ("retrieval", "pass")
        else each
        for each in results
    ]
