"""Quotients of polynomials with rational coefficients, in lowest terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

Polynomial: TypeAlias = Any
VARIABLES = 32
_RING = fmpq_mpoly_ctx.get(("v", VARIABLES))
_ONE = _RING.constant(1)


class RationalFunction:
    def __init__(self, numerator: Polynomial, denominator: Polynomial = _ONE) -> None:
        if not denominator.is_one():
            common = numerator.gcd(denominator)
            common *= (denominator / common).leading_coefficient()
            numerator, denominator = numerator / common, denominator / common
        self.numerator, self.denominator = numerator, denominator

    @staticmethod
    def of(value: Any) -> RationalFunction:
        if isinstance(value, RationalFunction):
            return value
        return RationalFunction(_RING.constant(fmpq(value.numerator, value.denominator)))

    @staticmethod
    def variable(index: int) -> RationalFunction:
        return RationalFunction(_RING.gen(index))

    @property
    def constant(self) -> Any:
        """The value as a `flint.fmpq`, or None if it varies."""
        if not (self.numerator.is_constant() and self.denominator.is_one()):
            return None
        return self.numerator.leading_coefficient() if self else fmpq()

    def __bool__(self) -> bool:
        return not self.numerator.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalFunction) and not self - other

    def __hash__(self) -> int:
        return hash((*self.numerator.monoms(), *self.denominator.monoms()))

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.numerator, self.denominator)

    def __add__(self, other: Any) -> RationalFunction:
        other = self.of(other)
        top = self.numerator * other.denominator + other.numerator * self.denominator
        return RationalFunction(top, self.denominator * other.denominator)

    def __sub__(self, other: Any) -> RationalFunction:
        return self + -self.of(other)

    def __mul__(self, other: Any) -> RationalFunction:
        other = self.of(other)
        return RationalFunction(
            self.numerator * other.numerator, self.denominator * other.denominator
        )

    def __truediv__(self, other: Any) -> RationalFunction:
        return self * self.of(other) ** -1

    def __pow__(self, exponent: int) -> RationalFunction:
        top, bottom = self.numerator ** abs(exponent), self.denominator ** abs(exponent)
        if exponent < 0 and not self:
            raise ZeroDivisionError
        return RationalFunction(top, bottom) if exponent >= 0 else RationalFunction(bottom, top)

    __radd__, __rmul__ = __add__, __mul__

    def at(self, values: Sequence[Any]) -> float:
        """The value at rationals, one for each of the first variables. NaN at a pole."""
        point = [*values, *[fmpq()] * (VARIABLES - len(values))]
        bottom = self.denominator(*point)
        return float(self.numerator(*point) / bottom) if bottom else float("nan")

    def substituted(self, index: int, value: RationalFunction) -> RationalFunction:
        def horner(polynomial: Polynomial) -> RationalFunction:
            if polynomial.degrees()[index] <= 0:
                return RationalFunction(polynomial)
            quotient, rest = divmod(polynomial, _RING.gen(index))
            return horner(quotient) * value + RationalFunction(rest)

        return horner(self.numerator) / horner(self.denominator)

    def monomials(self) -> list[tuple[Any, RationalFunction]]:
        """Coefficients, and monomials over the denominator, whose products add up to the whole."""
        return [
            (coefficient, RationalFunction(_RING.term(1, exponents), self.denominator))
            for exponents, coefficient in self.numerator.terms()
        ]
