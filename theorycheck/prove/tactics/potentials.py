"""Bounds for every step: by a potential that no step raises, or by induction on the bound."""

from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from theorycheck.kernel.goal import Goal
from theorycheck.language import build
from theorycheck.language.terms import ONE, Op, Term, substitute
from theorycheck.prove import steps
from theorycheck.prove.convergence import noise
from theorycheck.prove.convergence.focus import focus, is_a_run, is_about_steps
from theorycheck.prove.convergence.induction import Induction, up_to
from theorycheck.prove.convergence.rates import Rate, mirrored, rates
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script
from theorycheck.prove.search import Search
from theorycheck.prove.steps import moved, plus
from theorycheck.prove.tactics import history
from theorycheck.prove.tactics.induction import first_value

_FOUND: WeakKeyDictionary[Search, dict[Goal, list[Reduction]]] = WeakKeyDictionary()


def _guesses(rate: Rate) -> Iterator[Rate]:
    """The bound's own terms, with the present state in the place of the start, pay for the rest."""
    large, claim = rate.invariant.args[1], rate.induction.goal.conclusion
    if rate.factor is not ONE:
        yield rate
    for each in large.args if large.op is Op.ADD else (large,):
        if rate.k not in each.free:
            found = mirrored(each, rate.k, noise.without_means(claim), rate.induction.first)
            yield from (rate.adding(noise.inside_means(x)) for x in found)
    if rate.factor is ONE and steps.sums_up_to(claim, rate.t):
        yield rate


def at_every_step(goal: Goal, search: Search) -> Iterator[Reduction]:
    """For a method on unknown functions, or for sequences with a recurrence."""
    if steps.clock_of(goal) and is_a_run(goal):
        yield from history.whole_past(goal, search)
        yield from _sought(goal, search)
        yield from guessed(goal, search)
        yield from _by_itself(goal, search)


def at_these_steps(goal: Goal, search: Search) -> Iterator[Reduction]:
    """What is assumed of every step gives the conclusion at once."""
    if not (steps.members(goal.conclusion) and any(map(is_about_steps, goal.hypotheses))):
        return
    here = focus(goal, search)

    def justify(script: Script) -> None:
        here.enter(script)
        script.part(0)

    if here.goal != goal and here.instances and search.knows(here.goal, goal.conclusion):
        yield Reduction("", (here.goal,), final=True, justify=justify)


def never_rises(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A potential that was given as a hint is at most its first value, as no step raises it."""
    claim, t = goal.conclusion, steps.clock_of(goal)
    if t is None or claim.op is not Op.LE or not search.lemmas:
        return
    potential, first = claim.args[0], first_value(goal, search, t)
    if first is None or substitute(potential, {t: build.number(first)}) is not claim.args[1]:
        return
    induction = Induction(goal, search, k := steps.new_counter(goal), first)
    invariant = substitute(claim, {t: k})
    base = induction.base(build.le(claim.args[1], claim.args[1]))
    step = induction.step(build.le(steps.following(invariant.args[0], k), invariant.args[0]))

    def justify(script: Script) -> None:
        script.specialise([(induction.carry_out(script, invariant, base, step, ONE), [t])])
        script.obvious()

    reason = "No step raises it, so this follows by induction."
    yield Reduction(reason, (base.goal, step.goal), labels=(None, None), justify=justify)


def _sought(goal: Goal, search: Search) -> Iterator[Reduction]:
    """What was found, or not found, is kept for the search's later rounds."""
    if not steps.has_vectors(goal.conclusion):
        return
    from theorycheck.prove.convergence.seeking import sought

    known = _FOUND.setdefault(search, {})
    if goal not in known:
        options = [each for rate in rates(goal, search) for each in islice(rate.starts(), 2)]
        found = next(sought(options), None)
        known[goal] = [found[0].reduction(*found[1])] if found else []
    yield from known[goal]


def guessed(goal: Goal, search: Search) -> Iterator[Reduction]:
    for rate in rates(goal, search):
        if not rate.is_tuned and (started := next(rate.starts(), None)):
            yield from (guess.reduction() for guess in _guesses(started))


def _by_itself(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Induction on the claim as it stands: the step may use it in any way."""
    t = steps.clock_of(goal)
    if t is None:
        return
    k = steps.new_counter(goal)
    claim = moved(goal.conclusion, t, k)
    for induction in up_to(goal, search, k, t).covering(claim, t):
        yield _on_the_claim(induction, claim, t)


def _on_the_claim(induction: Induction, claim: Term, t: Term) -> Reduction:
    k = induction.k
    base = induction.base(moved(claim, k, induction.start))
    step = induction.step(steps.following(claim, k), claim)

    def justify(script: Script) -> None:
        script.specialise([(induction.carry_out(script, claim, base, step), [t])])
        script.obvious()

    labels = "Base case, {1}:", "Assume it for {0}. For {2} it reads:"
    terms = k, build.eq(k, induction.start), plus(k, 1)
    goals = base.goal, step.goal
    return Reduction("By induction on {0}:", goals, terms, labels, claim, justify=justify)
