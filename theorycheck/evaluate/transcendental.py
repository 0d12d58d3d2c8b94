"""Numbers such as log 2 + e/pi: a ball that holds the number, and its formula in a normal form.

The formula is a sum of rational multiples of products of atoms. Only identities are applied to
it (the laws of exp and log), so if it collapses to a rational, the number is that rational. If it
does not, nothing is concluded: the ball decides.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import arb, fmpq

from theorycheck.evaluate.algebraic import Algebraic, Tracked, ball

# ("exp", monomial), which is positive and so may have any rational power; ("log", prime);
# ("log", "pi"); or (function, formula) for a value of which nothing more is known.
Atom: TypeAlias = tuple[str, Any]
Monomial: TypeAlias = frozenset[tuple[Atom, Any]]  # atoms with their powers
Formula: TypeAlias = dict[Monomial, Any]  # monomials with their coefficients

_UNIT: Monomial = frozenset()
_ONE = fmpq(1)
_MAX_TERMS = 24
_MAX_DEPTH = 40
_MAX_BITS = 64  # of a number that is factored
_MAX_POWER = 1_000


class _TooLong(Exception):
    """The formula is given up, and the number goes on as a ball."""


@dataclass(frozen=True, eq=False)
class Transcendental(Tracked):
    formula: Formula
    depth: int = 0  # of the operations behind it

    def __add__(self, other: Any) -> Any:
        return _tracked(self.ball + ball(other), _sum, self, other)

    def __mul__(self, other: Any) -> Any:
        return _tracked(self.ball * ball(other), _product, self, other)

    def __truediv__(self, other: Any) -> Any:
        return _tracked(self.ball / ball(other), _quotient, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _tracked(ball(other) / self.ball, _quotient, other, self)

    __radd__ = __add__
    __rmul__ = __mul__


def pi() -> Transcendental:
    return Transcendental(arb.pi(), _exp(_atom("log", "pi")))


def applied(name: str, argument: Any, enclosure: Any) -> Any:
    """A function's value, which `enclosure` holds, at an argument inside its domain."""
    rule = {"exp": _exp, "log": _log}.get(name, lambda formula: _opaque(name, formula))
    return _tracked(enclosure, rule, argument)


def _tracked(enclosure: Any, rule: Any, *numbers: Any) -> Any:
    try:
        formula = rule(*map(_formula_of, numbers))
    except _TooLong:
        return enclosure
    if formula.keys() <= {_UNIT}:
        return formula.get(_UNIT, fmpq(0))
    depth = 1 + max(each.depth if isinstance(each, Transcendental) else 0 for each in numbers)
    bits = max(coefficient.height_bits() for coefficient in formula.values())
    is_short = len(formula) <= _MAX_TERMS and depth <= _MAX_DEPTH and bits <= 16 * _MAX_BITS
    return Transcendental(enclosure, formula, depth) if is_short else enclosure


def _formula_of(number: Any) -> Formula:
    if isinstance(number, Transcendental):
        return number.formula
    if isinstance(number, Algebraic):
        constant, *middle, _ = number.polynomial.coeffs()
        if any(middle) or number.ball.contains(0):
            raise _TooLong
        size = _exp(_product(_log({_UNIT: abs(constant)}), {_UNIT: fmpq(1, len(middle) + 1)}))
        return _product(size, {_UNIT: _ONE if number.ball > 0 else -_ONE})
    if isinstance(number, arb) or (rational := fmpq(number)).height_bits() > 16 * _MAX_BITS:
        raise _TooLong
    return {_UNIT: rational} if rational else {}


def _atom(name: str, argument: Any, power: Any = _ONE) -> Formula:
    return {frozenset({((name, argument), power)}): _ONE}


def _opaque(name: str, formula: Formula) -> Formula:
    return _atom(name, frozenset(formula.items()))


def _sum(*formulas: dict[Any, Any]) -> dict[Any, Any]:
    """Also adds up the powers of atoms."""
    total: dict[Any, Any] = {}
    for formula in formulas:
        for key, amount in formula.items():
            total[key] = total.get(key, 0) + amount
    return {key: amount for key, amount in total.items() if amount}


def _product(left: Formula, right: Formula) -> Formula:
    pairs = ((a, b, left[a] * right[b]) for a in left for b in right)
    return _sum(*(_reduced(_sum(dict(a), dict(b)), factor) for a, b, factor in pairs))


def _reduced(powers: dict[Any, Any], coefficient: Any) -> Formula:
    """One term, with the whole powers of primes moved into its coefficient."""
    kept = []
    for atom, power in powers.items():
        if (prime := _prime_under(atom)) is not None:
            if abs(whole := power.floor()) > _MAX_POWER:
                raise _TooLong
            coefficient, power = coefficient * fmpq(prime) ** int(whole), power - whole
        kept += [(atom, power)] * bool(power)
    return {frozenset(kept): coefficient}


def _prime_under(atom: Atom) -> int | None:
    """p, if the atom is exp(log p)."""
    if atom[0] == "exp" and len(atom[1]) == 1:
        (((name, argument), power),) = atom[1]
        if name == "log" and isinstance(argument, int) and power == 1:
            return argument
    return None


def _quotient(top: Formula, bottom: Formula) -> Formula:
    if len(bottom) == 1:
        ((monomial, coefficient),) = bottom.items()
        return _product(top, _reduced({atom: -power for atom, power in monomial}, 1 / coefficient))
    if top.keys() == bottom.keys() and len(ratios := {top[m] / bottom[m] for m in top}) == 1:
        return {_UNIT: ratios.pop()}
    return _product(top, _opaque("reciprocal", bottom))


def _exp(formula: Formula) -> Formula:
    return _reduced({("exp", monomial): factor for monomial, factor in formula.items()}, _ONE)


def _log(formula: Formula) -> Formula:
    if len(formula) == 1:
        ((monomial, factor),) = formula.items()
        if all(name == "exp" for (name, _), _ in monomial) and factor.height_bits() <= _MAX_BITS:
            primes = [*factor.p.factor(), *((p, -times) for p, times in factor.q.factor())]
            logs = [_product(_atom("log", int(p)), {_UNIT: fmpq(times)}) for p, times in primes]
            return _sum(*logs, *({exponent: power} for (_, exponent), power in monomial))
    return _opaque("log", formula)
