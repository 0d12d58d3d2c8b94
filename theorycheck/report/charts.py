"""The geometry of a plot, for the template that writes it as SVG.

Matplotlib would take longer over a lecture's plots than all else in the report, and its pictures
could not follow the reader's theme.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from theorycheck.evidence import Plot, Series
from theorycheck.report.axes import Axis, drawable, label

WIDTH, HEIGHT = 380, 230
_TOP, _RIGHT, _BOTTOM = 6, WIDTH - 12, HEIGHT - 22
_CHARACTER_WIDTH = 6.8
_STYLES = 6
_MAX_MARKED = 16
# One marker for each style, as a path around the current point, so that colour is never alone.
MARKERS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-2.7-2.7h5.4v5.4h-5.4z",
    "m0-3.8l3.6 6.4h-7.2z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 3.8l3.6-6.4h-7.2z",
    "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
)
Pair = tuple[float, float]


@dataclass(frozen=True)
class Curve:
    """SVG paths, empty where there is nothing to draw."""

    label: str
    role: str
    style: int
    line: str
    marks: str
    band: str


@dataclass(frozen=True)
class Chart:
    frame: tuple[int, int, int, int]  # left, top, right, bottom
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    curves: list[Curve]
    legend: list[Curve]
    omitted: int  # values that have no place on the axes


def chart(plot: Plot) -> Chart:
    points = [p for series in plot.series for p in _pairs(plot, series.x, series.y)]
    edges = [
        p
        for series in plot.series
        for edge in (series.low, series.high)
        for p in _pairs(plot, series.x, edge or [])
    ]
    shown = [p for p in (*points, *edges) if p]
    xs = sorted({x for x, _ in shown})
    x_axis = Axis.around(xs, plot.log_x)
    y_axis = Axis.around((y for _, y in shown), plot.log_y, least_span=0.1)
    left = round(10 + _CHARACTER_WIDTH * max((len(text) for _, text in y_axis.ticks), default=1))
    canvas = _Canvas(plot, x_axis, y_axis, left)
    curves = [canvas.curve(series, style) for series, style in _styled(plot.series)]
    return Chart(
        frame=(left, _TOP, _RIGHT, _BOTTOM),
        x_ticks=canvas.x_ticks(xs),
        y_ticks=[(canvas.y(value), text) for value, text in y_axis.ticks],
        curves=sorted(curves, key=lambda curve: curve.role != "faint"),
        legend=list({curve.label: curve for curve in curves if curve.label}.values()),
        omitted=points.count(None),
    )


def _styled(all_series: Sequence[Series]) -> Iterator[tuple[Series, int]]:
    """Series of one label share a style. Bounds are counted apart from what they bound."""
    labels: dict[bool, list[str]] = {True: [], False: []}
    for series in all_series:
        seen = labels[series.role == "bound"]
        if series.role != "faint" and series.label not in seen:
            seen.append(series.label)
        yield series, 0 if series.role == "faint" else seen.index(series.label) % _STYLES


def _pairs(plot: Plot, xs: Sequence[float], ys: Sequence[float | None]) -> list[Pair | None]:
    return [
        (x, y) if y is not None and drawable(x, plot.log_x) and drawable(y, plot.log_y) else None
        for x, y in zip(xs, ys, strict=False)
    ]


@dataclass(frozen=True)
class _Canvas:
    plot: Plot
    x_axis: Axis
    y_axis: Axis
    left: int

    def x(self, value: float) -> float:
        return round(self.left + self.x_axis.fraction(value) * (_RIGHT - self.left), 1)

    def y(self, value: float) -> float:
        return round(_BOTTOM - self.y_axis.fraction(value) * (_BOTTOM - _TOP), 1)

    def at(self, point: Pair) -> str:
        return f"{self.x(point[0]):g} {self.y(point[1]):g}"

    def x_ticks(self, xs: list[float]) -> list[tuple[float, str]]:
        """A few sizes label the axis themselves. Labels that would collide are left out."""
        own = 1 < len(xs) <= 9 and all(x == int(x) and abs(x) < 1e5 for x in xs)
        ticks: list[tuple[float, str]] = []
        for value, text in [(x, label(x)) for x in xs] if own else self.x_axis.ticks:
            place = self.x(value)
            room = _CHARACTER_WIDTH * (1 + (len(text) + len(ticks[-1][1])) / 2) if ticks else 0
            if not ticks or place - ticks[-1][0] >= room:
                ticks.append((place, text))
        return ticks

    def curve(self, series: Series, style: int) -> Curve:
        points = _pairs(self.plot, series.x, series.y)
        runs = [[p for p in run if p] for kept, run in groupby(points, key=bool) if kept]
        few = series.role == "quantity" and len(points) <= _MAX_MARKED
        marked = [p for run in runs for p in run if few or series.role == "points" or len(run) == 1]
        lines = [] if series.role == "points" else [run for run in runs if len(run) > 1]
        return Curve(
            series.label,
            series.role,
            style,
            line="".join("M" + " ".join(map(self.at, run)) for run in lines),
            marks="".join(f"M{self.at(point)}{MARKERS[style]}" for point in marked),
            band=self._band(series),
        )

    def _band(self, series: Series) -> str:
        lows = _pairs(self.plot, series.x, series.low or [])
        highs = _pairs(self.plot, series.x, series.high or [])
        both = [(low, high) for low, high in zip(lows, highs, strict=False) if low and high]
        outline = [low for low, _ in both] + [high for _, high in reversed(both)]
        return "M" + " ".join(map(self.at, outline)) + "z" if both else ""
