"""Say why a check failed. The ASK has given the verdict; this only puts it into words."""

from collections.abc import Callable

from kgeval.checks.claims.grading import Grading
from kgeval.model.alignment import Alignment, Miss
from kgeval.model.claims import AssessedClaim, Claim

Obstacle = Callable[[AssessedClaim], str | None]


def cite(claim: Claim) -> str:
    return f"`{claim}`" + (f" (line {claim.line})" if claim.line else "")


def why_missed(grading: Grading, alignment: Alignment, *obstacles: Obstacle, wanted: str = "") -> str | Miss:
    """Return the nearest claim and what stood in its way, or only words if no claim is near."""
    lead = f"Wanted {wanted}{alignment.wanted}."
    if grading.absence:
        return f"{lead} {grading.absence}"
    for match in alignment.matches:
        for obstacle in (cannot_earn, *obstacles):
            if reason := obstacle(grading.assessed[match.claim]):
                return Miss(match.claim, f"{lead} {cite(match.claim)} states it, but {reason}.")
    miss = alignment.nearest
    if miss is None:
        return f"{lead} No claim names either end."
    return Miss(miss.claim, f"{lead} The nearest is {cite(miss.claim)}: {miss.reason}.", miss.lexicon_line)


def cannot_earn(assessed: AssessedClaim) -> str | None:
    if assessed.anchor.status == "not_found":
        return "its anchor is not in the document"
    return "it is one of a grid of guesses" if assessed.guessed else None


def is_negated(assessed: AssessedClaim) -> str | None:
    return "it is negated" if assessed.claim.negated else None
