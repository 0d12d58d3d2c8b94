"""The spectral start and the three methods. Each method yields X⁰, X¹, ... without end."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from theorycheck.models.descent import Array, gradient_descent
from theorycheck.models.matrix_completion.errors import row_norms
from theorycheck.models.matrix_completion.problem import Problem
from theorycheck.models.spectra import top_eigenpairs


def scaled_basis(values: Array, vectors: Array) -> Array:
    """U Σ^(1/2), in which a negative eigenvalue counts as 0."""
    factor: Array = vectors * np.sqrt(np.maximum(values, 0))
    return factor


def spectral_start(problem: Problem) -> Array:
    """Z⁰ = U Σ^(1/2), from the r largest eigenvalues of P_Ω(M*)/p."""
    if not problem.observed.any():
        return np.zeros_like(problem.truth)  # Lanczos cannot start on the zero matrix
    estimate = problem.mask.matrix(problem.observed / problem.rate)
    return scaled_basis(*top_eigenpairs(estimate, problem.truth.shape[1]))


def clipping_radius(start: Array, incoherence: float) -> float:
    """√(2μr/n)·‖Z⁰‖, the largest row norm in the incoherent set."""
    size, rank = start.shape
    return float(np.sqrt(2 * incoherence * rank / size) * np.linalg.norm(start, 2))


def clip_rows(X: Array, radius: float) -> Array:
    """The nearest matrix with no row longer than `radius`."""
    lengths = row_norms(X)[:, None]
    return X * np.divide(radius, lengths, out=np.ones_like(lengths), where=lengths > radius)


def vanilla_descent(problem: Problem, step: float) -> Iterator[Array]:
    return gradient_descent(problem.gradient, spectral_start(problem), step)


def projected_descent(problem: Problem, step: float, incoherence: float) -> Iterator[Array]:
    """Clip the rows of the start and of every step."""
    start = spectral_start(problem)
    clip = partial(clip_rows, radius=clipping_radius(start, incoherence))
    return gradient_descent(problem.gradient, clip(start), step, clip)


def regularised_descent(problem: Problem, step: float, incoherence: float) -> Iterator[Array]:
    """Descend on f(X) + ‖Z⁰‖²/2 · Σᵢ max(‖Xᵢ‖ − radius, 0)², which charges for long rows."""
    start = spectral_start(problem)
    radius = clipping_radius(start, incoherence)
    weight = np.linalg.norm(start, 2) ** 2
    return gradient_descent(
        lambda X: problem.gradient(X) + weight * (X - clip_rows(X, radius)), start, step
    )
