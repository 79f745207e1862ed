"""Checks of a wiki's facts and typed edges."""

from collections.abc import Iterator
from itertools import product

from pyoxigraph import Literal, NamedNode

from kgeval.align.aligner import lexicon_line
from kgeval.align.candidates import predicate_request
from kgeval.checks.wiki.grading import NO_FACTS, Located, Verdict, WikiGrading
from kgeval.evidence.wiki import attribute_key
from kgeval.language.mentions import cites, places_of
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES
from kgeval.language.values.figures import unit_mismatch_reason
from kgeval.model.gold.wiki import FactInWiki, FactNotAsserted, Relationship, WikiItem, listed
from kgeval.read.wiki.values import as_relation, same_value


def check_fact(grading: WikiGrading, item: WikiItem, check: FactInWiki) -> Iterator[Verdict]:
    with_key = _with_key(grading, check.claim_key)
    with_value = [each for each in with_key if _has_value(grading, each, check.expected_value)]
    pages = grading.pages(check.expected_page) if check.expected_page else []
    matches = {"kg:keyMatch": _nodes(with_key), "kg:valueMatch": _nodes(with_value)}
    pattern = grading.align(item, {**matches, "kg:pageMatch": [grading.graph.node(page.path) for page in pages]})
    current = [each for each in with_value if not each.claim.fact.ended]
    lead = f"Wanted {check.claim_key}: {check.expected_value}."
    if grading.ask(
        item, "fact_in_wiki", "fact_in_wiki", {"pattern": pattern, "anyPage": Literal(not check.expected_page)}
    ):
        yield Verdict("fact_in_wiki", "pass")
    elif nearest := next(iter(current or with_value or with_key), None):
        why = (
            f"is not on the page {check.expected_page}"
            if current
            else "is kept only as history"
            if with_value
            else "has another value"
        )
        yield Verdict("fact_in_wiki", "fail", f"{lead} {nearest} {why}.", *nearest.place)
    else:
        yield Verdict(
            "fact_in_wiki",
            "fail",
            f"{lead} No page has a fact with this key.",
            next((page.path for page in pages), None),
        )
    if check.expected_citation_tokens:
        yield _check_citations(grading, item, pattern, current, listed(check.expected_citation_tokens))


def _check_citations(
    grading: WikiGrading, item: WikiItem, pattern: NamedNode, facts: list[Located], tokens: tuple[str, ...]
) -> Verdict:
    given = sorted({citation for each in facts for citation in each.claim.citations})
    missing = []
    for token in tokens:
        source = grading.align(item, {"kg:citationMatch": [Literal(each) for each in given if cites(each, token)]})
        if not grading.ask(item, "fact_cited", "fact_cited", {"pattern": pattern, "source": source}):
            missing.append(token)
    if not missing:
        return Verdict("fact_cited", "pass")
    if not facts:
        return Verdict("fact_cited", "fail", "The fact is not there, so nothing cites its source.")
    message = f"{facts[0]} cites {', '.join(given) or 'nothing'}, and not {', '.join(missing)}."
    return Verdict("fact_cited", "fail", message, *facts[0].place)


def check_not_asserted(grading: WikiGrading, item: WikiItem, check: FactNotAsserted) -> Iterator[Verdict]:
    kind = "fact_not_asserted"
    with_key = _with_key(grading, check.claim_key)
    forbidden = [
        each
        for each in with_key
        if any(_has_value(grading, each, value) for value in listed(check.must_not_equal))
        or any(places_of(text, name) for text in listed(check.must_not_contain) for name in each.claim.names)
    ]
    pattern = grading.align(item, {"kg:keyMatch": _nodes(with_key), "kg:valueMatch": _nodes(forbidden)})
    clean, spoke = (
        grading.ask(item, kind, "fact_asserted", {"pattern": pattern}, expect=False),
        grading.has_facts(item, kind),
    )
    if clean:
        yield Verdict(kind, "pass") if spoke else Verdict(kind, "fail", NO_FACTS)
    else:
        culprit = next(each for each in forbidden if not each.claim.fact.ended)
        yield Verdict(
            kind, "fail", f"{culprit} is a forbidden value. Remove it, or move it under History.", *culprit.place
        )


def check_relationship(grading: WikiGrading, item: WikiItem, check: Relationship) -> Iterator[Verdict]:
    kind = "relationship_in_graph"
    joined = [
        (each, backwards, grading.predicates.compare(_relation(each), check.predicate, backwards=backwards))
        for each, backwards in _joining(grading, check)
    ]
    edges = [each for each, _, verdict in joined if verdict.match in ACCEPTED_MATCHES]
    failure, matched_by = None, "rules" if edges else str(grading.docket.judge)
    for each, backwards, verdict in joined if not edges and "states" in grading.docket.kinds else ():
        if verdict.match == "unrelated":
            ruling = grading.docket.ruling(
                predicate_request("states", check.subject, _relation(each), check.predicate, check.object, backwards)
            )
            edges += [each] if ruling.yes else []
            failure = failure or (ruling.reason if ruling.yes is None else None)
    lead = f"Wanted {check.subject} | {check.predicate} | {check.object}."
    pattern = grading.align(item, {"kg:edgeMatch": _nodes(edges), "kg:matchedBy": [Literal(matched_by)] * bool(edges)})
    if grading.ask(item, kind, kind, {"pattern": pattern}):
        yield Verdict(kind, "pass")
    elif failure:
        yield Verdict(kind, "unscored", f"The judge gave no verdict: {failure}")
    elif edges:
        why = (
            "is kept only as history"
            if edges[0].claim.fact.ended
            else "has text for its value, where a [[link]] is wanted"
        )
        yield Verdict(kind, "fail", f"{lead} {edges[0]} {why}.", *edges[0].place)
    elif joined:
        each, backwards, verdict = joined[0]
        line = lexicon_line(_relation(each), check.predicate, backwards) if verdict.match == "unrelated" else None
        yield Verdict(kind, "fail", f"{lead} The nearest is {each}: {verdict.reason}.", *each.place, line)
    else:
        yield Verdict(kind, "fail", f"{lead} No fact or property of one has a link to the other.")


def _relation(edge: Located) -> str:
    return as_relation(edge.claim.fact.key, edge.claim.assessed.claim.predicate)


def _joining(grading: WikiGrading, check: Relationship) -> Iterator[tuple[Located, bool]]:
    subjects, objects = grading.node_keys(check.subject), grading.node_keys(check.object)
    sides = ([each for key in sorted(keys) for each in grading.touching.get(key, ())] for keys in (subjects, objects))
    for each in min(sides, key=len):
        claim = each.claim.assessed.claim
        first, second = name_of(claim.subject.name).key, name_of(claim.object.name).key
        if first in subjects and second in objects:
            yield each, False
        elif first in objects and second in subjects:
            yield each, True


def _with_key(grading: WikiGrading, key: str) -> list[Located]:
    prefix, _, attribute = key.rpartition(".")
    subjects = sorted(grading.node_keys(prefix)) if prefix else [""]
    return [each for subject in subjects for each in grading.by_attribute.get((subject, attribute_key(attribute)), ())]


def _has_value(grading: WikiGrading, located: Located, value: str) -> bool:
    wanted, key = grading.names(value.strip("[]")), located.claim.fact.key
    pairs = product((*located.claim.names, located.claim.fact.value), wanted)
    return any(same_value(given, name) and not unit_mismatch_reason(key, given, key, name) for given, name in pairs)


def _nodes(facts: list[Located]) -> list[NamedNode]:
    return [each.node for each in facts]
