"""Distances up to rotation, in four norms. All are NaN for a run that has diverged."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from theorycheck.models.descent import Array

# The entrywise error is formed this many entries at a time, so that it stays in the cache.
BLOCK_ENTRIES = 2**16


def nearest_rotation(matrices: Array) -> Array:
    """UVᵀ for each square A = UΣVᵀ of a stack: the orthogonal R that maximises ⟨R, A⟩."""
    if not np.isfinite(matrices).all():
        return np.full_like(matrices, np.nan)
    left, _, right = np.linalg.svd(matrices)
    rotation: Array = left @ right
    return rotation


def align(X: Array, target: Array) -> Array:
    """XQ for the orthogonal Q that brings it closest to `target` in the Frobenius norm."""
    return X @ nearest_rotation(X.T @ target)


def row_norms(X: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ia,ia->i", X, X))
    return lengths


def incoherence(X: Array) -> float:
    """n‖X‖²_{2,∞}/(r‖X‖²), which is μ when the columns are orthonormal."""
    size, rank = X.shape
    return float(size * (row_norms(X).max() / spectral_norm(X)) ** 2 / rank)


def spectral_norm(X: Array) -> float:
    return float(np.linalg.svd(X, compute_uv=False)[0]) if np.isfinite(X).all() else np.nan


def product_difference(X: Array, truth: Array) -> Array:
    """A matrix of size at most 2r × 2r with the singular values of XXᵀ − X*X*ᵀ."""
    triangle = np.linalg.qr(np.concatenate([X, truth], axis=1), mode="r")
    ours, theirs = np.split(triangle, 2, axis=1)
    difference: Array = ours @ ours.T - theirs @ theirs.T
    return difference


def entrywise_error(X: Array, truth: Array) -> float:
    """The largest entry of |XXᵀ − X*X*ᵀ|, in O(n²r) time at worst and O(nr) memory."""
    left, right = np.concatenate([X, truth], axis=1), np.concatenate([X.T, -truth.T])
    height = max(1, BLOCK_ENTRIES // len(X))
    if height >= len(X):
        return float(np.abs(left @ right).max())
    width = max(X.shape[1], truth.shape[1])
    X, truth = (each @ np.eye(each.shape[1], width) for each in (X, truth))
    # With D = XQ − X* and S = (XQ + X*)/2, entry (i, j) is ⟨Dᵢ, Sⱼ⟩ + ⟨Sᵢ, Dⱼ⟩. So the rows are
    # taken by falling ‖Dᵢ‖, until no entry between two of the others can be the largest.
    aligned = align(X, truth)
    strays, longest = row_norms(aligned - truth), row_norms(aligned + truth).max()
    order, largest = np.argsort(-strays), 0.0
    left, right = left[order], right.take(order, axis=1)
    for top in range(0, len(X), height):
        if strays[order[top]] * longest < largest:
            break
        block = left[top : top + height] @ right[:, top:]
        largest = np.maximum(largest, np.abs(block, out=block).max())
    return float(largest)


PRODUCT_ERRORS: dict[str, Callable[[Array, Array], float]] = {
    "Frobenius": lambda X, truth: float(np.linalg.norm(product_difference(X, truth))),
    "spectral": lambda X, truth: spectral_norm(product_difference(X, truth)),
    "entrywise": entrywise_error,
}


def relative_errors(path: Iterable[Array], truth: Array, norm: str) -> Iterator[float]:
    """‖XXᵀ − M*‖/‖M*‖ along a path, in one of the norms of `PRODUCT_ERRORS`."""
    error = PRODUCT_ERRORS[norm]
    scale = error(np.zeros_like(truth), truth)
    return (error(X, truth) / scale for X in path)
