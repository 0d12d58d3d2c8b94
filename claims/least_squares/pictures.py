"""Figures for the least-squares lecture."""

import numpy as np

from theorycheck import figure
from theorycheck.models import least_squares
from theorycheck.models.descent import first


@figure(
    r"Level sets of $f$, and 20 steps of gradient descent from one start. With round level sets "
    r"the gradient points at the minimiser. In a narrow valley the step $2/(\mu + L)$ bounces "
    r"between the walls, and the step $1/L$ drops to the floor and then crawls.",
    panels=2,
)
def level_sets(axes):
    angle = np.pi / 7
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    start, y = np.array([-2.6, -0.3]), np.zeros(2)
    first_entry, second_entry = np.meshgrid(np.linspace(-3, 3, 61), np.linspace(-2, 2, 41))
    grid = np.stack([first_entry.ravel(), second_entry.ravel()], axis=1)
    for ax, kappa in zip(axes, (1.5, 20), strict=True):
        A = np.diag(np.sqrt([1, kappa])) @ rotation
        mu, L = least_squares.nonzero_spectrum(A)
        heights = np.sqrt([least_squares.loss(A, y, x) for x in grid]).reshape(first_entry.shape)
        ax.contour(first_entry, second_entry, heights, levels=11, colors="0.75", linewidths=0.7)
        for step, label, style in (
            (2 / (mu + L), r"$\eta = 2/(\mu + L)$", "o-"),
            (1 / L, r"$\eta = 1/L$", "s--"),
        ):
            path = first(least_squares.iterates(A, y, start, step), 20)
            ax.plot(*path.T, style, label=label, linewidth=1.1, markersize=3)
        ax.plot(0, 0, "*", color="0.1", markersize=10, label="minimiser")
        ax.set(xlabel="first entry of $x$", ylabel="second entry of $x$", aspect="equal")
        ax.set_title(rf"$\kappa = {L / mu:.3g}$")
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


@figure(
    r"How much one step shrinks the error along each eigenvector, at $\mu = 1$ and $L = 4$. "
    r"A short step is slow along $\mu$ and a long one overshoots along $L$, so the worst factor "
    r"is least where these two cross."
)
def min_max_over_the_step(ax):
    mu, L = 1, 4
    steps = np.linspace(0, 2.2 / L, 221)
    factors = np.abs(1 - np.outer(np.linspace(mu, L, 7), steps))
    worst = factors.max(axis=0)
    ax.plot(steps, factors[1:-1].T, color="0.82", linewidth=0.7)
    ax.plot(steps, worst, color="C2", linewidth=5, alpha=0.45, label=r"worst $\lambda$")
    ax.plot(steps, factors[0], "--", color="C0", label=r"$\lambda = \mu$")
    ax.plot(steps, factors[-1], "-.", color="C1", label=r"$\lambda = L$")
    for step, name in ((1 / L, "$1/L$"), (2 / (mu + L), r"$2/(\mu + L)$")):
        point = (step, np.interp(step, steps, worst))
        ax.plot(*point, "o", color="0.1")
        ax.annotate(name, point, xytext=(-8, 16), textcoords="offset points", ha="center")
    ax.set(xlabel=r"step size $\eta$", ylabel=r"$|1 - \eta \lambda|$", ylim=(0, 1.25))
    ax.legend(loc="upper center", ncols=3)
    return f"The lowest point is {worst.min():.2f}, at a step of {steps[worst.argmin()]:.2f}."


@figure(
    r"One Gaussian problem of each shape, with $y = (1, \dots, 1)$, $x_0 = 0$ and $\eta = 1/L$. "
    r"A straight line is linear convergence. The wide problem has $\mu = 0$ and is as fast as the "
    r"tall one; the square problem has $\mu > 0$ and is the slow one.",
    panels=3,
)
def three_regimes(axes, rng):
    t = np.arange(1, 151)
    shapes = {"tall": (400, 100), "wide": (100, 400), "square": (200, 200)}
    ratios = []
    for ax, (name, (n, p)) in zip(axes, shapes.items(), strict=True):
        A, y = least_squares.gaussian_design(rng, n, p), np.ones(n)
        smallest, L = least_squares.nonzero_spectrum(A)[[0, -1]]
        nearest = np.linalg.lstsq(A, y)[0]
        path = first(least_squares.iterates(A, y, np.zeros(p), 1 / L), len(t))
        # f(x) - f* in a form that doesn't subtract nearly equal numbers
        gaps = np.array([least_squares.loss(A, A @ nearest, x) for x in path])
        ax.semilogy(t, gaps[1:], label=r"$f(x_t) - f^\star$")
        ax.semilogy(t, (1 - smallest / L) ** (2 * t) * gaps[0], "--", label="linear bound")
        ax.semilogy(t, L * (nearest @ nearest) / (4 * t), ":", label="sublinear bound")
        ax.set(xlabel="step $t$", ylabel=r"$f(x_t) - f^\star$", ylim=(1e-18, 1e5))
        ax.set_title(f"{name}: $n = {n}$, $p = {p}$")
        ratios.append(f"{L / smallest:,.1f} ({name})")
    axes[-1].legend(loc="lower left")
    return rf"Here $L/\lambda_+$ is {', '.join(ratios)}."
