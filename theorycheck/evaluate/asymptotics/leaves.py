"""Expansions of the nodes that are no elementary functions, and the limit of a term."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import factorial

from flint import arb

from theorycheck.evaluate.asymptotics.expander import Approach, Expander, deepening
from theorycheck.evaluate.asymptotics.expansions import Bound, Expansion, Part, TooShort, constant
from theorycheck.evaluate.asymptotics.field import UNIT, Field, Number, UnknownSign
from theorycheck.evaluate.asymptotics.monomials import (
    VANISHING,
    Monomial,
    X,
    as_monomial,
    power_of_x,
)
from theorycheck.evaluate.asymptotics.rulings import limit_of, require_convergence
from theorycheck.evaluate.errors import OutOfReach, Undefined
from theorycheck.language import build, evident, limiting
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.definedness import conditions
from theorycheck.language.errors import ClaimError
from theorycheck.language.regularity import is_continuous, is_smooth
from theorycheck.language.terms import INFINITY, ONE, Op, Term, substitute

_MAX_DEGREE = 4
_NEARLY_ONE = Expansion((Part(UNIT),), Bound(VANISHING, arb(1)))


@dataclass
class Leaves:
    """`known` gives a subterm's limit, or None. The answers hold where `needed` is defined.

    So must every term of the sums in `divergent` be, however far out.
    """

    known: Callable[[Term], Number | None]
    needed: list[Term] = field(default_factory=list)
    divergent: list[Term] = field(default_factory=list)

    def __call__(self, expander: Expander, term: Term) -> Expansion:
        if not expander.approach.point.is_infinite:
            if (found := self._taylor(expander, term)) is not None:
                return found
        elif term.op in (Op.SUM, Op.SERIES, Op.INTEGRAL):
            with suppress(OutOfReach):
                return self._accumulated(expander, term)
        if (level := self.known(term)) is None:
            raise OutOfReach(f"a node of kind {term.op} has no expansion")
        return Expansion(constant(level).parts, Bound(VANISHING, arb(1)))

    def _value(self, expander: Expander, term: Term) -> Number:
        self.needed.append(term)
        return expander.field.of(term)

    def _taylor(self, expander: Expander, term: Term) -> Expansion | None:
        """With Peano's remainder, as far as the derivatives are continuous around the point."""
        (x, point, from_above), parts, degree = expander.approach, [], 0
        step = expander.power(X, -UNIT)
        while _is_continuous_around(term, x):
            weight = Fraction(1 if from_above else (-1) ** degree, factorial(degree))
            slope = self._value(expander, substitute(term, {x: point}))
            parts.append(
                Part(expander.field.times(slope, weight), expander.power(step, UNIT * degree))
            )
            if degree == min(_MAX_DEGREE, expander.length) or not is_smooth(term, x):
                break
            try:
                term, degree = differential(term, x, ONE), degree + 1
            except ClaimError:
                break
        if not parts:
            return None
        return expander.collected(
            parts, [Bound(expander.product(parts[-1].monomial, VANISHING), arb(1))]
        )

    def _accumulated(self, outer: Expander, term: Term) -> Expansion:
        """A sum or integral with one end that tends to infinity, to its leading order."""
        x, (body, low, high) = outer.variable, (*term.args, INFINITY)[:3]
        is_tail = high is INFINITY
        moving, fixed = (low, high) if is_tail else (high, low)
        is_whole = term.op is Op.INTEGRAL or evident.is_integer(moving)
        if x in body.free | fixed.free or term.bound[0].data.sign or not is_whole:
            raise OutOfReach("more than one end moves")
        end = outer.at(moving)
        if outer.sign(end) <= 0 or not outer.split(outer.pruned(end))[0]:
            raise OutOfReach("the end does not tend to infinity")
        inner = Expander(outer.field, Approach(term.bound[0], INFINITY), outer.length)
        value = inner.pruned(inner.at(body))
        try:
            require_convergence(inner, value)
        except Undefined:
            if is_tail:
                raise
            if term.op is Op.INTEGRAL:
                raise OutOfReach("the integral may not exist") from None
            self._value(outer, term.with_args(body, low, build.add(low, build.number(3))))
            self.divergent.append(term)
            return _primitive(outer, inner, value, end)
        tail = Expansion((), Bound(VANISHING, arb(1)))
        with suppress(OutOfReach):
            tail = _primitive(outer, inner, value, end)
        if is_tail:
            return outer.negative(tail)
        make = limiting.series if term.op is Op.SUM else limiting.integral
        whole = make(body, term.bound[0], low, *[INFINITY] * (term.op is Op.INTEGRAL))
        return outer.add(constant(self._value(outer, whole)), tail)


