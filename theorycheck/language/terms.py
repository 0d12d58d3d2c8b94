"""The tree that every statement becomes, and that every check and every printer reads.

A term never simplifies itself. Build terms with `build`, which checks shapes.
"""

from __future__ import annotations

import zlib
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from theorycheck.language.errors import ClaimError
from theorycheck.language.limits import MAX_NESTING


class Op(StrEnum):
    """The kinds of node. Each comment gives `(args)`, `data`, and where the node is defined.

    Each has a record in `nodes/`.
    """

    # Leaves
    NUMBER = auto()  # data: Fraction
    CONSTANT = auto()  # data: "pi", "e", or "oo", which is no number: see `_check_infinity`
    SYMBOL = auto()  # data: Variable
    IDENTITY = auto()
    ZEROS = auto()
    ONES = auto()
    DATA = auto()  # data: Data, with `array` (floats) and `exact` (rows of Fractions)
    MATRIX = auto()  # (*scalar entries, row by row)

    # Scalars or matrices
    ADD = auto()  # (*terms of one shape); a - b is ADD(a, NEG(b))
    NEG = auto()  # (a)
    DIV = auto()  # (a, scalar b), for b != 0
    PIECEWISE = auto()  # (value, condition, value, condition, ...); the first true one is taken
    NAMED = auto()  # (value, *shown); data: Label. Means `value`; the rest is only printed
    GUARD = auto()  # (value, condition): `value`, undefined where the condition fails. data: see
    # `calculus.derivatives`

    # Scalars
    MUL = auto()  # (*scalars)
    POW = auto()  # (b, e), for b > 0, or b = 0 and e >= 0 (0**0 is 1), or b < 0 and integer e
    APPLY = auto()  # (scalar); data: a key of functions.FUNCTIONS
    MAX = auto()  # (*scalars)
    MIN = auto()  # (*scalars)
    BINOMIAL = auto()  # (n, k), for integers and n >= 0; 0 unless 0 <= k <= n

    # Matrices; a vector is a matrix with one column
    SCALE = auto()  # (scalar, matrix)
    MATMUL = auto()  # (left, right)
    MATPOW = auto()  # (A, e): A invertible if e < 0, A psd unless e is an integer; A**0 is I
    TRANSPOSE = auto()  # (A)
    INVERSE = auto()  # (A), for invertible A
    HADAMARD = auto()  # (A, B)
    DIAG = auto()  # (vector) -> the diagonal matrix
    ROW = auto()  # (A, i) -> 1 x columns; indices start at 0 and are undefined out of range
    COLUMN = auto()  # (A, j) -> rows x 1
    MAP = auto()  # bound (z); (scalar body, A): the body at each entry z of A
    BLOCKS = auto()  # (*blocks, row by row); data: how many there are in a row
    KRONECKER = auto()  # (A, B)
    VEC = auto()  # (A): its columns, one below the other
    PSEUDOINVERSE = auto()  # (A)
    MATRIX_FUNCTION = auto()  # (A); data: "exp", or "log" for positive definite A
    LEADING_VECTORS = auto()  # (A); data: "eigen" (for symmetric A), "left" or "right". Orthonormal
    # vectors for the largest values, one in each column: some choice for each A and each number

    # Scalars from matrices
    SCALAR = auto()  # (1 x 1 matrix)
    ENTRY = auto()  # (A, i, j)
    TRACE = auto()  # (A)
    DET = auto()  # (A)
    RANK = auto()  # (A)
    INNER = auto()  # (A, B): the sum of the entrywise products
    NORM = auto()  # (A); data: NormKind
    EIGENVALUE = auto()  # (A), for symmetric A; data: "min", "max", "min_positive" (if any is)
    NTH_EIGENVALUE = auto()  # (A, k): the k-th largest, for symmetric A and 1 <= k <= rows
    P_NORM = auto()  # (A, p): that of the entries, for p >= 1
    SINGULAR_VALUE = auto()  # (A, k): the k-th largest, for 1 <= k <= min(rows, columns)

    # Binders: bound (k); (body, low, high), both ends included
    SUM = auto()  # scalar or matrix body; integer ends; 0 when high < low
    PRODUCT = auto()  # scalar body; 1 when high < low
    MAX_OVER = auto()  # the supremum, over integers if k is one; undefined if empty or infinite
    MIN_OVER = auto()

    # Infinite processes, of a scalar or matrix body; build them with `limiting`. Each is defined
    # where its body is (see ALMOST_ALL) and it converges
    INTEGRAL = auto()  # bound (x); (body, low, high). The ends may be -oo and oo, or exchanged
    SERIES = auto()  # bound (k); (body, low): the sum from an integer to oo
    LIMIT = auto()  # bound (x); (body, point); data: its side. Of a sequence if x is an integer
    # Two statements about such a node, with its bound and its ends; data: its (op, data)
    CONVERGES = auto()  # (body, *ends): it exists, with the body read as total
    ALMOST_ALL = auto()  # (statement, *ends): for all x close enough, or all but finitely many

    # Iterations; read them with `iteration.Recursion.of`
    RECURSION = auto()  # bound (k, *states); (*starts, *updates); data: the states' LaTeX names
    ITERATE = auto()  # (recursion, t), for integer t >= 0; data: which state

    # Statements. AND, OR and IMPLIES read left to right: once they are settled, the rest may be
    # undefined. A point where a hypothesis is undefined does not meet that hypothesis.
    TRUE = auto()
    LE = auto()  # (small, large), scalars; data: True if it was typed as large >= small
    LT = auto()  # the same
    EQ = auto()  # (a, b) of one shape
    NE = auto()  # the same
    PROPERTY = auto()  # (A); data: MatrixProperty
    AND = auto()
    OR = auto()
    NOT = auto()
    IMPLIES = auto()  # (premise, conclusion)
    EXISTS = auto()  # bound (*variables); (body). Each variable keeps its declared domain
    FOR_ALL = auto()  # the same

    # Unknown maps
    CALL = auto()  # (*arguments); data: Unknown. A sequence is defined at 0, 1, 2, ...
    LAMBDA = auto()  # bound (*parameters); (body): what `substitute` puts in an unknown's place

    # Chance: bound (ω), an outcome; build them with `outcomes`
    MEAN = auto()  # (value), for an integrable one. A probability is the mean of an indicator
    CONDITIONAL = auto()  # (value, *given, *what those equal), for an integrable value
    FUNCTIONAL = auto()  # (*values); data: "psi1", "psi2", "kl" or "total_variation", if finite
    FINITE = auto()  # (*values): that FUNCTIONAL is finite; without data, the value is integrable
    ALMOST_SURELY = auto()  # (statement)
    INDEPENDENT = auto()  # bound (ω, i); (value, which i count, ...); data: how many count as one
    HAS_LAW = auto()  # (value, *parameters); data: a key of laws.LAWS
    SAME_LAW = auto()  # (value, value)

    # Random models; `chance` defines their args and data
    QUANTITY = auto()  # a sampled or measured value
    EXPECTATION = auto()
    WORST = auto()  # the extreme of a quantity over a region, found anew in each draw
    WHP = auto()
    LESSSIM = auto()

    # Optimization
    ORACLE = auto()  # an unknown function or operator, or what is asked of it: see `oracles`
    ARGMIN = auto()  # bound (x); (objective, condition): any minimiser, where there is one


