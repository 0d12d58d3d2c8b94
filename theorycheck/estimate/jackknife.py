"""Estimates and their errors, by leaving out one trial at a time.

An array of *replicates* has the statistic of all N trials in row 0, and of all but one in each of
N more rows. Any smooth function of replicates gives replicates again, and since a trial is left
out at every size at once, the errors stay right when sizes or steps share their draws.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    trials: int

    @classmethod
    def of(cls, replicates: Any) -> "Estimate":
        trials = len(replicates) - 1
        if not np.isfinite(replicates).all():
            return cls(math.nan, math.inf, trials)
        return cls(float(replicates[0]), float(replicates[1:].std() * (trials - 1) ** 0.5), trials)

    def reach(self, tail: float) -> float:
        if tail <= 0:
            return math.inf
        return self.error * student(self.trials, tail) if self.error else 0.0

    def above(self, threshold: float, tail: float) -> bool:
        """Whether the true value exceeds the threshold, but for a chance of `tail`."""
        return self.value - self.reach(tail) > threshold

    def below(self, threshold: float, tail: float) -> bool:
        return self.value + self.reach(tail) < threshold

    def interval(self, level: float = 0.05) -> tuple[float, float, float]:
        reach = self.reach(level / 2)
        return self.value, self.value - reach, self.value + reach


def student(trials: int, tail: float) -> float:
    return float(-stdtrit(max(1, trials - 1), tail))


def means(values: Any) -> Any:
    """Replicates of the mean along the first axis."""
    if len(values) == 1:
        return np.concatenate([values, values])
    mean = values.mean(axis=0)
    return np.concatenate([mean[None], mean + (mean - values) / (len(values) - 1)])


def influences(replicates: Any) -> Any:
    """A value for each trial, whose mean and spread are those of the statistic's linear part."""
    others = replicates[1:]
    return replicates[0] + (len(others) - 1) * (others.mean(axis=0) - others)


def window_means(values: Any, low: float, high: float) -> Any:
    """Replicates of the mean of the values between two quantiles: a quantile, but smoother."""
    count = len(values)
    if count == 1:
        return means(values)
    order = np.argsort(values, kind="stable")
    ranked, weights = values[order], _weights(count - 1, low, high)
    # Without the value of rank k, those above it move down one rank.
    before = np.concatenate([[0], np.cumsum(weights * ranked[:-1])])
    after = np.concatenate([np.cumsum((weights * ranked[1:])[::-1])[::-1], [0]])
    replicates = np.empty(count + 1)
    replicates[0] = _weights(count, low, high) @ ranked
    replicates[1 + order] = before + after
    return replicates


def _weights(count: int, low: float, high: float) -> Any:
    return np.diff(np.clip(np.arange(count + 1) / count, low, high)) / (high - low)


def slopes(x: Any, replicates: Any) -> Any:
    """Replicates of the least-squares slope, from a column for each x."""
    centred = x - x.mean()
    return (replicates - replicates[:, :1]) @ centred / (centred @ centred)
