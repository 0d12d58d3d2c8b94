"""The one evaluator of terms, over float64 batches, mpmath, and exact or ball arithmetic."""

from theorycheck.evaluate.algebraic import ball
from theorycheck.evaluate.errors import OutOfReach, Undecided, Undefined
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.precise import Precise
from theorycheck.evaluate.rigorous import (
    Rigorous,
    as_fraction,
    entries,
    is_rational,
    rigorously,
    truth,
)
from theorycheck.evaluate.walker import Evaluator, Meter

__all__ = [
    "Evaluator",
    "Floats",
    "Meter",
    "OutOfReach",
    "Precise",
    "Rigorous",
    "Undecided",
    "Undefined",
    "as_fraction",
    "ball",
    "entries",
    "is_rational",
    "rigorously",
    "truth",
]
