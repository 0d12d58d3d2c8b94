"""Norms and extreme eigenvalues of sums and products."""

from collections.abc import Iterator
from itertools import combinations, permutations

from theorycheck.language import build
from theorycheck.language.formula import Formula
from theorycheck.language.terms import ONE, NormKind, Op, Term
from theorycheck.prove.facts.scene import Fact, Scene, constant, equal, fact
from theorycheck.prove.normal.words import is_unit

_MAX_NORMS = 8
_MAX_SPLITS = 12


def _norm(matrix: Term, kind: NormKind = "euclidean") -> Formula:
    return Formula(build.norm(matrix, kind))


def _norms(scene: Scene) -> list[Term]:
    return scene.find(Op.NORM)[:_MAX_NORMS]


def _bare(term: Term) -> Term:
    return _bare(term.args[0]) if term.op in (Op.NAMED, Op.GUARD, Op.NEG) else term


def triangle(scene: Scene) -> Iterator[Fact]:
    name, algebra, norms = "the triangle inequality", scene.algebra, _norms(scene)
    for a, b, c in combinations(norms, 3):
        if a.data == b.data == c.data and a.args[0].shape == b.args[0].shape == c.args[0].shape:
            u, v, w = (algebra.matrix(each.args[0]) for each in (a, b, c))
            if any(not m.terms for m in (u + v + w, u + v - w, u - v + w, u - v - w)):
                x, y, z = Formula(a), Formula(b), Formula(c)
                yield fact(name, (x <= y + z) & (y <= x + z) & (z <= x + y))
    for whole in norms:
        if (inside := _bare(whole.args[0])).op is Op.ADD:
            parts = [_norm(part, whole.data).term for part in inside.args]
            scene.typed += parts
            yield fact(name, Formula(whole) <= Formula(build.add(*parts)))
            if len(parts) == 2:
                yield fact(name, abs(Formula(parts[0]) - Formula(parts[1])) <= Formula(whole))


