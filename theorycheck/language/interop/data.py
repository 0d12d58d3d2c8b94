"""An author's own array of numbers, as a constant matrix."""

import hashlib
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.language import build
from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import Op, Term

_LARGEST_WRITTEN_OUT = 16


class Data:
    """Each float stands for its shortest decimal, which is what was typed or read from a file."""

    def __init__(self, array: ArrayLike) -> None:
        self.array = np.array(array, dtype=float)
        self.array.flags.writeable = False
        self._digest = hashlib.sha256(self.array.tobytes()).hexdigest()

    @cached_property
    def exact(self) -> list[list[Fraction]]:
        return [[Fraction(repr(entry)) for entry in row] for row in self.array.tolist()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"Data({self.array.shape}, {self._digest})"


def from_array(values: ArrayLike) -> Term:
    """A 1-D array is a column vector."""
    array = np.asarray(values)
    if array.ndim not in (1, 2) or not array.size or array.dtype.kind not in "biuf":
        raise ClaimError(
            f"An array of shape {array.shape} and type {array.dtype} is no real vector or matrix.",
            "Pass real numbers in one or two dimensions, and write symbolic entries in "
            "Matrix(...).",
        )
    if not np.isfinite(array).all():
        raise ClaimError("The array holds NaN or infinity.", "Drop or fill in those entries.")
    array = array.reshape(len(array), -1)
    if array.dtype.kind in "iu" and (abs(array) > 2**53).any():
        return build.matrix([list(map(build.number, row)) for row in array.tolist()])
    data = Data(array)
    if array.size <= _LARGEST_WRITTEN_OUT:
        return build.matrix([list(map(build.number, row)) for row in data.exact])
    return Term(Op.DATA, data=data, shape=tuple(map(build.number, array.shape)))
