"""Gradient descent on least squares: true claims, and a wrong twin of each."""

from sympy import Identity, MatrixSymbol, Symbol, symbols

from theorycheck import Claim, grad, iterate, lambda_max, lambda_min, named, norm

n, p, t = symbols("n p t", integer=True, positive=True)
eta = Symbol("eta", positive=True)
A, y = MatrixSymbol("A", n, p), MatrixSymbol("y", n, 1)
x, x0, x_star, v = (MatrixSymbol(name, p, 1) for name in ("x", "x0", "x_star", "v"))
f = named("f", x, norm(A * x - y) ** 2 / (2 * n))
H = named("H", A.T * A / n)
mu, L = lambda_min(H), lambda_max(H)
xs = iterate("x", x0, lambda x: x - eta * grad(f, x))
solves = H * x_star == A.T * y / n
error, first_error = xs[t] - x_star, x0 - x_star


def false(holds, *assume):
    return Claim("False", holds=holds, assume=[solves, *assume], expect="refuted")


def true(holds, *assume):
    return Claim("True", holds=holds, assume=[solves, *assume])


closed_form = true(error == (Identity(p) - eta * H) ** t * first_error)
closed_form_twin = false(error == (Identity(p) - eta * H) ** (t + 1) * first_error)

stalled = H * v == 0, x0 == x_star + v
stall = true(norm(error) == norm(v), *stalled)
stall_twin = false(norm(error) <= norm(v) / 2, *stalled)

rate = (L - mu) / (L + mu)
optimal_rate = true(norm(error) <= rate**t * norm(first_error), mu > 0, eta == 2 / (mu + L))
optimal_rate_twin = false(norm(error) <= rate**t * norm(first_error), mu > 0, eta == 1 / (mu + L))
optimal_rate_exponent_twin = false(
    norm(error) <= rate ** (t + 1) * norm(first_error), mu > 0, eta == 2 / (mu + L)
)

gap = f(xs[t]) - f(x_star)
sublinear = true(gap <= norm(first_error) ** 2 / (4 * t * eta), eta == 1 / L)
sublinear_twin = false(gap <= norm(first_error) ** 2 / (16 * t * eta), eta == 1 / L)
sublinear_late_twin = false(gap <= norm(first_error) ** 2 / (11 * t * eta), eta == 1 / L)
strict_progress = false(norm(error) < norm(first_error), eta == 1 / L, norm(first_error) > 0)
always_converges = false(norm(error) <= norm(first_error) / 2, mu > 0, eta == 1 / L, t >= 300)
