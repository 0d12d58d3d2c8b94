"""The figures of the matrix-completion lecture."""

from itertools import islice

import numpy as np

from theorycheck import figure
from theorycheck.models.descent import first, steps_until
from theorycheck.models.matrix_completion import errors, methods
from theorycheck.models.matrix_completion.leave_one_out import leave_one_out_gaps
from theorycheck.models.matrix_completion.problem import Problem, circle_factor, random_factor
from theorycheck.models.plots import median_band, success_curve

STEP = 0.2
LINES = ["-", "--", ":"]
METHODS = {
    "vanilla": lambda problem: methods.vanilla_descent(problem, STEP),
    "projected": lambda problem: methods.projected_descent(problem, STEP, incoherence=1),
    "regularised": lambda problem: methods.regularised_descent(problem, STEP, incoherence=1),
}


def by_effort(effort, quick, normal, thorough):
    return {"quick": quick, "normal": normal, "thorough": thorough}[effort]


def sparse_rate(n):
    return 40 * np.log(n) / (n + 40 * np.log(n))


@figure(
    r"The lecture's experiment: $n = 1000$, $r = 10$, $p = 0.1$, $\eta = 0.2$, no regularization. "
    "Lines are medians; bands span the draws."
)
def lecture_experiment(ax, rng, effort):
    steps, curves = 300, {norm: [] for norm in errors.PRODUCT_ERRORS}
    draws = by_effort(effort, 1, 5, 15)
    for _ in range(draws):
        problem = Problem.draw(rng, random_factor(rng, 1000, 10), 0.1)
        path = first(methods.vanilla_descent(problem, STEP), steps)
        for norm, trials in curves.items():
            trials.append(list(errors.relative_errors(path, problem.truth, norm)))
    for (norm, trials), line in zip(curves.items(), LINES, strict=True):
        median_band(ax, range(steps + 1), trials, norm, linestyle=line)
    ax.axhline(1e-5, color="0.5", linewidth=0.8)
    ax.set(yscale="log", xlabel="step $t$", ylabel=r"relative error of $X^t (X^t)^\top$")
    ax.legend()
    counts = (
        f"{np.median([steps_until(trial, 1e-5, steps) for trial in trials]):.0f} ({norm})"
        for norm, trials in curves.items()
    )
    return f"Median steps to $10^{{-5}}$ (draws: {draws}): {', '.join(counts)}."


@figure(
    r"The longest row of $X^t$ over the radius of $\mathcal{C}$, in one draw at $n = 400$. "
    "With enough samples (left) the three methods take the same path. With very few (right) the "
    "start has long rows, and projection and penalty act on them.",
    panels=2,
)
def incoherence_along_paths(axes, rng):
    n, steps = 400, 20
    for ax, rate in zip(axes, [sparse_rate(n), 3 * np.log(n) / n], strict=True):
        problem = Problem.draw(rng, circle_factor(n), rate)
        radius = methods.clipping_radius(methods.spectral_start(problem), incoherence=1)
        for (name, method), line in zip(METHODS.items(), LINES, strict=True):
            longest = [errors.row_norms(X).max() for X in first(method(problem), steps)]
            ax.plot(np.divide(longest, radius), line, label=name)
        ax.axhline(1, color="0.5", linewidth=0.8)
        ax.set(title=f"$p = {rate:.3f}$", xlabel="step $t$", ylabel="longest row / radius")
        ax.legend()


@figure(
    r"The entries of $X^t(X^t)^\top - M^\star$ after 20 steps at the sparse rate. Left: one draw "
    r"at $n = 128$. Right: the largest entry over the root mean square, which would be $n$ if one "
    "entry held the whole error.",
    panels=2,
)
def entrywise_spread(axes, rng, effort):
    def difference(n):
        problem = Problem.draw(rng, circle_factor(n), sparse_rate(n))
        X = first(methods.vanilla_descent(problem, STEP), 20)[-1]
        return X @ X.T - problem.truth @ problem.truth.T

    def peak(matrix):
        return np.abs(matrix).max() / np.sqrt(np.mean(matrix**2))

    left, right = axes
    image = left.imshow(np.abs(difference(128)))
    left.figure.colorbar(image, ax=left, label="absolute error")
    left.set(xlabel="column $j$", ylabel="row $i$")
    left.grid(False)
    sizes = 2 ** np.arange(5, by_effort(effort, 9, 11, 12))
    peaks = [[peak(difference(n)) for n in sizes] for _ in range(3)]
    median_band(right, sizes, peaks, "measured", marker="o")
    right.plot(sizes, sizes, "--", color="0.5", label="all in one entry")
    right.set_xscale("log", base=2)
    right.set(yscale="log", xlabel="size $n$", ylabel="largest / typical entry")
    right.legend()


