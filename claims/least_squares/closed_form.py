r"""Solving the recursion

Subtracting $x^\star$ from both sides of a gradient step shows that the error
$e_t = x_t - x^\star$ is multiplied by the same matrix $I - \eta H$ at every step. In an eigenbasis
of $H$ the coordinates of the error therefore evolve one by one, each at its own rate
$1 - \eta\lambda$.
"""

from theorycheck import Claim, inner, max_over, norm

from .pictures import level_sets
from .setup import LECTURE, H, Id, L, eta, lam, mu, normal_equations, t, v, x0, x_star, xs

closed_form = Claim(
    "Closed form of the iterates",
    source=f"{LECTURE}, equation (2)",
    assume=[normal_equations],
    holds=xs[t] - x_star == (Id - eta * H) ** t * (x0 - x_star),
    notes=r"""
    The left side is computed by running gradient descent, and the right side by a matrix power.
    The identity holds for every step size, including those at which the method diverges. All the
    rates below are estimates of this one power.
    """,
    figures=[level_sets],
)

error_quadratic_form = Claim(
    "The squared error is a quadratic form",
    source=f"{LECTURE}, convergence in norm",
    assume=[normal_equations],
    holds=norm(xs[t] - x_star) ** 2
    == inner(x0 - x_star, (Id - eta * H) ** (2 * t) * (x0 - x_star)),
    using=[closed_form],
    notes=r"Since $I - \eta H$ is symmetric, its $t$-th power can cross the inner product.",
)

spectral_mapping = Claim(
    "Eigenvalues of the iteration matrix",
    source=f"{LECTURE}, convergence in norm",
    assume=[H * v == lam * v],
    holds=(Id - eta * H) ** (2 * t) * v == (1 - eta * lam) ** (2 * t) * v,
    notes=r"""
    A polynomial in $H$ keeps the eigenvectors of $H$ and acts on each eigenvalue as on a number.
    This turns a question about matrices into one about the function
    $\lambda \mapsto |1 - \eta\lambda|$.
    """,
)

spectral_bound = Claim(
    "The slowest direction bounds the error",
    source=f"{LECTURE}, spectral bound",
    assume=[normal_equations],
    holds=norm(xs[t] - x_star) ** 2
    <= max_over(abs(1 - eta * lam), (lam, mu, L)) ** (2 * t) * norm(x0 - x_star) ** 2,
    using=[closed_form],
    notes=r"""
    The maximum sits at $\mu$ or at $L$, and both are eigenvalues. So the bound is attained: start
    with an error along the corresponding eigenvector.
    """,
)

singular_stall = Claim(
    "No progress along a flat direction",
    source=f"{LECTURE}, the case of a singular Hessian",
    assume=[normal_equations, H * v == 0, x0 == x_star + v],
    holds=norm(xs[t] - x_star) == norm(v),
    notes=r"""
    If $\mu = 0$, the distance to a *given* minimiser need not shrink at all. This is no failure
    of the method: $x^\star + v$ is itself a minimiser, so the gradient there is zero and the
    iterates never move.
    """,
)
