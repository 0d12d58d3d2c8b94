"""The landscape near X*. Each function gives a value and its gradient in X, for a search over X."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy.linalg import orth, solve_sylvester
from scipy.sparse.linalg import LinearOperator

from theorycheck.models.descent import Array
from theorycheck.models.matrix_completion.errors import align, nearest_rotation
from theorycheck.models.matrix_completion.problem import Problem
from theorycheck.models.spectra import extreme_eigenpair

_RESIDUAL = 1e-7  # of Lanczos; a curvature is right to about the square of this


def smallest_curvature(problem: Problem, X: Array) -> tuple[float, Array]:
    """The least ∇²f(X)[V, V] over the V of norm 1 for which X*ᵀV is symmetric."""
    value, V = flattest_direction(problem, X)
    return value, _form_gradient(problem, X, V)


def hessian_norm(problem: Problem, X: Array) -> tuple[float, Array]:
    """‖∇²f(X)‖."""
    hessian = problem.hessian(X)
    value, V = _extreme(hessian, X, "max")
    # Only the term P_Ω(XXᵀ − M*)/p can be negative, so the other end seldom needs a look.
    if np.linalg.norm(problem.residual(X)) / problem.rate > value:
        value, V = max((value, V), _extreme(hessian, X, "min"), key=lambda pair: abs(pair[0]))
    return abs(value), np.sign(value) * _form_gradient(problem, X, V)


def flattest_direction(problem: Problem, X: Array) -> tuple[float, Array]:
    """The value and the V of `smallest_curvature`, by Lanczos on Hessian-vector products."""
    hessian = problem.hessian(X)
    rotations = _rotation_directions(problem.truth)

    def restrict(V: Array) -> Array:
        turn: Array = rotations @ (rotations.T @ V.ravel())
        return V - turn.reshape(V.shape)

    # The rotations get the curvature of an allowed direction, plus 1, so that they never win.
    lift = np.vdot(problem.truth, hessian(problem.truth)) / np.sum(problem.truth**2) + 1

    def restricted(V: Array) -> Array:
        allowed = restrict(V)
        product: Array = restrict(hessian(allowed)) + lift * (V - allowed)
        return product

    return _extreme(restricted, X, "min")


def squared_distance(problem: Problem, X: Array) -> tuple[float, Array]:
    """‖X − X*H‖² for the best rotation H, whose own change does not count at a minimum."""
    difference = X - align(problem.truth, X)
    return float(np.sum(difference**2)), 2 * difference


def squared_gradient(problem: Problem, X: Array) -> tuple[float, Array]:
    """‖∇f(X)‖²."""
    gradient = problem.gradient(X)
    return float(np.sum(gradient**2)), 2 * problem.hessian(X)(gradient)


def pull(problem: Problem, X: Array) -> tuple[float, Array]:
    """⟨∇f(X), X − X*H⟩ for the best rotation H, which must be unique."""
    target = problem.truth @ nearest_rotation(problem.truth.T @ X)
    gradient = problem.gradient(X)
    # H turns with X so that (X*H)ᵀX stays symmetric; that is a Sylvester equation.
    overlap, torque = target.T @ X, target.T @ gradient
    turn = target @ solve_sylvester(overlap, overlap, torque - torque.T)
    return float(np.vdot(gradient, X - target)), problem.hessian(X)(X - target) + gradient - turn


def _extreme(
    product: Callable[[Array], Array], like: Array, end: Literal["min", "max"]
) -> tuple[float, Array]:
    """An extreme eigenpair of a symmetric map on the matrices with the shape of `like`."""
    operator = LinearOperator(
        (like.size, like.size), lambda v: product(v.reshape(like.shape)).ravel(), dtype=float
    )
    value, vector = extreme_eigenpair(operator, end, tolerance=_RESIDUAL)
    return value, vector.reshape(like.shape)


def _rotation_directions(truth: Array) -> Array:
    """Orthonormal columns that span the vec(X*K) with K antisymmetric."""
    rank = truth.shape[1]
    units = np.eye(rank * rank).reshape(-1, rank, rank)
    basis: Array = orth((truth @ (units - units.mT)).reshape(rank * rank, -1).T)
    return basis


def _form_gradient(problem: Problem, X: Array, V: Array) -> Array:
    """The gradient in X of ∇²f(X)[V, V]; by Danskin's theorem, of its extreme over V as well."""
    square = problem.mask.matrix(problem.mask.entries(V, V))
    gradient: Array = 2 * (problem.tangent_product(X, V, V) + square @ X) / problem.rate
    return gradient
