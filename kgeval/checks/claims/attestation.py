"""Checks that a claim is there, and that an edge of its own leads to its source."""

from kgeval.checks.claims.failures import cannot_earn, cite, is_negated, why_missed
from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.model.alignment import Miss
from kgeval.model.gold.claims import Attestation


def check_attestation(grading: Grading, item: Attestation) -> None:
    name = CheckName(item.id, "source_attested", "attestation")
    statement, edges, folded = grading.parts(name)
    stated = grading.ask(name, "claim_recovered", {"pattern": grading.write(name, statement)})
    attributed = grading.ask(name, "claim_recovered", {"pattern": grading.write(name, edges, "source")})
    if stated and attributed:
        return grading.record(name, None)
    if folded.matches and not statement.matches:
        claim, problem = folded.matches[0].claim, "folds the source into its predicate"
    elif not stated:
        return grading.record(name, why_missed(grading, statement, is_negated))
    elif edges.matches:
        claim = edges.matches[0].claim
        problem = f"is that edge, but {cannot_earn(grading.assessed[claim]) or 'it is negated'}"
    else:
        claim, problem = statement.matches[0].claim, "states it, but no such edge leads there"
    lead = f"Wanted {statement.wanted}, with an edge such as accordingTo to {item.by}."
    return grading.record(name, Miss(claim, f"{lead} {cite(claim)} {problem}."))
