"""The value at an averaged point, and the best value, are at most an average of values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.binders import at, outside_binders
from theorycheck.kernel.normal.ratio import product
from theorycheck.language import build, oracles, outcomes
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.definedness import conditions, within
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term, substitute
from theorycheck.prove.convergence.focus import focus
from theorycheck.prove.convergence.quantities import Quantities
from theorycheck.prove.convergence.replacing import bounded, in_the_mean, replacing
from theorycheck.prove.goals import Reduction, with_side_conditions
from theorycheck.prove.script import Justify, Script, cite
from theorycheck.prove.search import Search
from theorycheck.prove.steps import has_vectors, members, plus, times, visible

_JENSEN = "A convex function lies above its tangent at the mean (Jensen's inequality):"


@dataclass(frozen=True)
class _Average:
    """`mass` times `quantity` is at most the sum of `weight` times `value`, over j in the range.

    Each value is at least the quantity plus `tangent`, and the tangents add up to nothing.
    """

    quantity: Term
    j: Term
    ends: tuple[Term, ...]
    weight: Term
    mass: Term
    value: Term
    tangent: Term = ZERO
    at_the_mean: Term = ZERO  # the part of the tangent that does not depend on j, negated

    def total(self, body: Term) -> Term:
        return build.over(Op.SUM, body, self.j, *self.ends)

    def mean(self, value: Term) -> Term:
        total = self.total(times(self.weight, value))
        return total if self.mass is ONE else build.div(total, self.mass)

    @property
    def one_term(self) -> Term:
        return build.le(build.add(self.quantity, self.tangent), self.value)

    def sides(self, goal: Goal) -> list[Goal]:
        numbers = Goal(tuple(h for h in goal.hypotheses if not has_vectors(h)), goal.conclusion)
        return [
            numbers.concluding(build.eq(self.mass, self.total(self.weight))),
            numbers.concluding(build.gt(self.mass, ZERO)),
            numbers.assuming(within(self.j, *self.ends)).concluding(build.ge(self.weight, ZERO)),
        ]

    def establish(self, script: Script, universal: Term, *values: Term) -> None:
        """From the three `sides`, and from what the universal says at the values."""
        script.learn(0)
        script.learn(1)
        spare = build.sub(*self.one_term.args[::-1])
        relation = build.le(ZERO, self.total(build.mul(self.weight, spare)))

        def one_term() -> None:
            script.fix(self.j)
            script.apply("assume")
            script.learn(2)
            script.specialise([(universal, values)])
            script.ensure([self.one_term])
            script.combine((self.weight, self.one_term))

        script.use(cite("termwise", relation), one_term)
        with script.having(build.le(self.quantity, self.mean(self.value))):
            share = build.div(build.sub(self.quantity, self.at_the_mean), self.mass)
            masses = script.parts[0].goal.conclusion
            script.combine((build.div(ONE, self.mass), relation), (share, masses))


def _peeled(vector: Term) -> tuple[Term, Term]:
    """A scalar, and what it multiplies."""
    if vector.op is Op.NAMED:
        return _peeled(vector.args[0])
    if vector.op is Op.SCALE or (vector.op is Op.MUL and not members(*vector.args[:-1])):
        factor, rest = _peeled(vector.args[-1])
        return times(factor, build.mul(*vector.args[:-1])), rest
    if vector.op is Op.DIV:
        factor, rest = _peeled(vector.args[0])
        return build.div(factor, vector.args[1]), rest
    return ONE, vector


def _is_mean(term: Term) -> bool:
    total = _peeled(term)[1]
    return total.op is Op.SUM and bool(members(total.args[0]))


def _means(quantity: Term) -> list[Term]:
    """The averaged points at which it asks a function, or else those that it measures."""
    asked = (x.args[0] for x in visible(quantity) if oracles.is_query(x, "value"))
    vectors = (x for x in visible(quantity) if x.is_matrix)
    return [x for x in (*asked, *vectors) if _is_mean(x) and x.free <= quantity.free]


def _asks_at_a_mean(term: Term) -> bool:
    return _is_mean(term if term.is_matrix else term.args[0] if oracles.is_query(term) else ZERO)


def _tangent(value: Term, z: Term, direction: Term) -> Term:
    asked = [x for x in visible(value) if oracles.is_query(x, "value") and x.args[0] is z]
    if not asked:
        return differential(value, z, direction)
    functions = (x.args[1] if x.free <= value.free else oracles.average(x.args[1]) for x in asked)
    return build.add(*(build.inner(oracles.slope(f, z), direction) for f in functions))


def _of_points(goal: Goal, search: Search, quantity: Term) -> tuple[_Average, Goal, Justify] | None:
    """With the goal that the tangent lies below."""
    if (mean := next(iter(_means(quantity)), None)) is None:
        return None
    outside, total = _peeled(mean)
    j = goal.new_symbol(total.bound[0].data.name, integer=True)
    inside, point = _peeled(at(total, j))
    quantities = Quantities(goal, search)
    whole = quantities.read(build.mul(outside, inside))
    factors = whole.factors()[1]
    weight = product(p**n for p, n in factors if j in quantities.coefficient(p).free)
    z = goal.new_symbol("z", shape=mean.shape or ())
    y = goal.new_symbol("y", shape=mean.shape or (), avoid=[z])
    general = substitute(quantity, {mean: z})
    asked = (x.args[1] for x in visible(general) if oracles.is_query(x, "value") and z in x.free)
    if not all(f.data.finite and (f.data.is_convex or f.data.order) for f in asked):
        return None
    tangent = _tangent(general, z, build.sub(y, z))
    supports = build.le(build.add(general, tangent), substitute(general, {z: y}))
    weights = map(quantities.coefficient, (weight, weight / whole))
    tangents = substitute(tangent, {z: mean, y: point}), _tangent(general, z, z)
    value, level = substitute(general, {z: point}), substitute(tangents[1], {z: mean})
    average = _Average(
        quantity, j, total.args[1:], next(weights), next(weights), value, tangents[0], level
    )

    def establish(script: Script) -> None:
        script.learn(3, z, y)
        average.establish(script, script.goal.hypotheses[-1], mean, point)

    return average, focus(goal.concluding(supports), search).goal, establish


def jensen_in_the_mean(goal: Goal, search: Search) -> Iterator[Reduction]:
    for quantity, factor in bounded(goal, search, _asks_at_a_mean).items():
        random = next((x for x in visible(quantity) if x.op is Op.MEAN), None)
        if random and (found := _of_points(goal, search, outcomes.at(random, outcomes.OUTCOME))):
            bound = build.le(random, found[0].mean(outcomes.mean(found[0].value)))
            yield from in_the_mean(goal, search, factor, bound)


def jensen(goal: Goal, search: Search) -> Iterator[Reduction]:
    for quantity, factor in bounded(goal, search, _asks_at_a_mean).items():
        is_plain = quantity.op is not Op.SUM and all(x.op is not Op.MEAN for x in visible(quantity))
        if is_plain and (found := _of_points(goal, search, quantity)):
            average, supports, establish = found
            bound, sides = build.le(quantity, average.mean(average.value)), average.sides(goal)
            yield replacing(goal, factor, bound, _JENSEN, [*sides, supports], establish)


def _is_best(term: Term) -> bool:
    if term.op is not Op.MIN_OVER or any(end.is_infinite for end in term.args[1:]):
        return False
    return bool(term.bound[0].data.integer and members(term.args[0]))


def _weights(goal: Goal, least: Term, j: Term) -> Iterator[tuple[Term, Term]]:
    """Those of a sum in the bound; or else equal ones, or ones that grow evenly. With their sum."""
    low, high = ends = least.args[1:]
    for quotient in (x for x in visible(goal.conclusion) if x.op is Op.DIV):
        below = (x for x in visible(quotient.args[1]) if x.op is Op.SUM and x.args[1:] == ends)
        yield from ((at(each, j), each) for each in below)

    def rank(index: Term) -> Term:
        is_plain = low in (ZERO, ONE)
        return plus(index, low is ZERO) if is_plain else build.add(build.sub(index, low), ONE)

    yield ONE, rank(high)
    yield rank(j), build.div(build.mul(rank(high), plus(rank(high), 1)), TWO)


def best(goal: Goal, search: Search) -> Iterator[Reduction]:
    for quantity, factor in bounded(goal, search, _is_best).items():
        least = next(filter(_is_best, visible(quantity)))
        if not least.free <= quantity.free:
            continue
        j = goal.new_symbol(least.bound[0].data.name, integer=True)
        value = substitute(quantity, {least: at(least, j)})
        for weight, mass in _weights(goal, least, j):
            average = _Average(quantity, j, least.args[1:], weight, mass, value)
            sides = [*average.sides(goal), *map(goal.concluding, conditions(least))]
            bound = build.le(quantity, average.mean(value))
            reason = "The least value is at most any average of the values:"
            yield replacing(goal, factor, bound, reason, sides, partial(_least, average, least))


def _least(average: _Average, least: Term, script: Script) -> None:
    for position in range(3, len(script.parts) - 1):
        script.learn(position)
    average.establish(script, script.use(cite("extreme_bounds", least)), average.j)


def from_the_minimiser(goal: Goal, search: Search) -> Iterator[Reduction]:
    """An average has a flat tangent there. Its members don't, and each needs its own."""
    for least in (h for h in goal.hypotheses if oracles.is_query(h, "minimizer")):
        (point, function, *others), changes, sides = least.args, {}, []
        if others or function.data.origin != "average" or not function.data.is_differentiable:
            continue
        for total in (x for x in outside_binders(goal.conclusion) if x.op is Op.SUM):
            value = total.args[0]
            if oracles.is_query(value, "value") and value.args[0] is not point:
                step = build.sub(value.args[0], point)
                tangent = build.inner(oracles.slope(value.args[1], point), step)
                changes[total] = total.with_args(build.sub(value, tangent), *total.args[1:])
                flat = build.inner(oracles.slope(function, point), step)
                sides.append(goal.concluding(build.eq(flat, ZERO)))
        if changes and not members(*changes):
            rest = goal.concluding(substitute(goal.conclusion, changes))
            reason = "Take away the tangents at {0}, which add up to nothing."
            yield with_side_conditions(reason, sides, rest, point)
