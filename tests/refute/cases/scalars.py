"""Scalar claims that are hard for a search. Those without `expect` are true."""

from sympy import (
    Abs,
    And,
    Implies,
    Max,
    Min,
    Or,
    Piecewise,
    Product,
    Rational,
    Sum,
    Symbol,
    atan,
    binomial,
    cos,
    exp,
    factorial,
    floor,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
    tan,
    tanh,
)

from theorycheck import for_all, iterate, max_over, min_over

from .kinds import false, true, undefined

x, y, z = symbols("x y z")
a, b, c, d, p, q, mu, L, eta, eps = symbols("a b c d p q mu L eta eps", positive=True)
n, m, t = symbols("n m t", integer=True, positive=True)
k = Symbol("k", integer=True)


kl = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
pinsker = true(kl >= 2 * (p - q) ** 2, p < 1, q < 1)
pinsker_sharper = false(kl >= 2.0001 * (p - q) ** 2, p < 1, q < 1)

stirling = sqrt(2 * pi * n) * (n / exp(1)) ** n
stirling_upper = true(factorial(n) <= stirling * exp(1 / (12 * n)))
stirling_upper_sharper = false(factorial(n) <= stirling * exp(1 / (12 * n + 0.001)))
central_binomial = false(binomial(2 * n, n) <= 4**n / sqrt(3.1416 * n))
binomial_ceiling = true(binomial(n, m) <= (exp(1) * n / m) ** m, m <= n)

compound_interest = false((1 + 1 / n) ** n <= 2.718281828459045)
compound_interest_limit = true((1 + 1 / n) ** n < exp(1))
sum_of_roots = false(Sum(1 / sqrt(k), (k, 1, n)) <= 2 * sqrt(n) - 1.45, n >= 5000 - 4990)
sum_of_inverse_squares = false(Sum(1 / k**2, (k, 1, n)) <= 1.6448)
sum_of_cubes = true(Sum(k**3, (k, 1, n)) == (n * (n + 1) / 2) ** 2)
telescoping_product = false(Product(1 - 1 / (k + 1) ** 2, (k, 1, n)) >= 0.501)
double_sum = false(Sum(Sum(1 / (k + m), (k, 1, n)), (m, 1, n)) <= 1.3 * n)

nesbitt = true(a / (b + c) + b / (a + c) + c / (a + b) >= 1.5)
nesbitt_strict = false(a / (b + c) + b / (a + c) + c / (a + b) > 1.5)
vasc = true((x**2 + y**2 + z**2) ** 2 >= 3 * (x**3 * y + y**3 * z + z**3 * x))
unit_product = false(a + b + c + d >= 4.001, a * b * c * d == 1)
on_a_circle = false(x * y <= 0.4999, x**2 + y**2 == 1)
on_a_circle_strict = false(x + y < sqrt(2), x**2 + y**2 == 1)
two_equations = false(x * y * z <= 0.136, x + y + z == 0, x**2 + y**2 + z**2 == 1)
entropy_ceiling = false(-a * log(a) - b * log(b) - c * log(c) <= 1.0986, a + b + c == 1)
entropy_ceiling_true = true(-a * log(a) - b * log(b) - c * log(c) <= log(3), a + b + c == 1)
narrow_chain = false(z - x <= 9e-13, 7 <= x, x <= y, y <= z, z <= 7 + 1e-12)
transcendental_equation = false(y <= x + 1, y == exp(x), x >= 1e-4, x <= 1e-3)
pythagorean = false(n + m <= 6, n**2 + m**2 == t**2)
conjugate_exponents = true(a * b <= a**p / p + b**q / q, p > 1, 1 / p + 1 / q == 1)
conjugate_exponents_swapped = false(a * b <= a**p / q + b**q / p, p > 1, 1 / p + 1 / q == 1)
steps_suffice = true((1 - p) ** t <= eps, p < 1, eps < 1, t >= log(1 / eps) / p)
steps_too_few = false((1 - p) ** t <= eps, p < 1, eps < 1, t >= 0.999 * log(1 / eps) / p)
either_side = false(x**2 >= 10, Or(x <= -3, x >= 1000))
behind_a_premise = false(Implies(And(x > 1e6, x < 1e6 + 1e-3), x < 1e6 + 9e-4))

