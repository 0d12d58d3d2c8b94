"""A ball around the supremum of a function over an interval, by branch and bound."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from flint import fmpq

from theorycheck.evaluate.algebraic import ball
from theorycheck.evaluate.errors import OutOfReach, Undecided, Undefined
from theorycheck.evaluate.structure import CONCAVE, CONVEX, curves
from theorycheck.evaluate.walker import Value
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.definedness import is_infinite
from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import ONE, Term

if TYPE_CHECKING:
    from theorycheck.evaluate.rigorous import Rigorous

_DOUBLINGS = 200
_MAX_SPLITS = 400


def supremum(outer: Rigorous, term: Term, sign: int) -> Value:
    """That of `sign` times the body. It is exact if every piece is monotone or ruled out."""
    slope = _slope(term)

    def height(point: Value) -> Value:
        return outer.body(term, point) * fmpq(sign)

    def ceiling(low: Value, high: Value) -> Value:
        """An upper bound on a piece: None if it peaks at an end, infinite if none is known."""
        piece, bound = ball(low).union(ball(high)), ball(0).pos_inf()
        # Undefined on a whole ball would be seen at the piece's ends, which are exact.
        with suppress(Undefined, _Imprecise):
            bound = ball(_within_reach(outer, term.args[0], term, piece) * sign).upper()
            if slope is not None:
                rate = ball(_within_reach(outer, slope, term, piece))
                if rate >= 0 or rate <= 0:
                    return None
                middle = ball(height((low + high) / 2))
                bound = min(bound, (middle + abs(rate) * ball(high - low) / 2).upper())
        return bound

    low, high = _finite_ends(outer, term, sign)
    best = outer.largest([height(low), height(high)])
    pieces = [(ceiling(low, high), low, high)]
    for _ in range(min(outer.bits // 2, _MAX_SPLITS)):
        pieces = [p for p in pieces if p[0] is not None and not p[0] <= ball(best)]
        if not pieces:
            return best
        pieces.sort(key=lambda piece: piece[0])
        _, low, high = pieces.pop()
        middle = (low + high) / 2
        best = outer.largest([best, height(middle)])
        pieces += [(ceiling(low, middle), low, middle), (ceiling(middle, high), middle, high)]
    bounds = [piece[0] for piece in pieces if piece[0] is not None]
    enclosure = ball(best).union(max([ball(best).upper(), *bounds]))
    if not enclosure.is_finite():
        raise Undecided("an expression may be undefined inside a range")
    return enclosure


class _Imprecise(Exception):
    """A piece is too wide to evaluate on."""


def _within_reach(outer: Rigorous, body: Term, binder: Term, piece: Value) -> Value:
    try:
        return outer.scope({binder.bound[0]: piece}).at(body)
    except OutOfReach:
        raise
    except Undecided:
        raise _Imprecise from None


def _slope(term: Term) -> Term | None:
    try:
        return differential(term.args[0], term.bound[0], ONE)
    except ClaimError:
        return None


def _finite_ends(outer: Rigorous, term: Term, sign: int) -> tuple[Value, Value]:
    """Ends that hold the supremum. Past a fall, a concave function only falls further."""
    ends = [None if is_infinite(end) else outer.at(end) for end in term.args[1:]]
    if all(end is not None for end in ends):
        return ends[0], ends[1]
    if not curves(term.args[0], term.bound[0], CONCAVE if sign > 0 else CONVEX):
        raise OutOfReach("an extreme over an infinite range can't be enclosed")
    start = next((end for end in ends if end is not None), fmpq(0))
    level = outer.body(term, start) * fmpq(sign)

    def fallen(direction: int) -> Value:
        for doubling in range(_DOUBLINGS):
            point = start + fmpq(direction * 2**doubling)
            if outer.at_most(outer.body(term, point) * fmpq(sign), level):
                return point
        raise OutOfReach("an extreme over an infinite range may not be finite")

    return fallen(-1) if ends[0] is None else ends[0], fallen(1) if ends[1] is None else ends[1]
