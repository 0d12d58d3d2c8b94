"""`lesssim` between closed formulas, which can be evaluated far beyond the stated sizes."""

from fractions import Fraction

import numpy as np
from mpmath import mp

from theorycheck.estimate import exhibits
from theorycheck.estimate.growth import Trend
from theorycheck.estimate.paths import RUNGS, Path, Point, described, paths, shrinks
from theorycheck.estimate.study import Ruling
from theorycheck.evaluate import Precise, Undecided, Undefined
from theorycheck.evidence import Table
from theorycheck.language.assertions import Relation
from theorycheck.language.sizes import Range
from theorycheck.language.sweep import Sweep
from theorycheck.language.terms import Op, walk

_TEST = (
    "Both sides are evaluated in mpmath at sizes up to 1e192, and their ratio is fitted to "
    "(log size)^β. Supported if β is under 0.02; contradicted if it is over 0.1 and not falling fast."
)
_DIGITS = 800  # enough for the cancellation in a difference such as sqrt(n + 1) - sqrt(n)
_LOOPS = (Op.QUANTITY, Op.WORST, Op.ITERATE, Op.SUM, Op.PRODUCT, Op.MAX_OVER, Op.MIN_OVER)


def far_rulings(relation: Relation, sweep: Sweep) -> list[tuple[Path, Ruling]]:
    """Nothing if the sides can't be evaluated that far out."""
    if any(term.op in _LOOPS or term.is_matrix for term in walk(relation.small, relation.large)):
        return []
    rungs = [Fraction(10 ** (3 << k)) for k in range(RUNGS)]
    ladders = {
        symbol: [sizes.high, *(1 / rung for rung in rungs[1:])]
        if shrinks(sizes)
        else [sizes.low, *rungs[1:]]
        for symbol, sizes in sweep.sizes.items()
        if isinstance(sizes, Range)
    }
    # Odd sizes as well as even ones.
    odd = {s: [v + (v > 1000) for v in values] for s, values in ladders.items()}
    try:
        found = [path for each in (ladders, odd) for path in paths(sweep, each, _DIGITS)]
        far = [path for path in found if path.grows and path.scales[-1] > 1e90]
        rulings = [(path, _ruling(relation, path)) for path in far]
    except (Undecided, Undefined, OverflowError):
        return []
    failing = [pair for pair in rulings if pair[1].outcome != "supported"]
    return failing or rulings[: (len(rulings) + 1) // 2]


def _log_ratio(relation: Relation, point: Point) -> float:
    precise = Precise(point, digits=_DIGITS)
    small, large = precise.value(relation.small), precise.value(relation.large)
    if small <= 0 <= large:
        return -np.inf
    if large <= 0 <= small:
        return np.inf
    return float(np.clip(float(mp.log(small / large) * mp.sign(large)), -1e100, 1e100))


def _ruling(relation: Relation, path: Path) -> Ruling:
    points, scales = path.points[1:], path.scales[1:]
    logs = np.array([_log_ratio(relation, point) for point in points])
    ruling = Ruling(_TEST)
    rows = [
        [described(p), exhibits.figure(v / np.log(10))] for p, v in zip(points, logs, strict=True)
    ]
    ruling.tables.append(Table("The ratio of the sides", ["Sizes", "log₁₀ of the ratio"], rows))
    curve = exhibits.series("ratio", np.log10(scales), logs / np.log(10))
    caption = "The small side over the large side, far beyond the stated sizes."
    ruling.plots.append(exhibits.plot(caption, f"log₁₀ {path.label}", "log₁₀ ratio", [curve], True))
    if logs[-1] == np.inf:
        return ruling.contradicted(
            "For large sizes no positive constant fits the signs of the sides."
        )
    # The running maximum, since a ratio that oscillates is bounded all the same.
    highest = np.maximum.accumulate(np.maximum(logs, -1e100))
    trend = Trend(scales, np.stack([highest, highest]))
    ruling.estimates["growth_exponent"] = trend.top.interval()
    ruling.findings.append(
        f"The ratio grows as {exhibits.log_power(path, exhibits.figure(trend.top.value))} at most."
    )
    if trend.top.value < 0.02:
        ruling.blind_spots.append(
            "A missing factor as slow as log log log log, or one confined to other sizes, would go unseen."
        )
        return ruling.supported("The ratio stays bounded.")
    if trend.top.value > 0.1 and trend.kept.value > 0:
        return ruling.contradicted(f"The ratio keeps growing with {path.label}.")
    return ruling.open(
        "The ratio still rises at 1e192, very slowly.",
        "State the constant, so that it can be proved.",
    )
