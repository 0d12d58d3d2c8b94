"""Exact real numbers that need not be rational, such as the momentum of an optimal method.

Each is the record of how it was computed, with a ball that holds it. Balls settle signs; the
record lets a counterexample state the number exactly.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import sympy
from flint import arb, ctx, fmpq

from theorycheck.evaluate import Rigorous, Undecided
from theorycheck.language.functions import FUNCTIONS
from theorycheck.language.terms import Term
from theorycheck.worstcase.forms import Scalar

BITS = 512
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Irrational:
    """The same computation gives the same object, so that `a - a` is exactly 0."""

    _known: WeakValueDictionary[tuple[Any, ...], Irrational] = WeakValueDictionary()

    def __init__(self, operation: str, operands: tuple[Scalar, ...], ball: Any) -> None:
        self.operation, self.operands, self.ball = operation, operands, ball
        self.length: int = 1 + sum(getattr(operand, "length", 1) for operand in operands)

    @classmethod
    def of(
        cls, operation: str, operands: tuple[Scalar, ...], compute: Callable[..., Any]
    ) -> Scalar:
        key = (operation, *operands)
        if (known := cls._known.get(key)) is not None:
            return known
        with ctx.workprec(BITS):
            value = compute(*map(enclosure, operands))
        if isinstance(value, fmpq):
            return value
        if not value.is_finite():
            raise Undecided("an irrational number could not be enclosed")
        cls._known[key] = created = cls(operation, operands, value)
        return created

    def __add__(self, other: Scalar) -> Scalar:
        if self is -other:
            return fmpq(0)
        return _combined("+", self, other) if other else self

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, Irrational):
            if self is other and self.operation == "sqrt":
                return self.operands[0]
            if self.operation == "*" and isinstance(self.operands[0], fmpq):
                return self.operands[1] * other * self.operands[0]
            if other.operation == "*" and isinstance(other.operands[0], fmpq):
                return other * self
            return _combined("*", self, other)
        # A rational factor stays in front, where it can cancel.
        if self.operation == "*" and isinstance(self.operands[0], fmpq):
            return self.operands[1] * (self.operands[0] * other)
        return self if other == 1 else _combined("*", fmpq(other), self) if other else fmpq(0)

    def __truediv__(self, other: Scalar) -> Scalar:
        return fmpq(1) if self is other else self * (fmpq(1) / other)

    def __rtruediv__(self, other: Scalar) -> Scalar:
        return _combined("/", fmpq(1), self) * other

    def __neg__(self) -> Scalar:
        return self * fmpq(-1)

    def __float__(self) -> float:
        return float(self.ball)

    __radd__, __rmul__ = __add__, __mul__

    @cached_property
    def expression(self) -> Any:
        operands = [expression(operand) for operand in self.operands]
        if self.operation in FUNCTIONS:
            return getattr(sympy, FUNCTIONS[self.operation].sympy_name)(*operands)
        if not operands:
            return {"pi": sympy.pi, "e": sympy.E}[self.operation]
        return (_ARITHMETIC | {"**": operator.pow})[self.operation](*operands)


def enclosure(value: Scalar) -> Any:
    return value.ball if isinstance(value, Irrational) else value


def expression(value: Scalar) -> Any:
    """The number in SymPy, for showing it."""
    if isinstance(value, Irrational):
        return value.expression
    return sympy.Rational(int(value.p), int(value.q))


def constant(term: Term) -> Scalar:
    return Irrational.of(term.data, (), lambda: _rigorous().at(term))


def apply(function: str, argument: Scalar) -> Scalar:
    return Irrational.of(function, (argument,), lambda x: _rigorous().function(function, x))


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if isinstance(exponent, fmpq) and exponent == fmpq(1, 2):
        return apply("sqrt", base)
    if isinstance(exponent, fmpq) and exponent == 2:
        return base * base
    return Irrational.of("**", (base, exponent), _rigorous().power)


def _combined(operation: str, left: Scalar, right: Scalar) -> Scalar:
    return Irrational.of(operation, (left, right), lambda a, b: _ARITHMETIC[operation](arb(a), b))


def _rigorous() -> Rigorous:
    return Rigorous({}, bits=BITS, algebraic=False)
