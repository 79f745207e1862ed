"""The difference between two runs' claims."""

from collections.abc import Collection
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from kgeval.errors import require_one_of
from kgeval.model.output.report import FAILED, PASSED, SCHEMA, UNDECIDED, to_json
from kgeval.model.support import Evidence, SupportVerdict

ChangeKind = Literal["same", "reworded", "changed", "added", "removed"]
CHANGE_KINDS: tuple[ChangeKind, ...] = get_args(ChangeKind)
DIFF_GATES = ("removed", "changed", "flagged")

# What a change does to the truth of the graph, in the order in which a reader wants to know.
Effect = Literal["false_added", "true_lost", "false_gone"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)


class ClaimSide(Struct, frozen=True, kw_only=True):
    """A claim as one run has it. For a sentence, `s`, `p` and `o` are empty."""

    file: str
    line: int | None
    s: str
    p: str
    o: str
    # None if its source is not at hand.
    support: SupportVerdict | None
    # All of it in one line, with its denial and its qualifiers.
    claim: str
    reason: str | None = None
    evidence: Evidence | None = None


class Change(Struct, frozen=True, kw_only=True):
    kind: ChangeKind
    document: str
    before: ClaimSide | None
    after: ClaimSide | None
    reason: str = ""
    effects: tuple[Effect, ...] = ()
    # The other run may say it in other words, and no judge has ruled on that.
    near_miss: bool = False


class Rename(Struct, frozen=True, kw_only=True):
    """One name in the place of another, in `count` claims. It is `changed` if the two may not mean the same."""

    kind: Literal["reworded", "changed"]
    part: Literal["node", "predicate"]
    before: str
    after: str
    count: int


class SupportChange(Struct, frozen=True, kw_only=True):
    # Each run's verdicts, as in `metrics.support`.
    before: dict[str, Any]
    after: dict[str, Any]
    false_added: int
    true_lost: int
    false_gone: int
    # Of the support rate, with its paired interval at 95%. None if a run has no claim that was decided.
    change: float | None = None
    low: float | None = None
    high: float | None = None
    resampled: Literal["documents", "claims"] | None = None


class DiffDocuments(Struct, frozen=True, kw_only=True):
    both: int
    only_before: tuple[str, ...] = ()
    only_after: tuple[str, ...] = ()
    # Those for which a run has no answer, each with the reason. Their claims are not compared.
    unanswered: dict[str, str] = {}


class Diff(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    signature: dict[str, Any]
    counts: dict[ChangeKind, int]
    # The gravest first. A claim that is the same, or differs only by `renames`, is here only if it has `effects`.
    changes: tuple[Change, ...]
    renames: tuple[Rename, ...]
    # None if no claim was held against a source.
    support: SupportChange | None
    documents: DiffDocuments
    # The questions that a judge was asked and did not answer.
    unjudged: int = 0
    # What went wrong in reading either run.
    warnings: tuple[str, ...] = ()

    def exit_code(self, fail_on: Collection[str] = ()) -> int:
        """Return 1 if there is a change of a kind in `fail_on`, 3 if that could not be told, and otherwise 0."""
        gates = {fail_on} if isinstance(fail_on, str) else set(fail_on)
        for gate in gates:
            require_one_of(gate, DIFF_GATES, "kind of change to fail on")
        found = {
            "removed": self.counts["removed"],
            "changed": self.counts["changed"],
            "flagged": self.support.false_added if self.support else 0,
        }
        if any(found[gate] for gate in gates):
            return FAILED
        if "flagged" in gates and (self.support is None or self.support.after["rate"] is None):
            return UNDECIDED
        if gates and (self.documents.unanswered or self.unjudged):
            return UNDECIDED
        return PASSED

    def to_json(self) -> str:
        return to_json(self)

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])
