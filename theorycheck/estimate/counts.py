"""Exact inference on how often draws fail."""

from typing import Any

import numpy as np
from scipy.special import betainc, betaincinv

RARE = 0.05
_PERSISTENT = 0.02
_CONFIDENCE = 0.05


def upper_bound(failures: int, trials: int, tail: float) -> float:
    """The Clopper–Pearson bound on the probability of failure."""
    if failures >= trials:
        return 1.0
    return float(betaincinv(failures + 1, trials - failures, 1 - tail))


def lower_bound(failures: int, trials: int, tail: float) -> float:
    return 1 - upper_bound(trials - failures, trials, tail)


def rate_interval(failures: int, trials: int) -> tuple[float, float, float]:
    """The share that failed, and its 95% limits."""
    low, high = lower_bound(failures, trials, 0.025), upper_bound(failures, trials, 0.025)
    return failures / trials, low, high


def chance_of_at_least(failures: int, trials: int, probability: float) -> float:
    return float(betainc(failures, trials - failures + 1, probability)) if failures else 1.0


class Failures:
    """How many of the same number of draws failed at each size of a path."""

    def __init__(self, failed: list[Any]) -> None:
        self.counts = np.array([int(each.sum()) for each in failed])
        self.trials = len(failed[0])
        half = max(1, len(failed) // 2)
        self._low, self._high = int(self.counts[:half].sum()), int(self.counts[-half:].sum())
        self._pooled = half * self.trials

    def usual_at_top(self, tail: float) -> bool:
        return lower_bound(int(self.counts[-1]), self.trials, tail) > 1 / 2

    def are_lasting(self, tail: float) -> bool:
        """Whether most draws fail throughout, or a share that does not shrink."""
        throughout = self.usual_at_top(tail) and self.counts[-1] >= 0.9 * self.counts[0]
        return bool(throughout or self.persist(tail))

    def bound_at_top(self) -> float:
        """Pooling sizes is safe where the rate does not rise, which the rules ask for as well."""
        return min(
            upper_bound(int(self.counts[-top:].sum()), top * self.trials, _CONFIDENCE)
            for top in range(1, len(self.counts) // 2 + 2)
        )

    def vanish(self, tail: float) -> bool:
        """Whether none is left at the largest sizes, or they are rare and clearly thinning out."""
        if not self.counts[-2:].any():
            return True
        return (
            self.bound_at_top() < RARE
            and chance_of_at_least(self._low, self._low + self._high, 1 / 2) < tail
            and self.counts[-2:].sum() < self.counts[-4:-2].sum()
        )

    def have_collapsed(self, tail: float) -> bool:
        """Whether the larger sizes clearly have under a quarter of the smaller ones' failures."""
        return chance_of_at_least(self._low, self._low + self._high, 4 / 5) < tail

    def exceed(self, rates: list[float], tail: float) -> bool:
        pairs = zip(self.counts.tolist(), rates, strict=True)
        chances = [chance_of_at_least(count, self.trials, rate) for count, rate in pairs]
        return min(chances) < tail / len(chances)

    def rise(self, tail: float) -> bool:
        return chance_of_at_least(self._high, self._low + self._high, 1 / 2) < tail

    def stay(self, tail: float) -> bool:
        """Whether the rate is well above 0 at the larger sizes, with no sign of falling."""
        falls = chance_of_at_least(self._low, self._low + self._high, 1 / 2) < _CONFIDENCE
        return not falls and lower_bound(self._high, self._pooled, tail) > _PERSISTENT

    def persist(self, tail: float) -> bool:
        """Whether the rate is well above 0 at the larger sizes, and hardly lower than before."""
        return (
            len(self.counts) > 1
            and self.counts[-1] * len(self.counts) >= self.counts.sum() / 2
            and lower_bound(self._high, self._pooled, tail) > _PERSISTENT
            and lower_bound(self._high, self._pooled, _CONFIDENCE)
            > 0.75 * upper_bound(self._low, self._pooled, _CONFIDENCE)
        )
