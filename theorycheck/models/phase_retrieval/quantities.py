"""The random model of phase retrieval, as symbols for claims.

The number of samples `m` and the step size `eta` are left free: each claim ties them to `n`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import Generator
from sympy import MatrixSymbol, Symbol

from theorycheck import measured, sampled
from theorycheck.models import phase_retrieval as model
from theorycheck.models.descent import Array, descend, in_stages, steps_until
from theorycheck.models.phase_retrieval import geometry
from theorycheck.models.phase_retrieval.flow import second_moment

n = Symbol("n", integer=True, positive=True)
m = Symbol("m", integer=True, positive=True)
eta = Symbol("eta", positive=True)
epsilon = Symbol("epsilon", positive=True)
w = Symbol("w", positive=True)
x = MatrixSymbol("x", n, 1)


@sampled("A", m, n, shape=(m, n), max_trials=128)
def A(rng: Generator, m: int, n: int) -> Array:
    """Row k is the sampling vector a_k."""
    return rng.standard_normal((m, n))


@sampled(r"x^\star", n, shape=n)
def x_star(rng: Generator, n: int) -> Array:
    """A uniform unit vector."""
    direction = rng.standard_normal(n)
    return direction / float(np.linalg.norm(direction))


@measured("y", A, x_star, shape=m)
def y(A: Array, x_star: Array) -> Array:
    return np.asarray(np.square(A @ x_star))


@measured("x^0", A, y, x_star, shape=n, precise=False)
def x0(A: Array, y: Array, x_star: Array) -> Array:
    """The spectral start. The truth only picks its sign."""
    return model.spectral_start(A, y, towards=x_star)


@measured("x^0", x0, shape=n, max_trials=32)
def start_of_long_runs(x0: Array) -> Array:
    """The same start, with fewer draws: for a step so short that a run takes thousands."""
    return x0


@measured("x^{#}", A, y, eta, x0, shape=n)
def xs(A: Array, y: Array, eta: float, x0: Array) -> Iterator[Array]:
    """Gradient descent on the loss, with all samples at every step."""
    yield from model.wirtinger_flow(A, y, eta, x0)


@measured(r"\operatorname{dist}(x^{#}, x^\star)", xs, x_star)
def dist(xs: Iterable[Array], x_star: Array) -> Iterator[float]:
    for x in xs:
        yield model.distance(x, x_star)


@measured(r"\operatorname{dist}(x^{#}, x^\star)", dist, max_trials=32)
def dist_in_long_runs(dist: Iterable[float]) -> Iterator[float]:
    """The same distance, with fewer draws: for a step so short that a run takes thousands."""
    yield from dist


@measured(r"T(\epsilon)", dist, epsilon, max_trials=32)
def steps_needed(dist: Iterable[float], epsilon: float) -> float:
    """The first t at which the distance is at most epsilon; inf if 5000 steps don't get there."""
    return steps_until(dist, epsilon, limit=5000)


@sampled(r"T_{\mathrm{fresh}}(\epsilon)", m, x_star, x0, eta, epsilon)
def steps_needed_with_fresh_samples(
    rng: Generator, m: int, x_star: Array, x0: Array, eta: float, epsilon: float
) -> float:
    """The same count, from the same start, when every step draws m new samples."""

    def update(x: Array) -> Array:
        A = rng.standard_normal((m, len(x)))
        return x - eta * model.gradient(A, np.square(A @ x_star), x)

    distances = (model.distance(x, x_star) for x in descend(x0, update))
    return steps_until(distances, epsilon, limit=5000)


@measured("z^{#}", A, 2 * x_star, eta, shape=n, precise=False, max_trials=16)
def flow_for_doubled_signal(A: Array, signal: Array, eta: float) -> Iterator[Array]:
    """The whole method, start included, on the measurements of the signal 2 x*."""
    y = np.square(A @ signal)
    yield from model.wirtinger_flow(A, y, eta, model.spectral_start(A, y, towards=signal))


# One sampling vector by itself, in dimensions where A would not fit in memory


