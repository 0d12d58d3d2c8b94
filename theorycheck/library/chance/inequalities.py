"""Inequalities between moments."""

from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import Op
from theorycheck.library.chance import light_tails
from theorycheck.library.chance.notation import (
    F,
    Fi,
    G,
    M,
    N,
    U,
    chance,
    cues,
    defined,
    has_law,
    integrable,
    m,
    mean,
    n,
    over,
    overloaded,
    p,
    sqrt,
    surely,
    t,
    v,
    w,
)
from theorycheck.library.entry import Parts, theorem
from theorycheck.library.notation import equal, has, inner, maps, norm, reals, when

(q,), S = reals("q"), maps("S", m, m)[0](w)
_JENSEN = "Jensen's inequality"


def _length(value: Formula, order: Formula) -> Formula:
    return mean(abs(value) ** order) ** (1 / order)


def _at_most(small: Formula, large: Formula) -> Formula:
    return defined(small) & defined(large) & (small <= large)


@overloaded(
    "the Cauchy–Schwarz inequality",
    [F, G],
    [M, N],
    source="From `nonnegative_mean`, by the discriminant",
)
def mean_of_a_product(X: Formula, Y: Formula) -> Parts:
    squares = [inner(y, y) for y in (X, Y)]
    bound = mean(inner(X, Y)) ** 2 <= mean(squares[0]) * mean(squares[1])
    yield when(*map(integrable, squares), integrable(inner(X, Y)) & bound)


@theorem("Hölder's inequality", F, G, p, q, source="From `nonnegative_mean` and `young`")
def hoelder_for_means() -> Parts:
    given = p > 1, q > 1, equal(1 / p + 1 / q, 1), integrable(abs(F) ** p), integrable(abs(G) ** q)
    for size in (mean(abs(F * G)), abs(mean(F * G))):
        yield when(*given, _at_most(size, _length(F, p) * _length(G, q)))


@theorem("Minkowski's inequality", F, G, p, source="From `hoelder_for_means`")
def minkowski_for_means() -> Parts:
    given = p >= 1, integrable(abs(F) ** p), integrable(abs(G) ** p)
    yield when(*given, _at_most(_length(F + G, p), _length(F, p) + _length(G, p)))


@theorem("Lyapunov's inequality", F, p, q, source="From `hoelder_for_means`, with G = 1")
def lyapunov() -> Parts:
    yield when(0 < p, p <= q, integrable(abs(F) ** q), _at_most(_length(F, p), _length(F, q)))


@theorem(_JENSEN, F, source="From `mean_of_a_product`, for the root and 1")
def mean_of_a_root() -> Parts:
    yield when(surely(0 <= F), integrable(F), _at_most(mean(sqrt(F)), sqrt(mean(F))))


@theorem("the Paley–Zygmund inequality", F, t, source="From `mean_of_a_product`, for F 1{F > t}")
def paley_zygmund() -> Parts:
    given = integrable(F), integrable(F**2), 0 <= t, t <= mean(F)
    for event in (F > t, F >= t):
        yield when(*given, (mean(F) - t) ** 2 <= chance(event) * mean(F**2))


@theorem(_JENSEN, M, source="A norm is a maximum of linear forms")
def norm_of_a_mean() -> Parts:
    for kind in ("euclidean", "spectral", "nuclear", "sum", "max"):
        size = norm(M, kind)
        yield when(integrable(M), integrable(size) & (norm(mean(M), kind) <= mean(size)))


@theorem(_JENSEN, S, source="An extreme eigenvalue is an extreme of quadratic forms")
def eigenvalue_of_a_mean() -> Parts:
    top, bottom = (Formula(build.eigenvalue(S.term, end)) for end in ("max", "min"))
    given = integrable(S), surely(has(S, "symmetric"))
    yield when(*given, _at_most(Formula(top.term.with_args(mean(S).term)), mean(top)))
    yield when(*given, _at_most(mean(bottom), Formula(bottom.term.with_args(mean(S).term))))


@theorem("Gordon's bound", M, v, source="By the Sudakov–Fernique inequality")
def gaussian_matrix_norm() -> Parts:
    given = has_law(M, "normal", 0, v)
    yield when(given, _at_most(mean(norm(M, "spectral")), sqrt(v) * (sqrt(m) + sqrt(n))))


@theorem("the length of a normal vector", M, v, source=f"{_JENSEN}, and Poincaré's")
def gaussian_length() -> Parts:
    size, given = mean(norm(M)), has_law(M, "normal", 0, v)
    yield when(given, _at_most(size, sqrt(v * m * n)) & (size >= sqrt(v * (m * n - 1))))


LOWER_TAILS = cues(paley_zygmund, chance(F > t), chance(F >= t))
FACTS = [
    *cues(hoelder_for_means, _length(F, p) * _length(G, q)),
    *cues(paley_zygmund, chance(F > t) * mean(F**2), mean(F**2) * chance(F > t)),
    *cues(mean_of_a_root, mean(sqrt(F))),
    *cues(minkowski_for_means, _length(F + G, p)),
    *cues(lyapunov, _length(F, p) <= _length(F, q)),
    *cues(norm_of_a_mean, *(norm(mean(M), k) for k in ("euclidean", "spectral", "nuclear"))),
    *cues(norm_of_a_mean, *(norm(mean(M), k) for k in ("sum", "max"))),
    *cues(
        eigenvalue_of_a_mean,
        *(Formula(build.eigenvalue(mean(S).term, end)) for end in ("max", "min")),
    ),
    *cues(gaussian_matrix_norm, mean(norm(M, "spectral"))),
    *cues(light_tails.proxy_bounds_variance, mean(F**2)),
    *cues(light_tails.largest_entry, mean(norm(U, "max"))),
    *cues(gaussian_length, mean(norm(M))),
    *cues(light_tails.maximal_inequality, *(mean(over(Op.MAX_OVER, y)) for y in (abs(Fi), Fi))),
    *cues(light_tails.maximal_subgamma, mean(over(Op.MAX_OVER, Fi))),
]
