"""Thirty inequalities from courses on optimization and statistics, written after the tactics."""

from sympy import Abs, Max, Min, Q, Rational, Sum, exp, log, sign, sqrt, trace

from theorycheck import grad, inner, iterate, lambda_max, lambda_min, max_over, named, norm, psd

from .scalars import true
from .symbols import (
    A,
    B,
    Id,
    L,
    X,
    a,
    b,
    c,
    entries,
    eps,
    eta,
    k,
    lam,
    mu,
    n,
    p,
    q,
    r,
    t,
    u,
    v,
    w,
    x,
    y,
)

chernoff_upper_tail = true(a - (1 + a) * log(1 + a) <= -(a**2) / 3, a <= 1)
chernoff_lower_tail = true((1 - a) * log(1 - a) + a >= a**2 / 2, a < 1)
sub_exponential_square = true(exp(-x) / sqrt(1 - 2 * x) <= exp(2 * x**2), Abs(x) <= Rational(1, 4))
divergence_below_chi_square = true(
    p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) <= (p - q) ** 2 / (q * (1 - q)), p < 1, q < 1
)
gaussian_divergence = true(log(b / a) + (a**2 + (x - y) ** 2) / (2 * b**2) >= Rational(1, 2))
logistic_loss_is_smooth = true(log(1 + exp(-x)) <= log(2) - x / 2 + x**2 / 8)
boosting_edge = true((2 * sqrt(p * (1 - p))) ** n <= exp(-2 * n * (Rational(1, 2) - p) ** 2), p < 1)
hoeffding_sample_size = true(2 * exp(-2 * n * eps**2) <= p, n >= log(2 / p) / (2 * eps**2))
adagrad_step = true(b / sqrt(a + b) <= 2 * (sqrt(a + b) - sqrt(a)))
accelerated_rate = true(((sqrt(c) - 1) / (sqrt(c) + 1)) ** t <= exp(-2 * t / sqrt(c)), c >= 1)
shrunk = sign(y) * Max(Abs(y) - lam, 0)
soft_threshold_is_the_prox = true(
    (shrunk - y) ** 2 / 2 + lam * Abs(shrunk) <= (x - y) ** 2 / 2 + lam * Abs(x)
)
log_sum_inequality = true(a * log(a / p) + b * log(b / q) >= (a + b) * log((a + b) / (p + q)))

mean_minimises_squares = true(
    Sum((u[k] - Sum(u[k], entries) / n) ** 2, entries) <= Sum((u[k] - x) ** 2, entries)
)
clipping_is_a_projection = true(
    norm(Min(1, a / norm(u)) * u - v) <= norm(u - v), norm(v) <= a, u != 0
)
interpolating_norms = true(norm(u) ** 2 <= norm(u, 1) * max_over(Abs(u[k]), entries))
degrees_of_freedom = true(trace(X * (X.T * X + lam * Id).I * X.T) <= n)
ridge_shrinks = true(norm((X.T * X + lam * Id).I * X.T * r) <= norm(r) / (2 * sqrt(lam)))
relative_error = true(
    norm(v) / norm(u) <= norm(A) * norm(A.I) * norm(A * v) / norm(A * u), Q.invertible(A), u != 0
)
neumann_bound = true(norm((Id - A).I) <= 1 / (1 - norm(A)), norm(A) < 1)
perturbed_eigenvalue = true(Abs(lambda_min(A + B) - lambda_min(A)) <= norm(B), A.T == A, B.T == B)

ridge = named("f", w, norm(X * w - r) ** 2 / 2 + lam * norm(w) ** 2 / 2)
ridge_top = lambda_max(X.T * X) + lam
ridge_is_strongly_convex = true(
    ridge(v) >= ridge(w) + inner(grad(ridge, w), v - w) + lam * norm(v - w) ** 2 / 2
)
ridge_step_descends = true(
    ridge(w - grad(ridge, w) / ridge_top) <= ridge(w) - norm(grad(ridge, w)) ** 2 / (2 * ridge_top)
)
ridge_descent = iterate("x", u, lambda x: x - grad(ridge, x) / ridge_top)
ridge_rate = true(
    norm(ridge_descent[t] - v) <= (1 - lam / ridge_top) ** t * norm(u - v), grad(ridge, v) == 0
)
preconditioned = iterate("x", u, lambda x: x - B.I * A * x)
preconditioned_rate = true(
    inner(preconditioned[t], A * preconditioned[t]) <= (1 - mu) ** t * inner(u, A * u),
    Q.positive_definite(B),
    psd(B - A),
    psd(A - mu * B),
)
proximal = iterate("x", u, lambda x: (Id + eta * A).I * x)
proximal_rate = true(norm(proximal[t]) <= norm(u) / (1 + eta * mu) ** t, psd(A - mu * Id))
proximal_value = true(
    inner(proximal[t], A * proximal[t]) / 2 <= norm(u) ** 2 / (2 * eta * t), psd(A), t >= 1
)
noisy = iterate("a", a, lambda d: (1 - eta * mu) * d + eta**2 * c)
noise_floor = true(noisy[t] <= exp(-eta * mu * t) * a + eta * c / mu, eta * mu <= 1)
frank_wolfe = iterate("h", a, lambda h, k: (1 - 2 / (k + 2)) * h + 2 * L / (k + 2) ** 2)
frank_wolfe_rate = true(frank_wolfe[t] <= 2 * L / (t + 2), t >= 1)
momentum = iterate("theta", 1, lambda s: (1 + sqrt(1 + 4 * s**2)) / 2)
momentum_grows = true(momentum[t] >= (t + 2) / 2)
newton = iterate("x", b, lambda x: x * (2 - a * x))
newton_doubles_the_digits = true(
    Abs(1 - a * newton[t]) <= Rational(1, 2) ** (2**t), Abs(1 - a * b) <= Rational(1, 2)
)
