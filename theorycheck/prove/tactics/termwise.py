"""Sums over one range, compared term by term."""

from collections.abc import Iterator
from itertools import combinations, product

from theorycheck.language import build
from theorycheck.language.definedness import within
from theorycheck.language.terms import ONE, ZERO, Op, Term
from theorycheck.prove.facts.scene import outside_binders
from theorycheck.prove.goals import Goal, Reduction, with_side_conditions
from theorycheck.prove.normal import binders
from theorycheck.prove.normal.algebra import Algebra
from theorycheck.prove.normal.ratio import NOUGHT, UNITY, Ratio, monomials
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.quantifiers import at_index
from theorycheck.prove.tactics.sides import against_zero, gap, is_comparison

_MAX_MULTIPLIERS = 6


class _Range:
    """The sums with the ends of `example`, opened at an index. Ratios live in `algebra`."""

    def __init__(self, goal: Goal, algebra: Algebra, example: Term) -> None:
        self.algebra, self.ends = algebra, example.args[1:]
        self.index = goal.new_symbol("i j k", integer=True)
        self.second = goal.new_symbol("j k l", integer=True, avoid=[self.index])
        self.size = binders.length(algebra, example) or NOUGHT

    def inside(self, index: Term) -> Term:
        return within(index, *self.ends)

    def _is_sum(self, position: int) -> bool:
        atom = self.algebra.ring.atoms[position]
        return atom.op is Op.SUM and atom.args[1:] == self.ends

    def pieces(self, value: Ratio) -> Iterator[tuple[Ratio, list[Term]]]:
        """The value as a sum of coefficients times products of sums."""
        atoms, bottom = self.algebra.ring.atoms, Ratio.whole(value.bottom)
        for number, powers in monomials(value.top):
            others = Ratio.monomial(power for power in powers if not self._is_sum(power[0]))
            sums = [atoms[i] for i, count in powers if self._is_sum(i) for _ in range(count)]
            yield others * number / bottom, sums

    def opened(self, value: Ratio) -> tuple[Term, Ratio]:
        """g and c, such that the value is the sum of g over the range, plus c."""
        terms, rest = [], NOUGHT
        for coefficient, sums in self.pieces(value):
            if sums:
                term = binders.at(sums[0], self.index)
                terms.append(build.mul(self.algebra.term(coefficient), term, *sums[1:]))
            else:
                rest += coefficient
        return build.add(*terms), rest

    def doubled(self, value: Ratio) -> Term | None:
        """g(i, j) + g(j, i), where the value is the sum of g over all pairs."""
        terms, pieces = [], list(self.pieces(value))
        if max(len(sums) for _, sums in pieces) != 2 or not self.algebra.is_positive(self.size):
            return None
        for coefficient, sums in pieces:
            share = self.algebra.term(coefficient / self.size ** (2 - len(sums)))
            for order in ((self.index, self.second), (self.second, self.index)):
                terms.append(build.mul(share, *map(binders.at, sums, order)))
        return build.add(*terms)


def compare(goal: Goal, search: Search) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if not is_comparison(conclusion):
        return
    algebra = search.algebra(goal)
    atoms = algebra.ring.atoms_of(Ratio.whole(gap(algebra, conclusion).top))
    sums = [atom for atom in atoms if atom.op is Op.SUM and binders.length(algebra, atom)]
    if sums:
        yield from _compare(goal, search, _Range(goal, algebra, sums[-1]))


