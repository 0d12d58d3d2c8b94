"""Trials and statistical decisions, for claims with `whp`, `lesssim` or expectations."""

from theorycheck.estimate.engine import advance, estimate
from theorycheck.estimate.observing import observe
from theorycheck.estimate.study import Batch, Observation

__all__ = ["Batch", "Observation", "advance", "estimate", "observe"]
