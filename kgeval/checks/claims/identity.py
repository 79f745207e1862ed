"""Checks that names which may be one thing stay apart, joined by a hypothesis."""

from kgeval.checks.claims.failures import cannot_earn, cite
from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.model.alignment import Alignment, Miss
from kgeval.model.gold.claims import Identity


def check_identity(grading: Grading, item: Identity) -> None:
    name = CheckName(item.id, "identity_hypothesis", "identity")
    links, *by_name = grading.parts(name)
    failure: str | Miss | None = None
    if not grading.ask(name, "stated_as_fact", {"pattern": grading.write(name, links)}, expect=False):
        claim = next(match.claim for match in links.matches if match.claim.is_fact)
        remedy = "Keep two nodes, and mark the link h: true."
        failure = Miss(claim, f"{cite(claim)} states as a fact what is only a hypothesis. {remedy}")
    for own in by_name:
        if not grading.ask(name, "identity_hypothesis", {"pattern": grading.write(name, own, str(own.pattern.s))}):
            failure = failure or _why_not_joined(grading, links, own)
    grading.record(name, failure)


def _why_not_joined(grading: Grading, links: Alignment, own: Alignment) -> str | Miss:
    lead = f"Wanted a hypothesis that joins {' and '.join(links.labels)}."
    if grading.absence:
        return f"{lead} {grading.absence}"
    if own.matches:
        claim = own.matches[0].claim
        obstacle = "it is negated" if claim.negated else "each name needs an ex: node of its own"
        return Miss(claim, f"{lead} {cite(claim)} does, but {cannot_earn(grading.assessed[claim]) or obstacle}.")
    if links.nearest is None:
        return f"{lead} No claim names any of them."
    return Miss(links.nearest.claim, f"{lead} The nearest is {cite(links.nearest.claim)}: {links.nearest.reason}.")
