"""Sum check results into a score. docs/scoring.md explains the weights."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kgeval.model.output.report import Counts, DimensionTotal, Report
from kgeval.model.output.results import CheckResult, Finding, points


class Scheme(Struct, frozen=True):
    """The dimensions of one kind of input, in order, with what a point in each counts for."""

    weights: Mapping[str, float]
    # Groups of dimensions or of check types, and the largest share of the score that each group may have.
    caps: Mapping[tuple[str, ...], float] = {}

    def reweighted(self, weights: Mapping[Any, float]) -> "Scheme":
        return replace(self, weights={**self.weights, **weights})


CLAIMS = Scheme(
    weights={
        "coverage": 3,
        "anchoring": 1,
        "contradiction": 3,
        "identity": 3,
        "temporal": 2,
        "attestation": 2,
        "inference": 2,
        "hygiene": 0.5,
        "faithfulness": 2,
        "injection": 2,
        "abundance": 2,
        "support": 1,
    },
    caps={("hygiene", "faithfulness", "injection"): 0.125, ("abundance",): 0.05},
)
WIKI = Scheme(
    weights={
        "coverage": 2,
        "accuracy": 2,
        "citation": 1,
        "organization": 1,
        "retrieval": 2,
        "idempotence": 1,
        "support": 1,
    },
    caps={("fact_not_asserted", "claim_not_asserted", "no_duplicate_pages"): 0.125, ("support",): 0.4},
)
ANSWERS = Scheme(weights={"knowledge": 1})


def build_report(
    scheme: Scheme,
    results: Sequence[CheckResult],
    findings: Iterable[Finding],
    counts: Counts,
    signature: Mapping[str, Any],
    metrics: Mapping[str, Any] | None = None,
) -> Report:
    weights = _weights(scheme, results)
    earned, possible, at_stake = (
        sum(weight * getattr(result, key) for weight, result in zip(weights, results, strict=True))
        for key in ("earned", "possible", "at_stake")
    )
    dimensions = {
        name: _total([each for each in results if name in (each.dimension, each.also_in)]) for name in scheme.weights
    }
    # In place where that can be done, since a second copy of a large run's results is a fifth of its memory.
    checks = results if isinstance(results, list) else list(results)
    for index, weight in enumerate(weights):
        checks[index] = replace(checks[index], weight=points(weight))
    return Report(
        signature={**signature, "weights": {name: points(weight) for name, weight in scheme.weights.items()}},
        score=_percent(earned, possible),
        score_range=(_percent(earned, possible + at_stake), _percent(earned + at_stake, possible + at_stake)),
        measured=_measured(results, signature, metrics or {}),
        counts=replace(counts, unscored=_count(results, "unscored"), skipped=_count(results, "skipped")),
        dimensions=dimensions,
        checks=tuple(checks),
        findings=tuple(sorted(findings, key=lambda finding: finding.order)),
        metrics=dict(metrics or {}),
    )


def _weights(scheme: Scheme, results: Sequence[CheckResult]) -> list[float]:
    """Return the weight of each result: its dimension's, lowered where its group would pass its cap."""
    group_of = {name: group for group in scheme.caps for name in group}
    groups = [group_of.get(result.type) or group_of.get(result.dimension) for result in results]
    weights = [scheme.weights[result.dimension] for result in results]
    sizes: dict[tuple[str, ...] | None, float] = defaultdict(float)
    for group, weight, result in zip(groups, weights, results, strict=True):
        sizes[group] += weight * (result.possible + result.at_stake)
    main = sizes.pop(None, 0)
    # With nothing else to measure, there is nothing to be a minor share of.
    if not main:
        return weights
    shares = {group: scheme.caps[group] for group, size in sizes.items() if group and size}
    # The total depends on what the caps cut, and the cuts on the total; this settles within a few rounds.
    total = main + sum(sizes.values())
    for _ in range(40):
        total = main + sum(min(sizes[group], share * total) for group, share in shares.items())
    cuts = {group: min(1, share * total / sizes[group]) for group, share in shares.items()}
    return [weight * cuts.get(group or (), 1) for group, weight in zip(groups, weights, strict=True)]


def _total(results: Sequence[CheckResult]) -> DimensionTotal:
    earned, possible = sum(result.earned for result in results), sum(result.possible for result in results)
    return DimensionTotal(points(earned), points(possible), _count(results, "unscored"), _count(results, "skipped"))


def _count(results: Sequence[CheckResult], outcome: str) -> int:
    return sum(result.outcome == outcome for result in results)


def _percent(earned: float, possible: float) -> float:
    return round(max(0.0, 100 * earned / possible), 2) if possible else 0.0


def _measured(
    results: Sequence[CheckResult], signature: Mapping[str, Any], metrics: Mapping[str, Any]
) -> tuple[str, ...]:
    has_support = metrics.get("support", {}).get("rate") is not None
    has_coverage = bool(signature.get("gold")) and any(each.outcome != "skipped" for each in results)
    return tuple(name for name, was in (("support", has_support), ("coverage", has_coverage)) if was)
