"""The checks of gold that is a sentence: that the wiki says it, or that it does not."""

from collections.abc import Iterator

from msgspec.structs import replace
from pyoxigraph import Literal, NamedNode

from kgeval.checks.outcomes import judge_outcome, no_verdict
from kgeval.checks.wiki.grading import NO_FACTS, WikiGrading, result
from kgeval.model.gold.wiki import Sentence, WikiItem
from kgeval.model.output.results import CheckResult
from kgeval.model.wiki import WikiAlignment

# A judge calls a claim supported on less, to spare it a false alarm. Credit for gold needs a sure yes.
_SURE = 0.8


def check_claim(grading: WikiGrading, item: WikiItem, check: Sentence, found: WikiAlignment) -> Iterator[CheckResult]:
    kind, near = "claim_in_wiki", found.statement
    pattern, failure = _pattern(grading, item, found)
    if grading.ask(item, kind, "claim_stated", {"pattern": pattern}):
        yield _at(result(item, kind, "pass"), found)
    elif failure is not None:
        yield result(item, kind, "unscored", no_verdict(failure))
    else:
        because = f": {found.reason}" if found.reason else ""
        nearest = f"The nearest is {near}{because}." if near else "No line is like it."
        missed = result(item, kind, "fail", f'Wanted "{check.claim}" {nearest}')
        yield replace(_at(missed, found), near_miss=bool(near) and not found.reason and not grading.judged.name)


def check_claim_not_asserted(
    grading: WikiGrading, item: WikiItem, check: Sentence, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind = "claim_not_asserted"
    pattern, failure = _pattern(grading, item, found)
    if not grading.ask(item, kind, "claim_stated", {"pattern": pattern}, expect=False):
        yield _at(result(item, kind, "fail", f'{found.statement} says what it must not: "{check.claim}"'), found)
    elif failure is not None:
        yield result(item, kind, "unscored", no_verdict(failure))
    else:
        yield result(item, kind, "pass") if grading.has_facts(item, kind) else result(item, kind, "fail", NO_FACTS)


def _pattern(grading: WikiGrading, item: WikiItem, found: WikiAlignment) -> tuple[NamedNode, str | None]:
    """Write the match, if there is one. Return its pattern, and why the judge gave no verdict if it failed to."""
    accepted, failure = judge_outcome(found.requests, grading.judged)
    is_sure = all((grading.judged.responses[each].probability or 1) >= _SURE for _, each in found.requests)
    is_stated = found.is_stated or (accepted and is_sure)
    nodes = grading.graph.statement_nodes(found.statement) if found.statement and is_stated else []
    decider = "rules" if found.is_stated else str(grading.judged.claims_name)
    matched_by = [Literal(decider)] if nodes else []
    return grading.write(item, {"kg:sentenceMatch": nodes, "kg:matchedBy": matched_by}), failure


def _at(check: CheckResult, found: WikiAlignment) -> CheckResult:
    near = found.statement
    return replace(check, file=near.page.path, line=near.said.statement.line) if near else check