tie_at_a_fraction = false((13 * x - 7) ** 2 > 0)
tie_at_a_root = false(x**4 - 4 * x**2 + 4 > 0)
tie_at_zero = false(exp(x) > 1 + x)
tie_at_one = false(log(a) < a - 1)
tie_at_a_logarithm = false(exp(x) != 2)
tie_of_two_variables = false(x**2 + 5 * y**2 - 4 * x * y - 6 * y + 9 > 0)
one_special_value = false(Piecewise((1, 17 * x == 5), (0, True)) <= 0)
far_window = false((x - 123456.789) ** 2 >= 1e-6)
narrow_bump = false(exp(-1e4 * (x - 2.37) ** 2) <= 0.5)
near_a_multiple_of_pi = false(sin(n) <= 0.9999999)
many_minima = false(cos(x) * cos(4 * x) + cos(sqrt(2) * x) >= -1.99)
huge_crossover = false(a**100 >= exp(a ** Rational(1, 8)), a >= 2)
only_when_tiny = false(a ** Rational(1, 20) * log(1 / a) <= 7.35)
rounding_down = false(floor(x) + floor(y) == floor(x + y))
taylor_sine = true(sin(a) >= a - a**3 / 6)
taylor_sine_sharper = false(sin(a) >= a - a**3 / 6 + a**5 / 119.99, a <= 1)
saturating = true(tanh(t * x) < 1)
softplus = true(log(1 + exp(x)) > Max(x, 0))
angle = true(atan(a) + atan(1 / a) == pi / 2)
clipped = false(Abs(Min(x, 1) - Min(y, 1)) <= 0.999 * Abs(x - y))

contraction = max_over(Abs(1 - eta * x), (x, mu, L))
best_step = true(contraction >= (L - mu) / (L + mu), mu <= L)
best_step_reached = true(contraction == (L - mu) / (L + mu), mu <= L, eta == 2 / (mu + L))
half_step = false(contraction == (L - mu) / (L + mu), mu <= L, eta == 1 / (mu + L))
best_step_strict = false(contraction > (L - mu) / (L + mu), mu < L)
min_max = true(min_over(contraction, (eta, 0, oo)) == (L - mu) / (L + mu), mu <= L)
min_max_wrong = false(min_over(contraction, (eta, 0, oo)) == 1 - mu / L, mu <= L)
interior_peak = true(max_over(x * (1 - x) ** (2 * t), (x, 0, 1)) <= 1 / (4 * t))
interior_peak_wrong = false(max_over(x * (1 - x) ** (2 * t), (x, 0, 1)) <= 1 / (6 * t))
unbounded_range = false(max_over(x * exp(-a * x), (x, 0, oo)) <= 1 / (3 * a))
root_on_a_range = false(max_over(sqrt(x) * (1 - x), (x, 0, 1)) <= 0.38)
inner_for_all = false(for_all(x, a * x**2 + 1 >= x))

heron = iterate("h", a, lambda h: (h + a / h) / 2)
heron_stays_above = true(heron[t] >= sqrt(a))
heron_is_fast = false(Abs(heron[t] - sqrt(a)) <= 1e-3 * sqrt(a), t >= 20)
momentum = iterate("w", 1, lambda w: (1 + sqrt(1 + 4 * w**2)) / 2)
momentum_growth = true(momentum[t] >= (t + 2) / 2)
momentum_ceiling = false(momentum[t] <= t / 2 + 2.5)
logistic = iterate("l", p, lambda l: 4 * l * (1 - l))
chaos_stays_inside = true(And(logistic[t] >= 0, logistic[t] <= 1), p <= 1)

pole_at_a_fraction = undefined(1 / (100 * x - 37) ** 2 >= 0)
pole_at_a_root = undefined(1 / (x**2 - 2) ** 2 >= 0)
narrow_gap = undefined(sqrt(x**2 - 7.4 * x + 13.689999) >= 0)
log_at_the_edge = undefined(log(1 - p) <= -p, p <= 1)
empty_range = undefined(contraction >= 0)
step_divides_by_zero = undefined(iterate("v", x, lambda v, j: v / (j - 5))[t] ** 2 >= 0)
guarded_by_or = true(Or(x <= 0, log(x) <= x - 1))
guarded_by_hypothesis = true(x > -1, log(1 + x) >= -3)
refuted_before_undefined = false(log(x) <= 5)

tie_of_logarithms = false(log(exp(x) + exp(y)) < Max(x, y) + log(2))
tie_at_one_over_e = false(a * log(a) > -exp(-1))
tie_at_e = false(log(a) < a / exp(1))
tie_of_entropies = false(-p * log(p) - (1 - p) * log(1 - p) < log(2), p < 1)
tie_at_a_right_angle = false(sin(x) < 1)
tie_at_the_peak = false(x * exp(-(x**2) / 2) < exp(-Rational(1, 2)))
slowly_converging_sum = false(Sum(1 / k**2, (k, 1, n)) <= 1.6449)
pole_of_the_tangent = undefined(tan(x) ** 2 >= 0)

bounded_logarithm = false(log(a) <= 1000)
bounded_double_logarithm = false(log(log(a + 2)) <= 20)
remote_floor = false(a >= exp(-(10**5)))
# Its sides are equal at every point, and that is no reason to doubt it.
harmless_tie = true(Implies(a > 1, sin(a) ** 4 - cos(a) ** 4 == -cos(2 * a)))
