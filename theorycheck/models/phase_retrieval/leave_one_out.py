"""Exact maxima over all m leave-one-out sequences, without running them all.

Sequence l drops sample l from the spectral start and from the loss, and keeps the factor 1/m.
It is held as its offset d = x^{t,(l)} - x^t. With u = A x^t and s = A d, one step is

    d <- (I - step H) d + (step / m) (r_l + w_l s_l) a_l - step R,

where H is the Hessian at x^t, r = (u^2 - y) u, w = 3 u^2 - y, and R is the sum over k != l of
(3 u_k s_k^2 + s_k^3) a_k / m. As |s_k| <= |a_k| |d|, Cauchy-Schwarz gives

    |R| <= |d|^2 |mean of 3 |u_k| |a_k| a_k a_k'| + |d|^3 |mean of |a_k|^2 a_k a_k'|.

So a scalar recursion bounds all later values of |d|, for any data and step. A sequence is run
only until that bound shows that it can never pass the maxima already found.
"""

import math
from collections.abc import Callable
from functools import cached_property
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from theorycheck import ClaimError
from theorycheck.models.descent import Array, first
from theorycheck.models.phase_retrieval.flow import second_moment, wirtinger_flow
from theorycheck.models.phase_retrieval.leave_one_out_starts import starts_and_offsets

# The likeliest sequences go first, so that there are maxima to hold the others against.
FIRST_BLOCK = 16
# Entries of A d that are worked on at once: few enough to stay in the processor's cache.
TILE = 2**15


def leave_one_out_gaps(A: ArrayLike, y: ArrayLike, step: float, steps: int) -> Array:
    """For t = 0, ..., steps: the maximum over all m values of l of |x^t - x^{t,(l)}|.

    Each sequence runs from its own spectral start, whose sign is the one that faces x^0. The
    value is inf once a sequence has overflowed. Memory is O(mn), besides the path itself.
    """
    return _Sequences(A, y, step, steps).maxima(
        value=lambda t, rows, offsets: np.linalg.norm(offsets, axis=1),
        ceiling=lambda t, rows, radii: radii,
    )


def leave_one_out_incoherence(
    A: ArrayLike, y: ArrayLike, truth: Array, step: float, steps: int
) -> Array:
    """For t = 0, ..., steps: the maximum over all m values of l of |a_l' (x^{t,(l)} - x*)|."""
    sequences = _Sequences(A, y, step, steps)
    path, vectors = sequences.path, sequences.A
    errors = path - (truth if path[0] @ truth >= 0 else -truth)
    return sequences.maxima(
        value=lambda t, rows, offsets: np.abs(np.vecdot(vectors[rows], errors[t] + offsets)),
        ceiling=lambda t, rows, radii: (
            np.abs(vectors[rows] @ errors[t]) + sequences.lengths[rows] * radii
        ),
    )


def leave_one_out_path(
    A: ArrayLike, y: ArrayLike, truth: Array, l: int, step: float, steps: int
) -> Array:
    """Sequence l as the two maxima compute it, with x^{t,(l)} in row t. Its start faces x*."""
    sequences = _Sequences(A, y, step, steps)
    rows = np.array([l])
    offsets = [sequences.offsets[rows]]
    for t in range(steps):
        offsets.append(sequences.advance(t, rows, offsets[t]))
    path: Array = sequences.path + np.concatenate(offsets)
    return path if path[0] @ truth >= 0 else -path


# From the time, some values of l, and their offsets or bounds on the offsets' lengths.
Score = Callable[[int, Array, Array], Array]


