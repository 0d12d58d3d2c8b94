"""The library's theorems on norms, at the goal's sums and products."""

from collections.abc import Iterator
from itertools import accumulate, combinations, permutations

from theorycheck.kernel.normal.words import is_unit
from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.language.logic import outright
from theorycheck.language.terms import ONE, TWO, ZERO, NormKind, Op, Term
from theorycheck.library import norms
from theorycheck.prove.facts.goal_terms import Fact, GoalTerms, cited, derived

_MAX_NORMS = 8
_MAX_SPLITS = 12


def norms_in(goal_terms: GoalTerms) -> list[Term]:
    return goal_terms.find(Op.NORM)[:_MAX_NORMS]


def bare(term: Term) -> Term:
    return bare(term.args[0]) if term.op in (Op.NAMED, Op.GUARD, Op.NEG) else term


def _as_sums(matrix: Term) -> Iterator[Term]:
    """As typed; and AB - CD as (A - C)B + C(B - D), for any number of factors."""
    if matrix.op is not Op.ADD:
        return
    yield matrix
    if len(matrix.args) == 2 and matrix.args[1].op is Op.NEG:
        old, new = (_factors(bare(each)) for each in matrix.args[::-1])
        if matrix.args[0].op is not Op.NEG and [x.shape for x in old] == [x.shape for x in new]:
            changed = (k for k in range(len(old)) if old[k] is not new[k])
            steps = [build.mul(*old[:k], build.sub(new[k], old[k]), *new[k + 1 :]) for k in changed]
            yield from [build.add(*steps)] * (len(steps) > 1)


def _factors(term: Term) -> list[Term]:
    if term.op is Op.MATPOW and term.args[1] is TWO:
        return [term.args[0]] * 2
    return [x for each in term.args for x in _factors(each)] if term.op is Op.MATMUL else [term]


