"""Matrix claims that are hard for a search. Those without `expect` are true."""

import numpy as np
from sympy import (
    Abs,
    And,
    Identity,
    Implies,
    MatrixSymbol,
    Q,
    Rational,
    Sum,
    Symbol,
    det,
    log,
    oo,
    sqrt,
    symbols,
    trace,
)

from theorycheck import (
    for_all,
    hadamard,
    inner,
    lambda_max,
    lambda_min,
    min_over,
    norm,
    ones,
    psd,
    rank,
    sigma_min,
)

from .kinds import false, true, undefined

n, m, r = symbols("n m r", integer=True, positive=True)
i = Symbol("i", integer=True)
mu, L, eps = symbols("mu L eps", positive=True)
s = Symbol("s")
A, B, C, P, U = (MatrixSymbol(name, n, n) for name in "ABCPU")
X, V = MatrixSymbol("X", m, n), MatrixSymbol("V", n, r)
x, y, z = (MatrixSymbol(name, n, 1) for name in "xyz")
I = Identity(n)
half = Rational(1, 2)
symmetric, definite = Q.symmetric, Q.positive_definite


squaring = false(psd(A * A - B * B), psd(B), psd(A - B))
square_root = true(psd(A**half - B**half), psd(B), psd(A - B))
power_above_one = false(psd(A ** Rational(11, 10) - B ** Rational(11, 10)), psd(B), psd(A - B))
root_subadditive = false(psd(A**half + B**half - (A + B) ** half), psd(A), psd(B))
anticommutator = false(psd(A * B + B * A), psd(A), psd(B))
commuting_product = true(psd(A * B), psd(A), psd(B), A * B == B * A)
commuting_is_not_equal = false(A == B, psd(A), psd(B), A * B == B * A, n >= 2, trace(A) == trace(B))
triple_trace = false(trace(A * B * C) >= 0, psd(A), psd(B), psd(C))
determinant_superadditive = true(det(A + B) >= det(A) + det(B), psd(A), psd(B))
log_det = true(log(det(A)) <= trace(A) - n, definite(A))
schur_product = true(psd(hadamard(A, B)), psd(A), psd(B))
two_sided = true(norm(I - A / L) <= 1 - mu / L, psd(A - mu * I), psd(L * I - A))
two_sided_strict = false(norm(I - A / L) < 1 - mu / L, psd(A - mu * I), psd(L * I - A), mu < L)
kantorovich = inner(x, A * x) * inner(x, A.I * x)
kantorovich_true = true(kantorovich <= 25 / 16, psd(A - I), psd(4 * I - A), norm(x) == 1)
kantorovich_sharper = false(kantorovich <= 1.56, psd(A - I), psd(4 * I - A), norm(x) == 1)
eigenvalue_bounds = false(
    trace(A) <= 2.9 * n, symmetric(A), lambda_min(A) >= 2.5, lambda_max(A) <= 3
)
density_matrix = false(trace(A * A) >= 0.2, psd(A), trace(A) == 1)
unit_determinant = false(trace(A) > n, definite(A), det(A) == 1, n >= 2)

orthogonal_trace = false(trace(U) >= 0, Q.orthogonal(U), det(U) > 0, n >= 3)
orthonormal_columns = true(norm(V.T * x) <= norm(x), V.T * V == Identity(r))
orthonormal_columns_onto = false(V * V.T == I, V.T * V == Identity(r))
orthogonal_projection = true(norm(P * x) <= norm(x), P * P == P, P.T == P)
oblique_projection = false(norm(P * x) <= norm(x), P * P == P)
low_rank = true(norm(X, "nuc") <= sqrt(r) * norm(X, "fro"), rank(X) <= r)
low_rank_wrong = false(norm(X, "fro") <= 1.7 * norm(X), rank(X) == 3)
singular = false(trace(A) ** 2 == trace(A * A), det(A) == 0)
nilpotent = false(norm(A) <= 0, A * A == 0 * I)
skew_form = true(inner(x, A * x) == 0, A.T == -A)
skew_determinant = false(det(A) == 0, A.T == -A)
normal_is_not_symmetric = false(A == A.T, A * A.T == A.T * A)

eigenpair = true(A * A * x == s**2 * x, A * x == s * x)
eigenpair_is_top = false(s == lambda_max(A), psd(A), A * x == s * x, norm(x) == 1)
eigenpair_of_a_gram = false(s <= 1, X.T * X * x == s * x, norm(x) > 0, n >= 2, m >= 2)
kernel = false(norm(x) <= 0, X * x == 0)
orthogonal_vectors = true(norm(x + y) ** 2 == norm(x) ** 2 + norm(y) ** 2, inner(x, y) == 0)
three_unit_vectors = false(
    inner(x, y) + inner(y, z) + inner(x, z) >= -1.499, norm(x) == 1, norm(y) == 1, norm(z) == 1
)
small_ball = false(norm(x) >= 0.99999901, norm(y) == 1, norm(x - y) <= 1e-6)
simplex = [min_over(x[i], (i, 0, n - 1)) >= 0, inner(ones(n), x) == 1]
on_the_simplex = true(norm(x) <= 1, *simplex)
on_the_simplex_wrong = false(norm(x) >= 0.36, *simplex)
in_a_box = false(norm(x) <= 2.8, norm(x, oo) <= 1)
entrywise = false(
    norm(x) >= 0.5, for_all(i, Implies(And(i >= 0, i < n), x[i] >= 0)), norm(x, 1) == 1
)
one_norm = false(norm(x, 1) <= 5 * norm(x))
large_dimension = false(norm(A, "fro") ** 2 <= 40 * norm(A) ** 2)
fixed_large_dimension = false(trace(A) <= norm(A), n == 120, psd(A))
sum_of_entries = false(Sum(x[i], (i, 0, n - 1)) ** 2 <= 11 * norm(x) ** 2)
transient_growth = false(norm(A**5) <= 100, n == 2, Abs(det(A)) < 1 / 4, Abs(trace(A)) < 1 / 2)
perturbed_inverse = true(norm((I + A).I) <= 1 / (1 - norm(A)), norm(A) < 1)
norm_tie = false(norm(A, "fro") < sqrt(n) * norm(A), n >= 2, norm(A) > 0)
weyl = true(Abs(sigma_min(A + B) - sigma_min(A)) <= norm(B))
rank_of_products = false(rank(A * B) == rank(B * A))

data = np.random.default_rng(0).standard_normal((30, 4)).round(3)
w = MatrixSymbol("w", 4, 1)
own_data = false(norm(data @ w) <= 0.999 * float(np.linalg.norm(data, 2)) * norm(w))

inverse_of_a_psd_matrix = undefined(psd(A.I), psd(A))
eigenvalue_of_any_matrix = undefined(lambda_max(A) <= norm(A))
normalised_zero = undefined(norm(x / norm(x)) == 1)