RELATIONS = (Op.LE, Op.LT, Op.EQ, Op.NE)
CONNECTIVES = (Op.AND, Op.OR, Op.NOT, Op.IMPLIES)
QUANTIFIERS = (Op.EXISTS, Op.FOR_ALL)
RANGES = (Op.SUM, Op.PRODUCT, Op.MAX_OVER, Op.MIN_OVER)
# Linear in each argument.
MULTILINEAR = (Op.MUL, Op.SCALE, Op.MATMUL, Op.HADAMARD, Op.KRONECKER, Op.INNER)

Sign: TypeAlias = Literal["positive", "nonnegative", "negative", "nonpositive", "nonzero"]
# "euclidean" is the 2-norm of a vector and the Frobenius norm of a matrix; "sum" and "max" are
# entrywise; "row" is the largest 2-norm of a row.
NormKind: TypeAlias = Literal["euclidean", "spectral", "nuclear", "sum", "max", "row"]
# "psd" and "positive_definite" include symmetry; "orthogonal" is square.
MatrixProperty: TypeAlias = Literal[
    "symmetric", "psd", "positive_definite", "orthogonal", "invertible", "diagonal"
]
# () for a scalar, (rows, columns) for a matrix, None for a statement or a recursion.
Shape: TypeAlias = "tuple[Term, ...] | None"