def _factorisations(scene: Scene, matrix: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs whose product has the norms of the matrix."""
    words, inside = scene.algebra.words, _bare(matrix)
    if inside.op is Op.MATMUL:
        yield inside.args[0], inside.args[1]
    if single := scene.algebra.matrix(matrix).single:
        word, scale = single[0], scene.algebra.term(single[1])
        for cut in range(1, len(word)):
            yield build.mul(scale, words.product(word[:cut], ONE)), words.product(word[cut:], ONE)


def products(scene: Scene) -> Iterator[Fact]:
    name, present = "the norm of a product", {term.data for term in _norms(scene)}
    waiting = [term for term in _norms(scene) if term.data in ("euclidean", "spectral", "nuclear")]
    for whole in waiting:
        for left, right in _factorisations(scene, whole.args[0]):
            if len(waiting) > _MAX_SPLITS:
                return
            pairs = [(_norm(left, "spectral"), _norm(right, whole.data))]
            pairs += [(_norm(left, whole.data), _norm(right, "spectral"))]
            if "spectral" not in present:
                pairs = [(_norm(left), _norm(right))] if whole.data == "euclidean" else pairs
            for first, second in pairs[: 1 if right.is_vector else 2]:
                yield fact(name, Formula(whole) <= first * second)
                waiting += [each.term for each in (first, second) if each.term not in waiting]
    for whole in _norms(scene):
        inside = _bare(whole.args[0])
        if inside.op is Op.MATPOW and whole.data == "spectral":
            base, exponent = inside.args
            if scene.algebra.is_natural(scene.algebra.scalar(exponent)):
                yield fact(name, Formula(whole) <= _norm(base, "spectral") ** Formula(exponent))
        if inside.op is Op.INVERSE and whole.data == "spectral":
            invertible = Formula(build.has_property(inside.args[0], "invertible"))
            yield fact(name, invertible, Formula(whole) * _norm(inside.args[0], "spectral") >= 1)
            normal = scene.algebra.matrix(inside.args[0])
            if shift := normal.terms.get(()):  # for R = (cI + N)⁻¹, cR = I - NR
                c = Formula(scene.algebra.term(shift))
                rest = Formula(inside.args[0]) - c * Formula(build.identity(inside.rows))
                bound = 1 + _norm(rest.term, "spectral") * Formula(whole)
                yield fact("the Neumann series", invertible, abs(c) * Formula(whole) <= bound)
        if inside.op is Op.MATMUL and whole.data == "row":
            left, right = inside.args
            yield fact(name, Formula(whole) <= _norm(left, "row") * _norm(right, "spectral"))


def _between(matrix: Term, small: NormKind, large: NormKind) -> Formula | None:
    """The c with |M|_small <= |M|_large <= sqrt(c) |M|_small, if the norms are so ordered."""
    rows, columns = Formula(matrix.rows), Formula(matrix.columns)
    rank = Formula(build.rank(matrix))
    squares: dict[tuple[NormKind, NormKind], Formula] = {
        ("max", "euclidean"): rows * columns,
        ("max", "sum"): (rows * columns) ** 2,
        ("max", "spectral"): rows * columns,
        ("max", "row"): columns,
        ("row", "spectral"): rows,
        ("row", "euclidean"): rows,
        ("euclidean", "sum"): rows * columns,
        ("spectral", "euclidean"): rank,
        ("spectral", "nuclear"): rank**2,
        ("euclidean", "nuclear"): rank,
    }
    return squares.get((small, large))


def comparisons(scene: Scene) -> Iterator[Fact]:
    name, algebra = "equivalence of norms", scene.algebra
    kinds = list(dict.fromkeys(("euclidean", *(term.data for term in _norms(scene)))))
    kinds += ["spectral"] if "row" in kinds and "spectral" not in kinds else []
    matrices = list(dict.fromkeys(term.args[0] for term in _norms(scene)))
    for matrix in matrices[:4]:
        for small, large in permutations(kinds, 2):
            if (factor := _between(matrix, small, large)) is not None:
                a, b = _norm(matrix, small), _norm(matrix, large)
                yield fact(name, (a <= b) & (b**2 <= factor * a**2))
    for dual in (("sum", "max"), ("nuclear", "spectral")):
        if set(dual) & set(kinds):
            for u, v in (*permutations(matrices[:4], 2), *((m, m) for m in matrices[:4])):
                if u.shape == v.shape:
                    bound = _norm(u, dual[0]) * _norm(v, dual[1])
                    yield fact("Hölder's inequality", abs(Formula(build.inner(u, v))) <= bound)
    letters = (
        algebra.words.plain(x) for a in scene.atoms for x in algebra.words.of_atom.get(a, ())
    )
    indices = [letter.args[1] for letter in dict.fromkeys(letters) if is_unit(letter)]
    for whole in _norms(scene):
        for i in indices:
            if whole.data == "row":
                yield fact("a row", _norm(build.row(whole.args[0], i)) <= Formula(whole))
            for j in [constant(0).term] if whole.args[0].is_vector else indices:
                yield fact(
                    "an entry", abs(Formula(build.entry(whole.args[0], i, j))) <= Formula(whole)
                )


def ranks(scene: Scene) -> Iterator[Fact]:
    for term in scene.find(Op.RANK):
        y, inside = Formula(term), _bare(term.args[0])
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


def spectra(scene: Scene) -> Iterator[Fact]:
    """Norms and singular values by way of eigenvalues."""

    def extreme(matrix: Formula, end: str) -> Formula:
        return Formula(build.eigenvalue(matrix.term, end))

    for term in _norms(scene):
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
            yield fact("singular values", *inside, y <= _norm(a.term, "spectral"))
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
            yield fact("Weyl's inequality", *both, change <= _norm(difference, "spectral"))
    for first, second in permutations(scene.find(Op.DET)[:4], 2):
        (a,), (b,) = first.args, second.args
        if a.shape == b.shape:
            difference = build.sub(a, b)
            both = [Formula(build.has_property(each, "psd")) for each in (b, difference)]
            bound = Formula(second) + Formula(build.det(difference))
            yield fact("Minkowski's determinant inequality", *both, Formula(first) >= bound)
