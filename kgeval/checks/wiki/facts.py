"""Checks of a wiki's facts and typed edges."""

from collections.abc import Iterator

from msgspec.structs import replace
from pyoxigraph import Literal, NamedNode

from kgeval.checks.outcomes import judge_outcome, no_verdict
from kgeval.checks.wiki.grading import NO_FACTS, WikiGrading, result
from kgeval.language.mentions import cites
from kgeval.model.gold.wiki import FactInWiki, FactNotAsserted, Relationship, WikiItem, listed
from kgeval.model.output.results import CheckResult
from kgeval.model.wiki import PlacedFact, WikiAlignment


def check_fact(grading: WikiGrading, item: WikiItem, check: FactInWiki, found: WikiAlignment) -> Iterator[CheckResult]:
    kind = "fact_in_wiki"
    facts = {"kg:keyMatch": grading.fact_nodes(found.about), "kg:valueMatch": grading.fact_nodes(found.matches)}
    pattern = grading.write(item, {**facts, "kg:pageMatch": grading.page_nodes(found.pages)})
    current = [fact for fact in found.matches if not fact.claim.fact.ended]
    lead = f"Wanted {check.claim_key}: {check.expected_value}."
    if grading.ask(item, kind, kind, {"pattern": pattern, "anyPage": Literal(not check.expected_page)}):
        yield result(item, kind, "pass")
    elif current:
        yield _failure(item, kind, current[0], f"{lead} {current[0]} is not on the page {check.expected_page}.")
    elif found.matches:
        yield _failure(item, kind, found.matches[0], f"{lead} {found.matches[0]} is kept only as history.")
    elif found.about:
        yield _failure(item, kind, found.about[0], f"{lead} {found.about[0]} has another value.")
    else:
        page = found.pages[0].path if found.pages else None
        yield result(item, kind, "fail", f"{lead} No page has a fact with this key.", page)
    if check.expected_citation_tokens:
        yield _check_citations(grading, item, pattern, current, check)


def _check_citations(
    grading: WikiGrading, item: WikiItem, pattern: NamedNode, facts: list[PlacedFact], check: FactInWiki
) -> CheckResult:
    kind = "fact_cited"
    given = sorted({citation for fact in facts for citation in fact.claim.citations})
    missing = []
    for token in listed(check.expected_citation_tokens):
        source = grading.write(item, {"kg:citationMatch": [Literal(each) for each in given if cites(each, token)]})
        if not grading.ask(item, kind, kind, {"pattern": pattern, "source": source}):
            missing.append(token)
    if not missing:
        return result(item, kind, "pass")
    if not facts:
        wanted = f"{check.claim_key}: {check.expected_value}"
        return result(item, kind, "fail", f"The fact `{wanted}` is not there, so nothing cites its source.")
    message = f"{facts[0]} cites {', '.join(given) or 'nothing'}, and not {', '.join(missing)}."
    return _failure(item, kind, facts[0], message)


def check_not_asserted(
    grading: WikiGrading, item: WikiItem, _: FactNotAsserted, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind = "fact_not_asserted"
    facts = {"kg:keyMatch": grading.fact_nodes(found.about), "kg:valueMatch": grading.fact_nodes(found.matches)}
    is_clean = grading.ask(item, kind, "fact_asserted", {"pattern": grading.write(item, facts)}, expect=False)
    spoke = grading.has_facts(item, kind)
    if is_clean:
        yield result(item, kind, "pass") if spoke else result(item, kind, "fail", NO_FACTS)
    else:
        fact = next(fact for fact in found.matches if not fact.claim.fact.ended)
        yield _failure(item, kind, fact, f"{fact} is a forbidden value. Remove it, or move it under History.")


def check_relationship(
    grading: WikiGrading, item: WikiItem, check: Relationship, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind = "relationship_in_graph"
    accepted, failure = judge_outcome(found.requests, grading.judged)
    edges = found.matches or [fact for fact, _ in accepted if fact]
    matched_by = [Literal("rules" if found.matches else str(grading.judged.name))] if edges else []
    pattern = grading.write(item, {"kg:edgeMatch": grading.fact_nodes(edges), "kg:matchedBy": matched_by})
    lead = f"Wanted {check.subject} | {check.predicate} | {check.object}."
    if grading.ask(item, kind, kind, {"pattern": pattern}):
        yield result(item, kind, "pass")
    elif failure is not None:
        yield result(item, kind, "unscored", no_verdict(failure))
    elif edges and edges[0].claim.fact.ended:
        yield _failure(item, kind, edges[0], f"{lead} {edges[0]} is kept only as history.")
    elif edges:
        yield _failure(item, kind, edges[0], f"{lead} {edges[0]} has text for its value, where a [[link]] is wanted.")
    elif found.about:
        missed = _failure(item, kind, found.about[0], f"{lead} The nearest is {found.about[0]}: {found.reason}.")
        yield replace(missed, lexicon_line=found.lexicon_line)
    else:
        yield result(item, kind, "fail", f"{lead} No fact or property of one has a link to the other.")


def _failure(item: WikiItem, kind: str, fact: PlacedFact, message: str) -> CheckResult:
    return result(item, kind, "fail", message, fact.path, fact.line)
