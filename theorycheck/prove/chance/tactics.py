"""The tactics: for statements about chance, and for relations between means."""

from collections.abc import Iterator
from functools import partial

from theorycheck.kernel.arithmetic import is_comparison
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal import binders
from theorycheck.kernel.normal.means import normal
from theorycheck.language import build, outcomes
from theorycheck.language.terms import ZERO, Op, Term, substitute, walk
from theorycheck.prove.chance import (
    named,
    shapes,
)
from theorycheck.prove.chance.attempts import attempt, first, has_chance, said, successes
from theorycheck.prove.chance.relations import bounding_ways, by_coefficients, comparison_ways
from theorycheck.prove.chance.setting import Inner, Setting
from theorycheck.prove.chance.statements import statement_ways
from theorycheck.prove.chance.values import evaluated
from theorycheck.prove.goals import Plan, Reduction
from theorycheck.prove.script import by_cases
from theorycheck.prove.search import Search

_STATEMENTS = (Op.FINITE, Op.ALMOST_SURELY, Op.INDEPENDENT, Op.HAS_LAW, Op.SAME_LAW)


def statements(goal: Goal, search: Search) -> Iterator[Reduction]:
    claim = goal.conclusion
    if claim.op in _STATEMENTS or (claim.op is Op.CONVERGES and has_chance(claim)):
        inner = _focused(goal, search)
        if plan := attempt(first, statement_ways(inner.setting, claim)):
            yield _reduction(inner.close(plan), goal, search)
        elif claim.op in _STATEMENTS and not search.lemmas:
            yield Reduction("", (goal,), final=True)  # it fails, and spares the other tactics


def values(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Bound the one mean that a claim is about, or else put in the value of each mean."""
    small = shapes.stripped(goal.conclusion.args[0]) if goal.conclusion.op is Op.LE else ZERO
    if small.op is Op.MAX and has_chance(small):
        parts = tuple(
            goal.concluding(build.le(each, goal.conclusion.args[1])) for each in small.args
        )
        yield Reduction(
            "", parts, labels=("Bound each:",) * len(parts), final=True, justify=by_cases
        )
    elif _concerns_means(goal):
        yield from _shared_equally(goal, small)
        claim, inner = goal.conclusion, _focused(goal, search)
        if plan := attempt(first, bounding_ways(inner.setting, claim)):
            yield _reduction(inner.close(plan), goal, search)
        elif equations := _values(inner.setting, claim):
            yield _rewriting(inner, claim, equations, is_final=True)


def _shared_equally(goal: Goal, small: Term) -> Iterator[Reduction]:
    """As the two tails of one variable do."""
    parts, bound = [shapes.stripped(each) for each in small.args], goal.conclusion.args[-1]
    are_chances = all(x.op is Op.MEAN and outcomes.event_of(x.args[0]) for x in parts)
    if small.op is Op.ADD and are_chances and not has_chance(bound):
        share = build.div(bound, build.number(len(parts)))
        goals = tuple(goal.concluding(build.le(each, share)) for each in small.args)
        yield Reduction("", goals, labels=("Bound each:",) * len(parts), justify=by_cases)


def comparisons(goal: Goal, search: Search) -> Iterator[Reduction]:
    claim = goal.conclusion
    if claim.op is Op.OR and has_chance(claim.args[0]):  # as in the domain of a root
        yield Reduction("", (goal.concluding(claim.args[0]),))
    if not _concerns_means(goal):
        return
    inner = _focused(goal, search)
    setting, listed = inner.setting, [x for x in shapes.means_in(claim) if x.op is Op.MEAN]
    if plan := attempt(first, comparison_ways(setting, claim)):
        yield _reduction(inner.close(plan), goal, search)
    elif weighted := successes(partial(named.by_weights, setting, each) for each in listed):
        equations = [setting.deduce(said(each, Op.EQ), each) for each in weighted]
        yield _rewriting(inner, claim, equations, is_final=False)
    yield from by_coefficients(setting, goal)


def _concerns_means(goal: Goal) -> bool:
    linked = (h for h in goal.hypotheses if is_comparison(h) and h.free & goal.conclusion.free)
    is_relation = goal.conclusion.op in (Op.LE, Op.LT, Op.EQ, Op.PROPERTY)
    return is_relation and has_chance(goal.conclusion, *linked)


def _focused(goal: Goal, search: Search) -> Inner:
    """With what the hypotheses say of each member in sight, once iterates are unfolded."""
    setting, about = Setting(search, goal.hypotheses), [goal.conclusion]
    if any(each.op is Op.ITERATE for each in walk(goal.conclusion)):
        closed = (
            x for x in binders.outside_binders(goal.conclusion) if x.op in (Op.MEAN, Op.FINITE)
        )
        about += [
            x.with_args(normal(setting.algebra, x.args[0])) for x in closed if len(x.args) == 1
        ]
    return setting.within(about=about)


def _reduction(plan: Plan, goal: Goal, search: Search) -> Reduction:
    if plan.goal != goal:
        plan = Setting(search, goal.hypotheses).ending_in(goal.conclusion, (), plan)
    return Reduction("", assemble=lambda parts: plan)


def _rewriting(inner: Inner, claim: Term, equations: list[Plan], *, is_final: bool) -> Reduction:
    changed = substitute(claim, dict(tuple(said(each).args) for each in equations))  # type: ignore[misc]
    bounds = tuple(each for each in inner.setting.plain if each.op is not Op.EQ)
    has_means = has_chance(changed) or _concerns_means(Goal(bounds, changed))
    kept = (
        inner.setting.hypotheses
        if has_means
        else [h for h in inner.setting.plain if not has_chance(h)]
    )

    def assemble(parts: tuple[Plan, ...]) -> Plan:
        return inner.close(inner.setting.rewritten(claim, equations, parts[0]))

    return Reduction("", (Goal(tuple(kept), changed),), final=is_final, assemble=assemble)


def _values(setting: Setting, claim: Term) -> list[Plan]:
    found = (attempt(evaluated, setting, each) for each in shapes.means_in(claim))
    return [plan for pair in found if pair and (plan := pair[1])]
