"""Doing the same to both sides of a relation."""

from collections.abc import Iterator
from functools import partial
from math import lcm

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.algebra import Algebra
from theorycheck.kernel.normal.powers import is_call
from theorycheck.kernel.normal.ratio import Ratio, product, total
from theorycheck.language import build
from theorycheck.language.terms import TWO, ZERO, Op, Term, walk
from theorycheck.library import exponentials, numbers
from theorycheck.prove.goals import Reduction, with_side_conditions
from theorycheck.prove.script import (
    Script,
    by_adding,
    by_citing,
)
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.comparisons import against_zero, root_count, squared


def cancel(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Drop a square that is a factor of both sides, if nothing else speaks of its atoms."""
    conclusion = goal.conclusion
    if not is_comparison(conclusion) or conclusion.op is Op.LT:
        return
    context = search.context(goal)
    algebra, value = context.algebra, gap(context.algebra, conclusion)
    if not value or not any(atom in algebra.words.of_atom for atom in algebra.ring.atoms_of(value)):
        return
    factors = value.factors()[1]
    spoken = {index for premise in context.known for index in premise.clause.indices}
    squares = [
        part**count
        for part, count in factors
        if count > 0 and count % 2 == 0 and len(factors) > 1
        if all(atom in algebra.words.of_atom for atom in algebra.ring.atoms_of(part))
        if spoken.union(*(other.indices for other, _ in factors if other != part)).isdisjoint(
            part.indices
        )
    ]
    if squares:
        common = product(squares)
        quotients = [algebra.scalar(side) / common for side in conclusion.args]
        if all(algebra.is_nonzero(Ratio.whole(quotient.bottom)) for quotient in quotients):
            rest = conclusion.with_args(*map(algebra.readable, quotients))
        else:
            rest = against_zero(algebra, conclusion, value / common)
        reason = "Take out the square {0}."
        yield Reduction(reason, (goal.concluding(rest),), (algebra.readable(common),), final=True)


def divide(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Divide by a positive factor whose symbols occur nowhere else in the conclusion."""
    if not is_comparison(goal.conclusion):
        return
    algebra = search.algebra(goal)
    value = gap(algebra, goal.conclusion)
    if not any(term.op is Op.APPLY for term in algebra.ring.atoms_of(value)):
        return
    for part, count in value.factors()[1]:
        own, rest = algebra.term(part).free, value / part**count
        if (
            own
            and algebra.term(rest).free
            and own.isdisjoint(algebra.term(rest).free)
            and algebra.is_positive(part)
        ):
            smaller = goal.concluding(against_zero(algebra, goal.conclusion, rest))
            yield Reduction(
                "Take out the positive factor {0}.",
                (smaller,),
                (algebra.readable(part**count),),
                final=True,
            )
            return


def _is_growing(atom: Term) -> bool:
    return is_call(atom, "exp") or (atom.op is Op.POW and bool(atom.args[1].free))


def contraction(goal: Goal, search: Search) -> Iterator[Reduction]:
    """From a <= b to a' <= c * b, by way of a' <= c * a: the step of a linear rate."""
    conclusion, algebra = goal.conclusion, search.algebra(goal)
    if conclusion.op is not Op.LE:
        return
    for earlier in [h for h in reversed(goal.hypotheses) if h.op is Op.LE][:3]:
        for bound in (1, 0):
            old, new = algebra.scalar(earlier.args[bound]), algebra.scalar(conclusion.args[bound])
            if not any(map(_is_growing, algebra.ring.atoms_of(old))):
                continue
            factor = new / old
            if any(map(_is_growing, algebra.ring.atoms_of(factor))) and old.indices == new.indices:
                continue
            if algebra.is_nonzero(Ratio.whole(factor.bottom)):
                scale = algebra.readable(factor)
                scaled = build.mul(scale, earlier.args[1 - bound])
                sides = (conclusion.args[0], scaled) if bound else (scaled, conclusion.args[1])
                yield with_side_conditions(
                    "Multiply {0} by {1}.",
                    [goal.concluding(build.ge(scale, ZERO))],
                    Goal(
                        tuple(h for h in goal.hypotheses if h is not earlier),
                        conclusion.with_args(*sides),
                    ),
                    earlier,
                    scale,
                    justify=by_adding((scale, earlier)),
                )


def _partly_squared(goal: Goal, algebra: Algebra, value: Ratio) -> Iterator[Reduction]:
    """If b >= 0, then a² <= b² gives a <= b. That helps if it leaves fewer roots."""
    pieces = value.pieces()
    rooted = total(
        part * c for c, part in pieces if c > 0 and algebra.radicals.keys() & part.indices
    )
    small, large = algebra.readable(rooted - value), algebra.readable(rooted)
    both = build.le(build.power(small, TWO), build.power(large, TWO))
    if algebra.is_nonnegative(rooted) and root_count(algebra, both) < root_count(
        algebra, goal.conclusion
    ):
        reason, justify = (
            "Put {0} on one side, and square.",
            by_citing(numbers.squaring.at(small, large)[0]),
        )
        yield Reduction(reason, (goal.concluding(both),), (large,), justify=justify)


def square(goal: Goal, search: Search) -> Iterator[Reduction]:
    conclusion, algebra = goal.conclusion, search.algebra(goal)
    if (both := squared(algebra, conclusion)) is not None:
        reason = "Neither side is negative, so we may square them."
        yield Reduction(
            reason, (goal.concluding(both.relation),), justify=by_citing(*both.citations)
        )
    elif conclusion.op is Op.LE and root_count(algebra, conclusion):
        yield from _partly_squared(goal, algebra, gap(algebra, conclusion))


def transform(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Take the exponentials or the logarithms of both sides."""
    conclusion, algebra = goal.conclusion, search.algebra(goal)
    if not is_comparison(conclusion):
        return
    value = gap(algebra, conclusion)
    atoms = algebra.ring.atoms_of(value)
    if any(is_call(atom, "log") and atom.free for atom in atoms) and value.bottom.is_one():
        times = lcm(*(number.denominator for number, _ in value.pieces()))
        raised = [
            build.apply("exp", algebra.term(algebra.scalar(s) * times)) for s in conclusion.args
        ]
        left = algebra.ring.atoms_of(algebra.scalar(build.sub(*raised)))
        if times <= 6 and not any(
            is_call(term, "log") or (term.op is Op.POW and term.args[1].free)
            for term in walk(*left)
        ):
            rest = conclusion.with_args(*map(algebra.tidy, raised))
            reason = (
                "Apply exp to both sides." if times == 1 else f"Multiply by {times} and apply exp."
            )
            justify = by_citing(*exponentials.increasing.at(*(each.args[0] for each in raised)))
            yield Reduction(reason, (goal.concluding(rest),), justify=justify)
    sides = [algebra.scalar(side) for side in conclusion.args]
    if any(map(_is_growing, atoms)) and all(map(algebra.is_positive, sides)):
        logs = conclusion.with_args(*(build.apply("log", side) for side in conclusion.args))
        if any(
            len(side.top) == 1 and any(map(_is_growing, algebra.ring.atoms_of(side)))
            for side in sides
        ):
            reason = "Both sides are positive; take logarithms."
            justify = by_citing(*exponentials.log_increasing.at(*conclusion.args))
            yield Reduction(reason, (goal.concluding(logs),), justify=justify)


def isolate(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Solve for the logarithm of a sum or an extreme, and apply exp, to get at its terms."""
    conclusion, algebra = goal.conclusion, search.algebra(goal)
    if not is_comparison(conclusion):
        return
    value = gap(algebra, conclusion)
    for atom in (x for x in algebra.ring.atoms_of(value) if is_call(x, "log") and x.args[0].bound):
        slope, inside = value.slope(algebra.ring.index(atom)), atom.args[0]
        if not (slope and (algebra.is_positive(slope) or algebra.is_positive(-slope))):
            continue
        level = algebra.readable(algebra.scalar(atom) - value / slope)
        order = 1 if algebra.is_positive(slope) else -1
        rest = conclusion.with_args(*(algebra.tidy(build.apply("exp", level)), inside)[::order])
        solved = conclusion.with_args(*(level, atom)[::order])

        def justify(script: Script, solved: Term = solved) -> None:
            with script.having(solved):
                script.follows(*exponentials.increasing.at(*solved.args))
            script.scaled(solved)

        reason = "Solve for {0}, and apply exp."
        yield Reduction(reason, (goal.concluding(rest),), (atom,), justify=justify)


def take_out_a_root(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A norm may be a factor of both sides, as after Cauchy–Schwarz, and hide in its square."""
    if goal.conclusion.op is not Op.LE:
        return
    algebra = search.algebra(goal)
    value = gap(algebra, goal.conclusion)
    for index in value.indices:
        degree, radicand = algebra.radicals.get(index, (1, value))
        if degree == 2 and (slope := value.slope(index)) and slope.constant is None:
            root = algebra.ring.atom(algebra.ring.atoms[index])
            if (others := (value - slope * root) / radicand) and others.bottom == value.bottom:
                shown, larger = algebra.readable(root), algebra.readable(others * root)
                rest = goal.concluding(build.le(algebra.readable(-slope), larger))
                justify = partial(_multiplied, shown)
                yield Reduction("Take out the factor {0}.", (rest,), (shown,), justify=justify)


def _multiplied(factor: Term, script: Script) -> None:
    script.learn(0)
    script.combine((factor, script.parts[0].goal.conclusion))


def clear(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Multiply by a denominator that holds logarithms, once its sign is found."""
    if goal.conclusion.op not in (Op.LE, Op.LT):
        return
    algebra = search.algebra(goal)
    value = gap(algebra, goal.conclusion)
    bottom = Ratio.whole(value.bottom)
    if any(is_call(atom, "log") and atom.free for atom in algebra.ring.atoms_of(bottom)):
        for factor in (bottom, -bottom):
            shown = algebra.readable(factor)
            if search.probe(side := goal.concluding(build.gt(shown, ZERO))):
                rest = goal.concluding(against_zero(algebra, goal.conclusion, value * factor))
                yield with_side_conditions(
                    "Multiply by {0}, which is positive.", [side], rest, shown
                )
                return
