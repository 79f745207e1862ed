"""The difference between two reports."""

from typing import Any, Literal

from msgspec import Struct

from kgeval.model.output.report import FAILED, PASSED, SCHEMA, UNDECIDED, to_json
from kgeval.model.output.results import CheckKey

SCORER_CHANGED = (
    "The scorer changed, from kgeval {} to {}, so part of any difference may be kgeval's own. "
    "Check the earlier input again, to compare like with like."
)


class Flip(Struct, frozen=True):
    """A check that was lost or gained, with what it wanted and the words that it came from."""

    check: CheckKey
    lost: bool
    critical: bool
    wanted: str | None
    quote: str | None
    message: str


class Shift(Struct, frozen=True):
    """Points out of 100."""

    before: float
    after: float
    change: float


class Comparison(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    verdict: Literal["better", "worse", "inconclusive"]
    # Over the checks that both reports decided.
    score: Shift
    # At 95%. None with one document, since there is then nothing to resample.
    interval: tuple[float, float] | None
    documents: int
    seed: int
    dimensions: dict[str, Shift]
    lost: tuple[CheckKey, ...]
    gained: tuple[CheckKey, ...]
    flips: tuple[Flip, ...]
    # Checks that were unscored in either report, and the fields of the signatures that differ.
    unscored: int
    differs: dict[str, tuple[Any, Any]]

    def exit_code(self) -> int:
        if self.verdict == "worse" or any(flip.lost and flip.critical for flip in self.flips):
            return FAILED
        return UNDECIDED if self.unscored else PASSED

    def to_json(self) -> str:
        return to_json(self)
