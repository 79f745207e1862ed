"""Estimate the share of claims that are right, from a person's labels on some and kgeval's verdicts on all.

This is prediction-powered inference with a tuned weight (PPI++: Angelopoulos, Duchi and Zrnic, 2023), for a sample
that is drawn without replacement. Its normal interval fails with few labels or few errors, so the variance is turned
into an effective number of labels, and the interval is Wilson's for that many.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from kgeval.model.output.support import wilson_interval

# A sample may happen to hold none of the claims on which kgeval is wrong, so this many are supposed beside it.
_UNSEEN_ERRORS = 1
# The one-sided 95% lower limits of a Poisson mean, by the count that was seen.
_POISSON_LOW = {1: 0.0513, 2: 0.3554, 3: 0.8177}


class Observation(NamedTuple):
    """A labelled claim, with kgeval's own guess from 0 to 1 at whether it is right."""

    is_right: bool
    prediction: float


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def estimate_accuracy(sample: Sequence[Observation], mean_prediction: float, population: int) -> Estimate:
    """`mean_prediction` is over all `population` claims, of which `sample` is a random part."""
    size, right = len(sample), sum(each.is_right for each in sample)
    weight, gain = _weight_and_gain(sample)
    share = right / size + weight * (mean_prediction - fmean(each.prediction for each in sample))
    # The labelled claims are known, whatever the rest are.
    least, most = right / population, 1 - (size - right) / population
    share = min(most, max(least, share))
    if size == population:
        return Estimate(share, share, share)
    low, high = _helped_interval(share, size, gain, population)
    alone = labels_alone(sample)
    if high - low > alone.high - alone.low:
        share, low, high = alone
    return Estimate(share, max(least, low), min(most, high))


def labels_alone(sample: Sequence[Observation]) -> Estimate:
    share = fmean(each.is_right for each in sample)
    return Estimate(share, *_interval(share, len(sample)))


def labels_to_halve(sample: Sequence[Observation], population: int, estimate: Estimate) -> int:
    """Return about how many more labels would halve the interval, if they fell as these have."""
    size, gain = len(sample), _weight_and_gain(sample)[1]
    wanted, fewest, most = (estimate.high - estimate.low) / 2, size, population
    while fewest < most:
        trial = (fewest + most) // 2
        low, high = _helped_interval(estimate.share, trial, gain, population)
        if high - low <= wanted:
            most = trial
        else:
            fewest = trial + 1
    return fewest - size


def _weight_and_gain(sample: Sequence[Observation]) -> tuple[float, float]:
    """Return the weight to give the predictions, and how many plain labels one label is worth with their help."""
    size = len(sample)
    accuracy, predicted = fmean(each.is_right for each in sample), fmean(each.prediction for each in sample)
    spread = sum((each.prediction - predicted) ** 2 for each in sample)
    if size < 3 or not spread:
        return 0, 1
    covariance = sum((each.is_right - accuracy) * (each.prediction - predicted) for each in sample)
    weight = min(1, max(0, covariance / spread))
    residuals = sum((each.is_right - accuracy - weight * (each.prediction - predicted)) ** 2 for each in sample)
    gain = accuracy * (1 - accuracy) * (size - 2) / (residuals + _UNSEEN_ERRORS)
    return (weight, gain) if gain > 1 else (0, 1)


def _helped_interval(share: float, size: int, gain: float, population: int) -> tuple[float, float]:
    effective = gain * size * (population - 1) / (population - size)
    low, high = _interval(share, effective)
    # Half of the usual continuity correction, since a count moves in whole steps.
    return max(0, low - 0.25 / effective), min(1, high + 0.25 / effective)


def _interval(share: float, size: float) -> tuple[float, float]:
    """Return Wilson's interval, widened where a count is under four, as Brown, Cai and DasGupta (2001) advise."""
    low, high = wilson_interval(share * size, size)
    successes, failures = (math.floor(round(each * size, 6)) for each in (share, 1 - share))
    if successes <= max(_POISSON_LOW):
        low = min(low, _POISSON_LOW.get(successes, 0) / size)
    if failures <= max(_POISSON_LOW):
        high = max(high, 1 - _POISSON_LOW.get(failures, 0) / size)
    return low, high
