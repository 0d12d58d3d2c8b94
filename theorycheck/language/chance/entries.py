"""A bound on every entry of a draw, as the bound on the worst entry that the rules can test."""

from theorycheck.language import build
from theorycheck.language.chance.random import SAME_ORDER
from theorycheck.language.definedness import within
from theorycheck.language.terms import ONE, ZERO, Op, Term, walk

_BOUNDS = (Op.LE, Op.LT, Op.LESSSIM)


def with_worst_entries(statement: Term) -> Term:
    """`for_all((i, 0, n - 1), x[i] <= b)` becomes `max_over(x[i], (i, 0, n - 1)) <= b`."""
    done: dict[Term, Term] = {}
    for term in walk(statement):
        new = term.with_args(*(done.get(arg, arg) for arg in term.args))
        done[term] = (_at_worst_entry(new) if new.op is Op.FOR_ALL else None) or new
    return done[statement]


def _at_worst_entry(for_all: Term) -> Term | None:
    (index, *others), (body,) = for_all.bound, for_all.args
    if others or body.op is not Op.IMPLIES or index.data.sign not in (None, "nonnegative"):
        return None
    premise, claimed = body.args
    parts = list(walk(claimed))
    # Such a range is never empty, so its maximum exists.
    lasts = [build.sub(size, ONE) for part in parts for size in part.shape or ()]
    last = next((each for each in lasts if within(index, ZERO, each) is premise), None)
    counts_steps = (index in p.free for p in parts if p.op in (Op.QUANTITY, Op.ITERATE))
    is_mean = any(part.op is Op.EXPECTATION for part in parts)
    if last is None or not index.data.integer or any(counts_steps) or is_mean:
        return None
    bounds = []
    for relation in build.conjuncts(claimed):
        if relation.op not in _BOUNDS or relation.data == SAME_ORDER:
            return None
        small, large = relation.args
        if index in small.free & large.free:
            return None
        if index in small.free:
            small = build.over(Op.MAX_OVER, small, index, ZERO, last)
        elif index in large.free:
            large = build.over(Op.MIN_OVER, large, index, ZERO, last)
        bounds.append(relation.with_args(small, large))
    return build.all_of(*bounds)