@sampled(r"a_1^\top x^\star")
def along(rng: Generator) -> float:
    return rng.standard_normal()


@sampled(r"\chi^2_{n-1}", n)
def across(rng: Generator, n: int) -> float:
    """The squared length of the part of a_1 that is orthogonal to x*."""
    return rng.chisquare(n - 1)


# Leave-one-out sequences


@measured(r"\max_l \|x^{#} - x^{#,(l)}\|", A, y, eta, precise=False)
def leave_one_out_gap(A: Array, y: Array, eta: float) -> Iterator[float]:
    """The exact maximum over all m sequences, each from its own spectral start."""
    yield from in_stages(lambda steps: model.leave_one_out_gaps(A, y, eta, steps))


@measured(
    r"\max_l |a_l^\top (x^{#,(l)} - x^\star)|", A, y, x_star, eta, precise=False, max_trials=64
)
def leave_one_out_incoherence(A: Array, y: Array, x_star: Array, eta: float) -> Iterator[float]:
    """The exact maximum over all m sequences, each against the sample that it leaves out."""
    yield from in_stages(lambda steps: model.leave_one_out_incoherence(A, y, x_star, eta, steps))


@measured("x^{#,(1)}", A, y, x_star, eta, shape=n, precise=False)
def without_first_sample(A: Array, y: Array, x_star: Array, eta: float) -> Iterator[Array]:
    """Computed as a correction to the run on all samples, so the code does read the first."""
    yield from in_stages(lambda steps: model.leave_one_out_path(A, y, x_star, 0, eta, steps))


@sampled(r"\tilde A", A, shape=(m, n), max_trials=16)
def A_redrawn(rng: Generator, A: Array) -> Array:
    """A with a new first row."""
    return np.vstack([rng.standard_normal(A.shape[1]), A[1:]])


@measured(r"\tilde x^{#,(1)}", A_redrawn, x_star, eta, shape=n, precise=False)
def without_redrawn_sample(A: Array, x_star: Array, eta: float) -> Iterator[Array]:
    """The same sequence, for the redrawn A and its measurements."""
    y = np.square(A @ x_star)
    yield from in_stages(lambda steps: model.leave_one_out_path(A, y, x_star, 0, eta, steps))


# The geometry at any point x. Each function returns its value and the gradient in x.


@measured(r"\lambda_{\min}(\nabla^2 f(x))", x, A, y, gradient_in=x, max_trials=64)
def least_curvature(x: Array, A: Array, y: Array) -> tuple[float, Array]:
    return geometry.extreme_curvature(A, y, x, "min")


@measured(r"\lambda_{\max}(\nabla^2 f(x))", x, A, y, gradient_in=x, max_trials=64)
def greatest_curvature(x: Array, A: Array, y: Array) -> tuple[float, Array]:
    return geometry.extreme_curvature(A, y, x, "max")


@measured(r"\|x - \eta \nabla f(x) - x^\star\|", x, A, y, x_star, eta, gradient_in=x, max_trials=64)
def error_after_step(
    x: Array, A: Array, y: Array, x_star: Array, eta: float
) -> tuple[float, Array]:
    return geometry.error_after_step(A, y, x, x_star, eta)


@measured(r"\text{flat points}", A, y, x_star)
def flat_points(A: Array, y: Array, x_star: Array) -> list[Array]:
    """Where searches for low curvature begin: along the flattest direction, and towards 0."""
    direction = geometry.flattest_direction(A, y, x_star)
    return [x_star + direction, x_star - direction, 0 * x_star]


@measured(r"\text{steep points}", A, x_star)
def steep_points(A: Array, x_star: Array) -> list[Array]:
    """Where searches for high curvature begin: along one sampling vector, and away from 0."""
    return [x_star + geometry.steepest_sample(A, x_star), 2 * x_star]


@measured(r"\bar H", A, y, w, shape=(n, n))
def hessian_ceiling(A: Array, y: Array, w: float) -> Array:
    """The Hessian's formula, with every |a_k' x| raised to |a_k' x*| + w."""
    return second_moment(A, 3 * (np.sqrt(y) + w) ** 2 - y)
