"""The terms that the variables of a `RationalFunction` stand for."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction

from theorycheck.language import build, evident
from theorycheck.language.terms import ONE, ZERO, Op, Term, free_symbols, substitute, walk
from theorycheck.worstcase.errors import Untranslatable
from theorycheck.worstcase.rational_functions import Polynomial, RationalFunction

# The remaining variables are for weights that are still to be chosen.
MAX_ATOMS = 24


class Atoms:
    """Parameters, and functions of them such as rho**t, each hidden as one variable.

    A parameter that appears under a square root is the square of its variable, so that
    sqrt(mu / L) and mu / L are both rational. If it `rationalizes`, the same is done for a square
    root of a scalar state, at the price of higher degrees.
    """

    def __init__(self, statements: Sequence[Term], *, rationalizes: bool) -> None:
        self.rationalizes = rationalizes
        self.terms: list[Term] = []
        self.states: dict[Hashable, Term] = {}
        self._names = {symbol.data.name for symbol in free_symbols(*statements)}
        self.rooted = {
            symbol
            for term in walk(*statements)
            if _is_root(term)
            for symbol in term.args[0].free
            if not symbol.data.integer and evident.is_nonnegative(symbol)
        }

    def state(self, name: Hashable, label: str) -> Term:
        """A symbol unlike any other, for the value of a scalar state."""
        if name not in self.states:
            while label in self._names:
                label += "'"
            self._names.add(label)
            self.states[name] = build.symbol(label)
        return self.states[name]

    def variable(self, term: Term) -> RationalFunction:
        atom = build.apply("sqrt", term) if term in self.rooted else term
        if atom not in self.terms:
            if len(self.terms) == MAX_ATOMS:
                raise Untranslatable(
                    "The claim has too many different parameters.", "Fix some of them to numbers."
                )
            self.terms.append(atom)
        return RationalFunction.variable(self.terms.index(atom)) ** (1 if atom is term else 2)

    def unrooted(self, statement: Term) -> Term:
        """With each rooted symbol standing for its own square root, which has the same domain."""
        changes = {symbol: _raised(symbol, 2) for symbol in self.rooted}
        return substitute(statement, changes | {build.apply("sqrt", s): s for s in self.rooted})

    def term(self, value: RationalFunction) -> Term:
        """In factored form."""
        if not value:
            return ZERO
        (top, above), (bottom, below) = value.numerator.factor(), value.denominator.factor()
        scale = top / bottom
        numerator, denominator = (
            _product(int(abs(number)), [self._power(base, count) for base, count in factors])
            for number, factors in ((scale.p, above), (scale.q, below))
        )
        whole = numerator if denominator is ONE else build.div(numerator, denominator)
        return whole if scale > 0 else build.neg(whole)

    def expanded(self, polynomial: Polynomial) -> Term:
        terms = []
        for exponents, coefficient in sorted(polynomial.terms(), key=lambda term: term[1] < 0):
            factors = [self._atom(index, count) for index, count in enumerate(exponents) if count]
            size = _product(Fraction(int(abs(coefficient.p)), int(coefficient.q)), factors)
            terms.append(size if coefficient > 0 else build.neg(size))
        return build.add(*terms)

    def _power(self, base: Polynomial, count: int) -> Term:
        if len(base) == 1:
            return self.expanded(base**count)
        return _raised(self.expanded(base), count)

    def _atom(self, index: int, count: int) -> Term:
        atom = self.terms[index]
        if count % 2 == 0 and atom.op is Op.APPLY and atom.data == "sqrt":
            return _raised(atom.args[0], count // 2)
        return _raised(atom, count)


def _is_root(term: Term) -> bool:
    if term.op is Op.POW:
        exponent = evident.literal(term.args[1])
        return exponent is not None and exponent.denominator == 2
    return term.op is Op.APPLY and term.data == "sqrt"


def _raised(base: Term, count: int) -> Term:
    return base if count == 1 else build.power(base, build.number(int(count)))


def _product(number: int | Fraction, factors: list[Term]) -> Term:
    return build.mul(*([] if number == 1 else [build.number(number)]), *factors)
