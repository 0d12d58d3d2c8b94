"""The rows of tests/exam/worst_cases.json: each claim's ratio is the row's worst case."""

from sympy import Piecewise, sqrt

from theorycheck import Claim, grad, iterate, min_over, minimizes, norm, prox, subgradient

from .symbols import (
    L,
    M,
    R,
    closed,
    distance,
    gamma,
    k,
    lipschitz,
    mu,
    nonconvex,
    quadratic,
    smooth,
    strong,
    t,
    x0,
    x_star,
)


def gap(f, point, start=distance):
    return Claim("Gap", assume=[minimizes(x_star, f)], holds=f(point) - f(x_star) <= start)


def descent(f, step):
    return iterate("x", x0, lambda x: x - step * grad(f, x))


def momentum(move, weight):
    def update(x, y, k):
        return move(y), move(y) + weight(k) * (move(y) - x)

    return iterate(("x", "y"), (x0, x0), update)[0]


def silver(k):
    r = 1 + sqrt(2)
    return 1 + Piecewise((1 / r, k % 2 == 0), (1, k % 4 == 1), (r, True))


def optimized(x, y, theta, k):
    following = (1 + sqrt(1 + Piecewise((8, k == t - 1), (4, True)) * theta**2)) / 2
    moved = y - grad(smooth, y) / L
    ahead = moved + (theta - 1) / following * (moved - x) + theta / following * (moved - y)
    return moved, ahead, following


r = 1 - sqrt(mu / L)


def triple(x, y, w, before):
    moved = w + r**2 / (2 - r) * (w - before) - (1 + r) / L * grad(strong, y)
    return (
        moved + r**2 / (1 - r**2) * (moved - w),
        moved + r**2 / ((1 + r) * (2 - r)) * (moved - w),
        moved,
        w,
    )


def heavy(x, before):
    beta = sqrt((1 - mu / (2 * L)) / 2)
    return x - grad(strong, x) / (2 * L) + beta * (x - before), x


gd = gap(smooth, descent(smooth, 1 / L)[t])
gd_quadratic = gap(quadratic, descent(quadratic, 1 / L)[t])
silver_convex = gap(smooth, iterate("x", x0, lambda x, k: x - silver(k) / L * grad(smooth, x))[t])
nesterov_k = gap(smooth, momentum(lambda y: y - grad(smooth, y) / L, lambda k: k / (k + 3))[t])
nesterov_strong = gap(
    strong,
    momentum(lambda y: y - grad(strong, y) / L, lambda k: r / (2 - r))[t],
    strong(x0) - strong(x_star) + mu / 2 * distance,
)
ogm = gap(smooth, iterate(("x", "y", "theta"), (x0, x0, 1), optimized)[1][t])
triple_iterates = iterate(("x", "y", "w", "v"), (x0, x0, x0, x0), triple)[0]
triple_momentum = gap(strong, triple_iterates[t])
heavy_ball = gap(strong, iterate(("x", "v"), (x0, x0), heavy)[0][t], strong(x0) - strong(x_star))

subgradient_iterates = iterate("x", x0, lambda x: x - subgradient(lipschitz, x) / (M * sqrt(t + 1)))
subgradient_method = Claim(
    "Subgradient method",
    assume=[minimizes(x_star, lipschitz), distance <= 1],
    holds=min_over(lipschitz(subgradient_iterates[k]), (k, 0, t)) - lipschitz(x_star) <= R,
)
proximal_point = gap(closed, iterate("x", x0, lambda x: prox(closed, x, gamma))[t])

forward_backward = iterate("x", x0, lambda x: prox(closed, x - grad(strong, x) / L, 1 / L))
proximal_gradient = Claim(
    "Proximal gradient",
    assume=[minimizes(x_star, strong + closed)],
    holds=norm(forward_backward[t] - x_star) ** 2 <= distance,
)
fista_k = gap(
    smooth + closed,
    momentum(lambda y: prox(closed, y - grad(smooth, y) / L, 1 / L), lambda k: k / (k + 3))[t],
)

wandering = descent(nonconvex, gamma)
gd_nonconvex = Claim(
    "Without convexity",
    holds=min_over(norm(grad(nonconvex, wandering[k])) ** 2, (k, 0, t))
    <= nonconvex(x0) - nonconvex(wandering[t]),
)
