"""Real algebraic numbers: a ball that holds the number, and a polynomial that it is a root of.

Balls alone can never show that two irrational numbers are equal. Here the polynomial of each
result is factored, and the factors that don't vanish on the ball are dropped. If one linear
factor is left, the result is that rational number, exactly.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq, fmpq_mat, fmpq_poly

# Past these, a result is only a ball.
_MAX_DEGREE = 36
_MAX_HEIGHT_BITS = 3_000
_X = fmpq_poly([0, 1])


@dataclass(frozen=True, eq=False)
class Tracked:
    """A ball that also knows which number it holds. It mixes with fmpq and arb."""

    ball: Any

    def __neg__(self: Any) -> Any:
        return self * fmpq(-1)

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


def ball(number: Any) -> Any:
    """A ball that holds any rigorous value."""
    if isinstance(number, Tracked):
        return number.ball
    return number if isinstance(number, arb) else arb(number)


def identified(enclosure: Any, polynomial: Any) -> Any:
    """The root of `polynomial` that is known to lie in `enclosure`, in its most exact form."""
    if polynomial.degree() > _MAX_DEGREE or polynomial.numer().height_bits() > _MAX_HEIGHT_BITS:
        return enclosure
    factors = [factor for factor, _ in polynomial.factor()[1]]
    possible = [factor for factor in factors if ball(factor.numer()(enclosure)).contains(0)]
    if len(possible) != 1:
        return enclosure
    monic = possible[0] / possible[0].leading_coefficient()
    return -monic[0] if monic.degree() == 1 else Algebraic(enclosure, monic)


def radical(number: Any, index: int) -> Any:
    """The `index`-th root of a positive rational or algebraic number."""
    polynomial = number.polynomial if isinstance(number, Algebraic) else _X - number
    enclosure = ball(number).root(index)
    if polynomial.degree() * index > _MAX_DEGREE:
        return enclosure
    return identified(enclosure, polynomial(_X**index))


_Sparse = dict[tuple[int, int], Any]


def _companion(polynomial: Any) -> _Sparse:
    last = polynomial.degree() - 1
    return {(i + 1, i): 1 for i in range(last)} | {
        (i, last): -polynomial[i] for i in range(last + 1)
    }


def _unit(size: int) -> _Sparse:
    return {(i, i): 1 for i in range(size)}


@dataclass(frozen=True, eq=False)
class Algebraic(Tracked):
    """An irrational root of a monic irreducible polynomial."""

    polynomial: Any

    def _combined(self, other: Algebraic, enclosure: Any, product: bool) -> Any:
        """Kronecker sums and products have the sums and products of the roots as eigenvalues."""
        m, n = self.polynomial.degree(), other.polynomial.degree()
        if m * n > _MAX_DEGREE:
            return enclosure
        first, second = _companion(self.polynomial), _companion(other.polynomial)
        matrix = fmpq_mat(m * n, m * n)
        for left, right in (
            [(first, second)] if product else [(first, _unit(n)), (_unit(m), second)]
        ):
            for (i, j), a in left.items():
                for (k, l), b in right.items():
                    matrix[i * n + k, j * n + l] += a * b
        return identified(enclosure, matrix.charpoly())

    def _mapped(self, enclosure: Any, polynomial: Any) -> Any:
        """The image under an invertible rational map, whose polynomial stays irreducible."""
        if polynomial.numer().height_bits() > _MAX_HEIGHT_BITS:
            return enclosure
        return Algebraic(enclosure, polynomial / polynomial.leading_coefficient())

    def __add__(self, other: Any) -> Any:
        enclosure = self.ball + ball(other)
        if isinstance(other, Algebraic):
            return self._combined(other, enclosure, product=False)
        if isinstance(other, Tracked):
            return NotImplemented
        if isinstance(other, arb):
            return enclosure
        return self._mapped(enclosure, self.polynomial(_X - other))

    def __mul__(self, other: Any) -> Any:
        enclosure = self.ball * ball(other)
        if isinstance(other, Algebraic):
            return self._combined(other, enclosure, product=True)
        if isinstance(other, Tracked):
            return NotImplemented
        if isinstance(other, arb):
            return enclosure
        return self._mapped(enclosure, self.polynomial(_X / other)) if other != 0 else fmpq(0)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._mapped(1 / self.ball, fmpq_poly(self.polynomial.coeffs()[::-1])) * other
