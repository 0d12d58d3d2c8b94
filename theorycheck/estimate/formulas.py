"""The ratio of two formulas in the sizes, free of rounding errors."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from mpmath import mp

from theorycheck.estimate.paths import Point
from theorycheck.estimate.phrases import at
from theorycheck.evaluate import Floats, Meter, Precise, Undecided, Undefined, rigorously
from theorycheck.language import shapes
from theorycheck.language.chance.assertions import Relation
from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import Op, Term, walk

_AGREEMENT = 1e-13
_CANCELLED = 1e-4
_FAR_INDEX = 10**60
_SUMMABLE = 1.001  # terms that fall as a higher power have a finite sum
_OTHER_POWER = 0.2


def precise_log_ratio(relation: Relation, point: Point, digits: int, meter: Meter) -> float:
    sides = relation.small, relation.large
    try:
        small, large = (_settled(side, point, digits, meter) for side in sides)
    except Undefined:
        for side in sides:
            _require_a_value(side, point)
        raise
    if 0 in (small, large) and 0 < abs(small + large) < mp.mpf(10) ** (-2 * digits):
        raise Undecided("one side may be 0, or only smaller than these digits show")
    return _log_ratio(small, large)


def _require_a_value(side: Term, point: Point) -> None:
    """Rigorously, since rounding may be all that made a denominator 0."""
    try:
        rigorously(lambda exact: exact.at(side), point)
    except Undefined:
        raise ClaimError(
            f"{shapes.describe(side)} is undefined{at(point)}.",
            "A lesssim speaks of all large sizes. Correct the formula, or state the constant.",
        ) from None


def float_log_ratio(relation: Relation, point: Point, meter: Meter) -> float:
    """For sums too long for mpmath, where no terms cancel."""
    floats, sides = Floats(point, meter=meter), (relation.small, relation.large)
    small, large = (float(floats.value(side)) for side in sides)
    sums = (t for t in walk(*sides) if t.op is Op.ADD and t.free.issubset(point))
    if not 1e-290 < abs(small * large) < np.inf or any(
        abs(floats.value(term)) < _CANCELLED * abs(floats.value(part))
        for term in sums
        for part in term.args
    ):
        raise Undecided("float64 is too coarse")
    return _log_ratio(mp.mpf(small), mp.mpf(large))


def later_turns(side: Term, longest: float) -> set[int]:
    """1 for a sum that only seems to converge so far, and -1 for one that only seems to diverge.

    Its terms follow another power of the index far beyond, as 1/k² + 1e-13 and 0.999999^k do.
    """
    turns = set()
    sums = (t for t in walk(side) if t.op is Op.SUM and t.is_scalar)
    for series in (t for t in sums if t.args[2].free and t.args[0].free == set(t.bound)):
        with suppress(Undecided, Undefined):
            seen, far = (_decay(series, round(index)) for index in (longest, _FAR_INDEX))
            if min(seen, far) < _SUMMABLE < max(seen, far) and abs(seen - far) > _OTHER_POWER:
                turns.add(1 if far < seen else -1)
    return turns


def _decay(series: Term, index: int) -> float:
    """The p of terms that fall as 1/k^p near this index. Neighbours even out an oscillation."""
    body, (k,) = series.args[0], series.bound
    early, late = (
        sum(abs(_settled(body, {k: Fraction(start + j)}, 60, Meter(1e5))) for j in range(12))
        for start in (index // 2, index)
    )
    return float(mp.log(early / late, 2)) if early and late else np.inf


def _settled(side: Term, point: Point, digits: int, meter: Meter) -> Any:
    """What changes with the precision is a rounding error, and stands for 0."""
    rough = Precise(point, digits=digits, meter=meter).value(side)
    for factor in (2, 4):
        fine = Precise(point, digits=factor * digits, meter=meter).value(side)
        if fine and abs(fine - rough) <= _AGREEMENT * abs(fine):
            return fine
        rough = fine
    return mp.zero


def _log_ratio(small: Any, large: Any) -> float:
    if small <= 0 <= large:
        return -np.inf
    if large <= 0 <= small:
        return np.inf
    return float(np.clip(float(mp.log(small / large) * mp.sign(large)), -1e100, 1e100))
