"""Ways to show a relation between means."""

from collections.abc import Iterable, Iterator
from functools import partial

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal import binders
from theorycheck.language import build, evident, outcomes
from theorycheck.language.terms import ZERO, Op, Term, substitute, walk
from theorycheck.library.chance import inequalities, orlicz, ranges
from theorycheck.prove.chance import (
    lightness,
    moments,
    shapes,
    tails,
    theorems,
)
from theorycheck.prove.chance.attempts import Way, attempt, first, has_chance, need, said, successes
from theorycheck.prove.chance.cues import cued
from theorycheck.prove.chance.matching import Matcher
from theorycheck.prove.chance.pointwise import integrated, solve
from theorycheck.prove.chance.setting import Setting
from theorycheck.prove.goals import Plan, Reduction
from theorycheck.prove.script import by_cases


def bounding_ways(setting: Setting, claim: Term) -> Iterator[Way]:
    """For a claim that bounds one probability, exponential moment or Orlicz norm."""
    if claim.op is not Op.LE:
        return
    yield partial(_assumed, setting, claim)
    yield partial(_by_factors, setting, claim)
    large = shapes.stripped(claim.args[1])
    if claim.args[0] is ZERO and large.op is Op.MEAN and evident.is_nonnegative(large.args[0]):
        yield partial(integrated, setting, claim)  # its value, once worked out, may hide the sign
    algebra = setting.algebra
    typed = [x for side in claim.args for x in _outermost(side)]
    for node in typed:
        w, x = setting.outcome(claim), setting.symbol("x", claim)
        body = shapes.stripped(outcomes.at(node, w))
        event = outcomes.event_of(body) if node.op is Op.MEAN else None
        is_growth = body.data == "exp" or (body.op is Op.POW and w in body.args[1].free)
        if not (event or is_growth or node.data in orlicz.KINDS) or not node.is_scalar:
            continue
        if (
            is_growth
            and claim.args[0].data == "log"
            and shapes.stripped(claim.args[0].args[0]) is node
        ):
            yield partial(_by_its_exponent, setting, claim, node)
        value = gap(algebra, substitute(claim, {node: x}))
        if not (slope := value.slope(algebra.ring.index(x))):
            continue
        is_upper, level = algebra.is_positive(-slope), algebra.ring.atom(x) - value / slope
        bound = claim.args[1] if claim.args[0] is node else algebra.readable(level)
        if x in bound.free or not (is_upper or (event and algebra.is_positive(slope))):
            continue
        if not is_upper:
            ways = theorems.ways(setting, inequalities.LOWER_TAILS, node, lightness.solve)
            yield from [partial(_with_facts, setting, claim, ways)] * has_chance(
                bound, *setting.plain
            )
            node, bound = (
                outcomes.chance(build.negation(need(event)), w),
                algebra.readable(-level + 1),
            )
        if len(typed) > 1:
            yield partial(integrated, setting, claim)
        for way in _upper_bounds(setting, node, bound, w):
            yield partial(lambda found: setting.deduce(claim, found()), way)


def _assumed(setting: Setting, claim: Term) -> Plan:
    """From the hypotheses, each "for all" taken where its left side is the claim's."""
    ways = (
        partial(setting.instance, fact, values, is_quick=True)
        for fact in setting.facts
        if fact.variables and is_comparison(fact.core) and has_chance(fact.core.args[0])
        for values in Matcher(setting.algebra, fact.variables).match(
            fact.core.args[0], claim.args[0], {}, {}
        )
        if len(values) == len(fact.variables)
    )
    inner = setting.having(*successes(ways))
    need(inner.setting.knows(claim))
    return inner.close(inner.setting.deduce(claim))


def _by_its_exponent(setting: Setting, claim: Term, mean: Term) -> Plan:
    inner = setting.having(
        lightness.exponential_moment(setting, mean, build.apply("exp", claim.args[1]))
    )
    return inner.close(solve(inner.setting, claim))


def _outermost(term: Term) -> Iterator[Term]:
    if term.op in (Op.MEAN, Op.FUNCTIONAL):
        yield term
    elif not term.bound:
        yield from (each for part in term.operands for each in _outermost(part))


