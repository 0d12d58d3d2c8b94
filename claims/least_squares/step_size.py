r"""Choosing the step

The error shrinks at each step by the factor $\rho(\eta)$, the largest value of
$|1 - \eta\lambda|$ between the extreme eigenvalues. A short step is slow along the flattest
direction, and a long one overshoots along the steepest. Here $\mu$ and $L$ are any two numbers
with $0 < \mu \le L$.
"""

from sympy import Implies, Symbol, exp, oo

from theorycheck import Claim, max_over, min_over, named

from .pictures import min_max_over_the_step
from .setup import LECTURE, eta, lam, t

mu = Symbol("mu", positive=True)
L = Symbol("L", positive=True)
kappa = named("kappa", L / mu)
rho = named("rho", eta, max_over(abs(1 - eta * lam), (lam, mu, L)))
best = (kappa - 1) / (kappa + 1)

optimal_step = Claim(
    "The optimal step",
    source=f"{LECTURE}, optimal step size",
    assume=[mu <= L],
    holds=[
        min_over(rho(eta), (eta, 0, oo)) == best,
        rho(2 / (mu + L)) == best,
        Implies(rho(eta) == best, eta == 2 / (mu + L)),
    ],
    notes=r"""
    The three parts say what the minimum is, where it is reached, and that it is reached nowhere
    else. At the best step the two ends of the spectrum are equally bad,
    $1 - \eta\mu = \eta L - 1$: the error creeps along the flattest direction exactly as slowly as
    it oscillates along the steepest.
    """,
    figures=[min_max_over_the_step],
)

safe_step = Claim(
    "The safe step",
    source=f"{LECTURE}, a choice independent of the smallest eigenvalue",
    assume=[mu <= L],
    holds=rho(1 / L) == 1 - 1 / kappa,
    notes=r"""
    $L$ is cheap to estimate, and $\mu$ is not. The step $1/L$ needs only $L$ and never
    overshoots. For large $\kappa$ its rate $1 - 1/\kappa$ compares with about $1 - 2/\kappa$, so
    not knowing $\mu$ costs a factor of two in steps.
    """,
)

condition = Symbol("kappa", positive=True)

characteristic_time = Claim(
    "Characteristic time",
    source=f"{LECTURE}, characteristic time",
    assume=[condition >= 1],
    holds=(1 - 1 / condition) ** (2 * t) <= exp(-2 * t / condition),
    notes=r"""
    After $\kappa/2$ steps the squared error has shrunk by a factor $e$, so an accuracy
    $\varepsilon$ takes about $\kappa \log(1/\varepsilon)$ steps. The inequality is
    $1 - u \le e^{-u}$ raised to a power, which needs $1 - u \ge 0$.
    """,
)
