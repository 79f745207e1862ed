"""Checks that the facts are there: claims, edges, conflicting values and inferences."""

from kgeval.checks.claims.failures import Obstacle, is_negated, why_missed
from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.graph.iris import RdfTerm
from kgeval.graph.records import date_time
from kgeval.language.values.dates import in_words, parse_period
from kgeval.model.alignment import Alignment, Miss
from kgeval.model.claims import AssessedClaim
from kgeval.model.gold.claims import Contradiction, GoldClaim, Triple
from kgeval.model.periods import valid_span, valid_until


def check_claims(grading: Grading) -> None:
    names = [CheckName(item.id, "claim_recovered", "coverage") for item in grading.gold.claims]
    patterns = [grading.write(name, grading.parts(name)[0]) for name in names]
    grading.graph.answer_at_once("claim_recovered")
    for item, name, pattern in zip(grading.gold.claims, names, patterns, strict=True):
        _check_claim(grading, item, name, {"pattern": pattern})


def _check_claim(grading: Grading, item: GoldClaim, name: CheckName, terms: dict[str, RdfTerm]) -> None:
    (alignment,) = grading.parts(name)
    if item.negated or alignment.is_denial:
        return _check_denial(grading, name, alignment, terms)
    at, began, ended = (parse_period(time) if time else None for time in (item.at, item.valid_from, item.valid_to))
    start, end = (at.start, at.end) if at else valid_span(began, ended)
    if at or began or ended:
        passed = grading.ask(name, "claim_recovered_in_time", {**terms, "from": date_time(start), "to": date_time(end)})
    else:
        passed = grading.ask(name, "claim_recovered", terms)

    def at_another_time(assessed: AssessedClaim) -> str | None:
        first, last = assessed.claim.valid_from, assessed.claim.valid_to
        then = in_words(when) if (when := at or began or ended) else ""
        if last and valid_until(first, last) <= start:
            return f"it ended {in_words(last)}, and the gold has it {then}"
        return f"it began {in_words(first)}, after the time that the gold gives" if first else None

    return grading.record(name, None if passed else why_missed(grading, alignment, is_negated, at_another_time))


def _check_denial(grading: Grading, name: CheckName, alignment: Alignment, terms: dict[str, RdfTerm]) -> None:
    if grading.ask(name, "denial_recovered", terms):
        return grading.record(name, None)
    miss = why_missed(grading, alignment, lambda _: "the gold denies it", wanted="a denial of ")
    # No line in the lexicon makes a denial of a positive claim.
    if isinstance(miss, Miss) and not miss.claim.negated:
        miss = Miss(miss.claim, miss.reason)
    return grading.record(name, miss)


def check_relationship(grading: Grading, item: Triple) -> None:
    _check_triple(grading, CheckName(item.id, "relationship_in_graph", "coverage"), _is_no_edge)


def check_contradiction(grading: Grading, item: Contradiction) -> None:
    name = CheckName(item.id, "contradiction_preserved", "contradiction")
    failure = None
    for value, alignment in zip(item.values, grading.parts(name), strict=True):
        if not grading.ask(name, "contradiction_preserved", {"pattern": grading.write(name, alignment, value)}):
            failure = failure or why_missed(grading, alignment, is_negated)
    grading.record(name, failure)


def check_inference(grading: Grading, item: Triple) -> None:
    _check_triple(grading, CheckName(item.id, "inference_made", "inference"), _is_no_inference)


def _check_triple(grading: Grading, name: CheckName, obstacle: Obstacle) -> None:
    """Run the query that is named after the check's type."""
    (alignment,) = grading.parts(name)
    passed = grading.ask(name, name.type, {"pattern": grading.write(name, alignment)})
    grading.record(name, None if passed else why_missed(grading, alignment, is_negated, obstacle))


def _is_no_edge(assessed: AssessedClaim) -> str:
    return "it is only a hypothesis" if assessed.claim.hypothesis else "its object is text, where an ex: node is wanted"


def _is_no_inference(assessed: AssessedClaim) -> str:
    return "an inference has no anchor" if assessed.claim.hypothesis else "as a fact, where h: true is wanted"
