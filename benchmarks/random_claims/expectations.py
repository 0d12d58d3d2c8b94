"""Claims about expectations, with heavy tails and stochastic gradient descent among them.

Each name ends in `_true` or `_false`. The labels are model-labelled, for the reasons in the titles.
"""

from sympy import Max, Rational, Symbol, ZeroMatrix, log, sqrt

from theorycheck import Claim, expectation, iterate, lesssim, norm, ones, probability, sampled

n = Symbol("n", integer=True, positive=True)
t = Symbol("t", integer=True, positive=True)
sizes = {n: (4, 256)}

top = sampled(r"\max_i g_i", n)(lambda rng, n: rng.standard_normal(n).max())
chi_square = sampled(r"\chi^2_n", n)(lambda rng, n: rng.chisquare(n))
# Tail index 3/2: the mean is 3 and the variance is infinite.
pareto = sampled("P")(lambda rng: rng.random() ** (-2 / 3))
milder = sampled("Q")(lambda rng: rng.random() ** (-1 / 2))
cauchy = sampled("C")(lambda rng: abs(rng.standard_cauchy()))
lognormal = sampled("L")(lambda rng: rng.lognormal())
jackpot = sampled("J", n)(lambda rng, n: rng.random() + n**2 * (rng.random() < 1 / n))


@sampled(r"\xi", shape=2)
def noise(rng):
    while True:
        yield rng.standard_normal(2)


@sampled("e")
def kaczmarz(rng):
    """The squared error of projections onto random hyperplanes in dimension 10."""
    error = 1.0
    while True:
        yield error
        error *= rng.beta(4.5, 0.5)


averaging = iterate("x", ones(2), lambda x, k: x - (x - noise[k]) / (k + 1))
constant_step = iterate("z", ZeroMatrix(2, 1), lambda z, k: z - (z - noise[k]) / 10)
averaged, stationary = (
    expectation(norm(averaging[t]) ** 2),
    expectation(norm(constant_step[t]) ** 2),
)


def claim(title, holds, sizes=None):
    return Claim(title, holds=holds, sizes=sizes)


top_true = claim("Sub-Gaussian maxima", expectation(top) <= sqrt(2 * log(n)), sizes)
top_false = claim("2.83 against 2.35 at n = 256", expectation(top) <= sqrt(log(n)), sizes)
top_order_true = claim("Sub-Gaussian maxima", lesssim(expectation(top), log(n)), sizes)
mean_tight_true = claim("An equality", expectation(chi_square) <= n, sizes)
mean_equal_true = claim("An equality", expectation(chi_square) == n, sizes)
mean_close_false = claim("Off by 1%", expectation(chi_square) <= Rational(99, 100) * n, sizes)
variance = expectation(chi_square**2) - expectation(chi_square) ** 2
variance_true = claim("It is 2n", variance <= 3 * n, sizes)
variance_false = claim("It is 2n", lesssim(variance, sqrt(n)), sizes)
pareto_true = claim("The mean is 3", expectation(pareto) <= 30)
pareto_tight_true = claim("The mean is 3", expectation(pareto) >= 3)
pareto_false = claim("The mean is 3", expectation(pareto) <= Rational(28, 10))
milder_true = claim("The mean is 2", expectation(milder) <= 4)
milder_false = claim("The mean is 2", expectation(milder) >= 4)
cauchy_false = claim("The mean is infinite", expectation(cauchy) <= 100)
cauchy_lower_true = claim("The mean is infinite", expectation(cauchy) >= 50)
cauchy_small_false = claim("The mean is infinite", expectation(cauchy) <= Rational(3, 2))
lognormal_true = claim("The mean is √e", expectation(lognormal) <= 3)
lognormal_tight_true = claim("The mean is √e", expectation(lognormal) >= Rational(1648, 1000))
lognormal_false = claim("The mean is √e", expectation(lognormal) <= Rational(13, 10))
jackpot_false = claim("The mean is about n", lesssim(expectation(jackpot), 1), {n: (4, 65536)})
markov_true = claim("Markov", probability(chi_square >= 2 * n) <= Rational(1, 2), sizes)
markov_false = claim("It tends to 1/2", probability(chi_square >= n) <= Rational(1, 4), sizes)
averaging_true = claim("It is 2/t", averaged <= 3 / t)
averaging_order_true = claim("It is 2/t", lesssim(averaged, 1 / t))
averaging_false = claim("It is 2/t", lesssim(averaged, 1 / (t * log(t + 1))))
noise_floor_true = claim("It tends to 2/19", stationary <= Rational(1, 5))
noise_floor_false = claim("It tends to 2/19", stationary <= Max(Rational(19, 20) ** t, 10 / t**2))
kaczmarz_true = claim("It is 0.9^t", expectation(kaczmarz[t]) <= Rational(19, 20) ** t)
kaczmarz_tight_true = claim("It is 0.9^t", expectation(kaczmarz[t]) <= Rational(9, 10) ** t)
kaczmarz_false = claim("It is 0.9^t", lesssim(expectation(kaczmarz[t]), Rational(4, 5) ** t))
