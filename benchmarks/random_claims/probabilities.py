"""Textbook claims about high probability, beside those of the exam.

Each name ends in `_true` or `_false`. The labels are model-labelled, for the reasons in the titles.
"""

import numpy as np
from sympy import Rational, Symbol, exp, log, sqrt

from theorycheck import Claim, asymp, gtrsim, lesssim, measured, sampled, whp

n = Symbol("n", integer=True, positive=True)
long, short, small = {n: (16, 16384)}, {n: (8, 512)}, {n: (16, 128)}


@sampled("g", n)
def g(rng, n):
    return rng.standard_normal(n)


walk = measured(r"\max_k |S_k|", g)(lambda g: np.abs(np.cumsum(g)).max())
top = measured(r"\max_i g_i", g)(lambda g: g.max())
excess = measured(r"\|g\|^2 - n", g)(lambda g: g @ g - len(g))
gap = measured(r"\min_i |g_i|", g)(lambda g: np.abs(g).min())
coupons = sampled("T", n)(lambda rng, n: rng.geometric(np.arange(1, n + 1) / n).sum())
load = sampled("M", n)(lambda rng, n: np.bincount(rng.integers(n, size=n)).max())
cauchy = sampled("C", n)(lambda rng, n: abs(rng.standard_cauchy()))
pareto_top = sampled("P", n)(lambda rng, n: (rng.random(n) ** (-1 / 3)).max())
records = sampled("R", n)(lambda rng, n: (rng.random(n) < 1 / np.arange(1, n + 1)).sum())
spike = sampled("Z", n)(lambda rng, n: (1 + rng.random()) * (n if rng.random() < 0.08 else 1))
rare_spike = sampled("Y", n)(lambda rng, n: (1 + rng.random()) * (n if rng.random() < 1 / n else 1))


@sampled("D", n)
def kolmogorov(rng, n):
    return np.abs(np.sort(rng.random(n)) - (np.arange(n) + 0.5) / n).max() + 0.5 / n


@sampled("H", n)
def longest_run(rng, n):
    tails = np.flatnonzero(np.concatenate([[True], rng.random(n) < 0.5, [True]]))
    return np.diff(tails).max() - 1


@sampled("s", n)
def singular_values(rng, n):
    return np.linalg.svd(rng.standard_normal((n, n)), compute_uv=False)


largest = measured(r"\sigma_1", singular_values)(lambda s: s[0])
least = measured(r"\sigma_n", singular_values)(lambda s: s[-1])


@sampled("I", n)
def isolated(rng, n):
    """Isolated vertices among n log n uniform edges, twice the threshold."""
    ends = rng.integers(n, size=2 * round(n * np.log(n)))
    return np.count_nonzero(np.bincount(ends, minlength=n) == 0)


def claim(title, holds, sizes=long):
    return Claim(title, holds=holds, sizes=sizes)


