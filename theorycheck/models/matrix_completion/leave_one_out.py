"""All n leave-one-out sequences at once.

Sequence l weighs row and column l of M* by 1, and the other observed entries by 1/p, in its start
and in its loss. Its weights differ from the real ones in one row and column only, so one matrix
product serves all l, and a correction of O(nr) for each l completes it.

A stack of factors has shape (r, n, n): `stack[a, l, i]` is entry (i, a) of sequence l's factor.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from theorycheck.models.descent import Array, gradient_descent
from theorycheck.models.matrix_completion.errors import nearest_rotation
from theorycheck.models.matrix_completion.methods import scaled_basis, vanilla_descent
from theorycheck.models.matrix_completion.problem import Problem
from theorycheck.models.spectra import top_eigenpairs

TOLERANCE = 1e-12  # on the angle between a start and the exact eigenspace
MAX_DEGREE = 40
MIN_GAP = 1e-6  # below this relative eigengap, the filter could overflow and would not settle
MAX_GROWTH = 100  # keeps the filter's interval open when A has rank r


def leave_one_out_gaps(problem: Problem, step: float) -> Iterator[float]:
    """For t = 0, 1, ...: the largest ‖X^{t,(l)}R − Xᵗ‖_F, each at its best rotation R."""
    paths = vanilla_descent(problem, step), leave_one_out_descent(problem, step)
    return map(_largest_distance, *paths)


def leave_one_out_descent(problem: Problem, step: float) -> Iterator[Array]:
    """For t = 0, 1, ...: the stack of all X^{t,(l)}, each from its own spectral start."""
    losses = _Losses(problem)
    return gradient_descent(losses.gradients, losses.starts(), step)


@np.errstate(over="ignore", invalid="ignore")
def _largest_distance(X: Array, stack: Array) -> float:
    rotations = nearest_rotation((stack @ X).transpose(1, 0, 2))
    difference = rotations.transpose(1, 0, 2) @ X.T
    difference -= stack
    return float(np.sqrt(np.einsum("ali,ali->l", difference, difference).max()))


class _Losses:
    """The n losses of one problem."""

    def __init__(self, problem: Problem) -> None:
        self.size, self.rank = problem.truth.shape
        self.target = problem.truth @ problem.truth.T
        self.weights = problem.mask.indicator / problem.rate
        self.estimate = self.weights * self.target
        # Sequence l adds row l of this to row l of the weights, and again to column l.
        self.change = 1 - self.weights
        self.change[np.diag_indices(self.size)] /= 2

    def gradients(self, stack: Array) -> Array:
        """Row i of each gradient is (Σⱼ wᵢⱼ xⱼxⱼᵀ) xᵢ − Σⱼ wᵢⱼ M*ᵢⱼ xⱼ."""
        residual = np.einsum("all,ali->li", stack, stack)
        residual -= self.target
        residual *= self.change
        gradients: Array = residual * np.einsum("all->al", stack)[..., None]
        np.einsum("all->al", gradients)[...] += np.vecdot(stack, residual)
        gradients -= stack @ self.estimate
        for a, b in combinations_with_replacement(range(self.rank), 2):
            moment = (stack[a] * stack[b]) @ self.weights
            if a != b:
                gradients[b] += moment * stack[a]
            moment *= stack[b]
            gradients[a] += moment
        return gradients

    def starts(self) -> Array:
        """Each spectral start: from the real one where that can be certified, else on its own."""
        stack, settled = _Estimates(self.estimate, self.change * self.target).top_factors(self.rank)
        for l in np.flatnonzero(~settled):
            estimate = self.estimate.copy()
            estimate[l] = estimate[:, l] = self.target[l]
            stack[:, l] = scaled_basis(*top_eigenpairs(estimate, self.rank)).T
        return stack


class _Estimates:
    """The matrices A + eₗcₗᵀ + cₗeₗᵀ, in the eigenbasis of A, where a product costs O(n)."""

    def __init__(self, estimate: Array, crosses: Array) -> None:
        self.values, self.basis = np.linalg.eigh(estimate)
        self.crosses = crosses @ self.basis

    def top_factors(self, rank: int) -> tuple[Array, NDArray[np.bool_]]:
        """The stack of U Σ^(1/2), and for which l it is certain to be right."""
        size = len(self.values)
        stack = np.repeat(np.eye(size)[-rank:, None], size, axis=1)
        if rank == size or np.diff(self.values)[-rank] <= MIN_GAP * np.abs(self.values).max():
            return stack, np.zeros(size, dtype=bool)
        values, vectors, residuals = self._ritz_pairs(self._filter(stack))
        # Weyl's inequality bounds the other eigenvalues; Davis and Kahan's then the angle.
        rise = np.vecdot(self.basis, self.crosses) + np.linalg.norm(self.crosses, axis=1)
        settled = residuals < TOLERANCE * (values[:, 0] - self.values[-rank - 1] - rise)
        return scaled_basis(values.T[..., None], vectors) @ self.basis.T, settled

    def _multiply(self, stack: Array, shift: float = 0) -> Array:
        product: Array = (self.values - shift) * stack
        product += np.vecdot(stack, self.crosses)[..., None] * self.basis
        product += np.vecdot(stack, self.basis)[..., None] * self.crosses
        return product

    def _filter(self, stack: Array) -> Array:
        """Apply the Chebyshev polynomial that is small on all but the top r eigenvalues of A."""
        low, high, wanted = self.values[[0, -len(stack) - 1, -len(stack)]]
        centre = (low + high) / 2
        radius = max((high - low) / 2, (wanted - centre) / MAX_GROWTH)
        growth = np.arccosh((wanted - centre) / radius)
        degree = np.ceil(-np.log(TOLERANCE) / max(growth, -np.log(TOLERANCE) / MAX_DEGREE)) + 2
        previous = stack
        current: Array = self._multiply(stack, centre) / radius
        for _ in range(int(degree) - 1):
            following = self._multiply(current, centre)
            following *= 2 / radius
            following -= previous
            previous, current = current, following
        return current

    def _ritz_pairs(self, stack: Array) -> tuple[Array, Array, Array]:
        """The best eigenvalues and eigenvectors within each factor's span, and their residual."""
        bases = np.linalg.qr(stack.transpose(1, 2, 0)).Q
        images = self._multiply(bases.transpose(2, 0, 1)).transpose(1, 2, 0)
        values, rotations = np.linalg.eigh(bases.mT @ images)
        vectors = bases @ rotations
        residuals = np.linalg.norm(images @ rotations - vectors * values[:, None], axis=(1, 2))
        return values, np.ascontiguousarray(vectors.transpose(2, 0, 1)), residuals