@dataclass(frozen=True)
class Variable:
    """A real symbol and its domain. `tag` is 0 for an author's free symbol."""

    name: str
    integer: bool = False
    sign: Sign | None = None
    tag: int = 0


@dataclass(frozen=True)
class Unknown:
    """A symbol for every map of its role. `integer` and `sign` hold of each value.

    `outcomes` describes the roles after the first two.
    """

    name: str
    role: Literal["sequence", "function", "variable", "stream", "family", "answer", "constant"]
    integer: bool = False
    sign: Sign | None = None


class Term:
    """An immutable node. Equal terms are one object, so `is` compares them.

    The hash depends on the structure alone (on `repr(data)`), so that sets and dictionaries of
    terms have one order in every process.
    """

    __slots__ = (
        "__weakref__", "_hash", "args", "bound", "data", "depth", "free", "is_infinite", "op",
        "shape",
    )  # fmt: skip
    _interned: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()

    op: Op
    args: tuple[Term, ...]
    data: Any
    shape: Shape
    bound: tuple[Term, ...]
    free: frozenset[Term]  # the free symbols, those in shapes included
    depth: int
    is_infinite: bool  # oo or -oo
    _hash: int

    def __new__(
        cls,
        op: Op,
        args: tuple[Term, ...] = (),
        data: Hashable = None,
        shape: Shape = (),
        bound: tuple[Term, ...] = (),
    ) -> Term:
        key = (op, args, data, shape, bound)
        if (known := cls._interned.get(key)) is not None:
            return known
        term = super().__new__(cls)
        term.op, term.args, term.data, term.shape, term.bound = key
        term.is_infinite = op is Op.CONSTANT and data == "oo"
        if any(arg.is_infinite for arg in args):
            _check_infinity(op, args)
            term.is_infinite = op is Op.NEG
        term.depth = 1 + max((arg.depth for arg in args), default=0)
        if term.depth > MAX_NESTING:
            raise ClaimError(
                f"The expression is nested more than {MAX_NESTING} deep.",
                "Write a recursion with iterate(...), and a long sum with Sum(...).",
            )
        label = hash(data) if op is Op.NUMBER else zlib.crc32(repr(data).encode())
        term._hash = hash((zlib.crc32(op.encode()), label, args, shape or (), bound))
        parts = (*args, *(shape or ()), *bound)
        term.free = frozenset().union(*(part.free for part in parts)).difference(bound)
        if op is Op.SYMBOL:
            term.free |= {term}
        cls._interned[key] = term
        return term

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data, self.shape, self.bound)

    def __repr__(self) -> str:
        if self.op is Op.SYMBOL:
            return str(self.data.name)
        if self.op is Op.NUMBER:
            return str(self.data)
        data = () if self.data is None else (self.data,)
        return f"{self.op}({', '.join(map(repr, (*data, *self.bound, *self.args)))})"

    @property
    def is_scalar(self) -> bool:
        return self.shape == ()

    @property
    def is_matrix(self) -> bool:
        return bool(self.shape)

    @property
    def is_vector(self) -> bool:
        return self.is_matrix and self.columns is ONE

    @property
    def is_statement(self) -> bool:
        return self.shape is None

    @property
    def is_zero(self) -> bool:
        """Whether it is written as 0, or as the zero matrix."""
        return self is ZERO or self.op is Op.ZEROS

    @property
    def rows(self) -> Term:
        assert self.shape
        return self.shape[0]

    @property
    def columns(self) -> Term:
        assert self.shape
        return self.shape[1]

    @property
    def operands(self) -> tuple[Term, ...]:
        """The arguments that bear on the value."""
        return self.args[:1] if self.op is Op.NAMED else self.args

    def with_args(self, *args: Term) -> Term:
        """The same node over other arguments of the same shapes."""
        if args == self.args:  # most rewrites leave most nodes alone, and hashing a number is slow
            return self
        return Term(self.op, args, self.data, self.shape, self.bound)


