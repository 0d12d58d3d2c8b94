"""Inverses, pseudoinverses, and when a matrix has full rank."""

from theorycheck.language import build_matrices
from theorycheck.language.interop.formula import Formula
from theorycheck.library.entry import Parts, theorem
from theorycheck.library.linear_algebra.notation import (
    ANY,
    A,
    B,
    S,
    T,
    counts,
    k,
    m,
    n,
    sigma,
    spectral,
    symmetric,
    x,
    y,
)
from theorycheck.library.notation import equal, for_all, has, identity, inner, matrices, when

(F,) = matrices("F", m, n)
_PENROSE = "The definition, by Penrose's four equations"


def pinv(matrix: Formula) -> Formula:
    return Formula(build_matrices.pseudoinverse(matrix.term))


def _penrose(matrix: Formula, other: Formula) -> Formula:
    undo = equal(matrix * other * matrix, matrix) & equal(other * matrix * other, other)
    return undo & symmetric(matrix * other, other * matrix)


@theorem("a square matrix without a kernel is invertible", S, source="From `invertible`")
def no_kernel() -> Parts:
    yield when(for_all([x], equal(S * x, 0) >> equal(x, 0)), has(S, "invertible"))


@theorem("the factors of an invertible matrix", S, T, source="From `invertible`, by determinants")
def invertible_factor() -> Parts:
    for product in (S * T, T * S):
        yield when(has(product, "invertible"), has(S, "invertible"))


@theorem(
    "a left inverse is a right inverse", S, T, source="Mathlib: mul_eq_one_comm", about=[S * T]
)
def two_sided_inverse() -> Parts:
    yield when(equal(S * T, identity(n)), equal(T * S, identity(n)))


@theorem("an invertible factor cancels", S, A, B, source="Multiply by the inverse")
def cancellation() -> Parts:
    yield when(has(S, "invertible"), equal(S * A, S * B), equal(A, B))


@theorem("full rank", A, source="From `rank_of_a_gram_matrix`", about=[A.rank()])
def gram_of_full_rank() -> Parts:
    yield when(equal(A.rank(), m), has(A.T * A, "positive_definite"))
    yield when(equal(A.rank(), n), has(A * A.T, "positive_definite"))


@theorem("full rank", S, source="From `gram_of_full_rank`", about=[S.rank()])
def invertible_by_rank() -> Parts:
    yield when(equal(S.rank(), n), has(S, "invertible"))


@theorem(
    "the matrix determinant lemma",
    S,
    A,
    F,
    source="Mathlib: det_one_add_mul_comm, for S (I + S^-1 A F)",
    about=[(S + A * F).det()],
)
def determinant_lemma() -> Parts:
    small = identity(m) + F * S.I * A
    yield when(has(S, "invertible"), equal((S + A * F).det(), S.det() * small.det()))


@theorem(
    "the inverse after a change of rank one",
    S,
    x,
    y,
    source="Multiply by S + x y^T",
    about=[(S + x * y.T).I],
)
def rank_one_update() -> Parts:
    changed = S + x * y.T
    said = equal((1 + inner(y, S.I * x)) * (changed.I * x), S.I * x)
    yield when(has(S, "invertible"), has(changed, "invertible"), said)


@theorem(
    "the norm of an inverse",
    S,
    source="The singular value decomposition",
    about=[spectral(S.I), sigma(ANY, k)],
)
def norm_of_an_inverse() -> Parts:
    yield when(has(S, "invertible"), equal(spectral(S.I) * sigma(S, n), 1))


@theorem("Penrose's equations", A, source=_PENROSE, about=[pinv(A)])
def penrose() -> Parts:
    yield when(_penrose(A, pinv(A)))


@theorem("Penrose's equations", A, F, source=_PENROSE, backwards=True)
def only_pseudoinverse() -> Parts:
    yield when(_penrose(A, F), equal(pinv(A), F))


@theorem(
    "the pseudoinverse of a transpose",
    A,
    source="From `only_pseudoinverse`",
    about=[pinv(A), pinv(A.T)],
)
def transposed_pseudoinverse() -> Parts:
    yield when(equal(pinv(A.T), pinv(A).T))


@theorem(
    "the pseudoinverse at full rank",
    A,
    source="From `penrose` and `gram_of_full_rank`",
    about=[pinv(A)],
)
def one_sided_inverse() -> Parts:
    yield when(equal(A.rank(), m), equal(pinv(A) * A, identity(m)))
    yield when(equal(A.rank(), n), equal(A * pinv(A), identity(n)))


@theorem(
    "the pseudoinverse of a symmetric matrix",
    S,
    source="Mathlib: spectral_theorem; invert each eigenvalue that is not 0",
    about=[pinv(S)],
)
def symmetric_pseudoinverse() -> Parts:
    yield when(symmetric(S), symmetric(pinv(S)))
    yield when(has(S, "psd"), has(pinv(S), "psd"))


@theorem(
    "the pseudoinverse, by singular values",
    A,
    source="The singular value decomposition: invert each value that is not 0",
    about=[pinv(A), ANY.rank()],
)
def rank_by_the_pseudoinverse() -> Parts:
    yield when(equal((A * pinv(A)).trace(), A.rank()) & equal(pinv(A).rank(), A.rank()))


@theorem(
    "the pseudoinverse, by singular values",
    A,
    k,
    source="The singular value decomposition: invert each value that is not 0",
    about=[pinv(A), sigma(A, k)],
)
def norm_of_a_pseudoinverse() -> Parts:
    yield when(counts(k, n, m), equal(A.rank(), k), equal(spectral(pinv(A)) * sigma(A, k), 1))


@theorem(
    "an orthogonal projection",
    S,
    source="From `symmetric_norm`: its eigenvalues are 0 and 1",
    about=[spectral(S)],
)
def projection() -> Parts:
    yield when(symmetric(S), equal(S * S, S), spectral(S) <= 1)
