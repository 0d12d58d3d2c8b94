"""Ranks, eigenvalues, singular values and determinants."""

from collections.abc import Iterator
from itertools import permutations

from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import Op
from theorycheck.prove.facts.norms import bare, norm, norms_in
from theorycheck.prove.facts.scene import Fact, Scene, equal, fact


def ranks(scene: Scene) -> Iterator[Fact]:
    for term in scene.find(Op.RANK):
        y, inside = Formula(term), bare(term.args[0])
        parts = [Formula(build.rank(part)) for part in inside.args if part.is_matrix]
        if inside.op is Op.ADD:
            yield fact("the rank of a sum", y <= Formula(build.add(*(part.term for part in parts))))
        if inside.op is Op.MATMUL:
            left, right = inside.args
            yield fact("the rank of a product", (y <= parts[0]) & (y <= parts[1]))
            yield fact("Sylvester's inequality", y >= parts[0] + parts[1] - Formula(left.columns))
            if left.rows is right.columns and scene.algebra.is_zero(
                build.sub(build.transpose(left), right)
            ):
                yield fact("the rank of a Gram matrix", equal(y, parts[0]))


def extremes(scene: Scene) -> Iterator[Fact]:
    """Norms and singular values by way of eigenvalues."""

    def extreme(matrix: Formula, end: str) -> Formula:
        return Formula(build.eigenvalue(matrix.term, end))

    for term in norms_in(scene):
        y, a, is_square = (
            Formula(term),
            Formula(term.args[0]),
            term.args[0].rows is term.args[0].columns,
        )
        if term.data == "spectral" and scene.find(Op.EIGENVALUE):
            yield from (
                fact("the operator norm", equal(y**2, extreme(g, "max")))
                for g in (a.T * a, a * a.T)
            )
            if is_square and scene.algebra.knows(build.has_property(a.term, "symmetric")):
                largest = build.maximum(extreme(a, "max").term, (-extreme(a, "min")).term)
                yield fact("the operator norm", equal(y, Formula(largest)))
        if term.data == "nuclear" and is_square:
            yield fact("the nuclear norm", abs(a.trace()) <= y)
            yield fact(
                "the nuclear norm", Formula(build.has_property(a.term, "psd")), equal(a.trace(), y)
            )
    for term in scene.find(Op.SINGULAR_VALUE):
        y, (a, k) = Formula(term), map(Formula, term.args)
        rows, columns = Formula(a.term.rows), Formula(a.term.columns)
        if scene.algebra.is_integer(scene.algebra.scalar(k.term)):
            inside = k >= 1, k <= rows, k <= columns
            yield fact("singular values", *inside, y <= norm(a.term, "spectral"))
            yield fact(
                "singular values", *inside, equal(k, columns), equal(y**2, extreme(a.T * a, "min"))
            )


def perturbations(scene: Scene) -> Iterator[Fact]:
    """How extreme eigenvalues and determinants change with the matrix."""
    for first, second in permutations(scene.find(Op.EIGENVALUE)[:4], 2):
        (a,), (b,) = first.args, second.args
        if first.data == second.data != "min_positive" and a.shape == b.shape:
            both = [Formula(build.has_property(each, "symmetric")) for each in (a, b)]
            change, difference = Formula(first) - Formula(second), build.sub(a, b)
            top = Formula(build.eigenvalue(difference, "max"))
            yield fact("Weyl's inequality", *both, change <= top)
            yield fact("Weyl's inequality", *both, change <= norm(difference, "spectral"))
    for first, second in permutations(scene.find(Op.DET)[:4], 2):
        (a,), (b,) = first.args, second.args
        if a.shape == b.shape:
            difference = build.sub(a, b)
            both = [Formula(build.has_property(each, "psd")) for each in (b, difference)]
            bound = Formula(second) + Formula(build.det(difference))
            yield fact("Minkowski's determinant inequality", *both, Formula(first) >= bound)


def determinants(scene: Scene) -> Iterator[Fact]:
    for term in scene.find(Op.DET):
        y, a, n = Formula(term), Formula(term.args[0]), Formula(term.args[0].rows)
        excess = a - Formula(build.identity(n.term))
        psd, above = (Formula(build.has_property(each.term, "psd")) for each in (a, excess))
        yield fact("AM-GM for the eigenvalues", psd, y <= (a.trace() / n) ** n)
        yield fact("the product of the eigenvalues", above, y >= 1 + excess.trace())
