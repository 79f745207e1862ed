"""The figures of support, as `metrics.support` has them."""

import math
from collections.abc import Mapping
from typing import Any

from kgeval.model.support import VERDICTS

# The rule of the finding that each flagged verdict gives.
SUPPORT_RULES = {"contradicted": "claim_contradicted", "unsupported": "claim_unsupported"}
_Z = 1.959964


def support_metrics(counts: Mapping[str, int], is_sample: bool) -> dict[str, Any]:
    metrics: dict[str, Any] = {verdict: counts.get(verdict, 0) for verdict in VERDICTS}
    decided = verdict_count(metrics) - metrics["unverified"]
    metrics["rate"] = round(metrics["supported"] / decided, 4) if decided else None
    if is_sample:
        low, high = wilson_interval(metrics["supported"], decided) if decided else (None, None)
        metrics |= {"sampled": verdict_count(metrics), "low": low, "high": high}
    return metrics


def verdict_count(support: Mapping[str, Any]) -> int:
    return sum(support[verdict] for verdict in VERDICTS)


def support_range(support: Mapping[str, Any] | None) -> tuple[float, float]:
    """Return the share of claims that are supported if every unverified one is false, and if every one is true."""
    if not support or not (total := verdict_count(support)):
        return 0, 1
    fewest, most = support["supported"], support["supported"] + support["unverified"]
    if "sampled" in support:
        return wilson_interval(fewest, total)[0], wilson_interval(most, total)[1]
    return fewest / total, most / total


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a share."""
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return round(max(0, centre - margin), 4), round(min(1, centre + margin), 4)


def support_in_words(support: Mapping[str, Any] | None, signature: Mapping[str, Any]) -> str:
    """Return the four counts for a headline, or why there are none, with what to pass for more."""
    if not signature["support"]:
        return "Not measured: --no-support was given."
    if not support or not verdict_count(support):
        return (
            "Not measured: no claim was held against a source."
            if signature["corpus"] or "sources" in signature
            else "Not measured: pass the sources, with --docs or --doc."
        )
    said = ", ".join(f"{support[verdict]:,} {verdict}" for verdict in VERDICTS)
    if "sampled" in support:
        said = f"Of a sample of {support['sampled']:,}: {said}"
    if support.get("low") is not None:
        said += f". Of those decided, {support['low']:.0%} to {support['high']:.0%} are supported, at 95%"
    if support["unverified"] and not signature["judge"]:
        said += ". Pass --judge local to decide those that the rules can't"
    return f"{said}."
