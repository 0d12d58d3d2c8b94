"""The exceptions of an author's function that are outcomes of a trial, and no mistakes."""

import re

# How NumPy and SciPy react to input that has overflowed.
_NOT_FINITE = re.compile(r"(?i)not converge|no convergence|singular matrix|infs or nans|float nan")


class Ended(Exception):
    """A sequence stopped before the item that was asked for."""


def is_divergence(error: Exception) -> bool:
    if isinstance(error, OverflowError | FloatingPointError):
        return True
    return isinstance(error, ValueError | RuntimeError) and bool(_NOT_FINITE.search(str(error)))


def is_read_only_error(error: Exception) -> bool:
    return isinstance(error, ValueError) and "read-only" in str(error)
