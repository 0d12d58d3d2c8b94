"""Limits of a run: a potential that is never negative can't pay for an excess for ever."""

from collections.abc import Iterator
from functools import partial

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import from_library
from theorycheck.language import build, limiting, oracles
from theorycheck.language.terms import INFINITY, ONE, TWO, ZERO, Op, Term, substitute
from theorycheck.library import Citation, convergence
from theorycheck.prove import steps
from theorycheck.prove.convergence.focus import is_a_run
from theorycheck.prove.convergence.induction import Induction
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import citing
from theorycheck.prove.search import Search


def _is_endless(node: Term) -> bool:
    is_limit = node.op is Op.LIMIT and node.args[1] is INFINITY and node.is_scalar
    return is_limit and node.bound[0].data.integer and bool(steps.members(node))


def _citing(goal: Goal, citation: Citation, reason: str, shown: Term | None = None) -> Reduction:
    needed = from_library(citation.source, *citation.arguments).hypotheses
    labels = tuple("" if each.op is Op.FOR_ALL else None for each in needed)
    goals, justify = tuple(map(goal.concluding, needed)), partial(citing, citation)
    return Reduction(reason, goals, labels=labels, shown=shown, justify=justify)


def _floors(goal: Goal, k: Term, value: Term) -> Iterator[Term]:
    """The value at a minimiser, or a lower bound that is assumed, or 0."""
    points = (h.args[0] for h in goal.hypotheses if oracles.is_query(h, "minimizer"))
    states = [x for x in steps.members(value) if x.is_matrix]
    if any(oracles.is_query(x, "value") for x in steps.visible(value)):
        yield from (substitute(value, dict.fromkeys(states, point)) for point in points)
        bounds = (h.args[0] for h in goal.hypotheses if h.op is Op.FOR_ALL)
        yield from (x.args[0] for x in bounds if x.op is Op.LE and not steps.has_vectors(x.args[0]))
    else:
        yield ZERO


def in_the_limit(goal: Goal, search: Search) -> Iterator[Reduction]:
    claim = goal.conclusion
    node = limiting.subject(claim) if claim.op is Op.CONVERGES else next(iter(claim.args), claim)
    if claim.op not in (Op.CONVERGES, Op.LE, Op.EQ) or not _is_endless(node) or not is_a_run(goal):
        return
    from theorycheck.prove.convergence.seeking import paying_for

    k, body = steps.new_counter(goal), node.args[0]
    is_best = body.op is Op.MIN_OVER and body.args[2] is node.bound[0]
    value = steps.moved(*((body.args[0], body.bound[0]) if is_best else (body, node.bound[0])), k)
    first, terms = body.args[1] if is_best else ONE, build.function([k], value)
    levels = list(_floors(goal, k, value)) if claim.op is Op.CONVERGES else [claim.args[1]]
    induction = Induction(goal, search, k, 1)
    for level in levels:
        if is_best and claim.op is Op.CONVERGES:
            (citation,) = convergence.best_converges.at(terms, first, level)
            yield _citing(goal, citation, "The least value so far falls, and is bounded below:")
            continue
        is_length = value.op is Op.NORM and level is ZERO and not is_best
        excess = build.power(value, TWO) if is_length else build.sub(value, level)
        if (potential := paying_for(induction, excess)) is not None:
            entry = convergence.best_in_the_limit if is_best else convergence.paid_for
            citation = entry.at(terms, build.function([k], potential), first, level)[is_length]
            reason = "This potential is never negative, and pays for each step's excess:"
            yield _citing(goal, citation, reason, potential)
