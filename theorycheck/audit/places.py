"""The parts of a conclusion that the audit may change, each with a way to put it back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from theorycheck.language.terms import Op, Term

_ASSERTIONS = (Op.LE, Op.LT, Op.EQ, Op.LESSSIM, Op.PROPERTY)
_OPAQUE = (Op.NAMED, Op.QUANTITY, Op.ORACLE, Op.ITERATE, Op.PIECEWISE, Op.MATRIX, Op.WORST)
_INDEXED = (Op.ENTRY, Op.ROW, Op.COLUMN, Op.SINGULAR_VALUE, Op.SUM, Op.PRODUCT)
_MONOTONE = (Op.ADD, Op.MUL, Op.MAX, Op.MIN, Op.SUM, Op.MAX_OVER, Op.MIN_OVER, Op.EXPECTATION)


@dataclass(frozen=True)
class Place:
    """A subterm. `rebuilt(new)` is the whole term with `new` in its stead.

    `slack` guesses how the claim moves when the subterm grows: 1 weaker, -1 stronger, 0 unknown.
    It only chooses which variants are tried.
    """

    term: Term
    rebuilt: Callable[[Term], Term]
    slack: int = 0

    def child(self, position: int, slack: int = 0) -> "Place":
        args = self.term.args

        def rebuilt(new: Term) -> Term:
            return self.rebuilt(self.term.with_args(*args[:position], new, *args[position + 1 :]))

        return Place(args[position], rebuilt, slack)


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
        elif op in (Op.WHP, Op.WORST, Op.FOR_ALL, Op.NAMED):
            yield from visit(place.child(0))

    return list(visit(Place(conclusion, lambda whole: whole)))


def typed_parts(assertion: Place) -> Iterator[Place]:
    """Every subterm that the reader sees in the relation, its larger side first."""

    def visit(place: Place) -> Iterator[Place]:
        yield place
        term = place.term
        if term.op in _OPAQUE or term.is_statement:
            return
        # Exponents are changed as a whole, and an index has no other value that makes sense.
        count = 1 if term.op in (*_INDEXED, Op.POW, Op.MATPOW) else len(term.args)
        for position in range(count):
            yield from visit(place.child(position, place.slack * _direction(term, position)))

    is_ordered = assertion.term.op in (Op.LE, Op.LT, Op.LESSSIM)
    for position in reversed(range(len(assertion.term.args))):
        yield from visit(assertion.child(position, is_ordered * (1 if position else -1)))


def _direction(term: Term, position: int) -> int:
    if term.op is Op.NEG or (term.op is Op.DIV and position == 1):
        return -1
    rises = term.op is Op.APPLY and term.data in ("exp", "log", "sqrt")
    return int(rises or term.op in (*_MONOTONE, Op.DIV, Op.POW))