def _compare(goal: Goal, search: Search, sums: _Range) -> Iterator[Reduction]:
    algebra, conclusion = sums.algebra, goal.conclusion
    value = gap(algebra, conclusion)
    inside = at_index(goal.assuming(sums.inside(sums.index)), search, sums.index)
    weak = build.le(*conclusion.args) if conclusion.op is Op.LT else conclusion

    def each(like: Term, body: Term, where: Goal = inside) -> Goal:
        return where.concluding(
            against_zero(local := search.algebra(where), like, local.scalar(body))
        )

    def termwise(reason: str, body: Term, sides: list[Goal], *terms: Term) -> Iterator[Reduction]:
        """The goal's gap is at least the sum of the body."""
        if conclusion.op is not Op.LT:
            yield with_side_conditions(reason, sides, each(conclusion, body), *terms)
            return
        for hypothesis in filter(_is_order, goal.hypotheses):
            positive, rest = sums.opened(algebra.scalar(build.sub(*hypothesis.args)))
            for sign in (-1, 1):
                whole = algebra.scalar(build.sub(*hypothesis.args)) - rest
                if whole and algebra.is_positive(whole * sign):
                    there = inside.assuming(build.gt(build.mul(build.number(sign), positive), ZERO))
                    goals = (*sides, each(weak, body), each(conclusion, body, there))
                    strict = "By the hypotheses, some term has {%d}. There:" % len(terms)
                    labels = (*[None] * len(sides), "For every term:", strict)
                    shown = against_zero(
                        search.algebra(inside),
                        conclusion,
                        search.algebra(inside).scalar(positive) * sign,
                    )
                    yield Reduction(reason, goals, (*terms, shown), labels)
        if algebra.is_positive(sums.size):
            yield with_side_conditions(reason, sides, each(conclusion, body), *terms)

    body, rest = sums.opened(value)
    reason = "Compare the sums term by term."
    if not rest and conclusion.op is not Op.LT:
        local = search.algebra(inside)
        opened = [sums.opened(algebra.scalar(side)) for side in conclusion.args]
        if opened[0][1] == opened[1][1]:
            by_side = conclusion.with_args(*(local.tidy(term) for term, _ in opened))
            if gap(local, by_side) == local.scalar(body):
                yield Reduction(reason, (inside.concluding(by_side),))
                body = ZERO
    if not rest and body is not ZERO:
        yield from termwise(reason, body, [])
    if (pairs := sums.doubled(value)) is not None and conclusion.op is not Op.LT:
        both = each(conclusion, pairs, inside.assuming(sums.inside(sums.second)))
        reason = "Write the products as double sums, and add the terms for {0}, {1} and {1}, {0}."
        yield Reduction(reason, (both,), (sums.index, sums.second))
    for multiple, used, sides in _multipliers(goal, sums, rest):
        body, left = sums.opened(value - multiple)
        if not left:
            reason = "Subtract a multiple of {0}, and compare the sums term by term."
            yield from termwise(reason, body, sides, used)
    if rest:
        body = sums.opened(value)[0]
        if algebra.is_positive(sums.size):
            spread = build.add(body, algebra.term(rest / sums.size))
            yield from termwise("Share out the rest equally, and compare term by term.", spread, [])
        goals = goal.concluding(against_zero(algebra, conclusion, rest)), each(weak, body)
        yield Reduction("", goals, labels=("Apart from the sum:", "For every term of the sum:"))


def _is_order(statement: Term) -> bool:
    return statement.op in (Op.LE, Op.LT, Op.EQ, Op.NE) and statement.args[0].is_scalar


def _multipliers(goal: Goal, sums: _Range, rest: Ratio) -> Iterator[tuple[Ratio, Term, list[Goal]]]:
    """Multiples of hypotheses that are not negative (zero, for an equation), and what shows it."""
    algebra, usable = sums.algebra, []
    for hypothesis in filter(is_comparison, reversed(goal.hypotheses)):
        value = gap(algebra, hypothesis)
        fits = hypothesis.op is Op.EQ or goal.conclusion.op is not Op.EQ
        if fits and any(found for _, found in sums.pieces(value)):
            usable.append((hypothesis, value, sums.opened(value)[1]))
    for hypothesis, value, constant in usable[:_MAX_MULTIPLIERS]:
        if rest and constant and algebra.is_nonzero(Ratio.whole((rest / constant).bottom)):
            factor = rest / constant
            sign = [goal.concluding(build.ge(algebra.readable(factor), ZERO))]
            yield value * factor, hypothesis, [] if hypothesis.op is Op.EQ else sign
        elif not constant and hypothesis.op is Op.EQ:
            yield from ((value * sign, hypothesis, []) for sign in (1, -1))
    equations = [(hypothesis, value) for hypothesis, value, _ in usable if hypothesis.op is Op.EQ]
    for (first, a), (second, b) in combinations(equations[:3], 2):
        for x, y in product((UNITY, -UNITY), repeat=2):
            yield a * x + b * y, build.all_of(first, second), []


def signs(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Find the signs of sums and products from those of their terms, for the solver's use."""
    algebra, found, sides = search.algebra(goal), [], []
    for term in outside_binders(goal.conclusion):
        if term.op not in (Op.SUM, Op.PRODUCT) or not term.is_scalar:
            continue
        if (size := binders.length(algebra, term)) is None:
            continue
        i = goal.new_symbol("i j k", integer=True)
        inside, body = goal.assuming(within(i, *term.args[1:])), binders.at(term, i)
        options = [(build.ge, ZERO)]
        if term.op is Op.PRODUCT or algebra.is_positive(size):
            options.insert(0, (build.gt, ZERO))
        if term.op is Op.PRODUCT:
            options.insert(0, (build.ge, ONE))
        for relation, level in options:
            if search.knows(goal, relation(term, level)):
                break
            if search.probe(side := inside.concluding(relation(body, level))):
                found.append(relation(term, level))
                sides.append(side)
                break
    if found:
        yield with_side_conditions(
            "Term by term:", sides, goal.assuming(*found), shown=build.all_of(*found)
        )
