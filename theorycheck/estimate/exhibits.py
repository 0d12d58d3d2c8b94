"""Tables, plots and phrases that the rules share."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from theorycheck.estimate.growth import Trend
from theorycheck.estimate.jackknife import Estimate
from theorycheck.estimate.paths import Path, Point, at, described
from theorycheck.evidence import Plot, Series, Table

_MOST_POINTS = 200


def figure(value: float) -> str:
    return f"{value:.3g}" if not 1e3 <= abs(value) < 1e7 else f"{value:,.0f}"


def stored(value: float) -> float | None:
    """Six digits, so that the last bits of a sum don't tell one machine's JSON from another's."""
    return float(f"{value:.6g}") if math.isfinite(value) else None


def with_interval(estimate: Estimate | tuple[float, float, float]) -> str:
    value, low, high = estimate.interval() if isinstance(estimate, Estimate) else estimate
    if math.isnan(value):
        return "not measurable"
    return (
        figure(value) if low == high else f"{figure(value)} (95%: {figure(low)} to {figure(high)})"
    )


def log_power(path: Path, exponent: str) -> str:
    return f"(log {path.label})^{exponent}"


def series(label: str, x: Iterable[float], y: Iterable[float], role: Any = "quantity") -> Series:
    return Series(label, [stored(each) or 0.0 for each in x], [*map(stored, y)], role)


def banded(label: str, x: Iterable[float], intervals: Sequence[Sequence[float]]) -> Series:
    y, low, high = ([*map(stored, column)] for column in zip(*intervals, strict=True))
    return Series(label, [stored(each) or 0.0 for each in x], y, "quantity", low, high)


def plot(caption: str, x_label: str, y_label: str, curves: list[Series], log_x: bool) -> Plot:
    heights = [y for each in curves for y in (*each.y, *(each.low or ())) if y is not None]
    log_y = bool(heights) and min(heights) > 0 and max(heights) > 30 * min(heights)
    return Plot(caption, x_label, y_label, curves, log_x, log_y)


def median(values: Any) -> float:
    """A spoiled draw counts as large."""
    return float(np.quantile(np.nan_to_num(values, nan=np.inf, posinf=np.inf), 0.5, method="lower"))


def outcome_table(path: Path, found: Sequence[Any], form: str) -> Table:
    columns = {
        "Draws": lambda draws: f"{len(draws):,}",
        "Failed": lambda draws: f"{(draws['fails'] | draws['runaway']).sum():,}",
    }
    if form == "equal":
        columns["Largest gap"] = lambda draws: figure(draws["small"].max())
    elif form != "event":
        columns["Small side"] = lambda draws: figure(median(draws["small"]))
        columns["Large side"] = lambda draws: figure(median(draws["large"]))
        columns["Ratio"] = lambda draws: figure(median(draws["ratio"]))
        columns["Largest ratio"] = lambda draws: figure(draws["ratio"].max())
    if any(draws["horizon"].any() for draws in found):
        columns["Steps"] = lambda draws: figure(median(draws["horizon"]))
    rows = [
        [described(point), *(column(draws) for column in columns.values())]
        for point, draws in zip(path.points, found, strict=True)
    ]
    return Table(
        "Medians over the draws, each at its worst step or point", ["Sizes", *columns], rows
    )


def ratio_plot(path: Path, found: Sequence[Any], has_constant: bool) -> Plot:
    quantiles = [np.quantile(d["ratio"], [0.5, 0.1, 0.9], method="lower") for d in found]
    curves = [
        banded("median, and 10% to 90% of the draws", path.scales, quantiles),
        series("largest", path.scales, (draws["ratio"].max() for draws in found), "points"),
    ]
    if has_constant:
        curves.append(series("the bound", path.scales, [1.0] * len(found), "bound"))
    verb = "stay under 1" if has_constant else "level off"
    caption = f"The small side over the large side. The claim needs it to {verb}."
    return plot(caption, path.label, "ratio", curves, log_x=True)


def trace_plot(caption: str, index: object, point: Point, trace: Any) -> Plot:
    rows = np.asarray(trace)
    steps, small, large = rows[:: math.ceil(len(rows) / _MOST_POINTS)].T
    curves = [series("small side", steps, small), series("large side", steps, large, "bound")]
    return plot(f"{caption}{at(point)}.", str(index), "value", curves, log_x=False)


def unseen_factor(path: Path, trend: Trend) -> str:
    exponent = max(trend.sharpest.interval()[2], 0)
    visible = 1 / 3 + 2 * trend.sharpest.reach(0.05)
    return (
        f"The smallest missing factor that this run would have noticed is about "
        f"{log_power(path, figure(visible))}; what it measured leaves room for "
        f"{log_power(path, figure(exponent))}. Nothing is known beyond {path.label} = "
        f"{figure(path.scales[-1])}."
    )
