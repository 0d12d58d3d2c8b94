"""A partly observed matrix, and the loss ‖P_Ω(XXᵀ − M*)‖²/(4p) with its derivatives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck import ClaimError
from theorycheck.models.descent import Array
from theorycheck.models.matrix_completion.sampling import Mask


@dataclass(frozen=True, eq=False)
class Problem:
    """Recover M* = X*X*ᵀ from its entries on `mask`, each of which was kept at this `rate`."""

    truth: Array
    mask: Mask
    rate: float

    @classmethod
    def draw(cls, rng: np.random.Generator, truth: Array, rate: float) -> Problem:
        if truth.ndim != 2 or not 1 <= truth.shape[1] <= truth.shape[0]:
            raise ClaimError(
                f"The factor X* has shape {truth.shape}.",
                "Pass an n × r array with 1 <= r <= n; for a vector x, write x[:, None].",
            )
        return cls(truth, Mask.draw(rng, len(truth), rate), rate)

    @cached_property
    def observed(self) -> Array:
        """The values of M* on Ω."""
        return self.mask.entries(self.truth, self.truth)

    def residual(self, X: Array) -> Array:
        """The values of XXᵀ − M* on Ω."""
        residual = self.mask.entries(X, X)
        residual -= self.observed
        return residual

    def loss(self, X: Array) -> float:
        return float(np.sum(self.residual(X) ** 2) / (4 * self.rate))

    def gradient(self, X: Array) -> Array:
        """P_Ω(XXᵀ − M*) X / p."""
        gradient: Array = self.mask.matrix(self.residual(X)) @ X / self.rate
        return gradient

    def hessian(self, X: Array) -> Callable[[Array], Array]:
        """The map V ↦ ∇²f(X)[V] = (P_Ω(VXᵀ + XVᵀ) X + P_Ω(XXᵀ − M*) V) / p."""
        residual = self.mask.matrix(self.residual(X))
        return lambda V: (self.tangent_product(X, V, X) + residual @ V) / self.rate

    def tangent_product(self, X: Array, V: Array, right: Array) -> Array:
        """P_Ω(VXᵀ + XVᵀ) @ right."""
        both = np.concatenate([V, X], axis=1), np.concatenate([X, V], axis=1)
        product: Array = self.mask.matrix(self.mask.entries(*both)) @ right
        return product


def circle_factor(size: int) -> Array:
    """Rows spread evenly over a circle: rank 2, orthonormal columns, equal row norms."""
    angles = 2 * np.pi * np.arange(size) / size
    factor: Array = np.sqrt(2 / size) * np.column_stack([np.cos(angles), np.sin(angles)])
    return factor


def random_factor(rng: np.random.Generator, size: int, rank: int) -> Array:
    """An orthonormal basis of a uniformly random subspace."""
    basis: Array = np.linalg.qr(rng.standard_normal((size, rank))).Q
    return basis
