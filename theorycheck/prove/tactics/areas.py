"""Integrals of a function of which a hypothesis says only that it is monotone."""

from collections.abc import Iterator
from functools import partial

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import from_library
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.language import build, oracles
from theorycheck.language.terms import ZERO, Op, Term, walk
from theorycheck.library import Citation, calculus, convergence
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script
from theorycheck.prove.search import Search


def _is_of_a_monotone(goal: Goal, node: Term) -> bool:
    if len(node.args) != 3 or any(end.is_infinite for end in node.args[1:]):
        return False
    about_pairs = (h for h in goal.hypotheses if h.op is Op.FOR_ALL and len(h.bound) == 2)
    functions = set(filter(oracles.is_function, walk(node.args[0])))
    return bool(functions) and not functions.isdisjoint(walk(*about_pairs))


def _rectangles(node: Term, low: Term, high: Term) -> list[Citation]:
    """If it falls, and if it rises."""
    return convergence.monotone_area.at(build.function(node.bound, node.args[0]), low, high)


def _citing(goal: Goal, first: list[Citation], then: list[Citation]) -> Reduction:
    """The search shows what the first need. The others need only what those give."""
    found = [from_library(each.source, *each.arguments) for each in (*first, *then)]
    needed = dict.fromkeys(h for statement in found[: len(first)] for h in statement.hypotheses)
    rest = Goal(tuple(h for h in goal.hypotheses if not h.bound), goal.conclusion)
    goals = (*map(goal.concluding, needed), rest.assuming(*(each.conclusion for each in found)))
    reason = "The area under a monotone curve lies between two rectangles."
    labels, justify = (*[None] * len(needed), ""), partial(_using, [*first, *then])
    return Reduction(reason, goals, labels=labels, quiet=True, justify=justify)


def _using(citations: list[Citation], script: Script) -> None:
    for position in range(len(script.parts) - 1):
        script.learn(position)
    for citation in citations:
        script.use(citation)
    script.part(-1)


def exists(goal: Goal, search: Search) -> Iterator[Reduction]:
    node = goal.conclusion
    if node.op is Op.CONVERGES and _is_of_a_monotone(goal, node):
        yield from (_citing(goal, [each], []) for each in _rectangles(node, *node.args[1:]))


def compared(goal: Goal, search: Search) -> Iterator[Reduction]:
    """An integral by itself; or a longer one, as a shorter one of the hypotheses and the rest."""
    areas = [x for x in outside_binders(*goal.terms) if x.op is Op.INTEGRAL]
    areas = [x for x in areas if _is_of_a_monotone(goal, x)]
    wanted = [x for x in areas if x in outside_binders(goal.conclusion)]
    if len(wanted) == 2 and search.knows(goal, build.le(wanted[1].args[2], wanted[0].args[2])):
        wanted.reverse()
    for part in range(2) if wanted else ():
        whole, first, then = wanted[-1], [], []
        low, high = whole.args[1:]
        for shorter in (x for x in areas if x is not whole and x.args[1] is low):
            first += [
                _rectangles(whole, *ends)[part]
                for ends in (shorter.args[1:], (shorter.args[2], high))
            ]
            body = build.function(whole.bound, whole.args[0])
            then += calculus.additivity["a to b"].at(low, high, ZERO, body, shorter.args[2])
        yield _citing(goal, first or [_rectangles(whole, low, high)[part]], then)
