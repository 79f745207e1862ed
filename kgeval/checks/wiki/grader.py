"""The verdict stage for wikis: run each check of the gold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from kgeval.checks.wiki.answers import check_answer, check_rubric
from kgeval.checks.wiki.facts import check_fact, check_not_asserted, check_relationship
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.checks.wiki.pages import check_aliases, check_event_date, check_no_duplicates, check_page_type
from kgeval.checks.wiki.sentences import check_claim, check_claim_not_asserted
from kgeval.model.gold.wiki import WikiItem
from kgeval.model.output.results import CheckResult, Outcome
from kgeval.model.wiki import WikiAlignment

_CHECKS: dict[str, Callable[[WikiGrading, WikiItem, Any, WikiAlignment], Iterator[CheckResult]]] = {
    "page_type_correct": check_page_type,
    "aliases_preserved": check_aliases,
    "event_date_correct": check_event_date,
    "fact_in_wiki": check_fact,
    "fact_not_asserted": check_not_asserted,
    "claim_in_wiki": check_claim,
    "claim_not_asserted": check_claim_not_asserted,
    "relationship_in_graph": check_relationship,
    "no_duplicate_pages": check_no_duplicates,
    "qa_correct_with_citations": check_answer,
    "llm_judge_rubric": check_rubric,
}
_WORST_FIRST: tuple[Outcome, ...] = ("fail", "unscored", "skipped", "pass")


def grade_item(grading: WikiGrading, item: WikiItem, alignments: Sequence[WikiAlignment]) -> list[CheckResult]:
    """Return the item's results. `alignments` has one entry for each of its checks."""
    by_type = defaultdict(list)
    for (kind, check), alignment in zip(item.checks, alignments, strict=True):
        for each in _CHECKS[kind](grading, item, check, alignment):
            by_type[each.type].append(each)
    return _needing_both([_merged(results) for results in by_type.values()])


def _merged(results: list[CheckResult]) -> CheckResult:
    """Make one result of an item's checks of one type, since id and type are what name a result."""
    worst = min(results, key=lambda each: _WORST_FIRST.index(each.outcome))
    if worst.outcome in ("pass", "fail"):
        return msgspec.structs.replace(worst, earned=sum(each.earned for each in results), possible=len(results))
    return msgspec.structs.replace(worst, at_stake=worst.at_stake * len(results))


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
