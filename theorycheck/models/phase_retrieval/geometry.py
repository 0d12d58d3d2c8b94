"""The local geometry of the loss, with the gradients and starting points that a search needs."""

from typing import Literal

import numpy as np

from theorycheck.models.descent import Array
from theorycheck.models.phase_retrieval.flow import gradient, hessian
from theorycheck.models.spectra import extreme_eigenpair


def extreme_curvature(
    A: Array, y: Array, x: Array, end: Literal["min", "max"]
) -> tuple[float, Array]:
    """The smallest or largest eigenvalue of the Hessian at x, and its gradient in x."""
    value, vector = extreme_eigenpair(hessian(A, y, x), end)
    return value, 6 * ((A @ x) * (A @ vector) ** 2) @ A / len(y)


def error_after_step(
    A: Array, y: Array, x: Array, truth: Array, step: float
) -> tuple[float, Array]:
    """|x - step * gradient(x) - truth|, and its gradient in x."""
    error = x - step * gradient(A, y, x) - truth
    length = float(np.linalg.norm(error))
    direction = error / (length or 1)
    curved = ((3 * (A @ x) ** 2 - y) * (A @ direction)) @ A / len(y)
    return length, direction - step * curved


def flattest_direction(A: Array, y: Array, truth: Array) -> Array:
    """The eigenvector of the least eigenvalue of the Hessian at the truth."""
    return extreme_eigenpair(hessian(A, y, truth), "min")[1]


def steepest_sample(A: Array, truth: Array) -> Array:
    """The unit vector along the sample with the most curvature at the truth, facing the truth."""
    inner, lengths = A @ truth, np.linalg.norm(A, axis=1)
    k = np.argmax(np.abs(inner) * lengths)
    return np.asarray(np.sign(inner[k]) * A[k] / lengths[k])
