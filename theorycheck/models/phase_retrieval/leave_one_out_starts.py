"""The spectral starts of all m leave-one-out sequences, from one eigendecomposition."""

import numpy as np

from theorycheck.models.descent import Array
from theorycheck.models.phase_retrieval.flow import second_moment, spectral_start

NEWTON_STEPS = 12


def starts_and_offsets(A: Array, y: Array) -> tuple[Array, Array]:
    """The spectral start x^0, and x^{0,(l)} - x^0 in row l, with the signs aligned.

    Dropping sample l takes c z z' from the matrix, where c = y_l / m and z is a_l in the
    eigenbasis. The top eigenvalue falls by the root `fall` of the secular equation
    fall * (1 + c sum_i z_i^2 / (gap_i - fall)) = c z_top^2 that lies below every spectral gap.
    """
    m = len(y)
    matrix = second_moment(A, y)
    values, basis = np.linalg.eigh(matrix)
    top, direction = values[-1], basis[:, -1]
    start = np.sqrt(max(top, 0) / 3) * direction
    gaps, others = top - values[:-1], basis[:, :-1]
    weight, along, across = y / m, A @ direction, A @ others

    fall, damping, solved = _solve_secular(weight * along**2, weight[:, None] * across**2, gaps)
    with np.errstate(all="ignore"):
        # The new eigenvector is `direction + tilt`, up to its length.
        tilt = across / (fall[:, None] - gaps) * (weight * along / damping)[:, None]
        length = np.sqrt(np.maximum(top - fall, 0) / 3 / (1 + np.vecdot(tilt, tilt)))
        offsets = length[:, None] * (tilt @ others.T + direction) - start

    # A sample that can close the spectral gap by itself needs a decomposition of its own.
    for l in np.flatnonzero(~solved):
        offsets[l] = spectral_start(A, np.where(np.arange(m) == l, 0, y), towards=start) - start
    return start, offsets


def _solve_secular(pull: Array, coupling: Array, gaps: Array) -> tuple[Array, Array, Array]:
    """For each row: `fall`, the bracket of the secular equation there, and whether it is solved.

    The equation is convex, and `pull` lies above its root, so Newton's method descends to it.
    """
    fall, damping = pull.copy(), np.ones(len(pull))
    solved = np.zeros(len(pull), dtype=bool)
    # Digits are lost near a pole, and a negative measurement spoils the convexity.
    pending = np.flatnonzero((pull < 0.9 * gaps.min(initial=np.inf)) & (coupling >= 0).all(axis=1))
    for _ in range(NEWTON_STEPS):
        current = fall[pending]
        inverse = 1 / (gaps - current[:, None])
        terms = coupling[pending] * inverse
        damping[pending] = bracket = 1 + terms.sum(axis=1)
        excess = current * bracket - pull[pending]
        done = np.abs(excess) <= 1e-14 * np.abs(pull[pending])
        solved[pending[done]] = True
        fall[pending] -= excess / (bracket + current * np.vecdot(terms, inverse))
        pending = pending[~done]
    return fall, damping, solved
