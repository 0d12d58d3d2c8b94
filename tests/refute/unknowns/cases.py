"""Claims about unknowns. One without `expect` is true, and many of those invite a wrong witness."""

from sympy import Identity, Implies, Limit, MatrixSymbol, Sum, exp, log, oo, sqrt, symbols

from theorycheck import (
    Claim,
    any_function,
    argmin,
    average,
    convex_conjugate,
    convex_function,
    exists,
    for_all,
    grad,
    hessian,
    indicator_function,
    inner,
    iterate,
    lipschitz_operator,
    min_over,
    minimizes,
    monotone_operator,
    norm,
    prox,
    resolvent,
    sequence,
    smooth_function,
    subgradient,
)

d, m, n, t = symbols("d m n t", integer=True, positive=True)
i, j, k = symbols("i j k", integer=True, nonnegative=True)
B, D, L, c, eta, mu = symbols("B D L c eta mu", positive=True)
r, s = symbols("r s")
p, u, x, y, z, x0, x_star = (MatrixSymbol(each, d, 1) for each in ("p", *"uxyz", "x0", "x_star"))
A, b = MatrixSymbol("A", m, d), MatrixSymbol("b", m, 1)
rounds, entries = (k, 0, t - 1), (i, 0, d - 1)


def true(holds, *assume):
    return Claim("True", holds=holds, assume=list(assume))


def false(holds, *assume):
    return Claim("False", holds=holds, assume=list(assume), expect="refuted")


def undefined(holds, *assume):
    return Claim("Undefined", holds=holds, assume=list(assume), expect="error")


# Sequences

a, e, v = sequence("a", nonnegative=True), sequence("e", positive=True), sequence("v")
xs, ys = sequence("x", shape=d), sequence("y", shape=d)
noisy = for_all(k, a[k + 1] <= (1 - c) * a[k] + B), c < 1
noise_floor = false(a[t] <= (1 - c) ** t * a[0] + B, *noisy)
falling = for_all(k, e[k + 1] <= e[k] - c * e[k] ** 2)
sublinear = true(e[t] <= 1 / (c * (t + 1)), falling)
summable = for_all(k, a[k + 1] + e[k] <= a[k])
last_term = false(e[t - 1] <= a[0] / t, summable)
sorted_terms = for_all([i, j], Implies(i <= j, a[j] <= a[i]))
one_term_short = false((t + 1) * a[t] <= Sum(a[k], rounds), sorted_terms)
past_the_range = false(v[t + 1] == v[0], for_all(rounds, v[k + 1] == v[k]))
before_the_range = false(v[1] == v[0], for_all(k, Implies(k >= 1, v[k + 1] == v[k])))
two_back = false(v[t] == v[0], for_all(k, v[k + 2] == v[k]))
negative_index = undefined(v[k] - v[k - 1] <= abs(v[k]) + abs(v[k - 1]))

# Each holds only because of what the hypotheses say of steps that no table reaches.
stays_positive = true(r <= 0, for_all(k, e[k + 1] == e[k] - r))
stays_bounded = true(r <= 1, for_all(k, e[k + 1] == r * e[k]), for_all(k, e[k] <= B))
stays_defined = true(r >= 0, for_all(k, v[k + 1] == v[k] + 0 * sqrt(100 + r * k)))
late_bound = true(r <= 0, for_all(k, Implies(k >= 50, r <= a[k])), for_all(k, a[k] <= 1 / (k + 1)))
two_indices = true(e[0] <= e[9], for_all([i, j], Implies(i >= 9, e[j] <= e[i])))
drifts = iterate("w", r, lambda w: w + s)
bounded_run = true(s == 0, for_all(k, abs(drifts[k]) <= B), v[0] == 0)

# Functions

