"""`lesssim` between closed formulas, which can be evaluated far beyond the stated sizes."""

from fractions import Fraction

import numpy as np
from mpmath import mp

from theorycheck.estimate import exhibits
from theorycheck.estimate.growth import Trend
from theorycheck.estimate.paths import RUNGS, Ladders, Path, Point, paths, shrinks
from theorycheck.estimate.phrases import figure, keeps_growing, log_power, size
from theorycheck.estimate.study import Ruling
from theorycheck.evaluate import Precise, Undecided, Undefined
from theorycheck.language.chance.assertions import Relation
from theorycheck.language.chance.sweep import Sweep
from theorycheck.language.sizes import Range
from theorycheck.language.terms import RANGES, Op, walk

_TEST = (
    "Both sides are evaluated in mpmath at sizes up to $10^{192}$, and their ratio is fitted to a "
    "power β of log(size). Supported if β is under 0.02; contradicted if it is over 0.1 and not "
    "falling fast."
)
_DIGITS = 800  # enough for the cancellation in a difference such as sqrt(n + 1) - sqrt(n)
_FAR = [10 ** (3 << k) for k in range(1, RUNGS)]
_NEIGHBOURS = 12
_LOOPS = (Op.QUANTITY, Op.WORST, Op.ITERATE, *RANGES)


def far_rulings(relation: Relation, sweep: Sweep) -> list[tuple[Path, Ruling]]:
    """Nothing if the sides can't be evaluated that far out."""
    if any(term.op in _LOOPS or term.is_matrix for term in walk(relation.small, relation.large)):
        return []
    try:
        # Each size stands for a few neighbours, so that a ratio that oscillates shows its peaks.
        nearby = [
            paths(sweep, _ladders(sweep, shift), _DIGITS, _FAR) for shift in range(_NEIGHBOURS)
        ]
        return [
            (routes[0], _ruling(relation, routes))
            for routes in zip(*nearby, strict=True)
            if routes[0].grows and routes[0].scales[-1] > 1e90
        ]
    except (Undecided, Undefined, OverflowError, ValueError):
        return []


def _ladders(sweep: Sweep, shift: int) -> Ladders:
    rungs = [Fraction(size + shift) for size in _FAR]
    return {
        symbol: [sizes.high, *(1 / r for r in rungs)] if shrinks(sizes) else [sizes.low, *rungs]
        for symbol, sizes in sweep.sizes.items()
        if isinstance(sizes, Range)
    }


def _log_ratio(relation: Relation, point: Point) -> float:
    precise = Precise(point, digits=_DIGITS)
    small, large = precise.value(relation.small), precise.value(relation.large)
    if small <= 0 <= large:
        return -np.inf
    if large <= 0 <= small:
        return np.inf
    return float(np.clip(float(mp.log(small / large) * mp.sign(large)), -1e100, 1e100))


def _ruling(relation: Relation, routes: tuple[Path, ...]) -> Ruling:
    path = routes[0]
    points, scales = path.points[1:], path.scales[1:]
    logs = np.max([[_log_ratio(relation, p) for p in each.points[1:]] for each in routes], axis=0)
    ruling = Ruling(_TEST)
    columns = {"log₁₀ of the ratio": [figure(value / np.log(10)) for value in logs]}
    ruling.tables.append(exhibits.table("The ratio of the sides", Path(points), columns))
    curve = exhibits.series("ratio", np.log10(scales), logs / np.log(10))
    caption = exhibits.ratio_caption(relation)
    ruling.plots.append(exhibits.plot(caption, f"log₁₀ {size(path)}", "log₁₀ ratio", [curve], True))
    if logs[-1] == np.inf:
        return ruling.contradicted(
            "For large sizes no positive constant fits the signs of the sides."
        )
    highest = np.maximum.accumulate(np.maximum(logs, -1e100))
    trend = Trend(scales, np.stack([highest, highest]))
    ruling.estimates["growth_exponent"] = trend.top.interval()
    if trend.top.value > 0.1 and trend.kept.value > 0:
        return ruling.contradicted(keeps_growing(path, trend))
    ruling.findings.append(
        f"The ratio grows as {log_power(path, figure(trend.top.value))} at most."
    )
    if trend.top.value < 0.02:
        ruling.blind_spots.append(
            "A factor that grows very slowly, or only at other sizes, would go unseen."
        )
        return ruling.supported("The ratio stays bounded.")
    return ruling.open(
        "The ratio still rises at $10^{192}$, very slowly.",
        "State the constant, so that it can be proved.",
    )
