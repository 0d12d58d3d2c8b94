"""Largest and smallest values over a range."""

from collections.abc import Iterator
from itertools import combinations

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.convexity import at_the_ends
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal import binders
from theorycheck.kernel.normal.algebra import Algebra
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.powers import is_call, is_transcendental
from theorycheck.language import build
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.definedness import conditions, is_infinite, within
from theorycheck.language.errors import ClaimError
from theorycheck.language.functions import is_whole
from theorycheck.language.regularity import is_continuous
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, free_symbols, substitute, walk
from theorycheck.library import Citation
from theorycheck.prove.goals import Reduction, with_side_conditions
from theorycheck.prove.script import (
    Script,
    by_rule,
    cite,
)
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.solving import solutions

_EXTREMES = (Op.MAX_OVER, Op.MIN_OVER)
_MAX_POINTS = 8


def convex(goal: Goal, search: Search) -> Iterator[Reduction]:
    for term in (term for term in walk(*goal.terms) if term.op in _EXTREMES):
        found = at_the_ends(goal, search.algebra(Goal((), TRUE)), term)
        if found is not None and search.knows(goal, build.le(*term.args[1:])):
            reason = "A convex function of {0} is largest at an end of its range:"
            if term.op is Op.MIN_OVER:
                reason = "An affine function of {0} is least at an end of its range:"
            shown, justify = build.eq(term, found[0]), by_rule("convex_extreme", term)
            yield Reduction(reason, found[1:], term.bound, shown=shown, final=True, justify=justify)
            return


def _turning_points(algebra: Algebra, body: Term, variable: Term) -> Iterator[Term]:
    kinks = [t.args[0] for t in outside_binders(body) if is_call(t, "abs") and variable in t.free]
    for a, b in combinations(kinks, 2):
        yield from solutions(algebra, build.add(a, b), variable)
    for term in outside_binders(body):
        for a, b in combinations(term.args if term.op in (Op.MAX, Op.MIN) else (), 2):
            yield from solutions(algebra, build.sub(a, b), variable)
    for kink in kinks:
        yield from solutions(algebra, kink, variable)
    try:
        yield from solutions(algebra, differential(body, variable, ONE), variable)
    except ClaimError:
        return


def _bounds(goal: Goal, search: Search, term: Term) -> Iterator[tuple[Term | None, Term]]:
    """The extreme against the body: at all integers of the range, and at some points of it."""
    (variable,), (_, low, high) = term.bound, term.args
    relation = build.le if term.op is Op.MIN_OVER else build.ge
    if variable.data.integer:
        bound = relation(term, binders.at(term, k := goal.new_symbol("k j i", integer=True)))
        yield None, build.quantified(Op.FOR_ALL, (k,), build.implies(within(k, low, high), bound))
        points = [low, high]
    else:
        z = goal.new_symbol("z")
        points = [*_turning_points(search.algebra(goal), binders.at(term, z), z), low, high]
        points += [s for s in free_symbols(*goal.terms) if s.is_scalar and s not in goal.dimensions]
        points += [t for t in outside_binders(goal.conclusion) if t.op is Op.ENTRY] + [ZERO]
    for point in list(dict.fromkeys(p for p in points if not is_infinite(p)))[:_MAX_POINTS]:
        whole = [is_whole(point)] if variable.data.integer else []
        if search.knows(goal, build.all_of(*conditions(point), within(point, low, high), *whole)):
            yield point, relation(term, binders.at(term, point))


def unfold(goal: Goal, search: Search) -> Iterator[Reduction]:
    """An extreme bounds every value, and no better number does."""
    if not is_comparison(goal.conclusion):
        return
    algebra, rest, sides, shown = search.algebra(goal), goal, [], []
    extremes = [term for term in outside_binders(*goal.terms) if term.op in _EXTREMES]
    choices: list[tuple[Citation, Term]] = []
    # The solver can't put one value for another inside exp or log.
    hidden = set(walk(*(x for x in outside_binders(goal.conclusion) if is_transcendental(x))))
    reached: dict[Term, Term] = {}
    for term in extremes:
        (variable,), (body, low, high) = term.bound, term.args
        sides += [goal.concluding(condition) for condition in conditions(term)]
        z = rest.new_symbol(f"{variable.data.name}_0", integer=variable.data.integer)
        there, inside = binders.at(term, z), within(z, low, high)
        finite = not (is_infinite(low) or is_infinite(high))
        if finite and (variable.data.integer or is_continuous(body, variable)):
            facts = [inside, build.eq(term, there)]
            choices.append((cite("extreme_reached", term), z))
            reached |= {term: there} if term in hidden else {}
        elif (level := _level(algebra, goal.conclusion, term)) is not None:
            beyond = build.gt if term.op is Op.MAX_OVER else build.lt
            facts = [build.implies(beyond(term, level), build.all_of(inside, beyond(there, level)))]
            choices.append((cite("extreme_reached", term, level), z))
        else:
            facts = []
        rest = rest.assuming(*facts)
        shown += facts[-1:]
    points = {}
    for term in extremes:
        bounds = dict(_bounds(rest, search, term))
        rest, points[term] = rest.assuming(*bounds.values()), list(filter(None, bounds))

    def justify(script: Script) -> None:
        for position in range(len(sides)):
            script.learn(position)
        for citation, z in choices:
            script.obtain(citation, z)
        for term, tried in points.items():
            universal = script.use(cite("extreme_bounds", term))
            script.specialise((universal, [point]) for point in tried)
        script.rewrite(reached)
        script.part(-1)

    if extremes:
        rest = rest.concluding(substitute(rest.conclusion, reached))
        reason = "An extreme bounds every value in its range."
        if any(each.op is Op.IMPLIES for each in shown):
            reason += " If it passes a level, so does the value at some point:"
        elif shown:
            reason += " And it is reached at some point:"
        yield with_side_conditions(reason, sides, rest, shown=build.all_of(*shown), justify=justify)


def _level(algebra: Algebra, comparison: Term, extreme: Term) -> Term | None:
    """The value of the extreme at which the comparison is tight."""
    value, atom = gap(algebra, comparison), algebra.scalar(extreme)
    slope = value.slope(atom.indices[0]) if algebra.ring.as_atom(atom) else None
    return algebra.readable(atom - value / slope) if slope else None
