"""Minimising the margin from many starts at once: BFGS, with mutations for the integers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from theorycheck.refute.judge.screen import Reading, Screen
from theorycheck.refute.points.space import Rows

_STEPS = np.array([6, 2.5, 1, 0.4, 0.15, 0.04, 5e-3, 1e-4])
_MUTATIONS = 4
_DIFFERENCE = 1e-7
_FINE_DIFFERENCE = 1e-5
_PATIENCE = 3
_WIDE = 18
_NEARLY_TIED = 1e-6
_REACH = 72.0  # exp of it is about 1e31


class Chart:
    """Unconstrained coordinates around each start.

    Logarithmic ones cross many scales quickly; squared ones reach the boundary smoothly.
    """

    def __init__(self, screen: Screen, starts: Rows, logarithmic: np.ndarray) -> None:
        kinds = screen.space.kinds
        self.magnitude, self.fraction = kinds == "magnitude", kinds == "fraction"
        self.logarithmic = logarithmic[:, None]
        self.scale = np.ones_like(starts)
        for block in screen.space.blocks:
            if block.parameter.kind in ("real", "magnitude"):
                size = np.abs(starts[:, block.span]).max(axis=1, keepdims=True)
                self.scale[:, block.span] = np.where(size > 0, size, 1)

    def encode(self, rows: Rows) -> Rows:
        unit = rows / self.scale
        inside = unit.clip(1e-15, 1 - 1e-15)
        size = np.where(self.logarithmic, np.log(unit.clip(1e-15)), np.sqrt(unit.clip(1e-6)))
        part = np.where(self.logarithmic, np.log(inside / (1 - inside)), np.arcsin(np.sqrt(inside)))
        return np.where(self.magnitude, size, np.where(self.fraction, part, unit))

    def decode(self, points: Rows, which: np.ndarray) -> Rows:
        """`points` has one row of trial points for each of the starts `which`."""
        logarithmic, rows = self.logarithmic[which, None], points
        if self.magnitude.any() or self.fraction.any():
            grown = np.exp(points.clip(-_REACH, _REACH))
            rows = np.where(self.magnitude, np.where(logarithmic, grown, points**2), rows)
            if self.fraction.any():
                part = np.where(logarithmic, grown / (1 + grown), np.sin(points) ** 2)
                rows = np.where(self.fraction, part, rows)
        return np.asarray((rows * self.scale[which, None]).clip(-1e60, 1e60)).reshape(
            -1, points.shape[-1]
        )


def descend(
    screen: Screen, starts: Rows, rng: np.random.Generator, iterations: int, steps: int, fine: bool
) -> Iterator[Reading]:
    """Each batch that is tried, so that the caller can stop at the first failure.

    Most starts keep their zeros: sparse points converge sooner, and are easier to read. A `fine`
    descent keeps all zeros, and pays twice as much for its slopes to close in on a minimum.
    """
    count, width = starts.shape
    kinds = screen.space.kinds
    smooth = np.flatnonzero(np.isin(kinds, ("real", "magnitude", "fraction")))
    chart = Chart(screen, starts, logarithmic=np.arange(count) % 2 == 1)
    absolute = np.arange(count) % 8 >= 6
    unit, shifts = np.eye(len(smooth)), np.vstack([np.zeros(width), np.eye(width)[smooth]])
    shifts = np.vstack([shifts, -shifts[1:]]) * _FINE_DIFFERENCE if fine else shifts * _DIFFERENCE
    frozen = (starts == 0) & (kinds == "real") & (fine | (np.arange(count) % 4 != 1))[:, None]
    points = chart.encode(starts)
    inverse_hessians = np.tile(unit, (count, 1, 1))
    moves, slopes = np.zeros((2, count, len(smooth)))
    fresh, stalls = np.ones(count, dtype=bool), np.zeros(count, dtype=int)

    def read(trials: Rows, which: np.ndarray, rough: bool) -> Reading:
        scaled = np.repeat(absolute[which], trials.shape[1])
        return screen.read(chart.decode(trials, which), rough=rough, absolute=scaled)

    for _ in range(iterations):
        live = np.flatnonzero(stalls < _PATIENCE)
        if not len(live):
            return
        here = points[live, None]
        heights = read(here + shifts, live, True).objective.reshape(len(live), -1)
        with np.errstate(all="ignore"):
            ahead, behind = heights[:, 1 : 1 + len(smooth)], heights[:, 1 + len(smooth) :]
            rise = (
                (ahead - behind) / (2 * _FINE_DIFFERENCE)
                if fine
                else (ahead - heights[:, :1]) / _DIFFERENCE
            )
            slope = np.nan_to_num(rise).clip(-1e30, 1e30) * ~frozen[live][:, smooth]
            inverse, fresh[live] = _updated(
                inverse_hessians[live], fresh[live], moves[live], slope - slopes[live]
            )
            direction = np.nan_to_num(-(inverse @ slope[..., None])[..., 0])
            length = np.linalg.norm(direction, axis=1) + 1e-300
            direction *= np.where(fresh[live], 0.3 / length, np.minimum(1, 10 / length))[:, None]
        inverse_hessians[live], slopes[live] = inverse, slope
        screen.meter.spent += 350 + inverse.size / 60

        line = np.repeat(here, len(_STEPS), axis=1)
        line[..., smooth] += _STEPS[:, None] * direction[:, None]
        trials = np.concatenate([line, _mutated(screen, here, rng, steps)], axis=1)
        trials *= ~frozen[live, None]
        reading = read(trials, live, False)
        yield reading
        # Adding the blur keeps the search out of regions where it would only be chasing noise.
        guarded = (reading.objective + reading.blur.clip(max=4) / 2).reshape(len(live), -1)
        guarded[:, len(_STEPS) :] += 1e-12
        best = guarded.argmin(axis=1)
        gain = heights[:, 0] - guarded.min(axis=1)
        chosen = np.where((gain > 0)[:, None], trials[np.arange(len(live)), best], here[:, 0])
        on_line = (gain > 0) & (best < len(_STEPS))
        moves[live] = (chosen - here[:, 0])[:, smooth] * on_line[:, None]
        fresh[live] |= gain <= 0
        inverse_hessians[fresh] = unit
        points[live] = chosen
        stalls[live] = np.where(gain > 1e-13 + 1e-8 * np.abs(heights[:, 0]), 0, stalls[live] + 1)
        if width > _WIDE and not fine:
            # Creeping up to an equality case is slow and costly here: one start may go on.
            stalls[live[np.abs(heights[:, 0] - gain) < _NEARLY_TIED][1:]] = _PATIENCE


def _updated(inverse: Rows, fresh: np.ndarray, move: Rows, change: Rows) -> tuple[Rows, np.ndarray]:
    """The BFGS update of each inverse Hessian along which the curvature was positive."""
    curvature = (move * change).sum(axis=1)
    usable = (curvature > 1e-30) & np.isfinite(curvature)
    first = np.where(usable & fresh, curvature / (change**2).sum(axis=1), 1)
    inverse = inverse * first[:, None, None]
    weight = np.where(usable, 1 / curvature, 0)[:, None]
    image = (inverse @ change[..., None])[..., 0]
    along = weight * (1 + weight * (change * image).sum(axis=1, keepdims=True)) / 2
    half = move[:, :, None] * (along * move - weight * image)[:, None, :]
    return inverse + half + half.mT, fresh & ~usable


def _mutated(screen: Screen, here: Rows, rng: np.random.Generator, steps: int) -> Rows:
    """Copies with one coordinate changed at random. Integers, which have no slope, come first."""
    space = screen.space
    trials = np.repeat(here, _MUTATIONS, axis=1).reshape(-1, space.width)
    whole = np.isin(space.kinds, ("integer", "natural"))
    odds = np.cumsum(np.where(whole, space.width, 1))
    columns = np.searchsorted(odds, rng.random(len(trials)) * odds[-1])
    old, kinds = trials[np.arange(len(trials)), columns], space.kinds[columns]
    jump = rng.standard_normal(len(trials)) * 10 ** rng.uniform(-2, 0.5, len(trials))
    counted = np.round(old * np.exp(jump) + np.sign(jump) * (rng.random(len(trials)) < 0.8))
    counted = counted.clip(
        np.where(kinds == "natural", 0, -1e31), np.where(space.counters[columns], steps, 1e31)
    )
    flipped = np.where(kinds == "sign", -old, 1 - old)
    new = np.where(np.isin(kinds, ("sign", "bit")), flipped, old + jump * (1 + np.abs(old)))
    trials[np.arange(len(trials)), columns] = np.where(whole[columns], counted, new)
    return trials.reshape(len(here), _MUTATIONS, -1)
