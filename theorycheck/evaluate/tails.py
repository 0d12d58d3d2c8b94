"""A ball around the tail of an integral or a series, from an expansion with explicit bounds."""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from flint import acb, arb

from theorycheck.evaluate.asymptotics.at_points import Certain
from theorycheck.evaluate.asymptotics.expander import Approach, Expander
from theorycheck.evaluate.asymptotics.expansions import Expansion, Part, TooShort
from theorycheck.evaluate.asymptotics.field import UNIT, is_zero
from theorycheck.evaluate.asymptotics.monomials import Monomial, Monomials, TooNear, X, power_of_x
from theorycheck.evaluate.asymptotics.rulings import integrand, require_tail
from theorycheck.evaluate.errors import OutOfReach
from theorycheck.language.terms import Term

if TYPE_CHECKING:
    from theorycheck.evaluate.rigorous import Rigorous

_STARTS = (16, 128, 2048, 2**16, 2**30, 2**60)
_LENGTH = 5
_PARTS = 10  # how often a wave is summed or integrated by parts


def from_some_start(
    field: Certain, body: Term, approach: Approach, length: int = 0
) -> tuple[int, Expansion]:
    """A start from which on the body is defined, and its expansion there."""
    for start in _STARTS:
        with suppress(TooNear):
            return start, integrand(Expander(field, approach, max(length, _LENGTH), start), body)
    raise OutOfReach("a tail begins too far out")


class Tail:
    """From `start` on, the body is defined and has this expansion."""

    def __init__(self, outer: Rigorous, body: Term, approach: Approach) -> None:
        self._field = Certain(outer)
        length = require_tail(self._field, body, approach)
        self._is_series = approach.variable.data.integer
        self.start, self._value = from_some_start(self._field, body, approach, length)
        self.oscillates = any(part.phase for part in self._value.parts)

    def beyond(self, x: int) -> arb:
        """Not finite if x is too early."""
        parts, remainder = self._value
        self._field.charge(100 * (1 + len(parts)))
        try:
            total = sum((self._part(part, x) for part in parts), arb(0))
            if remainder:
                total += _around(remainder.size * self._majorant(remainder.monomial, x))
        except TooNear:
            return arb.nan()
        return total

    def _exponents(self, monomial: Monomial) -> tuple[arb, arb] | None:
        """p and r, if it is x**p * log(x)**r."""
        if not all(isinstance(scale, int) and scale <= 2 for scale, _ in monomial):
            return None
        p, r = (self._field.ball(dict(monomial).get(scale, 0 * UNIT)) for scale in (1, 2))
        return p, r

    def _part(self, part: Part, x: int) -> arb:
        size, exponents = self._field.ball(part.coefficient), self._exponents(part.monomial)
        if exponents and not part.phase:
            return size * self._plain(*exponents, x)
        if exponents and (wave := self._wave(part.phase, *exponents, x)) is not None:
            return size * (wave.imag if part.is_sine else wave.real)
        return _around(size * self._majorant(part.monomial, x))

    def _majorant(self, monomial: Monomial, x: int) -> arb:
        scales = Monomials(self._field, x)
        if not scales.is_integrable(monomial):
            raise TooShort("a tail has no explicit bound")
        if exponents := self._exponents(monomial):
            return self._plain(*exponents, x)
        lifted = scales.product(monomial, scales.power(X, 2 * UNIT))
        if scales.compare(lifted) > 0:
            raise OutOfReach("a tail has no explicit bound")
        return scales.supremum(lifted) * 2 / x

    def _plain(self, p: arb, r: arb, x: int) -> arb:
        if self._is_series and r == 0:
            return (-p).zeta(arb(x))
        t = arb(x).log()
        if p == -1:
            area = t ** (r + 1) / (-r - 1)
        elif r == 0:
            area = arb(x) ** (p + 1) / (-1 - p)
        else:
            area = t ** (r + 1) * ((-1 - p) * t).expint(-r)
        # A falling sum lies between its integral, and that plus its first term.
        return area + _falling(p, r, x) * arb(0.5, 0.5) if self._is_series else area

    def _wave(self, phase: Monomial, p: arb, r: arb, x: int) -> acb | None:
        """With exp(i * phase). By parts, what is left has a factor that is monotone."""
        exponent = power_of_x(phase[0][0]) if len(phase) == 1 else None
        if exponent is None or (self._is_series and not is_zero(self._field.minus(exponent, UNIT))):
            return None
        q, rate = self._field.ball(exponent), self._field.ball(phase[0][1])
        count = _PARTS if r == 0 else 0
        if self._is_series:
            z = acb(0, rate).exp()
            first, ratio = z**x / (1 - z), z / (1 - z)
            heights, sizes = [_falling(p, r, x + k) for k in range(count + 1)], []
            while heights:
                sizes.append(heights[0])
                heights = [after - before for before, after in pairwise(heights)]
        else:
            # In y = x**q, the phase is linear.
            y, p = arb(x) ** q, (p + 1) / q - 1
            first, ratio = acb(0, rate * y).exp() * acb(0, 1 / rate), acb(0, 1 / rate)
            sizes = [_falling(p, r, y) / q ** (r + 1)]
            for k in range(count):
                sizes.append(sizes[-1] * (p - k) / y)
        terms = [first * ratio**k * size for k, size in enumerate(sizes)]
        rest = _around(2 * abs(terms.pop()))
        return sum(terms, acb(rest, rest))


def _around(size: arb) -> arb:
    return arb(0, size.abs_upper()) if size.is_finite() else arb.nan()


def _falling(p: arb, r: arb, x: arb | int) -> arb:
    """x**p * log(x)**r, which must fall to 0 from here on."""
    t = arb(x).log()
    if not (t > 0 and ((p == 0 and r < 0) or (p < 0 and p + r.max(0) / t < 0))):
        raise TooNear("the terms do not fall yet")
    return (p * t).exp() * t**r
