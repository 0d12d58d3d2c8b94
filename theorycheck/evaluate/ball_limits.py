"""Rigorous values of integrals, series and limits. `Undefined` means certain divergence."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from flint import fmpq

from theorycheck.evaluate import ball_integrals, fixed_points
from theorycheck.evaluate.algebraic import ball
from theorycheck.evaluate.asymptotics import leaves
from theorycheck.evaluate.asymptotics.at_points import Certain
from theorycheck.evaluate.asymptotics.expander import Approach
from theorycheck.evaluate.errors import OutOfReach, Undecided, Undefined
from theorycheck.evaluate.logic import decided
from theorycheck.evaluate.tails import Tail, from_some_start
from theorycheck.evaluate.walker import Value
from theorycheck.evaluate.written_out import by_entries, written_out
from theorycheck.language import build
from theorycheck.language.definedness import conditions
from theorycheck.language.terms import INFINITY, Op, Term

if TYPE_CHECKING:
    from theorycheck.evaluate.rigorous import Rigorous

_MAX_TERMS = 2**13
_FIRST_TERMS = 8
_WORK_PER_TERM = 12
_SHORT = 200  # bits


def value(outer: Rigorous, term: Term) -> Value:
    found = None
    if term.op is Op.INTEGRAL:
        found = ball_integrals.polynomial_integral(outer, term)
    elif term.op is Op.LIMIT:
        found = fixed_points.limit(outer, term)
    if found is not None:
        return found
    method = _METHODS[term.op]
    if term.is_scalar:
        return method(outer, term)
    return np.array(
        [[method(outer, entry) for entry in row] for row in by_entries(outer, term)], dtype=object
    )


def _series(outer: Rigorous, term: Term) -> Value:
    accuracy, low = ball_integrals.tolerance(outer), outer.whole(outer.at(term.args[1]))
    total, index = fmpq(0), low

    def add_until(end: int) -> None:
        nonlocal total, index
        while index < end:
            outer.meter.charge(_WORK_PER_TERM)
            scope = outer.scope({term.bound[0]: fmpq(index)})
            scope.algebraic = False
            height = scope.at(term.args[0])
            total, index = total + (height if _is_short(height) else ball(height)), index + 1

    add_until(low + _FIRST_TERMS)  # a term without a value is most often the first
    tail = Tail(outer, written_out(outer, term), Approach(term.bound[0], INFINITY))
    end = max(tail.start, index)
    while True:
        if end - low > _MAX_TERMS:
            raise OutOfReach("a series has too many terms before its tail")
        rest = tail.beyond(end)
        is_last = 2 * end - low > _MAX_TERMS or outer.meter.spent > outer.meter.limit / 4
        if rest.is_finite():
            add_until(end)
            if rest.is_zero():
                return total
            total = ball(total)
            if is_last or rest.rad() <= accuracy * abs(total + rest).abs_upper() + total.rad():
                return total + rest
        end *= 2


def _is_short(value: Value) -> bool:
    """A series that ends after a few rational terms has an exact value."""
    return type(value) is fmpq and value.height_bits() < _SHORT


def _limit(outer: Rigorous, term: Term) -> Value:
    field, body, sides = Certain(outer), written_out(outer, term), []
    open_question: Undecided | None = None
    seen = leaves.Leaves(lambda leaf: None)
    for approach in leaves.approaches(term.bound[0], term.args[1], term.data):
        try:
            found = leaves.limit(field, body, approach, seen)
            sides.append(field.lift(found) if type(found) is Fraction else found)
        except Undecided as undecided:  # the other side may yet show that there is no limit
            open_question = undecided
    if open_question is not None:
        raise open_question
    _require_every_term(outer, seen)
    if not decided(outer.equal(sides[0], sides[-1])):
        raise Undefined("the limits from the two sides differ")
    return sides[0]


def _require_every_term(outer: Rigorous, seen: leaves.Leaves) -> None:
    """One term without a value leaves all later partial sums without one."""
    for total in dict.fromkeys(seen.divergent):
        (body, low, _), (k,) = total.args, total.bound
        if conditions(body):
            start, _ = from_some_start(Certain(outer), body, Approach(k, INFINITY))
            if start - outer.whole(outer.at(low)) > _MAX_TERMS:
                raise OutOfReach("a sum has too many terms before its tail")
            outer.at(total.with_args(body, low, build.number(start)))


def converges(outer: Rigorous, term: Term) -> bool:
    """Never False: a body without a value may converge if it is read as total."""
    outer.at(term)
    return True


def almost_all(outer: Rigorous, term: Term) -> bool:
    if term.data[0] != Op.LIMIT:
        raise OutOfReach("a statement about almost all points of a range has no value here")
    plain = term.with_args(written_out(outer, term), term.args[1])
    seen = leaves.Leaves(lambda leaf: None)
    holds = leaves.holds_in_the_end(Certain(outer), plain, seen)
    _require_every_term(outer, seen)
    return holds


_METHODS: dict[Op, Callable[[Rigorous, Term], Value]] = {
    Op.INTEGRAL: ball_integrals.integral,
    Op.SERIES: _series,
    Op.LIMIT: _limit,
}
