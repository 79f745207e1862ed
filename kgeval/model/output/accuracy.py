"""`metrics.accuracy`, in words."""

from collections.abc import Mapping
from typing import Any


def accuracy_in_words(accuracy: Mapping[str, Any]) -> list[str]:
    """Return the estimate with its interval, and how often kgeval agreed with the person who labelled the sample."""
    if accuracy["estimate"] is None:
        return ["Accuracy? Not measured: no claim of this run is labelled right or wrong."]
    estimate = (
        "Accuracy? {estimate:.1%} ({low:.1%} to {high:.1%}, at 95%), from {labels:,} labels of {claims:,} claims."
    )
    lines = [estimate.format_map(accuracy)]
    if accuracy["unsure"]:
        lines[0] += f" It leaves out {accuracy['unsure']:,} labelled unsure."
    if accuracy["labels_to_halve"]:
        lines[0] += f" About {accuracy['labels_to_halve']:,} more would halve the interval."

    agreement = accuracy["agreement"]
    if not agreement["decided"]:
        return [*lines, "Does kgeval agree with you? It decided none of the labelled claims."]
    verdicts = agreement["verdicts"]
    false_alarms = verdicts["contradicted"]["right"] + verdicts["unsupported"]["right"]
    said = "Does kgeval agree with you? On {agreed:,} of the {decided:,} that it decided".format_map(agreement)
    said += f": it passed {verdicts['supported']['wrong']:,} wrong, and flagged {false_alarms:,} right."
    return [*lines, said]
