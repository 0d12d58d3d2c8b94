"""Statements that are proved with the help of lemmas and hints."""

from sympy import log, sqrt

from theorycheck import Claim, iterate, psd

from .symbols import A, B, X, a, b, eta, r, t, x, y

# The prover takes a lemma on trust, so its tests may give it one that it could not prove.
monotone_root = Claim(
    "The root is monotone", assume=[psd(B), psd(A - B)], holds=psd(sqrt(A) - sqrt(B))
)
shifted_root = Claim(
    "A rank-one update raises the root",
    assume=[psd(X * X.T)],
    holds=psd(sqrt(X * X.T + r * r.T) - sqrt(X * X.T)),
    using=[monotone_root],
)

shifted_logarithm = Claim("Logarithm", assume=[x > -1], holds=log(1 + x) <= x)
solved_for = Claim(
    "At a value found by solving", holds=log(a * b) <= a * b - 1, using=[shifted_logarithm]
)

left, right = iterate(("x", "y"), (x, y), lambda x, y: (x - eta * y, y + eta * (x - eta * y)))
energy = left[t] ** 2 - eta * left[t] * right[t] + right[t] ** 2
stays_bounded = Claim(
    "Alternating steps stay bounded",
    assume=[eta <= 1],
    holds=left[t] ** 2 + right[t] ** 2 <= 3 * (x**2 + y**2),
    via=[energy, left[t] ** 2 + right[t] ** 2 <= 2 * energy],
)
