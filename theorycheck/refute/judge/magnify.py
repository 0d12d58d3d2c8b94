"""mpmath, for where float64 can't tell: margins at a point, and Newton's method on a near tie."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from mpmath import mp

from theorycheck.evaluate import Meter, Precise, Undecided, Undefined
from theorycheck.language import build
from theorycheck.language.terms import Op, Term
from theorycheck.refute.judge.margins import Comparison, Junction
from theorycheck.refute.judge.screen import IDLE, Screen
from theorycheck.refute.points.construction import Construction
from theorycheck.refute.points.recipe import Definition
from theorycheck.refute.points.space import Exact

DIGITS = 120
# A relative margin below this in size is rounding error, unless 20 digits have cancelled.
NOISE = mp.mpf(10) ** (20 - DIGITS)
_DIFFERENCE = mp.mpf(10) ** -35
_NEWTON_STEPS = 5
_MAX_COORDINATES = 6


def precise_margin(screen: Screen, point: Sequence[Any], meter: Meter) -> Any:
    """The goal's relative margin, or None if it has none or a hypothesis fails."""
    try:
        evaluator = Precise(screen.space.values(point), digits=DIGITS, meter=meter)
        screen.space.construction.complete(evaluator)
        with evaluator.context():
            if any(_margin(evaluator, each) < -NOISE for each in screen.hypotheses.values()):
                return None
            return _margin(evaluator, screen.goal)
    except (Undefined, Undecided):
        return None


def _margin(evaluator: Precise, node: Junction | Comparison) -> Any:
    if isinstance(node, Junction):
        if not node.parts:
            return mp.mpf(IDLE)
        margins = []
        for part in node.parts:
            margins.append(_margin(evaluator, part))
            if margins[-1] < -NOISE if node.every else margins[-1] > NOISE:
                break
        return (min if node.every else max)(margins)
    gap = evaluator.at(node.gap)
    margin = gap / evaluator.at(node.scale) if gap else gap
    return mp.mpf(IDLE) if node.flat and margin > -NOISE else margin


@dataclass(frozen=True)
class Polished:
    point: Exact
    margin: Any
    touches: bool  # the margin has a clear minimum here, and that minimum is 0 to all digits


def polish(screen: Screen, start: Exact, meter: Meter) -> Polished | None:
    """Follow a minimum that float64 located, through the digits that it could not see."""
    kinds = screen.space.kinds
    free = [
        index
        for index, value in enumerate(start)
        if kinds[index] in ("real", "magnitude", "fraction") and value
        if kinds[index] != "fraction" or value < 1
    ]
    if not 0 < len(free) <= _MAX_COORDINATES:
        return None
    with mp.workdps(DIGITS):
        point = np.array([mp.mpf(v.numerator) / v.denominator for v in start], dtype=object)
        try:
            for _ in range(_NEWTON_STEPS):
                height, step, curvature = _newton(screen, point, free, meter)
                if height < -NOISE or mp.norm(step) < _DIFFERENCE**1.5:
                    break
                if mp.norm(step) > 1e-3:
                    return None
                point[free] *= 1 + np.array(list(step), dtype=object)
        except _Lost:
            return None
        exact = [Fraction(mp.nstr(value, DIGITS - 40)) for value in point]
        found = tuple(exact[i] if i in free else start[i] for i in range(len(start)))
        return Polished(found, height, abs(height) < NOISE and curvature > 1e-6)


def closed_form(screen: Screen, point: Exact) -> Construction | None:
    """The point, if each symbol looks like a rational, or a root, power or logarithm of one."""
    problem = screen.space.problem
    evaluator = Precise(screen.space.values(point), digits=DIGITS)
    screen.space.construction.complete(evaluator)
    definitions = []
    with evaluator.context():
        for variable in (each for each in problem.variables if each not in problem.dimensions):
            if variable.is_matrix or (form := _recognised(evaluator.at(variable))) is None:
                return None
            definitions.append(Definition(variable, form))
    return Construction((), tuple(definitions), ())


def _recognised(value: Any) -> Term | None:
    size, constants = abs(value), {name: Term(Op.CONSTANT, data=name) for name in ("pi", "e")}
    guesses: list[tuple[Any, Callable[[Term], Term]]] = [(size, lambda q: q)]
    if 1e-30 < size < 1e30:
        guesses += [
            (size**2, partial(build.apply, "sqrt")),
            (mp.log(size), partial(build.apply, "exp")),
            (mp.exp(min(size, 30)), partial(build.apply, "log")),
            (size / mp.pi, partial(build.mul, constants["pi"])),
            (size / mp.e, partial(build.mul, constants["e"])),
        ]
    for inner, make in guesses:
        rational = Fraction(mp.nstr(inner, 40)).limit_denominator(10**6)
        if abs(inner * rational.denominator - rational.numerator) < 1e-25:
            form = make(build.number(rational))
            return build.neg(form) if value < 0 else form
    return None


class _Lost(Exception):
    """The iteration left the region where the margin exists."""


def _newton(screen: Screen, point: Any, free: list[int], meter: Meter) -> tuple[Any, Any, Any]:
    """The margin, a step in relative coordinates, and the size of the Hessian."""

    def height(*shifts: tuple[int, int]) -> Any:
        moved = point.copy()
        for position, direction in shifts:
            moved[free[position]] *= 1 + direction * _DIFFERENCE
        if (margin := precise_margin(screen, list(moved), meter)) is None:
            raise _Lost
        return margin

    size, centre = len(free), height()
    up, down = ([height((i, direction)) for i in range(size)] for direction in (1, -1))
    slope = mp.matrix([(a - b) / (2 * _DIFFERENCE) for a, b in zip(up, down, strict=True)])
    hessian = mp.diag([(a + b - 2 * centre) for a, b in zip(up, down, strict=True)])
    for i, j in combinations(range(size), 2):
        hessian[i, j] = hessian[j, i] = height((i, 1), (j, 1)) - up[i] - up[j] + centre
    hessian /= _DIFFERENCE**2
    # Damping by the slope's size handles flat directions and keeps convergence quadratic.
    damped = hessian + mp.eye(size) * (mp.norm(slope) + _DIFFERENCE)
    try:
        return centre, mp.lu_solve(damped, -slope), mp.mnorm(hessian, 1)
    except ZeroDivisionError:
        raise _Lost from None
