"""Finite conditions that imply a hypothesis about all real numbers: light tails, tail bounds."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import prod

from theorycheck.language import build, evident, outcomes
from theorycheck.language.build import add, all_of, div, eq, le, mul, neg, number, power, sub
from theorycheck.language.definedness import conditions
from theorycheck.language.logic import has_sign
from theorycheck.language.terms import ONE, TRUE, TWO, ZERO, Op, Term, fresh, substitute, walk
from theorycheck.refute.laws.folding import at, folded
from theorycheck.refute.laws.means import Case, Means
from theorycheck.refute.laws.sources import Source
from theorycheck.refute.laws.unrolling import calls

_MOMENTS = 4
_LIGHT = (
    "Sub-Gaussianity is checked by a sufficient condition: the variance of a normal or uniform "
    "law, Hoeffding's lemma, the Kearns-Saul bound for two values, or the even moments."
)
_BERNSTEIN = (
    "A bound on exponential moments is checked by a sufficient condition: at each s, it is above "
    "a sub-Gaussian bound, or above Bernstein's."
)
_RATIONAL = (Op.SYMBOL, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW)
_STEPS = "A falling bound on a tail holds everywhere if it holds at each value of the variable."


def sufficient(
    quantifier: Term, means: Means, exact: Callable[[Term], Term], is_eased: bool
) -> Term | None:
    """`exact` writes out the expectations inside a random value."""
    if len(quantifier.bound) != 1 or quantifier.bound[0].data.integer:
        return None
    (variable,), (body,), premise = quantifier.bound, quantifier.args, TRUE
    if body.op is Op.IMPLIES:
        premise, body = body.args
    found = []
    for part in build.conjuncts(body):
        if part.op is Op.FINITE and part.data is None and len(build.conjuncts(body)) > 1:
            if not any(p.op is Op.LE and p.args[0].args == part.args for p in body.args):
                return None
            continue  # the bound on this very mean shows it
        if part.op is not Op.LE or part.args[0].op is not Op.MEAN:
            return None
        mean, bound = part.args
        outcome, inside = mean.bound[0], exact(mean.args[0])
        if (event := outcomes.event_of(inside)) is not None:
            found.append(_tail(event, outcome, exact(bound), variable, premise, means))
        else:
            given = inside, outcome, exact(bound), variable, means
            is_gaussian = premise is TRUE and not variable.data.sign
            eased = _bernstein(*given, premise) if is_eased else None
            found.append((_light(*given) or eased) if is_gaussian else (eased or _light(*given)))
    return None if None in found else all_of(*filter(None, found))


def _light(growth: Term, outcome: Term, bound: Term, s: Term, means: Means) -> Term | None:
    """For E exp(s X) <= exp(v s² / 2), with a scalar or a vector s."""
    if not all(each.op is Op.APPLY and each.data == "exp" for each in (growth, bound)):
        return None
    line, square, length = growth.args[0], bound.args[0], s
    if s.is_matrix:
        length = fresh(build.symbol("length"), square)
        square = substitute(square, {Term(Op.INNER, (s, s)): power(length, TWO)})
        is_linear = line.op is Op.INNER and line.args.count(s) == 1 and s not in square.free
        value = line.args[line.args[0] is s] if is_linear else s
    else:
        value = at(line, s, 1) if _order(line, s) == 1 or line is ZERO else s
    if s in value.free or _order(square, length) != 2:
        return None
    if (proxy := _proxy(value, outcome, means)) is None:
        return None
    means.notes[_LIGHT] = None
    centred = eq(outcomes.mean(value, outcome), ZERO)
    return all_of(centred, le(proxy, mul(TWO, at(square, length, 1))))


def _bernstein(
    growth: Term, outcome: Term, bound: Term, s: Term, means: Means, premise: Term
) -> Term | None:
    """For any rational exponent, on any range of s. What is left is a question for z3."""
    if not all(each.op is Op.APPLY and each.data == "exp" for each in (growth, bound)):
        return None
    line, exponent = growth.args[0], bound.args[0]
    if s.is_matrix or not (_order(line, s) == 1 or line is ZERO):
        return None
    if any(each.op not in _RATIONAL for each in walk(exponent) if s in each.free):
        return None
    value = at(line, s, 1)
    if (proxy := _proxy(value, outcome, means)) is None:
        return None
    mean, half = outcomes.mean(value, outcome), div(power(s, TWO), TWO)
    room = sub(exponent, mul(s, mean))
    options = [le(mul(proxy, half), room)]
    if cases := means.cases(value, outcome):
        spreads = [sub(case.value, mean) for case in cases]
        variance = add(*(mul(c.weight, power(x, TWO)) for c, x in zip(cases, spreads, strict=True)))
        rest = sub(ONE, div(build.maximum(*(mul(s, x) for x in spreads)), number(3)))
        options.append(all_of(build.lt(ZERO, rest), le(mul(variance, half), mul(rest, room))))
    means.notes[_BERNSTEIN] = None
    return build.quantified(Op.FOR_ALL, [s], build.implies(premise, build.any_of(*options)))


def _order(term: Term, variable: Term) -> int | None:
    """The k, if it is variable**k times something else."""
    if term is variable or variable not in term.free:
        return int(term is variable)
    orders = [_order(part, variable) for part in term.args]
    known = [each for each in orders if each is not None]
    if len(known) < len(orders):
        return None
    if term.op in (Op.MUL, Op.NEG) or (term.op is Op.DIV and not known[1]):
        return sum(known)
    if term.op is Op.POW and term.args[1] is TWO:
        return 2 * known[0]
    return known[0] if term.op is Op.ADD and len(set(known)) == 1 else None


def _proxy(value: Term, outcome: Term, means: Means) -> Term | None:
    """A variance proxy: of a number less its mean, or of a vector whose mean is 0."""
    factor, draw = (
        value.args if value.op in (Op.SCALE, Op.MUL) and len(value.args) == 2 else (ONE, value)
    )
    is_plain = calls(value, outcome) == (draw,) and outcome not in factor.free
    if is_plain and (variance := _own_proxy(means.source(draw))) is not None:
        return mul(power(factor, TWO), variance)
    if (cases := means.cases(value, outcome)) is None:
        return None
    values = [case.value for case in cases]
    if value.is_matrix:
        return build.maximum(*(power(build.norm(each), TWO) for each in values))
    quarter = div(power(sub(build.maximum(*values), build.minimum(*values)), TWO), number(4))
    if len(cases) == 2:
        p, q = (case.weight for case in cases)
        best = div(mul(quarter, TWO, sub(q, p)), build.apply("log", div(q, p)))
        return build.piecewise((quarter, build.any_of(eq(p, q), eq(mul(p, q), ZERO))), (best, TRUE))
    mirrored = zip(cases, reversed(cases), strict=True)
    pairs = [(eq(a.value, neg(b.value)), eq(a.weight, b.weight)) for a, b in mirrored]
    is_symmetric = all_of(*(each for pair in pairs for each in pair))
    return build.piecewise((_by_moments(cases), is_symmetric), (quarter, TRUE))


def _own_proxy(source: Source) -> Term | None:
    """The variance, of the laws for which that is a proxy."""
    match source:
        case Source("normal", (_, variance)):
            return variance
        case Source("rademacher"):
            return ONE
        case Source("uniform", (low, high)):
            return div(power(sub(high, low), TWO), number(12))
    return None


def _by_moments(cases: list[Case]) -> Term:
    """With it, each even moment is at most a normal one: the first few, and the rest by size."""
    squares = [(case.weight, folded(power(build.norm(case.value), TWO))) for case in cases]
    needed = [div(build.maximum(*(square for _, square in squares)), number(2 * _MOMENTS + 1))]
    for k in range(1, _MOMENTS + 1):
        moment = add(*(mul(weight, power(square, number(k))) for weight, square in squares))
        needed.append(power(div(moment, number(prod(range(1, 2 * k, 2)))), number(Fraction(1, k))))
    return build.maximum(*needed)


def _tail(
    event: Term, outcome: Term, bound: Term, t: Term, premise: Term, means: Means
) -> Term | None:
    """For P(Z > t) <= bound on a ray of t. The chance is a step function of t."""
    if event.op not in (Op.LE, Op.LT) or not t.is_scalar or t.data.sign not in _RAYS:
        return None
    side = int(t in event.args[1].free)
    level, value = event.args[side], event.args[1 - side]
    if t in value.free or outcome in level.free or _order(level, t) != 1:
        return None
    factor = at(level, t, 1)
    floors = [each for each in build.conjuncts(premise) if each is not TRUE]
    floors += [has_sign(t, t.data.sign)] if t.data.sign else []
    if not evident.is_positive(folded(neg(factor)) if side else factor):
        return None
    if not all(
        e.op in (Op.LE, Op.LT) and e.args[1] is t and t not in e.args[0].free for e in floors
    ):
        return None
    signed = _signed(t, floors, bound)
    shape = substitute(bound, {t: signed})
    if not (_way(shape, signed) in (-1, 0) and evident.is_nonnegative(shape)):
        return None
    if any(signed in each.free for each in conditions(shape)) or not means.cases(value, outcome):
        return None
    means.notes[_STEPS] = None
    value, other = folded(div(value, factor)), fresh(outcome, event, outcome, bound)
    step = substitute(value, {outcome: other})
    above = build.lt if event.op is Op.LT else None
    reached = all_of(*(above(e.args[0], step) if above else at(e, t, step) for e in floors))
    holds = le(outcomes.chance(le(step, value), outcome), at(bound, t, step))
    return all_of(*conditions(shape), outcomes.almost_surely(build.implies(reached, holds), other))


_RAYS = (None, "positive", "nonnegative")


def _signed(t: Term, floors: list[Term], bound: Term) -> Term:
    """A symbol with the sign that t has above the floors."""
    lows = [each for each in floors if evident.is_nonnegative(each.args[0])]
    is_strict = any(each.op is Op.LT or evident.is_positive(each.args[0]) for each in lows)
    sign = "positive" if is_strict else "nonnegative" if lows else None
    return fresh(Term(Op.SYMBOL, data=replace(t.data, sign=sign)), bound)


def _sign(term: Term) -> int | None:
    """1 if it is never negative, and -1 if it is never positive."""
    if evident.is_nonnegative(term):
        return 1
    if term.op is Op.NUMBER:
        return -1
    signs = [_sign(part) for part in term.args]
    if term.op not in (Op.NEG, Op.MUL, Op.DIV) or None in signs:
        return None
    return prod(filter(None, signs)) * (-1 if term.op is Op.NEG else 1)


def _way(term: Term, t: Term) -> int | None:
    """1 if it never falls as t rises, -1 if it never rises, and 0 if it does neither."""
    if term is t or t not in term.free:
        return int(term is t)
    found = set()
    for place, part in enumerate(term.args):
        if (way := _way(part, t)) != 0:
            effect = _effect(term, place)
            found.add(way * effect if way and effect else None)
    return found.pop() if len(found) == 1 else None


def _effect(term: Term, place: int) -> int | None:
    """Which way the term moves when just this argument rises."""
    others = [_sign(part) for position, part in enumerate(term.args) if position != place]
    match term.op:
        case Op.ADD | Op.MAX | Op.MIN:
            return 1
        case Op.NEG:
            return -1
        case Op.APPLY if term.data in ("exp", "log", "sqrt"):
            return 1
        case Op.MUL | Op.DIV if None not in others and (not place or _sign(term.args[place])):
            return prod(filter(None, others)) * (-1 if place and term.op is Op.DIV else 1)
        case Op.POW if not place and evident.is_nonnegative(term.args[0]):
            return others[0]
    return None
