"""Statements that only set a scene: between them they draw facts from every source."""

from sympy import (
    Abs,
    Max,
    Min,
    Piecewise,
    Product,
    Q,
    Rational,
    Sum,
    acos,
    asin,
    atan,
    binomial,
    ceiling,
    cos,
    det,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    log,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    tan,
    trace,
)

from theorycheck import (
    Claim,
    hadamard,
    inner,
    lambda_max,
    lambda_min,
    lambda_min_positive,
    norm,
    psd,
    rank,
    sigma_min,
    singular_value,
)

from .symbols import A, B, Id, U, X, Y, a, b, entries, k, m, n, t, u, v, w, x, y, z


def scene(*terms, assume=()):
    return Claim("A scene", holds=sum(terms[1:], terms[0]) >= 0, assume=list(assume))


real_powers = scene(x**z, y**z, (x * y) ** z, x ** (z + 1), exp(y))
whole_powers = scene(x**t, y**t, (x * y) ** t, x ** (t + 2), x**n, (1 / x) ** t)
two_bases = scene(a**x, b**y, x ** Rational(1, 3), sqrt(y), log(y))
exponentials = scene(exp(x), exp(y), exp(x / 3), log(z), log(2), exp(2))
circular = scene(sin(x), cos(y), tan(z), atan(x), atan(y), asin(x), acos(y), erf(x), erf(z))
steps = scene(
    Abs(x),
    sign(y),
    floor(x),
    floor(y),
    ceiling(z),
    Max(x, y),
    Min(x, z),
    1 / x,
    Piecewise((x, y > 0), (z, True)),
)
counting = scene(
    factorial(t), binomial(n, t), gamma(a + 1), Product(a + k**2, (k, 1, t)), assume=[n > t]
)
closed_sums = scene(
    *(Sum(f, (k, 1, t)) for f in (k, k**2, k**3, 1 / (k * (k + 1)), x**k, k * a**k, exp(k * y)))
)
power_sums = scene(
    *(Sum(k**e, (k, 1, n)) for e in (-1, -2, Rational(-1, 2), Rational(1, 2), Rational(-3, 2)))
)
binomial_sums = scene(Sum(binomial(n, k) * a**k * x ** (n - k) * exp(k * y), (k, 0, n)))
split_sums = scene(Sum(1 / (k + 1), (k, 0, t)), Sum(1 / (k + 1), (k, 0, t + 1)))
sums_of_entries = scene(*(Sum(f, entries) for f in (u[k] ** 2, v[k] ** 2, u[k] * v[k])))
vectors = scene(norm(u - v), norm(u), norm(v), inner(u, w), inner(v, w))
vector_norms = scene(norm(u, 1), norm(v, oo), inner(u, v), u[0])
matrix_norms = scene(
    *(norm(X, kind) for kind in (2, "fro", "nuc", "max", (2, oo))), norm(Y), inner(X, Y), X[0, 0]
)
sums_and_products = scene(
    norm(A + B), norm(A), norm(B), norm(A * B), norm(A * u), norm(A**t), norm((Id - A).I)
)
other_products = scene(
    norm(A * B, "fro"), norm(A * B, "nuc"), norm(A * B, (2, oo)), norm(A, "nuc"), trace(A)
)
forms = scene(
    inner(u, A * v),
    inner(u, A * u),
    trace(A * B),
    trace(A),
    trace(hadamard(A, B)),
    assume=[psd(A), psd(B)],
)
definite = scene(
    inner(u, A.I * u),
    inner(u, A * u),
    lambda_min(A),
    lambda_max(A),
    trace(A),
    det(A),
    assume=[Q.positive_definite(A)],
)
spectra = scene(
    lambda_max(A),
    lambda_max(B),
    lambda_min(A),
    lambda_min_positive(A),
    norm(A),
    inner(u, A * u),
    det(A),
    det(B),
    assume=[A.T == A, B.T == B],
)
ranks = scene(
    rank(A * B), rank(A + B), rank(X.T * X), singular_value(X, m), singular_value(X, n), norm(X)
)
orthogonal = scene(
    det(U), rank(U), norm(U * A), norm(A * U, "nuc"), trace(U), assume=[Q.orthogonal(U)]
)
both_invertible = [Q.invertible(A), Q.invertible(B)]
inverses = scene(
    norm(A.I - B.I), det(A + u * v.T), trace((A * B + A * B * B).I), assume=both_invertible
)
entrywise = scene(norm(hadamard(A, B), "fro"), norm(hadamard(u, v), 1))
determinants = scene(det(A * B + A), det(Id + A.T * A), sigma_min(A))
weighted_means = scene(x**z, y ** (1 - z), x ** (1 + a), y ** (1 + 1 / a))
long_numbers = scene(x * exp(1), log(2), assume=[x <= 2.718281828459])
half_turns = scene(sin(pi * n), cos(pi * n), cos(pi / 4))
