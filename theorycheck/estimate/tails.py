"""How far a true mean can lie above a sample's, allowing for the tail that was not drawn.

No test of a mean is valid for every distribution. This one assumes that the tail goes on as the
largest draws suggest, and refuses to bound a mean that they suggest may be infinite.
"""

import math
from typing import Any

import numpy as np
from scipy.special import gammaincinv

from theorycheck.estimate.jackknife import student

_INDEX_CONFIDENCE = 0.005
_FEWEST_EXCEEDANCES = 4
_TIES_AT_THE_END = 8  # draws at the largest value, which show that the tail ends there
_CLIPPED = 0.01


def heaviness(values: Any) -> float:
    """An upper bound on ξ in P(X > x) ~ x^(-1/ξ), by Hill's estimator. Means need ξ < 1."""
    above = np.sort(values)[::-1] - np.median(values)
    count = min(max(len(values) // 16, _FEWEST_EXCEEDANCES), int((above > 0).sum()) // 4)
    if count < _FEWEST_EXCEEDANCES or (above == above[0]).sum() >= _TIES_AT_THE_END:
        return 0.0
    threshold = above[count]
    if threshold == above[count - 1] < above[_FEWEST_EXCEEDANCES - 1]:
        # For a discrete variable, the threshold goes halfway between two of its values.
        count = int((above > threshold).sum())
        threshold = math.sqrt(threshold * above[count - 1])
    return float(np.log(above[:count] / threshold).sum() / gammaincinv(count, _INDEX_CONFIDENCE))


def upper_mean(values: Any, tail: float) -> float:
    """A bound on the mean that is wrong with a chance of about `tail`; inf if there is none."""
    if tail <= 0:
        return math.inf
    # Raising the lowest values only raises the mean, and tames a tail that is on the safe side.
    raised = np.maximum(values, np.quantile(values, _CLIPPED, method="higher"))
    index = heaviness(values)
    if index >= 1:
        return math.inf
    count, mean = len(values), values.mean()
    # An event of probability log(1/tail)/count may have been missed altogether.
    unseen = math.log(2 / tail) * (values.max() - mean) / (count * (1 - index))
    deviations = student(count, tail / 2) / math.sqrt(count)
    return float(
        unseen + min(each.mean() + deviations * each.std(ddof=1) for each in (values, raised))
    )