@figure(
    r"The largest gap between $X^t$ and its $n$ leave-one-out runs, in units of "
    r"$\|X^\star\|_{2,\infty}$. Left: along the path, at the sparse rate. Right: at the start, "
    "for the fixed and the sparse rate. Lines are medians; bands span the draws.",
    panels=2,
)
def leave_one_out_picture(axes, rng, effort):
    def gaps(n, rate, steps):
        problem = Problem.draw(rng, circle_factor(n), rate)
        return first(leave_one_out_gaps(problem, STEP), steps) / np.sqrt(2 / n)

    left, right = axes
    draws = range(by_effort(effort, 3, 7, 15))
    for n, line in zip([32, 64, 128], LINES, strict=True):
        trials = [gaps(n, sparse_rate(n), 40) for _ in draws]
        median_band(left, range(41), trials, f"$n = {n}$", linestyle=line)
    left.set(yscale="log", xlabel="step $t$", ylabel="gap / row norm")
    sizes = 2 ** np.arange(5, by_effort(effort, 9, 10, 11))
    rates = {r"$p = 40\ln n/(n + 40\ln n)$": sparse_rate, "$p = 3/4$": lambda n: 0.75}
    for (label, rate), marker in zip(rates.items(), "os", strict=True):
        trials = [[gaps(n, rate(n), 0)[0] for n in sizes] for _ in draws]
        median_band(right, sizes, trials, label, marker=marker)
    right.set_xscale("log", base=2)
    right.set(ylim=(0, None), xlabel="size $n$", ylabel="gap / row norm at $t = 0$")
    left.legend()
    right.legend()


@figure(
    r"How often the relative error reaches $10^{-3}$ within 400 steps, at $n = 64$, with 95% "
    "intervals. Left: the three methods, on the same samples of the test matrix. Right: vanilla "
    r"descent on matrices of growing $\mu$.",
    panels=2,
)
def success_against_rate(axes, rng, effort):
    n, draws = 64, by_effort(effort, 4, 20, 100)

    def problems(factor, rates):
        return [[Problem.draw(rng, factor(), rate) for _ in range(draws)] for rate in rates]

    def succeeds(method, problem):
        every_twentieth = islice(method(problem), 0, None, 20)
        curve = errors.relative_errors(every_twentieth, problem.truth, "Frobenius")
        return steps_until(curve, 1e-3, limit=20) < np.inf

    left, right = axes
    rates = np.array([0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4])
    table = problems(lambda: circle_factor(n), rates)
    for (name, method), line, marker in zip(METHODS.items(), LINES, "os^", strict=True):
        outcomes = [[succeeds(method, problem) for problem in row] for row in table]
        success_curve(left, rates, outcomes, name, linestyle=line, marker=marker)

    rates = np.array([0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9])
    factors = {
        r"test matrix, $\mu = 1$": lambda: circle_factor(n),
        "random subspace": lambda: random_factor(rng, n, 2),
        r"$e_1 e_1^\top$, $\mu = n$": lambda: np.eye(n, 1),
    }
    for (name, factor), line, marker in zip(factors.items(), LINES, "os^", strict=True):
        table = problems(factor, rates)
        outcomes = [[succeeds(METHODS["vanilla"], problem) for problem in row] for row in table]
        success_curve(right, rates, outcomes, name, linestyle=line, marker=marker)
    for ax in axes:
        ax.set(xlabel="sampling rate $p$", ylabel="share recovered")
        ax.legend()