def _upper_bounds(setting: Setting, node: Term, bound: Term, w: Term) -> Iterator[Way]:
    body = outcomes.at(node, w)
    if node.op is Op.FUNCTIONAL:
        yield lambda: tails.below(setting, lightness.norm_bound(setting, node.data, body, w), bound)
    elif outcomes.event_of(body) is None:
        yield partial(lightness.exponential_moment, setting, node, bound)
    else:
        yield partial(tails.at_most, setting, node, bound)
        yield partial(tails.by_the_variance, setting, node, bound)


def comparison_ways(setting: Setting, claim: Term) -> Iterator[Way]:
    typed = [each for side in claim.args for each in _outermost(side)]
    if len(typed) == 1 and outcomes.event_of(typed[0].args[0]) and is_comparison(claim):
        need(not any(map(tails.is_fast, claim.args)))
    has_answers = any(map(outcomes.is_answer, walk(claim)))
    if is_comparison(claim):
        yield lambda: _with_facts(setting, claim, cued(setting, claim))
        if has_answers or has_chance(*setting.plain):
            yield partial(_with_hypotheses, setting, claim)
    yield partial(integrated, setting, claim)
    if is_comparison(claim) and not has_answers:
        yield partial(_by_moments, setting, claim)


def _with_facts(setting: Setting, claim: Term, *kinds: Iterable[Way]) -> Plan:
    plans = [moments.simplified(setting, plan) for ways in kinds for plan in successes(ways)]
    plans = [plan for plan in plans if not all(map(setting.knows, build.conjuncts(said(plan))))]
    need(bool(plans))
    for inner in map(setting.having, plans):
        if inner.setting.knows(claim):
            return inner.close(inner.setting.deduce(claim))
    for plan in plans if claim.op is Op.LE else ():
        bound = build.conjuncts(said(plan))[-1]
        is_alike = bound.op is Op.LE and setting.algebra.is_zero(
            build.sub(bound.args[0], claim.args[0])
        )
        if is_alike and (found := attempt(tails.below, setting, plan, claim.args[1])):
            return setting.deduce(claim, found)
    inner = setting.having(*plans)
    return inner.close(inner.setting.searched(Goal(inner.setting.plain, claim)))


def _with_hypotheses(setting: Setting, claim: Term) -> Plan:
    given = [setting.show(h) for h in setting.plain if h.op is Op.LE and has_chance(h)]
    plans = [
        moments.simplified(setting, x) for x in (*given, *successes(moments.noise(setting, claim)))
    ]
    inner = setting.having(*plans)
    if inner.setting.knows(claim):
        return inner.close(inner.setting.deduce(claim))
    return inner.close(moments.eliminated(inner.setting, claim))


def _by_moments(setting: Setting, claim: Term) -> Plan:
    need(setting.hypotheses != setting.plain or not has_chance(*setting.plain))
    ways = (*moments.signs(setting, claim), *moments.products(setting, claim))
    inner = setting.having(*(moments.simplified(setting, plan) for plan in successes(ways)))
    known = inner.setting
    if known.knows(claim):
        return inner.close(known.deduce(claim))
    further = partial(
        _with_facts, known, claim, moments.convexity(known, claim), cued(known, claim)
    )
    need(bool(inner.known) or any(moments.convexity(known, claim)))
    return inner.close(first([further, partial(known.searched, Goal(known.plain, claim))]))


def _by_factors(setting: Setting, claim: Term) -> Plan:
    small, large = map(shapes.stripped, claim.args)
    need(small.op is large.op is Op.PRODUCT and small.args[1:] == large.args[1:])
    index = setting.symbol("i j k", claim, integer=True)
    terms = shapes.at(index, *(binders.at(each, index) for each in (small, large)))
    return setting.deduce(claim, setting.cite(ranges.ordered_ranges.at(*terms, *small.args[1:])[1]))


def by_coefficients(setting: Setting, goal: Goal) -> Iterator[Reduction]:
    """That a X has a mean says nothing of X if a is 0."""
    bodies = (_unsigned(finite.args[0]) for finite in setting.given(Op.FINITE))
    for factor in (_unsigned(each) for body in bodies for each in shapes.factors(body)):
        if factor.is_scalar and factor in goal.conclusion.free:
            cases = build.eq(factor, ZERO), build.ne(factor, ZERO)
            if not any(map(setting.knows, cases)):
                goals, labels = tuple(map(goal.assuming, cases)), ("Case {0}:", "Case {1}:")
                yield Reduction("", goals, cases, labels, justify=by_cases)
                return


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op is Op.NEG else term
