"""What one subterm may have been meant to be."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import log2
from typing import NamedTuple, get_args

from theorycheck.audit.places import Role
from theorycheck.language import build, build_matrices, evident, outcomes
from theorycheck.language.chance.words import variance
from theorycheck.language.interop.formula import Formula
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, TWO, ZERO, NormKind, Op, Term, substitute, walk

_FACTORS = [Fraction(each) for each in ("3/2", 2, 3, 4, 8, 16)]
_FACTORS += [1 / each for each in _FACTORS]
_VALUES = [Fraction(each) for each in (*range(1, 13), "1/2", "3/2", "1/3", "2/3", "1/4")]
_IRRATIONAL = (Term(Op.CONSTANT, data="e"), build.apply("sqrt", TWO))
_OPPOSITES = {Op.MAX: Op.MIN, Op.MIN: Op.MAX, Op.MAX_OVER: Op.MIN_OVER, Op.MIN_OVER: Op.MAX_OVER}
_STRONGER = {"symmetric": "psd", "psd": "positive_definite", "invertible": "positive_definite"}


class Correction(NamedTuple):
    kind: str
    cost: float
    term: Term


@dataclass(frozen=True)
class Context:
    statement: Statement
    is_hypothesis: bool = False

    def of_hypotheses(self) -> Context:
        return replace(self, is_hypothesis=True)

    @cached_property
    def letters(self) -> list[Term]:
        """What the reader sees as one letter, outside any sum."""
        free = set(self.statement.variables)
        return [
            term
            for term in dict.fromkeys((*self.statement.subterms, *self.statement.dimensions))
            if not term.is_statement and term.free <= free and _is_letter(term)
        ]

    @cached_property
    def is_strict(self) -> bool:
        return any(each.op in (Op.LT, Op.NE) for each in walk(self.statement.conclusion))

    @cached_property
    def scales(self) -> list[Term]:
        return [x for x in self.letters if x.is_scalar and evident.is_nonnegative(x)]

    @cached_property
    def sizes(self) -> list[Term]:
        """What the hypotheses compare, such as the norm of a perturbation."""
        orders = (each for each in self.statement.hypotheses if each.op in (Op.LE, Op.LT))
        sides = dict.fromkeys(side for order in orders for side in order.args)
        return [side for side in sides if side.op is Op.NORM]


def _is_letter(term: Term) -> bool:
    if term.op is Op.NAMED:
        return term.data.definition is not None and not term.data.definition.variables
    return term.op is Op.SYMBOL and not outcomes.is_outcome(term)


def _are_alike(a: Term, b: Term) -> bool:
    return a.shape == b.shape and evident.is_integer(a) == evident.is_integer(b)


def corrections(term: Term, role: Role, context: Context) -> Iterator[Correction]:
    if term.is_statement:
        yield from _relations(term, context)
    elif role == "index":
        yield from _off_by_one(term, 1)
    elif term.op is Op.NUMBER:
        yield from _numbers(term, role)
        if role == "factor" and not context.is_hypothesis:
            yield from _letters_for_a_number(context)
    elif context.is_hypothesis:
        if role == "side" and term.op is not Op.SYMBOL:
            yield from (each for each in _factors(term, role, context) if each.kind != "sign")
    else:
        yield from _factors(term, role, context)
        yield from _of_its_role(term, role)
        yield from _of_its_kind(term, context)
        yield from _of_several_places(term, role, context)
        yield from _of_a_matrix(term) if term.is_matrix else ()


def _relations(term: Term, context: Context) -> Iterator[Correction]:
    if term.op is Op.PROPERTY and context.is_hypothesis and term.data in _STRONGER:
        yield Correction("relation", 0.9, Term(term.op, term.args, _STRONGER[term.data], None))
    if term.op not in (Op.LE, Op.LT, Op.EQ, Op.NE) or not term.args[0].is_scalar:
        return
    a, b = term.args
    if context.is_hypothesis:
        narrower = {Op.LE: [(0.85, Term(Op.LT, term.args, term.data, None)), (1.3, build.eq(a, b))]}
        del narrower[Op.LE][1 : 2 if a is ZERO else 1]  # a range that is not empty stays one
        narrower[Op.NE] = [(0.9, build.gt(a, b)), (1, build.lt(a, b))]
        yield from (Correction("relation", *each) for each in narrower.get(term.op, ()))
    elif term.op is Op.EQ:
        yield from (Correction("relation", 1.3, order(a, b)) for order in (build.le, build.ge))
    elif term.op is not Op.NE:
        yield Correction("relation", 0.8, Term(Op.LE, term.args, term.data, None))
        yield Correction("relation", 1, Term(term.op, (b, a), not term.data, None))


def _shifted(term: Term, by: int) -> Term:
    *rest, last = term.args if term.op is Op.ADD else (term,)
    if (value := evident.literal(last)) is None:
        rest, value = [*rest, last], Fraction(0)
    number = build.number(abs(value + by))
    signed = number if value + by >= 0 else build.neg(number)
    return build.add(*rest, *[signed] * bool(value + by or not rest))


def _off_by_one(term: Term, cost: float) -> Iterator[Correction]:
    return (Correction("shift", cost, _shifted(term, by)) for by in (1, -1))


def _numbers(term: Term, role: Role) -> Iterator[Correction]:
    old = term.data
    if role == "exponent":
        values = {old + 1, old - 1, 2 * old, old / 2, -old}
    else:
        values = {*_VALUES, *(old * each for each in _FACTORS), old + 1, Fraction(round(old))}
    for value in sorted(values - {old}):
        if value and old and (value > 0) == (old > 0):
            cost = 0.9 + abs(log2(value / old)) / 50 + 0.1 * (value.denominator > old.denominator)
            cost += 0.15 * (old == 1 and role == "summand")  # as in 1 - x, where it is seldom wrong
            yield Correction("constant", cost, build.number(value))
        elif value:
            yield Correction("constant", 1.2, build.number(value))
    if role != "exponent":
        yield from (Correction("constant", 1.1, each) for each in _IRRATIONAL)
    if role in ("side", "summand"):
        yield Correction("sign", 1, build.neg(term))
    if role == "side":
        yield Correction("constant", 1.1, ZERO)


def _letters_for_a_number(context: Context) -> Iterator[Correction]:
    """A bound often pays for the dimensions, where the scalar case has a number."""
    yield from (Correction("letter", 1.2, each) for each in context.letters if each.is_scalar)
    for pair in combinations(context.statement.dimensions, 2):
        yield Correction("letter", 1.3, build.add(*pair))


def _negated(term: Term) -> Term:
    """Without a second minus sign, if a product or a fraction begins with one."""
    if term.op is Op.NEG:
        return term.args[0]
    if term.op in (Op.MUL, Op.DIV) and (first := _negated(term.args[0])).depth < term.args[0].depth:
        return term.with_args(first, *term.args[1:])
    return build.neg(term)


def _parts(term: Term) -> set[Term]:
    """The factors above and below the line."""
    is_product = term.op in (Op.MUL, Op.DIV, Op.NEG, Op.SCALE)
    return {part for each in term.args for part in _parts(each)} if is_product else {term}


def scaled(term: Term, factor: Fraction) -> Term:
    above = term if factor.numerator == 1 else _times(build.number(factor.numerator), term)
    return above if factor.denominator == 1 else _over(above, build.number(factor.denominator))


def _times(factor: Term, term: Term) -> Term:
    if term.op is Op.NEG:
        return build.neg(_times(factor, term.args[0]))
    if term.op is Op.DIV:
        return build.div(_times(factor, term.args[0]), term.args[1])
    first, *rest = term.args if term.op is Op.MUL else (term,)
    if first.op is Op.NUMBER and factor.op is Op.NUMBER:
        return build.mul(build.number(factor.data * first.data), *rest)
    return factor if term is ONE else build.mul(factor, first, *rest)


def _over(term: Term, divisor: Term) -> Term:
    if term.op is Op.NEG:
        return build.neg(_over(term.args[0], divisor))
    if term.op is Op.DIV:
        return build.div(term.args[0], _times(divisor, term.args[1]))
    if term.op is Op.MUL and term.args[0].op is Op.DIV:
        return term.with_args(_over(term.args[0], divisor), *term.args[1:])
    return build.div(term, divisor)


def _factors(term: Term, role: Role, context: Context) -> Iterator[Correction]:
    if role in ("side", "summand", "exponent", "argument") and not term.is_zero:
        yield Correction("sign", 1, _negated(term))
        for factor in _FACTORS:
            cost = 1 + abs(log2(factor)) / 50 + 0.2 * (factor in (Fraction(3, 2), Fraction(2, 3)))
            yield Correction("factor", cost, scaled(term, factor))
    if role in ("side", "summand"):
        for scale in (each for each in context.scales if each not in _parts(term)):
            sizes = scale, build.apply("sqrt", scale), build.mul(TWO, scale)
            for cost, size in zip((1.2, 1.4, 1.45), sizes, strict=True):
                yield Correction(f"factor {scale}", cost, _times(size, term))
                yield Correction(f"factor {scale}", cost, _over(term, size))


def _of_its_role(term: Term, role: Role) -> Iterator[Correction]:
    is_shifted = term.op is Op.SYMBOL and (role != "summand" or evident.is_integer(term))
    if role == "exponent" or (is_shifted and term.is_scalar):
        yield from _off_by_one(term, 1 if evident.is_integer(term) else 1.3)
        yield Correction("complement", 1.4, build.sub(ONE, term))
    if term.is_scalar and role in ("side", "factor", "summand") and term.op not in (Op.POW, Op.NEG):
        yield Correction("power", 1, build.power(term, TWO))
        yield Correction("power", 1.1, build.apply("sqrt", term))
        yield Correction("inverse", 1.3, build.div(ONE, term))


def _of_its_kind(term: Term, context: Context) -> Iterator[Correction]:
    op, args = term.op, term.args
    if _is_letter(term):
        others = (x for x in context.letters if x is not term and _are_alike(x, term))
        yield from (Correction("letter", 1.25, other) for other in others)
    if op in (Op.ADD, Op.MUL):
        join = build.add if op is Op.ADD else build.mul
        for k in range(len(args)):
            yield Correction(f"without {k}", 1.3, join(*args[:k], *args[k + 1 :]))
    if op in (Op.POW, Op.MATPOW, Op.DIV, Op.INVERSE) or term.data in ("sqrt", "abs"):
        yield Correction("power", 1.2 if op is Op.DIV else 1, args[0])
    if op is Op.SCALE:
        yield Correction("factor", 1.2, args[1])
    if op is Op.DIV and term.is_scalar:
        yield Correction("inverse", 1.1, build.div(*args[::-1]))
    if op in _OPPOSITES:
        yield Correction("extreme", 1, Term(_OPPOSITES[op], args, bound=term.bound))
    if op is Op.EIGENVALUE:
        yield Correction(
            "extreme", 1, build.eigenvalue(args[0], "min" if term.data == "max" else "max")
        )
        yield Correction("extreme", 1.3, build.trace(args[0]))
    if op is Op.NORM:
        yield from (Correction("norm", 1.05, build.norm(args[0], k)) for k in get_args(NormKind))
    if op is Op.NTH_EIGENVALUE or (op is Op.SINGULAR_VALUE and args[0].rows is args[0].columns):
        other = Op.SINGULAR_VALUE if op is Op.NTH_EIGENVALUE else Op.NTH_EIGENVALUE
        yield Correction("spectrum", 0.9, Term(other, args))
    if op is Op.MEAN and args[0].op is Op.POW and args[0].args[1] is TWO:
        base, _ = outcomes.at(term, outcomes.OUTCOME).args
        yield Correction("variance", 1, variance(Formula(base)).term)


def _of_several_places(term: Term, role: Role, context: Context) -> Iterator[Correction]:
    """One slip that shows twice: letters are mixed up, a range is moved, or a factor is stray."""
    op, args = term.op, term.args
    if role in ("side", "summand"):
        inside = set(walk(term))
        # A method's own letters stay: its step is not on the page.
        inside -= {x for each in inside if each.op is Op.ITERATE for x in each.args[0].free}
        for a, b in combinations((each for each in context.letters if each in inside), 2):
            if _are_alike(a, b) and {a, b}.isdisjoint(context.statement.dimensions):
                yield Correction("exchange", 1.2, substitute(term, {a: b, b: a}))
    if op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL) and not any(end.is_infinite for end in args[1:]):
        for by in (1, -1):
            ends = (_shifted(end, by) for end in args[1:])
            yield Correction("range", 0.95, term.with_args(args[0], *ends))
    if op is Op.DIV and args[0].op is Op.MUL:
        *kept, _ = args[0].args
        yield Correction("stray fraction", 1.2, build.mul(*kept))
    if op is Op.DIV and args[1].op is Op.ADD:
        for size in (each for each in context.sizes if each not in walk(args[1])):
            for signed in (size, build.neg(size)):
                yield Correction("summand", 1.1, build.div(args[0], build.add(args[1], signed)))
    if role == "side" and any(map(outcomes.is_outcome, term.free)):
        yield Correction("mean", 0.9, outcomes.mean(term))


def _of_a_matrix(term: Term) -> Iterator[Correction]:
    op, args = term.op, term.args
    if op is Op.TRANSPOSE:
        yield Correction("transpose", 0.9, args[0])
    elif term.rows is term.columns and (_is_letter(term) or op in (Op.INVERSE, Op.MATPOW)):
        yield Correction("transpose", 0.9, build.transpose(term))
        yield Correction("inverse", 1.2, build.inverse(term))
        yield Correction("power", 1.2, build.power(term, TWO))
    if op is Op.MATMUL and args[1].columns is args[0].rows:
        yield Correction("order", 1, build.mul(*args[::-1]))
    if op is Op.KRONECKER:
        yield Correction("order", 1, build_matrices.kronecker(*args[::-1]))
