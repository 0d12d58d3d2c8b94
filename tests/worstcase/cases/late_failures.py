"""Statements that fail, or are undefined, only after more steps than an attack writes out."""

from sympy import Piecewise, Sum, log

from theorycheck import Claim, grad, iterate, minimizes, norm, prox

from .methods import descent
from .symbols import L, closed, gamma, k, smooth, t, x0, x_star


def claim(holds, *assume, **options):
    return Claim("Case", holds=holds, assume=assume, **options)


def descends(sequence, *assume):
    return claim(smooth(sequence[t + 1]) <= smooth(sequence[t]), *assume)


def step(x, size):
    return x - size * grad(smooth, x) / L


xs = descent(smooth, 1 / L)
gain = smooth(x0) - smooth(xs[t])

step_grows_with_the_counter = descends(iterate("x", x0, lambda x, k: step(x, k / 40)))
step_grows_with_the_horizon = descends(iterate("x", x0, lambda x: step(x, t / 40)))
step_grows_with_a_state = descends(
    iterate(("x", "s"), (x0, 1), lambda x, s: (step(x, s / 40), s + 1))[0]
)
hypothesis_loosens = descends(descent(smooth, gamma), gamma * L <= t / 40)
invariant_never_starts = claim(gain >= 1, t >= 70, via=[gain >= 1])
late_branch = claim(gain >= Piecewise((1, t > 1000), (0, True)))
late_logarithm = claim(gain + log(100 - t) ** 2 >= 0)
late_pole_in_a_sum = claim(gain + 0 * Sum(1 / (k - 80), (k, 0, t)) >= 0)
zs = iterate("z", x0, lambda z, k: prox(closed, z, 80 - k))
late_prox_step = claim(norm(zs[t] - x_star) <= norm(x0 - x_star), minimizes(x_star, closed))
