"""Trials and statistical decisions, for claims with `whp`, `lesssim` or expectations."""

from theorycheck.estimate.engine import advance, estimate
from theorycheck.estimate.observing import observe
from theorycheck.estimate.study import Batch, Observation
from theorycheck.estimate.trials import forget_trials

__all__ = ["Batch", "Observation", "advance", "estimate", "forget_trials", "observe"]
