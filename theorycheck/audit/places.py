"""The parts of a conclusion that the audit may change, each with a way to put it back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from theorycheck.language import oracles, outcomes
from theorycheck.language.terms import Op, Term

Role: TypeAlias = Literal["side", "summand", "factor", "exponent", "index", "argument", "other"]

_ASSERTIONS = (Op.LE, Op.LT, Op.EQ, Op.NE, Op.LESSSIM, Op.PROPERTY)
_MONOTONE = {Op.ADD, Op.MUL, Op.MAX, Op.MIN, Op.SUM, Op.MAX_OVER, Op.MIN_OVER, Op.EXPECTATION}
_MONOTONE |= {Op.MEAN, Op.SERIES, Op.INTEGRAL, Op.LIMIT}


def _all(roles: tuple[Role | None, ...], *ops: Op) -> dict[Op, tuple[Role | None, ...]]:
    return dict.fromkeys(ops, roles)


# The role of each argument; the last stands for all later ones. A kind that is not here is opaque.
_ROLES = {
    **_all(("side",), *_ASSERTIONS),
    **_all(("summand",), Op.ADD, Op.MAX, Op.MIN),
    **_all(("factor",), Op.NEG, Op.MUL, Op.DIV, Op.SCALE, Op.MATMUL, Op.HADAMARD, Op.KRONECKER),
    **_all(("other", "exponent"), Op.POW, Op.MATPOW, Op.P_NORM),
    **_all(("argument",), Op.APPLY, Op.MATRIX_FUNCTION),
    **_all(("other",), Op.TRANSPOSE, Op.INVERSE, Op.PSEUDOINVERSE, Op.DIAG, Op.VEC, Op.SCALAR),
    **_all(("other",), Op.TRACE, Op.DET, Op.RANK, Op.INNER, Op.NORM, Op.EIGENVALUE, Op.BINOMIAL),
    **_all(("other",), Op.MEAN, Op.EXPECTATION, Op.BLOCKS, Op.MATRIX),
    **_all(("other", "index"), Op.ENTRY, Op.ROW, Op.COLUMN, Op.SINGULAR_VALUE, Op.NTH_EIGENVALUE),
    **_all(("other", "index"), Op.SUM, Op.PRODUCT, Op.SERIES, Op.INTEGRAL),
    **_all(("other", None), Op.MAX_OVER, Op.MIN_OVER, Op.LIMIT, Op.GUARD),
    Op.ITERATE: (None, "index"),
}


@dataclass(frozen=True)
class Place:
    """A subterm. `rebuilt(new)` is the whole term with `new` in its stead.

    `slack` guesses how the claim moves when the subterm grows: 1 weaker, -1 stronger, 0 unknown.
    It only chooses which variants are tried.
    """

    term: Term
    rebuilt: Callable[[Term], Term]
    slack: int = 0
    depth: int = 0

    def child(self, position: int, slack: int = 0) -> "Place":
        args = self.term.args

        def rebuilt(new: Term) -> Term:
            return self.rebuilt(self.term.with_args(*args[:position], new, *args[position + 1 :]))

        return Place(args[position], rebuilt, slack, self.depth + 1)


def assertions_in(conclusion: Term) -> list[Place]:
    """The relations that the conclusion asserts, as opposed to those that it assumes."""

    def visit(place: Place) -> Iterator[Place]:
        op = place.term.op
        if op in _ASSERTIONS:
            yield place
        elif op in (Op.AND, Op.OR):
            for position in range(len(place.term.args)):
                yield from visit(place.child(position))
        elif op is Op.IMPLIES:
            yield from visit(place.child(1))
        elif op in (Op.WHP, Op.WORST, Op.FOR_ALL, Op.NAMED, Op.ALMOST_SURELY):
            yield from visit(place.child(0))

    return list(visit(Place(conclusion, lambda whole: whole)))


def typed_parts(assertion: Place) -> Iterator[Place]:
    """Every subterm that the reader sees in the relation, its larger side first."""

    def visit(place: Place) -> Iterator[Place]:
        yield place
        term = place.term
        if term.op in (Op.ORACLE, Op.PIECEWISE, Op.MATRIX) or term.is_statement:
            return
        # Exponents are changed as a whole, and an index has no other value that makes sense.
        for position, role in _arguments(term):
            if role not in ("exponent", "index"):
                yield from visit(place.child(position, place.slack * _direction(term, position)))

    is_ordered = assertion.term.op in (Op.LE, Op.LT, Op.LESSSIM)
    for position in reversed(range(len(assertion.term.args))):
        yield from visit(assertion.child(position, is_ordered * (1 if position else -1)))


def every_part(place: Place, role: Role = "other") -> Iterator[tuple[Place, Role]]:
    """With exponents, indices and the events of probabilities. An index is one part."""
    yield place, role
    for position, inner in _arguments(place.term) if role != "index" else ():
        yield from every_part(place.child(position), inner)


def _arguments(term: Term) -> Iterator[tuple[int, Role]]:
    roles = _ROLES.get(term.op, (None,))
    if term.op is Op.CALL:
        own: dict[str, tuple[Role]] = {"sequence": ("index",), "function": ("other",)}
        roles = (
            (None, "index", None) if outcomes.is_variable(term) else own.get(term.data.role, roles)
        )
    elif term.op is Op.ORACLE and not oracles.is_function(term):
        roles = ("other", None)
    elif outcomes.event_of(term) is not None:
        roles = (None, "other", None)
    elif term.op is Op.ENTRY and term.args[0].is_vector:
        roles = ("other", "index", None)
    for position, argument in enumerate(term.args):
        role = roles[min(position, len(roles) - 1)]
        if role is not None and not argument.is_infinite:
            yield position, role


def _direction(term: Term, position: int) -> int:
    if term.op is Op.NEG or (term.op is Op.DIV and position == 1):
        return -1
    rises = term.op is Op.APPLY and term.data in ("exp", "log", "sqrt")
    return int(rises or term.op in (*_MONOTONE, Op.DIV, Op.POW))
