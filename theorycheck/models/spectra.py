"""Extreme eigenpairs of symmetric matrices and operators, the same on every run."""

from typing import Any, Literal

import numpy as np

from theorycheck.models.descent import Array


def top_eigenpairs(
    symmetric: Any, count: int, start: Array | None = None, *, tolerance: float = 0
) -> tuple[Array, Array]:
    """The `count` largest eigenvalues, descending, and their eigenvectors as columns.

    A sparse matrix or a SciPy `LinearOperator` goes to Lanczos, which begins at `start`. It stops
    at a relative residual of `tolerance`, and the eigenvalues are then right to about its square.
    """
    size = symmetric.shape[0]
    if isinstance(symmetric, np.ndarray):
        from scipy.linalg import eigh

        values, vectors = eigh(symmetric, subset_by_index=(size - count, size - 1))
    else:
        from scipy.sparse.linalg import eigsh

        # Left to itself, ARPACK starts from a vector that changes between calls.
        if start is None:
            start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(symmetric, count, which="LA", v0=start, tol=tolerance)
    order = np.argsort(-values)
    return values[order], vectors[:, order]


def extreme_eigenpair(
    symmetric: Any, end: Literal["min", "max"], start: Array | None = None, *, tolerance: float = 0
) -> tuple[float, Array]:
    """The smallest or the largest eigenvalue, and its eigenvector."""
    sign = 1.0 if end == "max" else -1.0
    values, vectors = top_eigenpairs(sign * symmetric, 1, start, tolerance=tolerance)
    return sign * float(values[0]), vectors[:, 0]
