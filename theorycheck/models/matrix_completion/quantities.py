"""The random quantities that the lecture's statements speak of.

Unless a name says otherwise, X* is `circle_factor`: r = 2 and μ = κ = σ_min = σ_max = 1.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from sympy import MatrixSymbol, Symbol

from theorycheck import measured, sampled
from theorycheck.models.descent import Array, first, gradient_descent, steps_until
from theorycheck.models.matrix_completion import curvature, errors, leave_one_out, methods
from theorycheck.models.matrix_completion.problem import Problem, circle_factor, random_factor
from theorycheck.models.matrix_completion.sampling import Mask

n = Symbol("n", integer=True, positive=True)
r = Symbol("r", integer=True, positive=True)
p = Symbol("p", positive=True)
eta = Symbol("eta", positive=True)
mu = Symbol("mu", positive=True)
X = MatrixSymbol("X", n, 2)


@measured(r"X^\star", n, shape=(n, 2))
def X_star(n: int) -> Array:
    return circle_factor(n)


@sampled(r"\Omega", n, p, max_trials=128)
def Omega(rng: np.random.Generator, n: int, p: float) -> Mask:
    return Mask.draw(rng, n, p)


@measured(r"\mathcal{P}_\Omega(M^\star)", X_star, Omega, p)
def problem(X_star: Array, Omega: Mask, p: float) -> Problem:
    return Problem(X_star, Omega, p)


# Paths. They stay in float64: a step on n² mpmath numbers is too slow at the sizes that matter.


@measured("Z^0", problem, shape=(n, 2))
def Z0(problem: Problem) -> Array:
    return methods.spectral_start(problem)


@measured("X^{#}", problem, Z0, eta, shape=(n, 2), precise=False)
def path(problem: Problem, Z0: Array, eta: float) -> Iterator[Array]:
    yield from gradient_descent(problem.gradient, Z0, eta)


@measured("X^{#}Q^{#}", path, X_star, shape=(n, 2))
def aligned_path(path: Iterable[Array], X_star: Array) -> Iterator[Array]:
    for X in path:
        yield errors.align(X, X_star)


@measured(r"\|X^{#}(X^{#})^\top - M^\star\|_\infty", path, X_star)
def entrywise_error(path: Iterable[Array], X_star: Array) -> Iterator[float]:
    for X in path:
        yield errors.entrywise_error(X, X_star)


@measured("X^{#}Q^{#}", problem, eta, mu, shape=(n, 2), precise=False)
def aligned_projected_path(problem: Problem, eta: float, mu: float) -> Iterator[Array]:
    for X in methods.projected_descent(problem, eta, mu):
        yield errors.align(X, problem.truth)


# Leave-one-out


@measured(r"\max_l \|X^{#} - X^{#,(l)}R^{#,(l)}\|_F", problem, eta, precise=False, max_trials=64)
def leave_one_out_gap(problem: Problem, eta: float) -> Iterator[float]:
    yield from leave_one_out.leave_one_out_gaps(problem, eta)


@measured("M^{#,(1)}", problem, eta, shape=(n, n), precise=False)
def first_left_out(problem: Problem, eta: float) -> Iterator[Array]:
    """XXᵀ along the sequence that leaves out the first row."""
    for stack in leave_one_out.leave_one_out_descent(problem, eta):
        yield stack[:, 0].T @ stack[:, 0]


@sampled(r"\tilde M^{#,(1)}", problem, eta, shape=(n, n))
def first_left_out_redrawn(
    rng: np.random.Generator, problem: Problem, eta: float
) -> Iterator[Array]:
    """The same, after a new draw of the first row and column of Ω."""
    redrawn = Problem(
        problem.truth, problem.mask.with_row_redrawn(rng, 0, problem.rate), problem.rate
    )
    for stack in leave_one_out.leave_one_out_descent(redrawn, eta):
        yield stack[:, 0].T @ stack[:, 0]


# The landscape, as functions of the point X that is searched for

_searched = partial(measured, gradient_in=X, max_trials=64)

smallest_curvature = _searched(
    r"\min_{\|V\|_F = 1,\ X^{\star\top}V \text{ symmetric}} \nabla^2 f(X)[V, V]", problem, X
)(curvature.smallest_curvature)
hessian_norm = _searched(r"\|\nabla^2 f(X)\|", problem, X)(curvature.hessian_norm)
pull = _searched(r"\langle \nabla f(X), X - X^\star H \rangle", problem, X)(curvature.pull)
squared_distance = _searched(r"\|X - X^\star H\|_F^2", problem, X)(curvature.squared_distance)
squared_gradient = _searched(r"\|\nabla f(X)\|_F^2", problem, X)(curvature.squared_gradient)


@measured(r"\text{scaled copies of } X^\star", X_star)
def scaled_truths(X_star: Array) -> list[Array]:
    """All rows shorter, and all rows longer, as far as the region allows."""
    return [0 * X_star, 2 * X_star]


@measured(r"X^\star \pm V", problem)
def along_flattest(problem: Problem) -> list[Array]:
    """Both ways from X* along its flattest direction, as far as the region allows."""
    _, V = curvature.flattest_direction(problem, problem.truth)
    return [problem.truth + V, problem.truth - V]


# Other matrices


@sampled(r"\mathcal{P}_\Omega(M^\star)", n, r, p, max_trials=64)
def random_problem(rng: np.random.Generator, n: int, r: int, p: float) -> Problem:
    return Problem.draw(rng, random_factor(rng, n, r), p)


@measured("X^{#}", random_problem, eta, precise=False)
def random_path(problem: Problem, eta: float) -> Iterator[Array]:
    yield from methods.vanilla_descent(problem, eta)


@measured("T_F", random_path, random_problem)
def frobenius_steps(path: Iterable[Array], problem: Problem) -> float:
    return steps_until(errors.relative_errors(path, problem.truth, "Frobenius"), 1e-5, limit=400)


@measured("T_2", random_path, random_problem)
def spectral_steps(path: Iterable[Array], problem: Problem) -> float:
    return steps_until(errors.relative_errors(path, problem.truth, "spectral"), 1e-5, limit=400)


@measured(r"T_\infty", random_path, random_problem)
def entrywise_steps(path: Iterable[Array], problem: Problem) -> float:
    return steps_until(errors.relative_errors(path, problem.truth, "entrywise"), 1e-5, limit=400)


@measured(r"x^\star", n, shape=n)
def flat_vector(n: int) -> Array:
    return np.full(n, n**-0.5)


@sampled("u", n, shape=n)
def random_direction(rng: np.random.Generator, n: int) -> Array:
    """Random signs, scaled to norm 1, so that x* + u/8 has no long row."""
    return rng.choice(np.array([-1, 1]) / np.sqrt(n), n)


@measured("x", flat_vector, random_direction, shape=n)
def nearby_point(x_star: Array, u: Array) -> Array:
    return x_star + u / 8


@measured(r"\nabla f(x)", nearby_point, flat_vector, Omega, p, shape=n)
def nearby_gradient(x: Array, x_star: Array, Omega: Mask, p: float) -> Array:
    return Problem(x_star[:, None], Omega, p).gradient(x[:, None])[:, 0]


@measured(r"\|X^{100}(X^{100})^\top - e_1e_1^\top\|_F", Omega, p, eta)
def coherent_error(Omega: Mask, p: float, eta: float) -> float:
    e1 = np.eye(Omega.size, 1)
    X = first(methods.vanilla_descent(Problem(e1, Omega, p), eta), 100)[-1]
    return float(np.linalg.norm(X @ X.T - e1 @ e1.T))