def triangle(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra, found = goal_terms.algebra, norms_in(goal_terms)
    for a, b, c in combinations(found, 3):
        if a.data == b.data == c.data and a.args[0].shape == b.args[0].shape == c.args[0].shape:
            u, v, w = (algebra.matrix(each.args[0]) for each in (a, b, c))
            entry, x, y, z = norms.triangle[a.data], Formula(a), Formula(b), Formula(c)
            for second, both in ((b.args[0], u + v), (build.neg(b.args[0]), u - v)):
                if not ((both + w).terms and (both - w).terms):
                    sides = (x <= y + z) & (y <= x + z) & (z <= x + y)
                    yield derived(entry.title, sides, entry.at(a.args[0], second))
    for whole in found:
        for inside in _as_sums(bare(whole.args[0])):
            entry, parts = (
                norms.triangle[whole.data],
                [build.norm(x, whole.data) for x in inside.args],
            )
            goal_terms.typed += parts
            steps = zip(accumulate(inside.args, build.add), inside.args[1:], strict=False)
            bound = Formula(whole) <= Formula(build.add(*parts))
            yield derived(entry.title, bound, (entry.at(*pair)[0] for pair in steps))
            if len(parts) == 2:
                yield from cited(entry, *inside.args, parts=[1])


def _factorisations(goal_terms: GoalTerms, matrix: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs whose product has the norms of the matrix."""
    words, inside = goal_terms.algebra.words, bare(matrix)
    if inside.op is Op.MATMUL:
        yield inside.args[0], inside.args[1]
    if single := goal_terms.algebra.matrix(matrix).single:
        word, scale = single[0], goal_terms.algebra.term(single[1])
        for cut in range(1, len(word)):
            yield build.mul(scale, words.product(word[:cut], ONE)), words.product(word[cut:], ONE)


def products(goal_terms: GoalTerms) -> Iterator[Fact]:
    has_spectral = any(term.data == "spectral" for term in norms_in(goal_terms))
    waiting = [term for term in norms_in(goal_terms) if term.data in norms.product]
    for whole in waiting:
        for left, right in _factorisations(goal_terms, whole.args[0]):
            if len(waiting) > _MAX_SPLITS:
                return
            by_entries = whole.data == "euclidean" and not has_spectral
            entry = (norms.product_by_entries if by_entries else norms.product)[whole.data]
            for fact in cited(entry, left, right, parts=[0] if right.is_vector else None):
                yield fact
                (bound,) = outright(fact.statement)
                factors = bound.args[1].args
                waiting += [each for each in factors if each not in waiting]
    for whole in norms_in(goal_terms):
        inside = bare(whole.args[0])
        if inside.op is Op.MATPOW and whole.data == "spectral":
            is_natural = goal_terms.algebra.is_natural(goal_terms.algebra.scalar(inside.args[1]))
            yield from cited(norms.power, *inside.args) if is_natural else ()
        if inside.op is Op.INVERSE and whole.data == "spectral":
            yield from cited(norms.inverse, *inside.args)
            if shift := goal_terms.algebra.matrix(inside.args[0]).terms.get(()):
                yield from cited(norms.neumann, *inside.args, goal_terms.algebra.term(shift))
        if inside.op is Op.MATMUL and whole.data == "row":
            yield from cited(norms.rows_of_a_product, *inside.args)


def comparisons(goal_terms: GoalTerms) -> Iterator[Fact]:
    kinds: list[NormKind] = ["euclidean"]
    kinds += dict.fromkeys(term.data for term in norms_in(goal_terms) if term.data != "euclidean")
    kinds += ["spectral"] if "row" in kinds and "spectral" not in kinds else []
    matrices = list(dict.fromkeys(term.args[0] for term in norms_in(goal_terms)))
    for matrix in matrices[:4]:
        for pair in filter(norms.equivalence.__contains__, permutations(kinds, 2)):
            yield from cited(norms.equivalence[pair], matrix)


def duals(goal_terms: GoalTerms) -> Iterator[Fact]:
    """Hölder's inequality for each norm that has a dual, against the other arguments of norms."""
    found = norms_in(goal_terms)
    for term in (each for each in found if each.data in norms.DUALS):
        others = sorted(found, key=lambda other: other.data != norms.DUALS[term.data])
        alike = [other.args[0] for other in others if other.args[0].shape == term.args[0].shape]
        for v in alike[:3]:
            if goal_terms.has_atoms_of(build.inner(term.args[0], v)):
                yield from cited(norms.hoelder[term.data], term.args[0], v)


def entries(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra = goal_terms.algebra
    letters = (
        algebra.words.plain(x) for a in goal_terms.atoms for x in algebra.words.of_atom.get(a, ())
    )
    indices = [letter.args[1] for letter in dict.fromkeys(letters) if is_unit(letter)]
    for whole in norms_in(goal_terms):
        for i in indices:
            if whole.data == "row":
                yield from cited(norms.row, whole.args[0], i)
            for j in [ZERO] if whole.args[0].is_vector else indices:
                if goal_terms.has_atoms_of(build.entry(whole.args[0], i, j)):
                    yield from cited(norms.entry[whole.data], whole.args[0], i, j)


def other_products(goal_terms: GoalTerms) -> Iterator[Fact]:
    for whole in norms_in(goal_terms):
        inside = bare(whole.args[0])
        parts = [bare(part) for part in inside.args]
        if inside.op is Op.MATMUL and whole.data == "nuclear":
            yield from cited(norms.product_by_entries["nuclear"], *parts)
        if inside.op is Op.HADAMARD and whole.data in norms.hadamard:
            for pair in permutations(parts):
                yield from cited(norms.hadamard[whole.data], *pair)
        are_inverses = [part.op for part in parts] == [Op.INVERSE] * 2
        if (
            are_inverses
            and whole.data in norms.change_of_inverse
            and inside.op is Op.ADD
            and inside is build.sub(*parts)
        ):
            yield from cited(norms.change_of_inverse[whole.data], *(x.args[0] for x in parts))
