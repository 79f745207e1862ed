"""Sum check results into a score. docs/scoring.md explains the weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from kgeval.model.report import Counts, DimensionTotal, Report
from kgeval.model.results import CheckResult, Finding, points


@dataclass(frozen=True)
class Scheme:
    """The dimensions of one kind of input, in order, with what a point in each counts for."""

    weights: Mapping[str, float]
    # Groups of dimensions, and the largest share of the score that each group may have.
    caps: Mapping[tuple[str, ...], float] = field(default_factory=dict)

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
    },
    caps={("hygiene", "faithfulness", "injection"): 0.125, ("abundance",): 0.05},
)


def build_report(
    scheme: Scheme,
    results: Sequence[CheckResult],
    findings: Iterable[Finding],
    counts: Counts,
    signature: Mapping[str, Any],
    metrics: Mapping[str, Any] | None = None,
) -> Report:
    groups = {name: [result for result in results if result.dimension == name] for name in scheme.weights}
    weights = _capped(scheme, {name: sum(r.possible + r.at_stake for r in group) for name, group in groups.items()})
    earned = sum(weights[result.dimension] * result.earned for result in results)
    possible = sum(weights[result.dimension] * result.possible for result in results)
    at_stake = sum(weights[result.dimension] * result.at_stake for result in results)
    return Report(
        signature={**signature, "weights": {name: points(weight) for name, weight in scheme.weights.items()}},
        score=_percent(earned, possible),
        score_range=(_percent(earned, possible + at_stake), _percent(earned + at_stake, possible + at_stake)),
        counts=msgspec.structs.replace(
            counts, unscored=_count(results, "unscored"), skipped=_count(results, "skipped")
        ),
        dimensions={name: _total(group, weights[name]) for name, group in groups.items()},
        checks=tuple(results),
        findings=tuple(sorted(findings, key=lambda finding: finding.order)),
        metrics=dict(metrics or {}),
    )


def _capped(scheme: Scheme, possible: Mapping[str, float]) -> dict[str, float]:
    weights = dict(scheme.weights)
    minor = {name for group in scheme.caps for name in group}
    main = sum(weights[name] * possible[name] for name in weights if name not in minor)
    # With nothing else to measure, there is nothing to be a minor share of.
    if not main:
        return weights
    sizes = {group: sum(weights[name] * possible[name] for name in group) for group in scheme.caps}
    # The total depends on what the caps cut, and the cuts on the total; this settles within a few rounds.
    total = main + sum(sizes.values())
    for _ in range(40):
        total = main + sum(min(size, scheme.caps[group] * total) for group, size in sizes.items())
    for group, size in sizes.items():
        for name in group if size else ():
            weights[name] *= min(1, scheme.caps[group] * total / size)
    return weights


def _total(results: Sequence[CheckResult], weight: float) -> DimensionTotal:
    earned, possible = sum(result.earned for result in results), sum(result.possible for result in results)
    unscored, skipped = _count(results, "unscored"), _count(results, "skipped")
    return DimensionTotal(points(earned), points(possible), unscored, skipped, points(weight))


def _count(results: Sequence[CheckResult], outcome: str) -> int:
    return sum(result.outcome == outcome for result in results)


def _percent(earned: float, possible: float) -> float:
    return round(max(0.0, 100 * earned / possible), 2) if possible else 0.0
