"""True statements about vectors and matrices, in every dimension unless one is fixed."""

from sympy import Implies, Matrix, Q, Rational, Sum, det, exp, log, oo, sqrt, trace

from theorycheck import (
    elementwise,
    for_all,
    grad,
    hadamard,
    hessian,
    inner,
    iterate,
    lambda_max,
    lambda_min,
    norm,
    ones,
    psd,
    rank,
)

from .scalars import true
from .symbols import (
    A,
    B,
    C,
    Id,
    L,
    U,
    X,
    Y,
    a,
    b,
    c,
    entries,
    eta,
    k,
    lam,
    m,
    mu,
    n,
    p,
    r,
    t,
    u,
    v,
    w,
    x,
)

definite = Q.positive_definite

cauchy_schwarz = true(abs(inner(u, v)) <= norm(u) * norm(v))
triangle = true(norm(u - w) <= norm(u - v) + norm(v - w))
reverse_triangle = true(abs(norm(u) - norm(v)) <= norm(u - v))
three_vectors = true(norm(u + v + w) ** 2 <= 3 * (norm(u) ** 2 + norm(v) ** 2 + norm(w) ** 2))
peter_paul = true(norm(u + v) ** 2 <= (1 + c) * norm(u) ** 2 + (1 + 1 / c) * norm(v) ** 2)
convex_norm = true(norm(p * u + (1 - p) * v) <= p * norm(u) + (1 - p) * norm(v), p <= 1)
normalising = true(norm(u / norm(u) - v / norm(v)) <= 2 * norm(u - v) / norm(u), u != 0, v != 0)
strongly_monotone_step = true(
    norm(u - eta * v) ** 2 <= (1 - 2 * eta * mu + eta**2 * L**2) * norm(u) ** 2,
    inner(u, v) >= mu * norm(u) ** 2,
    norm(v) <= L * norm(u),
)
firmly_nonexpansive = true(norm(v) <= norm(u), norm(v) ** 2 <= inner(u, v))
one_norm = true(norm(u, 1) <= sqrt(n) * norm(u))
hoelder = true(inner(u, v) <= norm(u, 1) * norm(v, oo))
mean_against_square = true(Sum(u[k], entries) ** 2 <= n * Sum(u[k] ** 2, entries))
norm_by_rows = true(Sum((inner(X[k, :].T, u) - r[k]) ** 2, (k, 0, m - 1)) == norm(X * u - r) ** 2)
gibbs = true(
    Sum(u[k] * log(u[k] / v[k]), entries) >= 0,
    for_all(k, Implies((k >= 0) & (k < n), (u[k] > 0) & (v[k] > 0))),
    Sum(u[k], entries) == 1,
    Sum(v[k], entries) == 1,
)

operator_norm = true(norm(X * u) <= norm(X) * norm(u))
submultiplicative = true(norm(A * B) <= norm(A) * norm(B))
frobenius_product = true(norm(A * B, "fro") <= norm(A) * norm(B, "fro"))
spectral_triangle = true(norm(X + Y) <= norm(X) + norm(Y))
stable_rank = true(norm(A, "fro") ** 2 <= n * norm(A) ** 2)
gram_norm = true(norm(X.T * X) == norm(X) ** 2)
rotation_keeps_norms = true(norm(U * A * U.T, "fro") == norm(A, "fro"), Q.orthogonal(U))
rotation_has_norm_one = true(norm(U) == 1, Q.orthogonal(U))
symmetric_part = true(norm((A + A.T) / 2, "fro") <= norm(A, "fro"))
trace_cauchy_schwarz = true(trace(A * B) <= norm(A, "fro") * norm(B, "fro"))
trace_against_norm = true(trace(A) ** 2 <= n * trace(A.T * A))
trace_of_square = true(trace(A * A) <= trace(A) ** 2, psd(A))
trace_of_product = true(trace(A * B) <= lambda_max(A) * trace(B), psd(A), psd(B))
trace_of_commutator = true(trace(A * B * A * B) <= trace(A * A * B * B), A.T == A, B.T == B)
trace_of_inverse = true(trace(A) * trace(A.I) >= n**2, definite(A))
rayleigh = true(inner(u, A * u) >= lambda_min(A) * norm(u) ** 2, A.T == A)
unit_rayleigh = true(inner(u, A * u) <= lambda_max(A), A.T == A, norm(u) == 1)
weyl = true(lambda_max(A + B) <= lambda_max(A) + lambda_max(B), A.T == A, B.T == B)
monotone_eigenvalue = true(lambda_min(A) >= lambda_min(B), psd(A - B), B.T == B)
kantorovich = true(
    4 * mu * L * inner(u, A * u) * inner(u, A.I * u) <= (mu + L) ** 2 * norm(u) ** 4,
    psd(A - mu * Id),
    psd(L * Id - A),
)
dual_norms = true(inner(u, v) ** 2 <= inner(u, A * u) * inner(v, A.I * v), definite(A))
quadratic_conjugate = true(2 * inner(u, v) - inner(u, A * u) <= inner(v, A.I * v), definite(A))
congruence = true(psd(X * A * X.T - X * B * X.T), psd(A - B))
square_of_sum = true(psd(2 * X.T * X + 2 * Y.T * Y - (X + Y).T * (X + Y)))
matrix_plus_inverse = true(psd(A + A.I - 2 * Id), definite(A))
order_is_transitive = true(psd(A - C), psd(A - B), psd(B - C))
outer_product = true(psd(norm(u) ** 2 * Id - u * u.T))
inverse_norm = true(norm(A.I) == 1 / lambda_min(A), definite(A))
ridge_resolvent = true(norm((X.T * X + lam * Id).I) <= 1 / lam)
step_matrix_norm = true(norm(Id - A / L) <= 1 - mu / L, psd(A - mu * Id), psd(L * Id - A))
resolvent_identity = true(A.I - B.I == A.I * (B - A) * B.I, Q.invertible(A), Q.invertible(B))
sherman_morrison = true(
    (A + u * u.T).I == A.I - A.I * u * u.T * A.I / (1 + inner(u, A.I * u)), definite(A)
)
hat_matrix = true(norm(X * (X.T * X).I * X.T * r) <= norm(r), Q.invertible(X.T * X))
projection = true(norm(A * u) <= norm(u), A.T == A, A * A == A)
reflection = true(Q.orthogonal(Id - 2 * u * u.T), norm(u) == 1)
square_root = true(norm(A ** Rational(1, 2) * u) ** 2 == inner(u, A * u), psd(A))
similar_determinant = true(det(B * A * B.I) == det(A), Q.invertible(B))
log_determinant = true(log(det(A)) <= trace(A) - n, definite(A))
determinant_grows = true(det(Id + A) >= 1, psd(A))
rank_of_product = true(rank(A * B) <= rank(A))
mask_is_self_adjoint = true(inner(hadamard(A, B), C) == inner(B, hadamard(A, C)))
mask_shrinks = true(norm(hadamard(A, B), "fro") <= norm(B, "fro"), hadamard(A, A) == A)