smooth, convex = smooth_function("f", L), convex_function("f", smooth=L)
steep, closed = convex_function("f", lipschitz=B), convex_function("h", finite=False)
once, twice = any_function("f", derivatives=1), any_function("phi", derivatives=2)
rough = any_function("f")
curved = for_all(s, abs(hessian(twice, s)) <= B)
remainder = abs(twice(r) - twice(0) - grad(twice, 0) * r)
taylor = true(remainder <= B * r**2 / 2, curved)
taylor_third = false(remainder <= B * r**2 / 3, curved)
stationary = false(minimizes(x, once), grad(once, x) == 0)
far_away = true(grad(twice, r) == 0, for_all(s, twice(s) >= twice(r)))
far_bound = true(grad(convex, x) == 0, for_all(z, convex(z) <= 10**9))
kink_at_the_minimum = false(subgradient(steep, x) == 0, minimizes(x, steep))
outside_the_domain = undefined(closed(prox(closed, x, 1)) <= closed(x))
no_minimiser = false(exists(z, minimizes(z, convex)))
composed = false(
    norm(A.T * (grad(convex, A * x) - grad(convex, A * y))) <= L * norm(A) * norm(x - y)
)
same_point = true(Implies(x == y, rough(x) == rough(y)))
dual = convex_conjugate(closed)
moreau = true(prox(closed, x, eta) + eta * prox(dual, x / eta, 1 / eta) == x)
moreau_unscaled = false(prox(closed, x, eta) + prox(dual, x, eta) == x)

nesterov = (
    minimizes(x_star, convex),
    ys[0] == xs[0],
    for_all(k, xs[k + 1] == ys[k] - grad(convex, ys[k]) / L),
    for_all(k, ys[k + 1] == xs[k + 1] + k / (k + 3) * (xs[k + 1] - xs[k])),
)
momentum_descends = false(convex(xs[t + 1]) <= convex(xs[t]), *nesterov)

descent = iterate("x", x0, lambda x: x - grad(smooth, x) / L)
growth = for_all(x, norm(grad(smooth, x)) ** 2 >= 2 * mu * (smooth(x) - smooth(x_star)))
first, last = (smooth(each) - smooth(x_star) for each in (x0, descent[t]))
lojasiewicz = true(last <= (1 - mu / L) ** t * first, minimizes(x_star, smooth), growth, mu <= L)

hopping = iterate("x", x0, lambda x: x - eta * subgradient(steep, x))
best = Limit(min_over(steep(hopping[k]), (k, 1, t)), t, oo)
fixed_step_converges = false(best == steep(x_star), minimizes(x_star, steep))

terms = convex_function("f", smooth=L, count=n)
noise = Sum(norm(grad(terms[i], x_star)) ** 2, (i, 0, n - 1))
no_noise = false(noise == 0, minimizes(x_star, average(terms)))
no_such_member = undefined(terms[n](x) <= terms[n](x))

# Operators and sets

F, T = monotone_operator("F", lipschitz=L), lipschitz_operator("T", 1)
C, K = indicator_function("C"), indicator_function("K", diameter=D)
forward = false(norm(x - eta * F(x) - x_star) <= norm(x - x_star), F(x_star) == 0, eta <= 1 / L)
backward = true(resolvent(F, x, eta) + eta * F(resolvent(F, x, eta)) == x)
picard = false(norm(T(T(x)) - T(x)) <= norm(x - x_star), T(x_star) == x_star)
diameter = true(norm(prox(K, x) - prox(K, y)) <= D)

# Minimisers

ridge = argmin(z, norm(A * z - b) ** 2 + c * norm(z) ** 2)
ridge_doubled = false(ridge == (A.T * A + 2 * c * Identity(d)).I * A.T * b)
unbounded = true(r == 0, argmin(s, r * s) >= 0)
concave = true(r >= 0, argmin(s, r * s**2 + abs(s)) == 0)
open_end = true(r <= 0, argmin(s, r * s, s > 0, s <= 1) <= 1)
oracle = true(inner(y, argmin(z, inner(y, z), C(z) == 0)) <= inner(y, prox(C, x)))
simplex = for_all(entries, z[i] > 0), Sum(z[i], entries) == 1
mirrored = argmin(z, inner(p, z) + Sum(z[i] * log(z[i] / x[i]), entries), *simplex)
weights = for_all(entries, x[i] > 0), j < d
hedge = true(mirrored[j] * Sum(x[i] * exp(-p[i]), entries) <= 1.01 * x[j] * exp(-p[j]), *weights)
hedge_upwards = false(mirrored[j] == x[j] * exp(p[j]) / Sum(x[i] * exp(p[i]), entries), *weights)
steepest = argmin(i, -abs(x[i]), i <= d - 1)
greedy = true(d * x[steepest] ** 2 >= norm(x) ** 2)
greedy_takes_all = false(x[steepest] ** 2 >= norm(x) ** 2)
unattained = false(exists(z, minimizes(z, convex)), for_all(y, convex(y) >= r))
