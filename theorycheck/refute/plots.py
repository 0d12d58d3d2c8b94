"""A claim's quantity against its bound, drawn from the statement itself."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from theorycheck.evaluate import OutOfReach
from theorycheck.evidence import Plot, Series
from theorycheck.language import build
from theorycheck.language.terms import ZERO, Op, Term
from theorycheck.language.text import text
from theorycheck.refute import sampling
from theorycheck.refute.margins import least_eigenvalue, margin_of
from theorycheck.refute.problem import has_quantifier, typed_sides
from theorycheck.refute.screen import Jittered, Reading, Screen
from theorycheck.refute.space import Block, Rows

_POINTS = 60
_STEPS = 40
_LONGEST_LABEL = 48


def plots_of(
    screen: Screen, row: Rows, atom: Term, rng: np.random.Generator, is_witness: bool
) -> list[Plot]:
    """The sides of `atom` as one symbol varies about the point, or else at many points."""
    if has_quantifier(atom) or atom.op is Op.TRUE:
        return []
    drawer = _Drawer(screen, row, atom, is_witness)
    scalars = [
        block
        for block in screen.space.blocks
        if block.parameter.origin.is_scalar and block.parameter.kind not in ("sign", "bit")
    ]
    # Time comes first; then a symbol of the relation itself.
    scalars.sort(
        key=lambda b: (not b.parameter.origin.data.integer, b.parameter.origin not in atom.free)
    )
    with suppress(OutOfReach):
        for block in scalars[:3]:
            if (plot := drawer.sweep(block)) is not None:
                return [plot]
        return [plot] if (plot := drawer.cloud(rng)) is not None else []
    return []


class _Drawer:
    def __init__(self, screen: Screen, row: Rows, atom: Term, is_witness: bool) -> None:
        self.screen, self.row, self.is_witness = screen, row, is_witness
        self.sides, self.labels, self.claim = _compared(atom)

    def _values(self, reading: Reading) -> tuple[Rows, Rows]:
        """Both sides, with NaN where a hypothesis fails or a value is mostly rounding error."""
        count, floats = len(reading.rows), reading.floats
        symbols = {v: floats.value(v) for v in self.screen.space.problem.variables}
        shaken = Jittered(symbols, count, max_steps=floats.max_steps)
        values = [np.broadcast_to(floats.value(side), count) for side in self.sides]
        with floats.context():
            noise = [
                np.abs(shaken.value(s) - v + np.zeros((2, 1))).max(axis=0)
                for s, v in zip(self.sides, values, strict=True)
            ]
            shown = [
                np.where(
                    reading.feasible & np.isfinite(v), np.where(n > np.abs(v) / 2, 0, v), np.nan
                )
                for v, n in zip(values, noise, strict=True)
            ]
        return shown[0], shown[1]

    def sweep(self, block: Block) -> Plot | None:
        symbol, centre = block.parameter.origin, self.row[block.start]
        grid = np.unique(np.append(_grid(block.parameter.kind, centre), centre))
        rows = np.tile(self.row, (len(grid), 1))
        rows[:, block.start] = grid
        steps = self.screen.max_steps + int(grid.max()) * bool(
            self.screen.space.counters[block.start]
        )
        reading = replace(self.screen, max_steps=steps).read(rows)
        x = np.broadcast_to(reading.floats.value(symbol), len(grid))
        first, second = self._values(reading)
        kept = np.flatnonzero(np.isfinite(x + first + second))
        kept = kept[np.unique(x[kept], return_index=True)[1]]
        if len(kept) < 3:
            return None
        series = [
            Series(label, x[kept].tolist(), _listed(values[kept]), role)
            for label, values, role in zip(
                self.labels, (first, second), ("quantity", "bound"), strict=True
            )  # type: ignore[arg-type]
        ]
        at = np.flatnonzero(grid == centre)[:1]
        if self.is_witness and np.isfinite(x + first)[at].all():
            series.append(Series("counterexample", x[at].tolist(), _listed(first[at]), "points"))
        where = "the counterexample" if self.is_witness else "one point that meets the hypotheses"
        fixed = f", from {where}{self._sizes()}" if self.screen.space.width > 1 else ""
        caption = f"Both sides as {symbol.data.name} varies{fixed}. {self.claim}"
        both = np.concatenate([first[kept], second[kept]])
        return Plot(caption, text(symbol), "value", series, _is_wide(x[kept]), _is_wide(both))

    def cloud(self, rng: np.random.Generator) -> Plot | None:
        sampler = sampling.Sampler(self.screen.space, rng, self.screen.max_steps)
        count = _POINTS if self.screen.space.width else 0
        first, second = self._values(
            self.screen.read(np.vstack([self.row, sampler.draw(count, sampling.MODERATE)]))
        )
        kept = np.flatnonzero(np.isfinite(first + second))
        if not len(kept):
            return None
        # Against a bound that never moves, the points are spread out by their rank.
        is_fixed = np.ptp(second[kept]) == 0
        x = np.argsort(np.argsort(first, kind="stable")) + 1.0 if is_fixed else second
        ends = [float(x[kept].min()), float(x[kept].max())]
        level = [float(second[kept[0]])] * 2 if is_fixed else ends
        series = [
            Series(self.labels[0], x[kept].tolist(), _listed(first[kept]), "points"),
            Series(self.labels[1], ends, list(level), "bound"),
        ]
        if self.is_witness and kept[0] == 0:
            series.append(Series("counterexample", [float(x[0])], [float(first[0])], "points"))
        is_wide = not is_fixed and _is_wide(np.concatenate([first[kept], second[kept]]))
        points = f"{len(kept)} points that meet the hypotheses" if len(kept) > 1 else "one point"
        caption = f"Both sides at {points}{self._sizes()}. {self.claim}"
        x_label = "points, in ascending order" if is_fixed else self.labels[1]
        return Plot(caption, x_label, self.labels[0], series, is_wide, is_wide)

    def _sizes(self) -> str:
        sizes = [f"{symbol.data.name} = {size}" for symbol, size in self.screen.space.sizes.items()]
        return f" ({', '.join(sizes)})" if sizes else ""


def _compared(atom: Term) -> tuple[tuple[Term, Term], tuple[str, str], str]:
    """Two scalars that show the relation, their labels, and what the claim says of them."""
    if atom.op is Op.PROPERTY:
        matrix = atom.args[0]
        if atom.data in ("psd", "positive_definite"):
            labels = "smallest eigenvalue", "0"
            return (least_eigenvalue(matrix), ZERO), labels, "The claim keeps it above the bound."
        gap = build.norm(margin_of(atom).comparisons[0].gap)
        labels = (
            f"distance from being {'singular' if atom.data == 'invertible' else atom.data}",
            "0",
        )
        return (gap, ZERO), labels, f"The claim is that the matrix is {atom.data}."
    left, right = typed_sides(atom)
    is_lower = atom.op in (Op.LE, Op.LT) and atom.data
    claim = {Op.EQ: "equal", Op.NE: "different"}.get(atom.op)
    sentence = (
        f"The claim is that they are {claim}."
        if claim
        else (
            f"The claim is that the left side stays {'above' if is_lower else 'below'} the right."
        )
    )
    labels = _label(left, "left side"), _label(right, "right side")
    if left.is_matrix:
        labels = f"norm of {labels[0]}", f"norm of {labels[1]}"
        left, right = build.norm(left), build.norm(right)
    return (left, right), labels, sentence


def _label(side: Term, otherwise: str) -> str:
    return shown if len(shown := text(side)) <= _LONGEST_LABEL else otherwise


def _grid(kind: str, centre: float) -> Rows:
    size = abs(centre) or 1.0
    if kind == "fraction":
        return np.linspace(0, 1, _POINTS + 1)
    if kind == "magnitude":
        return (
            np.linspace(0, 3 * size, _POINTS + 1)
            if 0.1 < size < 10
            else size * np.logspace(-1.5, 1.5, _POINTS)
        )
    if kind == "real":
        return centre + 2 * size * np.linspace(-1, 1, _POINTS + 1)
    if size <= _STEPS:
        return np.arange(0 if kind == "natural" else -_STEPS, _STEPS + 1.0)
    return np.round(np.sign(centre) * np.geomspace(size / 30, 2 * size, _POINTS))


def _is_wide(values: Rows) -> bool:
    """Whether a logarithmic axis suits them. It leaves out zeros."""
    positive = values[values > 0]
    mostly = (values >= 0).all() and len(positive) > len(values) / 2
    return bool(mostly and positive.max() > 300 * np.quantile(positive, 0.2))


def _listed(values: Rows) -> list[float | None]:
    return [value if np.isfinite(value) else None for value in values.tolist()]