cayley_hamilton = true(A * A - trace(A) * A + det(A) * Id == 0, n == 2)
hadamard_bound = true(det(A) <= A[0, 0] * A[1, 1], n == 2, psd(A))
small_skew_norms = true(norm(A - A.T, "fro") ** 2 <= 2 * norm(A - A.T) ** 2, n <= 2)
small_traceless_cube = true(trace(A**3) == 3 * det(A), n == 3, trace(A) == 0)
small_determinant = true(det(A + B) >= det(A) + det(B), n == 2, psd(A), psd(B))
explicit_matrix = true(psd(Matrix([[a + b, b], [b, b + c]])))

logistic = Sum(log(1 + exp(-r[k] * inner(X[k, :].T, u))), (k, 0, m - 1))
logistic_gradient = true(
    grad(logistic, u)
    == -Sum(r[k] * X[k, :].T / (1 + exp(r[k] * inner(X[k, :].T, u))), (k, 0, m - 1))
)
logistic_is_convex = true(psd(hessian(logistic, u)))
entrywise_gradient = true(
    grad(inner(ones(m), elementwise(exp, X * u)), u) == X.T * elementwise(exp, X * u)
)
log_determinant_gradient = true(grad(log(det(A)), A) == A.I.T, det(A) > 0)

heron = iterate("x", b, lambda x: (x + a / x) / 2)
heron_stays_above = true(heron[t] >= sqrt(a), t >= 1)
slowing = iterate("x", p, lambda x: x - x**2)
slowing_rate = true(slowing[t] <= 1 / (t + 1), p <= 1)
affine = iterate("x", x, lambda x: p * x + c)
affine_bound = true(affine[t] <= p**t * x + c / (1 - p), p < 1)
powers = iterate("x", u, lambda x: A * x)
powers_grow_slowly = true(norm(powers[t]) <= norm(A) ** t * norm(u))
averaged = iterate("x", u, lambda x, k: (1 - 1 / (k + 2)) * x + v / (k + 2))
running_mean = true(averaged[t] == (u + t * v) / (t + 1))
descent = iterate("x", u, lambda x: x - eta * A * x)
descent_is_monotone = true(
    norm(descent[t + 1]) <= norm(descent[t]), psd(A), eta * lambda_max(A) <= 2
)
left, right = iterate(("x", "y"), (u, v), lambda x, y: (x - eta * y, y + eta * x))
game_spirals_out = true(
    norm(left[t]) ** 2 + norm(right[t]) ** 2 == (1 + eta**2) ** t * (norm(u) ** 2 + norm(v) ** 2)
)

inverse_is_convex = true(psd((A.I + B.I) / 2 - ((A + B) / 2).I), definite(A), definite(B))
determinant_lemma = true(det(A + u * u.T) == det(A) * (1 + inner(u, A.I * u)), definite(A))
procrustes = true(trace(U * A) <= trace(A), Q.orthogonal(U), psd(A))
softmax = true(
    grad(log(Sum(exp(u[k]), entries)), u) == elementwise(exp, u) / Sum(exp(u[k]), entries)
)
twins = iterate("x", u, lambda x: x - eta * A * x), iterate("y", u, lambda y: y - eta * B * y)
equal_recursions = true(twins[0][t] == twins[1][t], A == B)
lasso_at_zero = true(
    norm(X * u - r) ** 2 / 2 + lam * norm(u, 1) >= norm(r) ** 2 / 2, lam >= norm(X.T * r, oo)
)
logistic_is_smooth = true(lambda_max(hessian(logistic, u)) <= norm(X) ** 2 / 4, norm(r, oo) <= 1)
