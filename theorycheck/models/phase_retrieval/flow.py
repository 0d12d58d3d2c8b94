"""The loss of phase retrieval, and Wirtinger flow from the spectral start.

Row k of `A` is the sampling vector a_k, and y_k = (a_k' x*)^2.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

import numpy as np

from theorycheck.models.descent import Array, gradient_descent
from theorycheck.models.spectra import extreme_eigenpair

# A large A is read in blocks that stay in the processor's cache between their two products.
CACHED_ENTRIES = 2**17
# From this n on, Lanczos finds the start sooner than its matrix can be formed.
LANCZOS_FROM = 400


def gradient(A: Array, y: Array, x: Array) -> Array:
    """The gradient of f(x) = sum_k ((a_k' x)^2 - y_k)^2 / (4m)."""
    return _mean_row(A, y, x, lambda inner, y: (inner * inner - y) * inner)


def _mean_row(A: Array, y: Array, x: Array, weight: Callable[[Array, Array], Array]) -> Array:
    """The mean of weight(a_k' x, y_k) a_k, in one pass over A."""
    height = 1 + CACHED_ENTRIES // len(x)
    blocks = ((A[low : low + height], y[low : low + height]) for low in range(0, len(y), height))
    total: Array = reduce(add, (weight(rows @ x, part) @ rows for rows, part in blocks))
    return total / len(y)


def hessian(A: Array, y: Array, x: Array) -> Array:
    """The Hessian of the same loss."""
    return second_moment(A, 3 * (A @ x) ** 2 - y)


def second_moment(A: Array, weights: Array) -> Array:
    """The mean of weights_k a_k a_k'."""
    if weights.min() >= 0:
        # NumPy halves the work of a product of a matrix with its own transpose.
        scaled = A * np.sqrt(weights)[:, None]
        return np.asarray(scaled.T @ scaled / len(weights))
    return np.asarray((A.T * weights) @ A / len(weights))


def spectral_start(A: Array, y: Array, towards: Array | None = None) -> Array:
    """sqrt(lambda / 3) v, for the top eigenpair of the mean of y_k a_k a_k'.

    The data can't tell x* from -x*. The sign is the one that faces `towards`, if that is given.
    """
    n = A.shape[1]
    if n < LANCZOS_FROM or not y.any():  # Lanczos cannot start on the zero matrix
        value, vector = extreme_eigenpair(second_moment(A, y), "max")
    else:
        from scipy.sparse.linalg import LinearOperator

        matrix = LinearOperator((n, n), lambda v: _mean_row(A, y, v, np.multiply), dtype=float)
        value, vector = extreme_eigenpair(matrix, "max", tolerance=1e-10)
    if towards is not None and vector @ towards < 0:
        vector = -vector
    return np.asarray(np.sqrt(max(value, 0) / 3) * vector)


def wirtinger_flow(A: Array, y: Array, step: float, start: Array) -> Iterator[Array]:
    """The iterates x^0 = start, x^1, ... of gradient descent on the loss."""
    return gradient_descent(lambda x: gradient(A, y, x), start, step)


def distance(x: Array, truth: Array) -> float:
    """The distance from x to the nearer of truth and -truth."""
    with np.errstate(over="ignore", invalid="ignore"):
        error = x - truth if x @ truth >= 0 else x + truth
        return (error @ error) ** 0.5  # type: ignore[no-any-return]