def _is_continuous_around(term: Term, x: Term) -> bool:
    """An integral is continuous in an end only if its body has a value all along the line."""
    moving = [each for each in conditions(term) if x in each.free]
    if not all(each.op is Op.CONVERGES and each.data[0] == Op.INTEGRAL for each in moving):
        return False
    return is_continuous(term, x)


def _primitive(outer: Expander, inner: Expander, value: Expansion, end: Expansion) -> Expansion:
    """What an antiderivative of the first part is at the end, but for a factor that tends to 1."""
    if not value.parts or value.parts[0].phase or len(inner.leading(value)) > 1:
        raise TooShort("the terms have no leading order")
    coefficient, monomial, *_ = value.parts[0]
    rest, depth, field = inner.trimmed(inner.product(monomial, X)), 1, inner.field
    while rest and inner.order(rest[0][0], depth) < 0:
        rest, depth = inner.trimmed(inner.product(rest, as_monomial(depth))), depth + 1
    if not rest:
        rest, rate = as_monomial(depth), UNIT
    elif not inner.order(rest[0][0], depth):
        rate = rest[0][1]
    elif (exponent := power_of_x(rest[0][0])) is not None and not inner.integer:
        rest, rate = inner.quotient(rest, rest[0][0]), field.times(rest[0][1], exponent)
    else:
        raise OutOfReach("the terms change too fast")
    size = outer.scaled(_at(outer, rest, end), field.times(coefficient, field.inverse(rate)))
    return outer.multiply(size, _NEARLY_ONE)


def _at(expander: Expander, monomial: Monomial, point: Expansion) -> Expansion:
    logarithms = []
    for scale, exponent in monomial:
        value = point if isinstance(scale, int) else _at(expander, scale, point)
        for _ in range(scale if isinstance(scale, int) else 0):
            value = expander.log(value)
        logarithms.append(expander.scaled(value, exponent))
    return expander.exp(expander.add(*logarithms))


def approaches(variable: Term, point: Term, side: str) -> list[Approach]:
    return [Approach(variable, point, each == "+") for each in side]


def holds_in_the_end(field: Field, statement: Term, leaves: Leaves) -> bool:
    """Of an ALMOST_ALL about a limit. If not, it fails in the end, on one side at least."""
    claim, point = statement.args
    sides = approaches(statement.bound[0], point, statement.data[1])
    return deepening(
        lambda length: all(
            Expander(field, side, length, leaf=leaves).holds(claim) for side in sides
        )
    )


def limit(field: Field, body: Term, approach: Approach, leaves: Leaves) -> Number:
    """Raises `Undefined` if there is certainly none, and `Undecided` if that can't be told."""

    def attempt(length: int) -> Number:
        expander = Expander(field, approach, length, leaf=leaves)
        return limit_of(expander, expander.at(body))

    try:
        return deepening(attempt)
    except UnknownSign as unknown:
        # The terms of a sum need not be put in order, if each has a limit.
        if body.op not in (Op.ADD, Op.NEG):
            raise
        try:
            total: Number = Fraction(0)
            for part in body.args:
                total = field.plus(total, limit(field, part, approach, leaves))
        except Undefined:
            raise unknown from None
        return total if body.op is Op.ADD else field.times(total, -UNIT)
