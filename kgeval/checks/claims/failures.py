"""Say why a check failed. The ASK has given the verdict; this only puts it into words."""

from collections.abc import Callable, Sequence

from kgeval.checks.claims.grading import Grading
from kgeval.model.alignment import Match, Miss, Pattern
from kgeval.model.claims import AssessedClaim, Claim

Obstacle = Callable[[AssessedClaim], str | None]


def cite(claim: Claim) -> str:
    return f"`{claim}`" + (f" (line {claim.line})" if claim.line else "")


def why_missed(
    grading: Grading, pattern: Pattern, matches: Sequence[Match], *obstacles: Obstacle, wanted: str = ""
) -> str | Miss:
    """The nearest claim, and what stood in its way."""
    lead = f"Wanted {wanted}{grading.in_words(pattern)}."
    if grading.absence:
        return f"{lead} {grading.absence}"
    for match in matches:
        assessed = grading.assessed[match.claim]
        reasons = (cannot_earn(grading, assessed), *(obstacle(assessed) for obstacle in obstacles))
        if reason := next(filter(None, reasons), None):
            return Miss(match.claim, f"{lead} {cite(match.claim)} states it, but {reason}.")
    miss = grading.aligner.nearest(pattern)
    if miss is None:
        return f"{lead} No claim names either end."
    return Miss(miss.claim, f"{lead} The nearest is {cite(miss.claim)}: {miss.reason}.", miss.lexicon_line)


def cannot_earn(grading: Grading, assessed: AssessedClaim) -> str | None:
    if assessed.anchor.status == "not_found":
        return "its anchor is not in the document"
    return "it is one of a grid of guesses" if assessed.claim in grading.guessed else None


def is_negated(assessed: AssessedClaim) -> str | None:
    return "it is negated" if assessed.claim.negated else None