def _check_infinity(op: Op, args: tuple[Term, ...]) -> None:
    """Infinity marks a range as endless. No other node can hold it, and no symbol stand for it."""
    if op in (Op.MAX_OVER, Op.MIN_OVER):
        body, low, high = args
        if not (body.is_infinite or low is INFINITY or (high.is_infinite and high is not INFINITY)):
            return
    elif op in (Op.INTEGRAL, Op.LIMIT, Op.CONVERGES, Op.ALMOST_ALL):
        if not args[0].is_infinite:
            return
    elif op is Op.NEG and args[0] is INFINITY:
        return
    raise _not_a_number()


def _not_a_number() -> ClaimError:
    return ClaimError(
        "Infinity is allowed only as the end of a range, or as the point of a limit.",
        "Every value is finite. To say that a positive f grows without bound, write "
        "Limit(1 / f, x, oo) == 0.",
    )


ZERO = Term(Op.NUMBER, data=Fraction(0))
ONE = Term(Op.NUMBER, data=Fraction(1))
TWO = Term(Op.NUMBER, data=Fraction(2))
TRUE = Term(Op.TRUE, shape=None)
PI = Term(Op.CONSTANT, data="pi")
INFINITY = Term(Op.CONSTANT, data="oo")


def walk(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, operands before the terms that use them."""
    seen: set[Term] = set()
    path: list[Term] = []
    waiting = [iter(roots)]  # nested generators would pass each term up through every level
    while waiting:
        for term in waiting[-1]:
            if term not in seen:
                seen.add(term)
                path.append(term)
                waiting.append(iter(term.operands))
                break
        else:
            waiting.pop()
            if path:
                yield path.pop()


def free_symbols(*roots: Term) -> tuple[Term, ...]:
    """The free symbols, in order of name."""
    found = frozenset().union(*(root.free for root in roots))
    return tuple(sorted(found, key=lambda symbol: (symbol.data.name, symbol.data.tag)))


def fresh(like: Term, *avoid: Term) -> Term:
    """A symbol with the name, shape and domain of `like` that is free in none of `avoid`."""
    taken = {s.data.tag for term in avoid for s in term.free if s.data.name == like.data.name}
    tag = min(set(range(1, len(taken) + 2)) - taken)
    return Term(Op.SYMBOL, data=replace(like.data, tag=tag), shape=like.shape)


def head(call: Term) -> Term:
    """The unknown map of a CALL, as a key for `substitute`."""
    return Term(Op.CALL, data=call.data)


def substitute(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Replace subterms, usually symbols, all at once. Bound variables are never captured.

    A `head` is replaced by a LAMBDA, which is applied to the arguments of each call.
    """
    if any(new.is_infinite for new in changes.values()):
        raise _not_a_number()
    done = dict(changes)
    only_symbols = all(old.op is Op.SYMBOL for old in changes)

    def visit(node: Term) -> Term:
        if node in done:
            return done[node]
        if only_symbols and node.free.isdisjoint(changes):
            return node
        shape = node.shape and tuple(map(visit, node.shape))
        if node.bound:
            inner = {old: new for old, new in changes.items() if old.free.isdisjoint(node.bound)}
            bound: list[Term] = []
            for old in node.bound:
                new = Term(Op.SYMBOL, (), old.data, old.shape and tuple(map(visit, old.shape)))
                # Two matrices of one name become one symbol once their sizes are made equal.
                others = (node, *bound, *inner.values())
                if any(new.data == symbol.data for other in others for symbol in other.free):
                    new = fresh(new, *node.bound, *others)
                bound.append(new)
            inner |= {o: n for o, n in zip(node.bound, bound, strict=True) if o is not n}
            args = tuple(substitute(arg, inner) for arg in node.args)
            done[node] = Term(node.op, args, node.data, shape, tuple(bound))
        elif node.op is Op.CALL and (formula := changes.get(head(node))) is not None:
            values = dict(zip(formula.bound, map(visit, node.args), strict=True))
            done[node] = substitute(formula.args[0], values)
        elif shape == node.shape:
            done[node] = node.with_args(*map(visit, node.args))
        else:
            done[node] = Term(node.op, tuple(map(visit, node.args)), node.data, shape)
        return done[node]

    return visit(term)


@lru_cache(maxsize=1024)
def unnamed(term: Term) -> Term:
    """The term with every name replaced by what it stands for."""
    done: dict[Term, Term] = {}
    for node in walk(term):
        operands = [done[operand] for operand in node.operands]
        done[node] = operands[0] if node.op is Op.NAMED else node.with_args(*operands)
    return done[term]
