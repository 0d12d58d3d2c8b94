"""Figures for the outlook."""

import numpy as np

from theorycheck import figure


def chain(size):
    """The Hessian and the minimiser of the chain of springs, at L = 1."""
    hessian = (2 * np.eye(size) - np.eye(size, k=1) - np.eye(size, k=-1)) / 4
    return hessian, np.linalg.solve(hessian, np.eye(size)[0] / 4)


def conjugate_gradient_errors(eigenvalues, error, steps):
    """The error in the norm of H at each step, for a diagonal H."""
    residual = direction = -eigenvalues * error
    for _ in range(steps + 1):
        yield np.sqrt(eigenvalues @ error**2)
        step = residual @ residual / (eigenvalues @ direction**2)
        error, following = error + step * direction, residual - step * eigenvalues * direction
        direction = following + (following @ following) / (residual @ residual) * direction
        residual = following


@figure(
    r"Both methods on one ill-conditioned quadratic, a chain of 60 springs, with $L = 1$ and "
    r"$\|x_0 - x^\star\| = 1$. Nesterov's values ripple, but stay under a bound that gradient "
    r"descent soon crosses."
)
def acceleration_on_a_valley(ax):
    hessian, minimiser = chain(60)
    steps = np.arange(1, 1001)
    for label, style, momentum in (("gradient descent", "--", 0), ("Nesterov", "-", 1)):
        error = ahead = -minimiser / np.linalg.norm(minimiser)
        values = []
        for k in steps - 1:
            following = ahead - hessian @ ahead
            error, ahead = following, following + momentum * k / (k + 3) * (following - error)
            values.append(error @ hessian @ error / 2)
        ax.loglog(steps, values, style, label=label)
    ax.loglog(steps, 2 / (steps + 1) ** 2, ":", color="0.4", label="Nesterov's bound")
    ax.set(xlabel="step $t$", ylabel=r"$f(x_t) - f^\star$", ylim=(1e-9, 1))
    ax.legend()


@figure(
    r"Conjugate gradients at $\kappa = 100$. For each $t$, the worst case has its eigenvalues at "
    r"the $t + 1$ extremes of a Chebyshev polynomial, and soon meets the bound. One problem with "
    r"40 evenly spread eigenvalues does much better."
)
def conjugate_gradients_against_bound(ax):
    kappa, steps = 100, np.arange(1, 31)
    worst = []
    for t in steps:
        eigenvalues = (kappa + 1 + (kappa - 1) * np.cos(np.pi * np.arange(t + 1) / t)) / 2
        weights = np.where(np.arange(t + 1) % t == 0, 0.5, 1)
        start, *_, end = conjugate_gradient_errors(eigenvalues, np.sqrt(weights) / eigenvalues, t)
        worst.append(end / start)
    start, *even = conjugate_gradient_errors(np.linspace(1, kappa, 40), np.ones(40), len(steps))
    bound = 2 * ((np.sqrt(kappa) - 1) / (np.sqrt(kappa) + 1)) ** steps
    ax.semilogy(steps, worst, "o", markersize=4, label="worst case")
    ax.semilogy(steps, np.array(even) / start, "--", label="evenly spread")
    ax.semilogy(steps, bound, ":", color="0.4", label="bound")
    ax.set(xlabel="step $t$", ylabel=r"$\|e_t\|_H \,/\, \|e_0\|_H$")
    ax.legend()
    return f"At the last step the worst case is {worst[-1] / bound[-1]:.3f} of the bound."


@figure(
    r"The best value in the span of $t$ gradients, on the chain of dimension $2t + 1$, between the "
    r"lower bound and Nesterov's guarantee."
)
def best_in_the_span(ax):
    steps = np.arange(1, 41)
    best = []
    for t in steps:
        hessian, minimiser = chain(2 * t + 1)
        error = np.pad(chain(t)[1], (0, t + 1)) - minimiser
        best.append(error @ hessian @ error / 2 / (minimiser @ minimiser))
    lower = 3 / (32 * (steps + 1) ** 2)
    ax.loglog(steps, 2 / (steps + 1) ** 2, "--", label="Nesterov's guarantee")
    ax.loglog(steps, best, "o", markersize=4, label="best in the span")
    ax.loglog(steps, lower, ":", color="0.4", label="lower bound")
    ax.set(xlabel="gradients $t$", ylabel=r"$(f - f^\star) \,/\, (L\|x^\star\|^2)$")
    ax.legend()
    ratios = ", ".join(f"{best[t - 1] / lower[t - 1]:.2f}" for t in (1, 5, 20))
    return f"At $t = 1, 5, 20$ the best value is {ratios} times the lower bound."