class _Sequences:
    """The true path and the leave-one-out starts, from which any sequence can be run."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, A: ArrayLike, y: ArrayLike, step: float, steps: int) -> None:
        self.A, self.y = A, y = _checked(A, y, step, steps)
        self.step, self.steps = float(step), int(steps)
        start, self.offsets = starts_and_offsets(A, y)
        self.path = first(wirtinger_flow(A, y, self.step, start), self.steps)
        self.lengths = np.linalg.norm(A, axis=1)

    @np.errstate(over="ignore", invalid="ignore")
    def maxima(self, value: Score, ceiling: Score) -> Array:
        """The largest `value` over l at each time. `ceiling` bounds it from a bound on |d|."""
        best = np.zeros(self.steps + 1)
        everyone = np.arange(len(self.y))
        waiting = np.argsort(-value(0, everyone, self.offsets))
        size = FIRST_BLOCK
        while len(waiting):
            rows, waiting = waiting[:size], waiting[size:]
            offsets, renewal = self.offsets[rows], 2
            for t in range(self.steps + 1):
                # fmin turns the NaN of an overflow into inf.
                best[t] = max(best[t], np.fmin(value(t, rows, offsets).max(), np.inf))
                # The bound costs a pass over the future, so it is renewed ever more rarely.
                if t == renewal:
                    renewal += 1 + t // 3
                    keep = self._may_pass(best, ceiling, t, rows, offsets)
                    rows, offsets = rows[keep], offsets[keep]
                if t == self.steps or not len(rows):
                    break
                offsets = self.advance(t, rows, offsets)
            if size == FIRST_BLOCK:  # maxima now stand at every time
                waiting = waiting[self._may_pass(best, ceiling, 0, waiting, self.offsets[waiting])]
            size = FIRST_BLOCK + 4 * self.A.shape[1]
        return best

    @np.errstate(over="ignore", invalid="ignore")
    def advance(self, t: int, rows: Array, offsets: Array) -> Array:
        """One exact step. Working on offsets keeps small gaps from drowning in rounding."""
        A, y = self.A, self.y
        inner = A @ self.path[t]
        linear, quadratic = 3 * inner * inner - y, 3 * inner
        dropped = inner[rows] + np.vecdot(A[rows], offsets)
        change = -((dropped * dropped - y[rows]) * dropped)[:, None] * A[rows]
        width = max(TILE // len(rows), 256)
        for low in range(0, len(y), width):
            tile = slice(low, low + width)
            shift = offsets @ A[tile].T
            residual = shift + quadratic[tile]
            residual *= shift
            residual += linear[tile]
            residual *= shift
            change += residual @ A[tile]
        return np.asarray(offsets - self.step / len(y) * change)

    @cached_property
    def _growth(self) -> tuple[list[float], float, float]:
        """The coefficients of |d| at each time, of |d|^2 and of |d|^3 in the bound."""
        A, step = self.A, self.step
        constant_part = np.eye(A.shape[1]) + step * second_moment(A, self.y)
        envelope = np.zeros(len(A))
        linear = []
        for x in self.path[:-1]:
            inner = A @ x
            envelope = np.maximum(envelope, np.abs(inner))
            linear.append(_symmetric_norm(constant_part - 3 * step * second_moment(A, inner**2)))
        quadratic = _symmetric_norm(step * second_moment(A, 3 * envelope * self.lengths))
        return linear, quadratic, _symmetric_norm(step * second_moment(A, self.lengths**2))

    def _may_pass(
        self, best: Array, ceiling: Score, now: int, rows: Array, offsets: Array
    ) -> Array:
        """Which sequences the bound can't keep under `best` at every time after `now`."""
        vectors, y, lengths = self.A[rows], self.y[rows], self.lengths[rows]
        linear, quadratic, cubic = self._growth
        reach = self.step / len(self.y) * lengths
        radii = np.linalg.norm(offsets, axis=1)
        safe = np.ones(len(rows), dtype=bool)
        for t in range(now, self.steps):
            inner = vectors @ self.path[t]
            square = inner * inner
            own_pull = np.abs((square - y) * inner) + np.abs(3 * square - y) * lengths * radii
            growth = linear[t] + radii * (quadratic + radii * cubic)
            radii = growth * radii + reach * own_pull
            safe &= np.fmin(ceiling(t + 1, rows, radii), np.inf) <= best[t + 1]
        return ~safe


def _symmetric_norm(matrix: Array) -> float:
    if not np.isfinite(matrix).all():
        return math.inf
    return float(np.abs(np.linalg.eigvalsh(matrix)).max())


def _checked(A: ArrayLike, y: ArrayLike, step: float, steps: int) -> tuple[Array, Array]:
    if np.iscomplexobj(A) or np.iscomplexobj(y):
        raise ClaimError("The data are complex.", "Pass real A and y: the model is the real one.")
    A, y = np.ascontiguousarray(A, dtype=float), np.asarray(y, dtype=float)
    if A.ndim != 2 or not A.size or y.shape != A.shape[:1]:
        raise ClaimError(
            f"A has shape {A.shape} and y has shape {y.shape}.",
            "Pass an m x n matrix with a sampling vector in each row, and m measurements.",
        )
    if not (np.isfinite(A).all() and np.isfinite(y).all()):
        raise ClaimError("The data hold inf or NaN.", "Pass finite A and y.")
    if not (isinstance(step, Real) and 0 <= float(step) < math.inf):
        raise ClaimError(f"The step is {step!r}.", "Pass a finite step size of at least 0.")
    if not (isinstance(steps, Integral) and steps >= 0):
        raise ClaimError(f"The number of steps is {steps!r}.", "Pass an integer of at least 0.")
    return A, y
