"""Which methods see a claim, and the one place where their answers become a verdict."""

from theorycheck.decide.decision import (
    Stage,
    decide,
    decide_in_part,
    known,
    remember,
    without_trials,
)

__all__ = ["Stage", "decide", "decide_in_part", "known", "remember", "without_trials"]
