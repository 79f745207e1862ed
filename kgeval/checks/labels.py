"""What a person's labels do to a check: they overrule verdicts, and they give `metrics.accuracy`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from kgeval.checks.accuracy import Observation, estimate_accuracy, labels_alone, labels_to_halve
from kgeval.model.claims import AssessedClaim
from kgeval.model.labels import Label, LabelRow, drawn
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.output.report import Report
from kgeval.model.output.results import Finding
from kgeval.model.support import VERDICTS, Support, SupportVerdict

PREDICTIONS: dict[SupportVerdict, float] = {"supported": 1, "unverified": 0.5, "contradicted": 0, "unsupported": 0}
_DRAW_AGAIN = (
    "Run `kgeval review` again: it keeps these labels, and asks only about the claims that are new to the sample."
)


def with_label(assessed: AssessedClaim, label: Label | None) -> AssessedClaim:
    """Return the claim with the person's verdict in place of kgeval's, if they gave one."""
    own = assessed.support
    if own is None or label in (None, "unsure"):
        return assessed
    verdict: SupportVerdict = "supported"
    if label == "wrong":
        verdict = "unsupported" if own.verdict == "unsupported" else "contradicted"
    reason = f"a person labelled it {label}"
    if verdict == own.verdict:
        reason += f", and {own.reason}"
    return replace(assessed, support=Support(verdict, reason, own.evidence, "person", overrules=own.verdict))


def with_accuracy(report: Report, claims: Mapping[str, ListedClaim], rows: Sequence[LabelRow], file: str) -> Report:
    """Return the report with the estimate of accuracy, and with a finding for each reason to doubt it."""
    found = [row for row in rows if row.id in claims and row.label]
    counted = [row for row in found if row.is_sampled and row.label != "unsure"]
    sample = [Observation(row.label == "right", PREDICTIONS[_own_verdict(claims[row.id])]) for row in counted]
    metrics: dict[str, Any] = {
        "estimate": None,
        "low": None,
        "high": None,
        "labels": len(sample),
        "claims": len(claims),
    }
    if sample:
        predicted = fmean(PREDICTIONS[_own_verdict(each)] for each in claims.values())
        estimate, alone = estimate_accuracy(sample, predicted, len(claims)), labels_alone(sample)
        metrics |= {name: round(value, 4) for name, value in zip(("estimate", "low", "high"), estimate, strict=True)}
        metrics["labels_alone"] = {"low": round(alone.low, 4), "high": round(alone.high, 4)}
        metrics["labels_to_halve"] = labels_to_halve(sample, len(claims), estimate)
    metrics["unsure"] = sum(row.label == "unsure" for row in found)
    metrics["agreement"] = _agreement(counted, claims)
    findings = (Finding(rule=rule, severity="warning", file=file, message=text) for rule, text in _doubts(rows, claims))
    return replace(report, metrics=report.metrics | {"accuracy": metrics}, findings=(*findings, *report.findings))


def _own_verdict(listed: ListedClaim) -> SupportVerdict:
    """Return the verdict that kgeval gave before any label. The estimate would be biased by one that knew the label."""
    support = listed.support
    return (support.overrules or support.verdict) if support else "unverified"


def _agreement(rows: Sequence[LabelRow], claims: Mapping[str, ListedClaim]) -> dict[str, Any]:
    counts = Counter((_own_verdict(claims[row.id]), row.label) for row in rows)
    agreed = counts["supported", "right"] + counts["contradicted", "wrong"] + counts["unsupported", "wrong"]
    decided = len(rows) - counts["unverified", "right"] - counts["unverified", "wrong"]
    return {
        "agreed": agreed,
        "decided": decided,
        "rate": round(agreed / decided, 4) if decided else None,
        "verdicts": {each: {"right": counts[each, "right"], "wrong": counts[each, "wrong"]} for each in VERDICTS},
    }


def _doubts(rows: Sequence[LabelRow], claims: Mapping[str, ListedClaim]) -> Iterator[tuple[str, str]]:
    sampled = [row for row in rows if row.is_sampled]
    if not any(row.label for row in rows):
        yield "labels_empty", "No row has a label yet. Put right, wrong or unsure in the column `label`."
        return
    if lost := sum(row.id not in claims for row in sampled if row.label):
        yield "labels_outdated", f"Of the labels, {lost} are of claims that this run does not have. {_DRAW_AGAIN}"
        return
    known = {row.id for row in rows}
    for seed, size in sorted(Counter(row.seed for row in sampled if row.seed is not None).items()):
        if missing := len(set(drawn(claims, size, seed)) - known):
            problem = (
                f"The sample lacks {missing} claims that would be drawn from this run, so the estimate may be biased."
            )
            yield "labels_outdated", f"{problem} {_DRAW_AGAIN}"
