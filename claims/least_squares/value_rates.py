r"""Convergence of the value

The gap $f(x_t) - f(x^\star)$ equals $\frac12 \langle e_t, H e_t \rangle$, so it weights each
direction by its eigenvalue. The flat directions, along which the error falls slowly, are the very
ones that count for little. That is why the value converges whatever $\mu$ is.
"""

from theorycheck import Claim, norm

from .closed_form import closed_form
from .setup import LECTURE, L, eta, f, kappa, mu, normal_equations, t, x0, x_star, xs

sublinear_value = Claim(
    "Sublinear rate in value",
    source=f"{LECTURE}, proposition on convergence in value",
    assume=[normal_equations, L > 0, eta == 1 / L, t >= 1],
    holds=f(xs[t]) - f(x_star) <= norm(x0 - x_star) ** 2 / (4 * t * eta),
    using=[closed_form],
    notes=r"""
    A direction with eigenvalue $\lambda$ contributes $\frac12 \lambda (1 - \eta\lambda)^{2t}$.
    This is small for large $\lambda$ because the power is, and for small $\lambda$ because
    $\lambda$ is. The worst eigenvalue is $L/(2t + 1)$: it changes with $t$, and so no single
    problem is this slow for ever. The bound does not mention $\mu$, and holds at $\mu = 0$.
    """,
)

sublinear_value_sharper = Claim(
    "The constant 4 can be 10",
    source=f"{LECTURE}, our sharpening of the proposition",
    assume=[normal_equations, L > 0, eta == 1 / L, t >= 1],
    holds=f(xs[t]) - f(x_star) <= norm(x0 - x_star) ** 2 / (10 * t * eta),
    using=[closed_form],
    notes=r"""
    At the worst eigenvalue, the gap is $\left(\frac{2t}{2t + 1}\right)^{2t + 1}$ times the
    slide's bound. That ratio is $8/27$ at $t = 1$ and rises to $1/e$, so the best constant is
    $4e \approx 10.87$.
    """,
)

linear_value = Claim(
    "Linear rate in value",
    source=f"{LECTURE}, proposition on convergence in value",
    assume=[normal_equations, mu > 0, eta == 1 / L],
    holds=f(xs[t]) - f(x_star) <= (1 - 1 / kappa) ** (2 * t) * (f(x0) - f(x_star)),
    using=[closed_form],
    notes=r"""
    Both rates hold at once. On an ill-conditioned problem the sublinear bound is usually the
    better one for the first $\kappa$ steps or so, and this one takes over afterwards.
    """,
)
