"""The records that every figure is a sum of."""

from collections.abc import Iterable
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from kgeval.model.support import Evidence

Severity = Literal["error", "warning", "info"]
Outcome = Literal["pass", "fail", "unscored", "skipped"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Finding(Struct, frozen=True, kw_only=True, gc=False):
    """Something wrong or notable at a place in the input."""

    rule: str
    severity: Severity
    document: str | None = None
    file: str | None = None
    line: int | None = None
    value: str | None = None
    message: str
    # Only for a SHACL result.
    focus: str | UnsetType = UNSET
    path: str | UnsetType = UNSET
    # Only for a user's shapes and queries: such as `minCount`; and what tells the result's blank nodes from others.
    constraint: str | UnsetType = UNSET
    fingerprint: str | UnsetType = UNSET
    # Only for a conflict: the other claim.
    rival: str | UnsetType = UNSET
    # Only for support: the passage that the verdict rests on, and a judge's probability that it is right.
    evidence: Evidence | UnsetType = UNSET
    probability: float | UnsetType = UNSET
    # Only against a baseline that had it already.
    known: bool | UnsetType = UNSET

    @property
    def order(self) -> tuple[str | int, ...]:
        place = (self.document or "", self.file or "", self.line or 0)
        return (
            *place,
            self.rule,
            self.value or "",
            self.message,
            self.focus or "",
            self.path or "",
            self.fingerprint or "",
        )


class CheckKey(Struct, frozen=True):
    """What names a check: one gold item can give several."""

    document: str
    id: str
    type: str


class CheckResult(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One check's verdict. Its points are unweighted, and both zero unless it passed or failed."""

    id: str
    document: str
    type: str
    dimension: str
    outcome: Outcome
    earned: float
    possible: float
    message: str
    # What one of its points counts for in the score.
    weight: float | None = None
    # A second dimension whose total includes it.
    also_in: str | None = None
    critical: bool = False
    # For an answer: correct, partly correct, outdated, abstained, wrong or unscored.
    verdict: str | None = None
    # The place of the claim that decided the check, or came nearest.
    file: str | None = None
    line: int | None = None
    # The points that an unscored check would have been worth.
    at_stake: float = 0
    # The line of a suite's lexicon.yaml that would make a failed check pass.
    lexicon_line: str | None = None
    # The gold's triple, and the words of the document from which a passing claim took it.
    wanted: str | None = None
    quote: str | None = None
    # For a failure with no judge: some claim may state it in other words.
    near_miss: bool = False
    # Whether the baseline had this failure already.
    known: bool = False

    @property
    def key(self) -> CheckKey:
        return CheckKey(self.document, self.id, self.type)


class AskRow(Struct, frozen=True, omit_defaults=True):
    """One ASK of a check, as `--export` writes it. The check passes when each of its rows gives `expect`."""

    document: str
    id: str
    type: str
    query: str
    expect: bool
    default_graph: str | None = None


def costliest_failures(checks: Iterable[CheckResult]) -> list[CheckResult]:
    """Return the failed checks, those that cost the score most first."""
    failed = (check for check in checks if check.outcome == "fail")
    return sorted(failed, key=lambda check: (check.earned - check.possible) * (check.weight or 0))


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def likeliest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return findings of support: those of the rules, which are certain, and then a judge's by their probability."""
    return sorted(findings, key=lambda each: (-(each.probability or 2), SEVERITIES.index(each.severity)))


def points(value: float) -> float:
    """Return points as reports show them: whole where they can be, else to four places."""
    rounded = round(value, 4)
    return int(rounded) if rounded == int(rounded) else rounded
