"""True statements about real numbers, one or two for each kind of argument."""

from sympy import (
    Abs,
    E,
    Max,
    Min,
    Piecewise,
    Product,
    Rational,
    Sum,
    atan,
    binomial,
    ceiling,
    cos,
    cosh,
    exp,
    factorial,
    floor,
    log,
    oo,
    pi,
    sin,
    sqrt,
    tan,
    tanh,
)

from theorycheck import Claim, exists, max_over, min_over

from .symbols import L, a, b, c, eps, eta, k, lam, mu, n, p, q, t, x, y, z


def true(holds, *assume):
    return Claim("A true statement", holds=holds, assume=list(assume))


am_gm_four = true(a + b + c + p >= 4 * (a * b * c * p) ** Rational(1, 4))
am_gm_three = true(a + b + c >= 3 * (a * b * c) ** Rational(1, 3))
nesbitt = true(a / (b + c) + b / (a + c) + c / (a + b) >= Rational(3, 2))
motzkin = true(x**4 * y**2 + x**2 * y**4 + 1 >= 3 * x**2 * y**2)
schur = true(
    a**3 + b**3 + c**3 + 3 * a * b * c >= a * b * (a + b) + b * c * (b + c) + a * c * (a + c)
)
weighted_young = true(x * y <= c * x**2 / 2 + y**2 / (2 * c))
root_is_subadditive = true(sqrt(a + b) <= sqrt(a) + sqrt(b))
quadratic_self_bound = true(c <= a + b**2 + b * sqrt(a), c <= a + b * sqrt(c))
soft_threshold = true(Abs(Max(x - a, 0) - Max(y - a, 0)) <= Abs(x - y))
huber_below_square = true(
    Piecewise((x**2 / 2, Abs(x) <= a), (a * Abs(x) - a**2 / 2, True)) <= x**2 / 2
)
min_against_harmonic_mean = true(Min(a, b) <= 2 * a * b / (a + b))
whole_numbers_have_gaps = true(n**2 - 3 * n + 2 >= 0)
floor_and_ceiling = true(ceiling(x) - floor(x) < 2)

exp_upper_quadratic = true(exp(x) <= 1 + x + x**2, x <= 1)
exp_second_order = true(exp(a) >= 1 + a + a**2 / 2)
exp_convex = true(exp(p * x + (1 - p) * y) <= p * exp(x) + (1 - p) * exp(y), p <= 1)
cosh_sub_gaussian = true(cosh(x) <= exp(x**2 / 2))
one_minus_exp = true(1 - exp(-a) >= (1 - 1 / E) * a, a <= 1)
log_lower = true(log(1 + a) >= a - a**2 / 2)
log_one_minus = true(log(1 - a) >= -a - a**2, a <= Rational(1, 2))
log_against_root = true(log(1 + a) <= a / sqrt(1 + a))
log_concave = true(log((a + b) / 2) >= (log(a) + log(b)) / 2)
bennett_to_bernstein = true((1 + a) * log(1 + a) - a >= a**2 / (2 + 2 * a / 3))
binary_pinsker = true(
    p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) >= 2 * (p - q) ** 2, p < 1, q < 1
)
binary_entropy = true(-p * log(p) - (1 - p) * log(1 - p) <= log(2), p < 1)
fenchel_young_entropy = true(x * a <= exp(x) + a * log(a) - a)
softplus = true(log(1 + exp(x)) <= Max(x, 0) + log(2))
log_sum_exp = true(log(exp(x) + exp(y)) >= Max(x, y))
sigmoid_slope = true(exp(x) / (1 + exp(x)) ** 2 <= Rational(1, 4))
tanh_below_identity = true(tanh(a) <= a)
x_exp_minus_x = true(x * exp(-x) <= 1 / E)
gaussian_bump = true(x * exp(-(x**2)) <= Rational(4289, 10**4))
iteration_count = true((1 - p) ** n <= eps, p < 1, n >= log(1 / eps) / p)

young = true(a * b <= a**p / p + b**q / q, 1 / p + 1 / q == 1)
weighted_am_gm = true(a**p * b ** (1 - p) <= p * a + (1 - p) * b, p <= 1)
concave_power = true((a + b) ** p <= a**p + b**p, p <= 1)
bernoulli = true((1 + x) ** n >= 1 + n * x, x >= -1)
below_e = true((1 + 1 / n) ** n < E)
above_e = true((1 + 1 / n) ** (n + 1) > E)
half_or_more = true((1 - 1 / n) ** n >= Rational(1, 4), n >= 2)
x_to_the_x = true(a**a >= Rational(69, 100))
power_beats_square = true(2**n >= n**2, n >= 4)
factorial_floor = true(factorial(n) >= 2 ** (n - 1))
factorial_ceiling = true(factorial(n) <= n**n)
pairs = true(binomial(n, 2) == n * (n - 1) / 2)
zero_to_the_zero = true(x**t == 1, t == 0)

sine_below_identity = true(Abs(sin(x)) <= Abs(x))
double_angle = true(cos(2 * x) == 1 - 2 * sin(x) ** 2)
jordan = true(sin(a) >= 2 * a / pi, a <= pi / 2)
tangent_above_identity = true(tan(a) >= a, a < pi / 2)
sinc_floor = true(sin(a) / a >= -Rational(217234, 10**6))
arctangent = true(atan(a) >= a - a**3 / 3)
constants = true(exp(pi) > pi**E)
constant_factor = true(log(2) * a <= Rational(69315, 10**5) * a)

arithmetic_sum = true(Sum(k**2, (k, 1, n)) == n * (n + 1) * (2 * n + 1) / 6)
geometric_sum = true(Sum(p**k, (k, 0, t)) <= 1 / (1 - p), p < 1)
geometric_formula = true(Sum(x**k, (k, 0, n - 1)) == (1 - x**n) / (1 - x), x != 1)
inverse_roots = true(Sum(1 / sqrt(k), (k, 1, n)) <= 2 * sqrt(n))
inverse_squares = true(Sum(1 / k**2, (k, 1, n)) <= 2)
harmonic = true(Sum(1 / k, (k, 1, n)) >= log(n) + Rational(577, 1000))
telescoping_product = true(Product(1 + 1 / k, (k, 1, n)) == n + 1)
halving_sum = true(Sum(k / 2**k, (k, 1, n)) == 2 - (n + 2) / 2**n)

best_trade_off = true(min_over(a / eta + b * eta, (eta, eps, oo)) >= 2 * sqrt(a * b))
parabola_top = true(max_over(x * (1 - x), (x, 0, 1)) == Rational(1, 4))
conjugate_of_square = true(max_over(x * y - y**2 / 2, (y, -oo, oo)) == x**2 / 2)
short_steps_contract = true(max_over(Abs(1 - eta * lam), (lam, mu, L)) < 1, mu <= L, eta < 2 / L)
a_root_exists = true(exists(z, z**2 == a))

logarithmic_mean = true((a - b) / (log(a) - log(b)) <= (a + b) / 2, a > b)
tanh_is_lipschitz = true(Abs(tanh(x) - tanh(y)) <= Abs(x - y))
sine_above_a_parabola = true(sin(a) >= a * (pi - a) / pi, a <= pi)
plane_triangle = true(sqrt((x + z) ** 2 + (y + a) ** 2) <= sqrt(x**2 + y**2) + sqrt(z**2 + a**2))
stirling = true(factorial(n) >= (n / E) ** n)
