"""Whether float64 can make the comparisons of a relation, in one draw and at one step."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from theorycheck.estimate.group import Group
from theorycheck.estimate.steps import FLOOR, STALL, TIE, allowed_steps, is_item, varies
from theorycheck.estimate.trials import Trial
from theorycheck.language import build
from theorycheck.language.chance.assertions import Relation
from theorycheck.language.chance.sweep import Sweep
from theorycheck.language.terms import RELATIONS, ZERO, Op, Term, substitute, walk

# What an author's function subtracts can't be seen, so it is taken for numbers of about this size.
_LEAST_SCALE = 1e-2
# A value between these is too small for a squared rounding error, and too large for an underflow.
_CLEAN = (1e-300, 1e-40)
_KEEP_THE_UNIT = (Op.ADD, Op.NEG, Op.NAMED, Op.NORM, Op.EIGENVALUE, Op.SINGULAR_VALUE)


def is_blurred(relation: Relation, sweep: Sweep, trial: Trial, step: float | None) -> bool:
    """Without a step, this asks whether the steps begin too late for the floor to be recognised."""
    sides, point, depth = [relation.small, relation.large], trial.setting.point, FLOOR
    bodies = {term: term.args[0] for term in walk(*sides) if term.op is Op.EXPECTATION}
    sides = [substitute(side, bodies) for side in sides]
    if sweep.index is not None and relation.mentions(sweep.index):
        if step is None:
            step, depth = allowed_steps(sweep, point, 1)[0][0], STALL
        sides = [substitute(side, {sweep.index: build.number(Fraction(step))}) for side in sides]
    draw = _Draw(trial)
    terms = [term for term in walk(*sides) if term.free.issubset(point) and varies(term)]
    return (
        (relation.form != "event" and draw.are_noise(sides, depth))
        or any(
            draw.are_noise(list(term.args), FLOOR) or draw.nearly_tie(*term.args)
            for term in terms
            if term.op in RELATIONS
        )
        or any(map(draw.is_lost_logarithm, terms))
        or (relation.is_bound and draw.both_overflow(*sides))
    )


class _Draw:
    def __init__(self, trial: Trial) -> None:
        self._group = Group([trial])
        self._evaluator = self._group.evaluator()

    def _size(self, term: Term) -> float:
        return float(np.abs(self._evaluator.value(term)).max())

    def are_noise(self, sides: list[Term], depth: float) -> bool:
        """Whether both are that far below the terms that they come from, now or at step 0."""
        sizes = [*map(self._size, sides)]
        moving = [side for side in sides if varies(side)]
        scales = [self._size(part) for side in moving for part in (*_parts(side), _at_start(side))]
        scale = max(filter(np.isfinite, scales), default=0)
        return all(size < max(FLOOR * _LEAST_SCALE, depth * scale) for size in sizes) and any(
            size > 0 and not _CLEAN[0] < size < _CLEAN[1] for size in map(self._size, moving)
        )

    def nearly_tie(self, left: Term, right: Term) -> bool:
        """A comparison inside an event has no tolerance of its own."""
        return 0 < self._size(build.sub(left, right)) <= TIE * self._size(left) < np.inf

    def both_overflow(self, small: Term, large: Term) -> bool:
        return not (varies(large) or np.isfinite([self._size(small), self._size(large)]).any())

    def is_lost_logarithm(self, term: Term) -> bool:
        """As of a large determinant. Where a function or an iteration diverges, nothing is lost."""
        if term.op is not Op.APPLY or term.data != "log":
            return False
        is_out_of_range = self._size(term.args[0]) in (0, np.inf)
        iterates = any(each.op is Op.ITERATE for each in walk(term))
        return is_out_of_range and not (iterates or self._group.spoiled.any())


def _parts(term: Term) -> Iterator[Term]:
    """The terms that may cancel in this one."""
    if term.op in _KEEP_THE_UNIT or (term.op is Op.APPLY and term.data == "abs"):
        for operand in term.operands:
            yield from _parts(operand)
    else:
        yield term


def _at_start(side: Term) -> Term:
    items = filter(is_item, walk(side))
    return substitute(side, {item: item.with_args(*item.args[:-1], ZERO) for item in items})
