"""Gradient descent on f(x) = |Ax - y|^2 / (2n), whose Hessian is H = A^T A / n."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theorycheck.models.descent import Array, gradient_descent


def gaussian_design(rng: np.random.Generator, n: int, p: int) -> Array:
    """n rows of p independent standard normal entries."""
    return rng.standard_normal((n, p))


def loss(A: Array, y: Array, x: Array) -> Any:
    residual = A @ x - y
    return residual @ residual / (2 * len(A))


def gradient(A: Array, y: Array, x: Array) -> Array:
    direction: Array = A.T @ (A @ x - y) / len(A)
    return direction


def nonzero_spectrum(A: Array) -> Array:
    """The non-zero eigenvalues of H in increasing order, for A of full rank."""
    n, p = A.shape
    # A^T A and A A^T differ only in their zero eigenvalues, and the smaller of them has none.
    return np.linalg.eigvalsh((A.T @ A if p <= n else A @ A.T) / n)


def iterates(A: Array, y: Array, start: Array, step: float) -> Iterator[Array]:
    return gradient_descent(lambda x: gradient(A, y, x), start, step)
