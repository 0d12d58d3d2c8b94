"""The terms in which a theorem's patterns are looked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.algebra import Algebra
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.words import Matrix
from theorycheck.language import build, build_matrices, evident
from theorycheck.language.terms import ONE, TWO, Op, Term, unnamed, walk

_TOPICS = frozenset(
    {Op.NTH_EIGENVALUE, Op.SINGULAR_VALUE, Op.LEADING_VECTORS, Op.PSEUDOINVERSE, Op.P_NORM}
    | {Op.MATRIX_FUNCTION, Op.BLOCKS, Op.KRONECKER, Op.RANK, Op.DET}
)
_INDEXED = (Op.NTH_EIGENVALUE, Op.SINGULAR_VALUE, Op.ENTRY)


@lru_cache(maxsize=1024)
def has_a_topic(statement: Term) -> bool:
    """Whether any of the theorems may be needed. Other goals pay only for this look."""
    return any(
        term.op in _TOPICS
        or (term.op is Op.NORM and term.data in ("sum", "nuclear"))
        or (term.op is Op.FOR_ALL and len(term.bound) == 2 and term.bound[0].data.integer)
        or (term.op is Op.MATPOW and not evident.is_integer(term.args[1]))
        or (term.op is Op.INVERSE and any(map(_is_outer_product, unnamed(term.args[0]).args)))
        for term in walk(statement)
    )


def _is_outer_product(term: Term) -> bool:
    return term.op is Op.MATMUL and term.args[0].columns is ONE


def have_a_topic(statements: Sequence[Term]) -> bool:
    """Two matrices with orthonormal columns are one too, for their angles; and a square one."""
    frames = {each for each in statements if each.op is Op.EQ and each.args[1].op is Op.IDENTITY}
    is_square = any(factors(each.args[0])[0].shape == each.args[1].shape for each in frames)
    return any(map(has_a_topic, statements)) or len(frames) > 1 or is_square


def calls_for_theorems(goal: Goal) -> bool:
    return have_a_topic(goal.terms) and any(term.is_matrix for term in walk(goal.conclusion))


def factors(term: Term) -> list[Term]:
    """Of a product of matrices. A scalar goes with the first."""
    if term.op is Op.MATMUL:
        return [*factors(term.args[0]), *factors(term.args[1])]
    if term.op in (Op.SCALE, Op.NEG, Op.DIV) and term.is_matrix:
        position = int(term.op is Op.SCALE)
        first, *rest = factors(term.args[position])
        args = (*term.args[:position], first, *term.args[position + 1 :])
        return [Term(term.op, args, shape=first.shape), *rest]
    return [term]


class Sight:
    """Grows by what the theorems that have been used speak of."""

    def __init__(self, algebra: Algebra, statements: Sequence[Term]) -> None:
        self.algebra = algebra
        self._terms: dict[Op, dict[Term, None]] = defaultdict(dict)
        self._letters: dict[Term, None] = {}
        self._has_p_norms = any(term.op is Op.P_NORM for term in walk(*statements))
        self.add(statements)
        self._matrices = [x for terms in self._terms.values() for x in terms if x.is_matrix]

    def like(self, pattern: Term) -> list[Term]:
        """A bare symbol stands for a matrix that is not made of others."""
        return list(self._letters if pattern.op is Op.SYMBOL else self._terms[pattern.op])

    def add(self, statements: Iterable[Term]) -> None:
        plain = list(map(unnamed, statements))
        outside = outside_binders(*plain)
        for term in outside:
            for view in (term, *self._views(term)):
                self._terms[view.op][view] = None
            self._letters |= dict.fromkeys(_letters(term))
        for term in walk(*plain):
            if term.op in _INDEXED and term.args[0] in outside:
                self._terms[term.op][term] = None

    def _views(self, term: Term) -> Iterator[Term]:
        """Other spellings of the term, and terms that come with it."""
        algebra, args = self.algebra, term.args
        match term.op:
            case Op.EIGENVALUE if term.data != "min_positive":
                place = ONE if term.data == "max" else args[0].rows
                yield build_matrices.nth_eigenvalue(args[0], place)
            case Op.NTH_EIGENVALUE if args[0].op is Op.ADD:
                atoms = algebra.ring.atoms_of(algebra.scalar(term))
                yield from (unnamed(each) for each in atoms if each.op is Op.NTH_EIGENVALUE)
            case Op.NORM if self._has_p_norms and term.data in ("sum", "euclidean"):
                if args[0].is_vector and build_matrices.counted_by(term) is None:
                    yield build_matrices.p_norm(args[0], ONE if term.data == "sum" else TWO)
            case Op.LEADING_VECTORS if term.data == "right":
                yield build_matrices.leading_vectors(args[0], term.columns, "left")
            case Op.COLUMN if (args[0].op, args[0].data) == (Op.LEADING_VECTORS, "right"):
                yield build.column(next(self._views(args[0])), args[1])
            case Op.MATMUL:
                yield from (build.mul(*pair) for pair in pairwise(factors(term)))
            case Op.SUM if term.is_scalar:
                yield from algebra.ring.atoms_of(algebra.scalar(term))

    def holds(self, matrix: Term) -> bool:
        """Whether it is a multiple of a matrix of the goal, or of some of that one's terms."""
        wanted = self.algebra.matrix(matrix)
        for other in (each for each in self._matrices if each.shape == matrix.shape):
            terms = self.algebra.matrix(other).terms
            shared = {word: terms[word] for word in wanted.terms if word in terms}
            if wanted.over(Matrix(wanted.rows, wanted.columns, shared)):
                return True
        return False


def _letters(term: Term) -> Iterator[Term]:
    plain = term.args[0] if term.op is Op.TRANSPOSE and term.rows is not ONE else term
    if term.is_matrix and (plain.op is Op.SYMBOL or term.op is Op.LEADING_VECTORS):
        yield term
    elif term.op is Op.BLOCKS:
        heights = build_matrices.partition(term)[0]
        yield from (build_matrices.embedding(heights, k) for k in range(len(heights)))
