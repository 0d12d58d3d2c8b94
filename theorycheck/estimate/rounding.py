"""Whether float64 can make the comparisons of a relation, in one draw and at one step."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from theorycheck.estimate.group import Group
from theorycheck.estimate.steps import FLOOR, STALL, TIE, allowed_steps, is_item, varies
from theorycheck.estimate.trials import Trial
from theorycheck.language import build
from theorycheck.language.chance.assertions import Relation
from theorycheck.language.chance.sweep import Sweep
from theorycheck.language.terms import RELATIONS, Op, Term, substitute, walk

# What an author's function subtracts can't be seen, so it is taken for numbers of about this size.
_LEAST_SCALE = 1e-2
# A value between these is too small for a squared rounding error, and too large for an underflow.
_CLEAN = (1e-300, 1e-40)
_FALLEN = 1e-3
_KEEP_THE_UNIT = (Op.ADD, Op.NEG, Op.NAMED, Op.NORM, Op.EIGENVALUE, Op.SINGULAR_VALUE)


def is_blurred(relation: Relation, sweep: Sweep, trial: Trial, step: float) -> bool:
    sides, point, draw = [relation.small, relation.large], trial.setting.point, _Draw(trial)
    bodies = {term: term.args[0] for term in walk(*sides) if term.op is Op.EXPECTATION}
    sides = [substitute(side, bodies) for side in sides]
    is_suspect = relation.form != "event"
    if (index := sweep.index) is not None and relation.mentions(index):
        if relation.is_bound and not bodies:
            # A bound that is followed from the start is cut off at the floor, by `outcomes`.
            first = allowed_steps(sweep, point, 1)[0][0]
            is_suspect = first > 1 or draw.have_fallen(_at(sides, index, first))
        sides = _at(sides, index, step)
    terms = [term for term in walk(*sides) if term.free.issubset(point) and varies(term)]
    comparisons = [term.args for term in terms if term.op in RELATIONS]
    return (
        (is_suspect and draw.are_noise(sides))
        or any(draw.are_noise(pair) or draw.nearly_tie(*pair) for pair in comparisons)
        or any(map(draw.is_lost_logarithm, terms))
        or (relation.is_bound and draw.both_overflow(*sides))
    )


def _at(sides: list[Term], index: Term, step: float) -> list[Term]:
    return [substitute(side, {index: build.number(Fraction(step))}) for side in sides]


class _Draw:
    def __init__(self, trial: Trial) -> None:
        self._group = Group([trial])
        self._evaluator = self._group.evaluator()

    def _size(self, term: Term) -> float:
        return float(np.abs(self._evaluator.value(term)).max())

    def have_fallen(self, sides: Sequence[Term]) -> bool:
        return any(self._size(s) < _FALLEN * self._size(_retimed(s, 0)) for s in sides if varies(s))

    def are_noise(self, sides: Sequence[Term]) -> bool:
        """Whether one may be a rounding error, and the other is as small."""
        largest = np.max([*map(self._size, sides)])
        return any(largest < self._noise(side) for side in sides if varies(side))

    def _noise(self, side: Term) -> float:
        """How large a rounding error in this side can be; 0 if its value can't be one."""
        size, start = self._size(side), self._size(_retimed(side, 0))
        if size == 0 or _CLEAN[0] < size < _CLEAN[1]:
            return 0
        # A root, as in sqrt(1 - cos²), lifts the errors far above the floor. They don't fall.
        if size < STALL * start and not 0 < self._size(_retimed(side, Fraction(9, 8))) < size / 2:
            return STALL * start
        scales = _LEAST_SCALE, start, *map(self._size, _parts(side))
        return FLOOR * max(filter(math.isfinite, scales))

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


def _retimed(side: Term, factor: Fraction | int) -> Term:
    """The side with each sequence and iteration at this multiple of its step."""
    changes = {}
    for item in filter(is_item, walk(side)):
        step = build.apply("floor", build.mul(build.number(factor), item.args[-1]))
        changes[item] = item.with_args(*item.args[:-1], step)
    return substitute(side, changes)
