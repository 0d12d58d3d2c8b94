"""Small values for sizes and counts, and a bound on the work of expanding a term at them."""

from fractions import Fraction
from itertools import cycle
from math import comb, factorial, prod
from typing import NamedTuple

from theorycheck.language import build, evident
from theorycheck.language.iteration import Recursion
from theorycheck.language.terms import Op, Term, free_symbols, substitute, walk

_COUNTED = (Op.SUM, Op.PRODUCT, Op.ITERATE, Op.MATPOW)
_INDEXED = (Op.ENTRY, Op.ROW, Op.COLUMN)
_LINEAR = (Op.NEG, Op.TRANSPOSE, Op.ROW, Op.COLUMN, Op.ENTRY, Op.SCALAR, Op.DIAG, Op.GUARD)
_LONGEST_LOOP = 6


def small_values(*terms: Term) -> dict[Term, int]:
    """Sizes are unequal, so that rows can't pass for columns."""
    parts, free = list(walk(*terms)), set(free_symbols(*terms))
    groups = (
        ([size for part in parts for size in part.shape or ()], cycle((2, 3, 4))),
        ([i for part in parts if part.op in _INDEXED for i in part.args[1:]], cycle((1, 0))),
        ([end for part in parts if part.op in _COUNTED for end in part.args[1:]], cycle((2, 1))),
    )
    values: dict[Term, int] = {}
    for places, numbers in groups:
        for symbol in free_symbols(*places):
            if symbol in free and symbol.data.integer and symbol not in values:
                sign = symbol.data.sign
                value = max(next(numbers), int(sign in ("positive", "negative", "nonzero")))
                values[symbol] = -value if sign in ("negative", "nonpositive") else value
    return values


class Length(NamedTuple):
    """The most monomials above and below the fraction bar, in one entry."""

    top: int = 1
    bottom: int = 1


def _sum(*parts: Length) -> Length:
    bottom = prod(part.bottom for part in parts)
    return Length(sum(part.top * bottom // part.bottom for part in parts), bottom)


def _product(*parts: Length) -> Length:
    return Length(prod(part.top for part in parts), prod(part.bottom for part in parts))


def _power(base: Length, exponent: int) -> Length:
    top, bottom = (comb(count + abs(exponent) - 1, abs(exponent)) for count in base)
    return Length(top, bottom) if exponent >= 0 else Length(bottom, top)


class Work:
    """Counts before SymPy starts, as it can't be stopped. Raises OverflowError at the limit."""

    def __init__(self, values: dict[Term, int], limit: int) -> None:
        self.units, self._limit = 0, limit
        self._counts: dict[Term, Fraction | int | None] = {**values}
        self._values = {symbol: build.number(value) for symbol, value in values.items()}

    def count(self, term: Term, usual: int | None = None) -> int:
        if term not in self._counts:
            self._counts[term] = evident.literal(substitute(term, self._values))
        value = usual if (known := self._counts[term]) is None else known
        if value is None or not -_LONGEST_LOOP <= value <= _LONGEST_LOOP:
            raise OverflowError
        return int(value)

    def entries(self, term: Term) -> int:
        return self.count(term.rows) * self.count(term.columns) if term.shape else 1

    def length(self, term: Term, states: dict[Term, Length]) -> Length:
        found = states.get(term) or self._length(term, states)
        if term.args:
            self.units += self.entries(term) * (2 * term.is_matrix + 1 + found.top // 4)
        if max(self.units, *found) > self._limit:
            raise OverflowError
        return found

    def _length(self, term: Term, states: dict[Term, Length]) -> Length:
        op, args = term.op, term.args
        if op is Op.ITERATE:
            recursion = Recursion.of(term)
            now = [self.length(start, states) for start in recursion.starts]
            for _ in range(self.count(args[1], 3)):
                inner = states | dict(zip(recursion.states, now, strict=True))
                now = [self.length(update, inner) for update in recursion.updates]
            return now[int(term.data)]
        if op in (Op.SUM, Op.PRODUCT):
            count = self.count(args[2], 3) - self.count(args[1], 0) + 1
            bodies = [self.length(args[0], states) for _ in range(count)]
            return (_sum if op is Op.SUM else _product)(*bodies)
        if op is Op.MAP:
            inner = states | {term.bound[0]: self.length(args[1], states)}
            return max(self.length(args[0], inner) for _ in range(self.entries(term)))
        parts = [self.length(arg, states) for arg in args if not arg.is_statement]
        exponent = evident.literal(args[1]) if op is Op.POW else None
        match op:
            case Op.ADD:
                return _sum(*parts)
            case Op.MUL | Op.SCALE | Op.HADAMARD:
                return _product(*parts)
            case Op.DIV:
                return _product(parts[0], _power(parts[1], -1))
            case Op.MATMUL:
                return _sum(*[_product(*parts)] * self.count(args[0].columns))
            case Op.INNER | Op.NORM:
                return _sum(*[_product(parts[0], parts[-1])] * self.entries(args[0]))
            case Op.TRACE:
                return _sum(*parts * self.count(args[0].rows))
            case Op.DET | Op.INVERSE:
                size = self.count(args[0].rows)
                self.units += 20 * size**3
                det = _sum(*[_product(*parts * size)] * factorial(size))
                return det if op is Op.DET else Length(*[det.top * det.bottom] * 2)
            case Op.MATPOW if evident.is_integer(args[1]):
                if (count := self.count(args[1])) < 0:
                    raise OverflowError
                return _product(*parts * count, Length(self.count(term.rows) ** max(count - 1, 0)))
            case Op.POW if exponent is not None:
                is_root = args[0].op is Op.NORM or (args[0].op, args[0].data) == (Op.APPLY, "sqrt")
                whole = min(abs(exponent.numerator), self._limit)
                whole = (whole + 1) // 2 if is_root else whole
                return _power(parts[0], whole if exponent > 0 else -whole)
            case Op.MATRIX:
                return max(parts)
            case _ if op in _LINEAR or (op is Op.APPLY and term.data == "sqrt"):
                return parts[0]
        self.units += 10 + sum(self.entries(a) * p.top for a, p in zip(args, parts, strict=False))
        is_wave = op is Op.APPLY and term.data in ("sin", "cos", "tan")
        if is_wave and any(abs(each.data) > 4 for each in walk(term) if each.op is Op.NUMBER):
            raise OverflowError
        return Length(4 ** min(parts[0].top, 10)) if is_wave else Length()
