"""What the arithmetics that take one point at a time share: domains and binders."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import numpy as np

from theorycheck.evaluate.errors import OutOfReach, Undecided, Undefined
from theorycheck.evaluate.functions import ELEMENTARY
from theorycheck.evaluate.logic import ThreeValued, decided
from theorycheck.evaluate.structure import peaks_at_an_end
from theorycheck.evaluate.walker import Value
from theorycheck.language import build
from theorycheck.language.definedness import is_infinite
from theorycheck.language.terms import Term


class Pointwise(ThreeValued):
    """A scalar is one number and a matrix an array of objects. No value raises `Undefined`."""

    digits: int | None = None  # to which `number` rounds, if it does

    @staticmethod
    @abstractmethod
    def number(value: Any) -> Value: ...

    @abstractmethod
    def floor(self, value: Value) -> int: ...

    @abstractmethod
    def elementary(self, name: str, argument: Value) -> Value:
        """A function of `ELEMENTARY`, inside its domain."""

    @abstractmethod
    def whole_power(self, base: Value, exponent: int) -> Value:
        """For a positive exponent."""

    @abstractmethod
    def real_power(self, base: Value, exponent: Value) -> Value:
        """For a positive base."""

    @abstractmethod
    def weight(self, values: Value) -> float:
        """The work of one operation on numbers such as those in this array."""

    @abstractmethod
    def choose(self, n: int, k: int) -> Value: ...

    @abstractmethod
    def supremum(self, term: Term, sign: int) -> Value:
        """That of `sign` times the body of a MAX_OVER or MIN_OVER over the reals."""

    def convert(self, value: Any) -> Value:
        if isinstance(value, np.ndarray | list | tuple):
            return self.entrywise(self.number, np.asarray(value, dtype=object))
        return self.number(value)

    def entrywise(self, function: Callable[[Value], Value], matrix: Value) -> Value:
        self.meter.charge(matrix.size)
        # A ufunc would report the floating-point flags that flint leaves set.
        entries = np.fromiter(map(function, matrix.flat), dtype=object, count=matrix.size)
        return entries.reshape(matrix.shape)[()]

    def is_zero(self, value: Value) -> bool:
        return decided(self.equal(value, self.number(0)))

    def is_negative(self, value: Value) -> bool:
        return decided(self.less(value, self.number(0)))

    def whole(self, value: Value) -> int:
        floor = self.floor(value)
        if not decided(self.equal(value, self.number(floor))):
            raise Undefined("a number that must be an integer is not one")
        return floor

    def largest_entry(self, matrix: Value) -> Value:
        return self.largest(list(matrix.flat))

    def power(self, base: Value, exponent: Value) -> Value:
        zero, one = self.number(0), self.number(1)
        is_whole = self.equal(exponent, self.number(floor := self.nearest_whole(exponent)))
        if is_whole:
            if floor < 0 and self.is_zero(base):
                raise Undefined("0 is raised to a negative power")
            result = self.whole_power(base, abs(floor)) if floor else one
            return result if floor >= 0 else one / result
        if self.less(zero, base):
            return self.real_power(base, exponent)
        if is_whole is None:
            raise Undecided("an exponent may be an integer")
        if self.is_negative(base):
            raise Undefined("a negative number is raised to a fractional power")
        if not self.is_zero(base):
            raise Undecided("a base is too close to 0")
        if self.is_negative(exponent):
            raise Undefined("0 is raised to a negative power")
        return zero

    @abstractmethod
    def nearest_whole(self, value: Value) -> int:
        """An integer that equals the value if any does."""

    def function(self, name: str, argument: Value) -> Value:
        if name == "sqrt":
            if self.is_negative(argument):
                raise Undefined("the square root is taken of a negative number")
            return self.root(argument)
        if name == "abs":
            return self.largest([argument, -argument])
        if name == "sign":
            sign = 0 if self.is_zero(argument) else -1 if self.is_negative(argument) else 1
            return self.number(sign)
        if name in ("floor", "ceiling"):
            return self.number(self.floor(argument) if name == "floor" else -self.floor(-argument))
        if name == "factorial":
            if self.whole(argument) < 0:
                raise Undefined("the factorial is taken of a negative number")
            return self.elementary("gamma", argument + self.number(1))
        function = ELEMENTARY[name]
        for small, large in ((function.low, argument), (argument, function.high)):
            if small is not None and large is not None:
                small, large = self.number(small), self.number(large)
                inside = self.at_most(small, large) if function.closed else self.less(small, large)
                if not decided(inside):
                    raise Undefined(f"{name} is taken outside its domain")
        if function.rational and self.equal(argument, self.number(function.rational[0])):
            return self.number(function.rational[1])
        return self.elementary(name, argument)

    def _apply(self, term: Term) -> Value:
        if term.data == "tan" and self.is_zero(self.at(build.apply("cos", term.args[0]))):
            raise Undefined("tan is taken at a pole")
        return super()._apply(term)

    def _data(self, term: Term) -> Value:
        self.meter.charge(term.data.array.size)
        return _converted(term.data, self.number, self.digits)

    def _matrix(self, term: Term) -> Value:
        return np.array(self._operands(term), dtype=object).reshape(self.size(term.rows), -1)

    def _div(self, term: Term) -> Value:
        numerator, denominator = self._operands(term)
        if self.is_zero(denominator):
            raise Undefined("a denominator is 0")
        return numerator / denominator

    def _piecewise(self, term: Term) -> Value:
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
            if decided(self.at(condition)):
                return self.at(value)
        raise Undefined("no case of a piecewise expression applies")

    def _guard(self, term: Term) -> Value:
        if not decided(self.at(term.args[1])):
            cause = "a condition for it to exist fails, as for a derivative at a kink"
            raise Undefined(cause, term.args[1])
        return self.at(term.args[0])

    def _binomial(self, term: Term) -> Value:
        n, k = map(self.whole, self._operands(term))
        if n < 0:
            raise Undefined("a binomial coefficient has a negative top")
        return self.choose(n, k) if 0 <= k <= n else self.number(0)

    def _index(self, term: Term, size: int, first: int = 0) -> int:
        index = self.whole(self.at(term)) - first
        if not 0 <= index < size:
            raise Undefined("an index is out of range")
        return index

    def _row(self, term: Term) -> Value:
        matrix = self.at(term.args[0])
        return matrix[[self._index(term.args[1], matrix.shape[0])]]

    def _column(self, term: Term) -> Value:
        matrix = self.at(term.args[0])
        return matrix[:, [self._index(term.args[1], matrix.shape[1])]]

    def _entry(self, term: Term) -> Value:
        row = self._row(term)[0]
        return row[self._index(term.args[2], len(row))]

    def _scalar(self, term: Term) -> Value:
        return self.at(term.args[0])[0, 0]

    def _singular_value(self, term: Term) -> Value:
        values = self.singular_values(self.at(term.args[0]))
        return values[self._index(term.args[1], len(values), first=1)]

    def _matmul(self, term: Term) -> Value:
        return self.product(*self._operands(term))

    def product(self, left: Value, right: Value) -> Value:
        self.meter.charge(left.size * right.shape[1] * self.weight(left))
        return left @ right

    def body(self, binder: Term, value: Value) -> Value:
        return self.scope({binder.bound[0]: value}).at(binder.args[0])

    def _map(self, term: Term) -> Value:
        return self.entrywise(lambda entry: self.body(term, entry), self.at(term.args[1]))

    def _bodies(self, term: Term, low: int, high: int) -> Iterator[Value]:
        if high - low > self.meter.limit / 4:
            raise OutOfReach("a range has too many terms")
        return (self.body(term, self.number(k)) for k in range(low, high + 1))

    def _folded(self, term: Term, combine: Callable[[Value, Value], Value], start: Value) -> Value:
        low, high = (self.whole(self.at(end)) for end in term.args[1:])
        bodies = self._bodies(term, low, high)
        return reduce(lambda done, body: self.rounded(combine(done, body), term), bodies, start)

    def _sum(self, term: Term) -> Value:
        return self._folded(term, add, self._zeros(term) if term.is_matrix else self.number(0))

    def _product(self, term: Term) -> Value:
        return self._folded(term, mul, self.number(1))

    def _extreme(self, term: Term, sign: int) -> Value:
        if any(map(is_infinite, term.args[1:])):
            if term.bound[0].data.integer:
                raise OutOfReach("a range is infinite")
            return self.supremum(term, sign)
        low, high = self.at(term.args[1]), self.at(term.args[2])
        if term.bound[0].data.integer:
            bodies = list(self._bodies(term, -self.floor(-low), self.floor(high)))
        elif decided(self.less(high, low)):
            bodies = []
        elif peaks_at_an_end(term) or self.equal(low, high):
            bodies = [self.body(term, low), self.body(term, high)]
        else:
            return self.supremum(term, sign)
        if not bodies:
            raise Undefined("a maximum or minimum is taken over an empty range")
        return self.largest(bodies if sign > 0 else [-body for body in bodies])

    def _max_over(self, term: Term) -> Value:
        return self._extreme(term, 1)

    def _min_over(self, term: Term) -> Value:
        return -self._extreme(term, -1)

    def _iterate(self, term: Term) -> Value:
        step = self.whole(self.at(term.args[1]))
        if step < 0:
            raise Undefined("an iterate has a negative index")
        return self.at(term.args[0]).through(step)[step][term.data]


@lru_cache(maxsize=8)
def _converted(data: Any, number: Callable[[Any], Value], digits: int | None) -> Value:
    """An author's array in one arithmetic, at one precision. Every point checked needs it."""
    matrix = np.array([list(map(number, row)) for row in data.exact], dtype=object)
    matrix.flags.writeable = False
    return matrix
