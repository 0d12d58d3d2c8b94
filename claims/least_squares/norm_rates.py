r"""Convergence of the iterates

When $\mu > 0$ the minimiser is unique, and the spectral bound gives a *linear* rate: the error
falls by a fixed factor at each step, which is a straight line on a logarithmic plot.
"""

from sympy import MatrixSymbol

from theorycheck import Claim, lambda_min_positive, named, norm

from .closed_form import closed_form, spectral_bound
from .setup import LECTURE, H, L, eta, kappa, mu, normal_equations, p, t, x0, x_star, xs
from .step_size import safe_step

norm_rate_optimal = Claim(
    "Linear rate at the optimal step",
    source=f"{LECTURE}, proposition on convergence in norm",
    assume=[normal_equations, mu > 0, eta == 2 / (mu + L)],
    holds=norm(xs[t] - x_star) ** 2
    <= ((kappa - 1) / (kappa + 1)) ** (2 * t) * norm(x0 - x_star) ** 2,
    using=[spectral_bound],
    notes=r"""
    No constant step does better in the worst case. Methods with memory do: conjugate gradients
    replace $\kappa$ by $\sqrt{\kappa}$.
    """,
)

norm_rate_safe = Claim(
    "Linear rate at the safe step",
    source=f"{LECTURE}, proposition on convergence in norm",
    assume=[normal_equations, mu > 0, eta == 1 / L],
    holds=norm(xs[t] - x_star) ** 2 <= (1 - 1 / kappa) ** (2 * t) * norm(x0 - x_star) ** 2,
    using=[spectral_bound, safe_step],
    notes="""
    The first step removes the error along the steepest direction entirely. What remains is
    dominated more and more by the flattest one.
    """,
)

w = MatrixSymbol("w", p, 1)
gap = named(r"\lambda_+", lambda_min_positive(H))

singular_converges_to_nearest = Claim(
    "Singular problems converge to the nearest minimiser",
    source=f"{LECTURE}, a complement to the summary",
    assume=[normal_equations, x0 - x_star == H * w, L > 0, eta == 1 / L],
    holds=norm(xs[t] - x_star) ** 2 <= (1 - gap / L) ** (2 * t) * norm(x0 - x_star) ** 2,
    using=[closed_form],
    reading=r"""
    The summary slide says that the iterates don't converge in norm when $\mu = 0$. We take that
    to mean "not to every minimiser", and add what does hold.
    """,
    notes=r"""
    The minimisers differ by vectors in the kernel of $H$. The one nearest to $x_0$ is the one for
    which $x_0 - x^\star$ is orthogonal to that kernel, that is, of the form $Hw$. Gradients never
    leave the range of $H$, so the zero eigenvalues play no part, and the smallest *positive*
    eigenvalue $\lambda_+$ sets the rate.

    From $x_0 = 0$ the limit is the solution of least norm, although nothing in $f$ asks for it.
    This is the simplest case of implicit regularization.
    """,
)