walk_order_true = claim("O_P(√n)", whp(lesssim(walk, sqrt(n * log(n)))))
walk_bound_true = claim("Reflection principle", whp(walk <= sqrt(2 * n * log(n))))
walk_three_false = claim("Fails with probability 0.005", whp(walk <= 3 * sqrt(n)))
walk_four_false = claim("Fails with probability 1e-4", whp(walk <= 4 * sqrt(n)))
walk_log_false = claim("Off by log n", whp(lesssim(walk, sqrt(n) / log(n))))
walk_rate_true = claim("Doob", whp(walk <= 2 * sqrt(n * log(n)), failure=1 / n), short)
walk_rate_false = claim("A constant tail", whp(walk <= 3 * sqrt(n), failure=1 / n), {n: (8, 2048)})
top_order_true = claim("√(2 log n)", whp(asymp(top, sqrt(log(n)))))
top_lower_true = claim("1 is below √2", whp(top >= sqrt(log(n))))
top_lower_false = claim("1.5 exceeds √2", whp(top >= Rational(3, 2) * sqrt(log(n))))
top_constant_false = claim("It diverges", whp(top <= 10))
top_log_false = claim("Off by √log n", whp(gtrsim(top, log(n))))
top_rate_true = claim("Union bound", whp(top <= 2 * sqrt(log(n)), failure=1 / n), short)
top_rate_false = claim("It is 1/√log n", whp(top <= sqrt(2 * log(n)), failure=1 / n), short)
top_square_true = claim("Union bound", whp(top <= sqrt(6 * log(n)), failure=1 / n**2), short)
top_exponential_false = claim("It is 1/n³", whp(top <= sqrt(8 * log(n)), failure=exp(-n)), short)
excess_bound_true = claim("Central limit", whp(excess <= 2 * sqrt(n * log(n))))
excess_three_false = claim("Fails with probability 0.017", whp(excess <= 3 * sqrt(n)))
excess_root_false = claim("Off by n^(1/6)", whp(lesssim(excess, n ** Rational(1, 3))))
gap_true = claim("Of order 1/n", whp(gtrsim(gap, 1 / (n * log(n)))))
gap_false = claim("Off by √n", whp(gtrsim(gap, 1 / sqrt(n))))
coupon_order_true = claim("n log n", whp(asymp(coupons, n * log(n))))
coupon_bound_true = claim("Fails with probability 1/√n", whp(coupons <= 1.5 * n * log(n)))
coupon_median_false = claim("Fails with probability 0.63", whp(coupons <= n * log(n)))
coupon_shift_false = claim("Fails with probability 0.02", whp(coupons <= n * log(n) + 4 * n))
coupon_square_false = claim("It is 1/n", whp(coupons <= 2 * n * log(n), failure=1 / n**2), short)
load_bound_true = claim("Union bound", whp(load <= 3 * log(n) / log(log(n))))
load_constant_false = claim("It diverges", whp(lesssim(load, 1)))
load_log_true = claim("Loose by log log n", whp(lesssim(load, log(n))))
cauchy_decay_false = claim("It does not shrink", whp(lesssim(cauchy, 1 / sqrt(n))))
cauchy_hundred_false = claim("Fails with probability 0.006", whp(cauchy <= 100))
cauchy_bound_true = claim("Fails with probability 0.64/√n", whp(cauchy <= sqrt(n)))
cauchy_rate_false = claim("It is 1/log n", whp(lesssim(cauchy, log(n)), failure=1 / n), small)
pareto_true = claim("Of order n^(1/3)", whp(lesssim(pareto_top, sqrt(n))))
pareto_false = claim("Of order n^(1/3)", whp(lesssim(pareto_top, log(n))))
records_true = claim("About log n", whp(asymp(records, log(n))))
records_false = claim("About log n", whp(lesssim(records, 1)))
spike_false = claim("Large in 8% of the draws", whp(lesssim(spike, 1)))
spike_bound_false = claim("Large in 8% of the draws", whp(spike <= log(n)))
rare_spike_true = claim("Large with probability 1/n", whp(lesssim(rare_spike, 1)))
kolmogorov_true = claim("DKW", whp(kolmogorov <= sqrt(log(n) / n), failure=2 / n**2), short)
kolmogorov_order_true = claim("DKW", whp(lesssim(kolmogorov, sqrt(log(n) / n))))
kolmogorov_false = claim("Of order 1/√n", whp(lesssim(kolmogorov, log(n) / n)))
run_true = claim("About log₂ n", whp(lesssim(longest_run, log(n))))
run_bound_true = claim("Union bound", whp(longest_run <= 2 * log(n) / log(2)))
run_false = claim("1/log 2 exceeds 1", whp(longest_run <= log(n)))
edge_false = claim("Fails with probability 0.17", whp(largest <= 2 * sqrt(n)), small)
edge_true = claim("Gordon", whp(largest <= 2 * sqrt(n) + sqrt(2 * log(n)), failure=1 / n), small)
least_true = claim("Of order 1/√n", whp(gtrsim(least, 1 / n)), small)
least_false = claim("Of order 1/√n", whp(gtrsim(least, 1)), small)
isolated_true = claim("Fails with probability 1/n", whp(isolated <= 0), {n: (16, 1024)})
