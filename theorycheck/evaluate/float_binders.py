"""Sums, extremes and iterations on float64 batches. A bound variable gets a new leading axis."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from theorycheck.evaluate.structure import peaks_at_an_end
from theorycheck.evaluate.walker import Value
from theorycheck.language.terms import Term

if TYPE_CHECKING:
    from theorycheck.evaluate.floats import Floats

_ENTRIES_AT_ONCE = 2**18
_GRID = 33
_ZOOM_GRID = 9
_ZOOMS = 20
# An infinite end is searched out to sinh(_FAR), about 1e17.
_FAR = 40.0


def _along(outer: Floats, term: Term, values: Value, axes: int = 1) -> Value:
    """The binder's body, where `values` has `axes` more axes in front than the batch."""
    inner = outer.scope({term.bound[0]: values})
    inner.batch_axes += axes
    body = inner.at(term.args[0])
    entry = (1, 1) if term.args[0].is_matrix else ()
    return np.broadcast_to(body, np.broadcast_shapes(body.shape, values.shape + entry))


def _leading(outer: Floats, values: Value) -> Value:
    return values.reshape(values.shape + (1,) * outer.batch_axes)


def mapped(outer: Floats, term: Term) -> Value:
    matrix = outer.at(term.args[1])
    matrix = matrix.reshape((1,) * (outer.batch_axes + 2 - matrix.ndim) + matrix.shape)
    entries = np.moveaxis(matrix, (-2, -1), (0, 1))
    values = np.where(np.isnan(entries), np.nan, _along(outer, term, entries, axes=2))
    return np.moveaxis(values, (0, 1), (-2, -1))


def folded(outer: Floats, term: Term, combine: np.ufunc, neutral: float, sign: int = 1) -> Value:
    """Combine the body, times `sign`, over the integers between the binder's ends."""
    low, high = outer.at(term.args[1]), outer.at(term.args[2])
    if combine is np.maximum:
        low, high = np.ceil(low), np.floor(high)
    valid = (low == np.floor(low)) & (high == np.floor(high)) & (high - low < outer.max_steps)
    count = np.where(valid, high - low + 1, 0)
    widen = outer.spread if term.is_matrix else np.asarray
    result: Value = neutral
    done, chunk, longest = 0, 8, max(1, int(count.max()))
    while done < longest:
        offsets = _leading(outer, np.arange(done, min(done + chunk, longest), dtype=float))
        values = sign * _along(outer, term, low + offsets)
        values = np.where(widen(offsets < count), values, neutral)
        outer.meter.charge(values.size / 250)
        result = combine(result, combine.reduce(values, axis=0))
        done += chunk
        chunk = max(1, _ENTRIES_AT_ONCE * len(values) // values.size)
    return np.where(widen(valid), result, np.nan)


def extreme(outer: Floats, term: Term, sign: int) -> Value:
    """The supremum (sign 1) or infimum (sign -1). Over the reals, by a grid and zooming in."""
    if term.bound[0].data.integer:
        best = folded(outer, term, np.maximum, -np.inf, sign)
        return np.where(best == -np.inf, np.nan, sign * best)
    low, high = outer.at(term.args[1]), outer.at(term.args[2])
    bounded = np.isfinite(low) & np.isfinite(high)

    def heights(fractions: Value) -> Value:
        far = np.where(
            np.isfinite(low),
            low + np.sinh(_FAR * fractions**3),
            np.where(
                np.isfinite(high),
                high - np.sinh(_FAR * fractions**3),
                np.sinh(_FAR * (2 * fractions - 1) ** 3),
            ),
        )
        inside = np.where(bounded, low * (1 - fractions) + high * fractions, far)
        return sign * _along(outer, term, inside)

    if bounded.all() and peaks_at_an_end(term):
        best = heights(_leading(outer, np.array([0.0, 1.0]))).max(axis=0)
        return np.where(low <= high, sign * best, np.nan)
    start, width, best = np.float64(0), np.float64(1), np.float64(-np.inf)
    for points in (_GRID, *[_ZOOM_GRID] * _ZOOMS):
        values = heights(start + width * _leading(outer, np.linspace(0, 1, points)))
        # Far out on an infinite range, NaN is overflow and not a gap in the domain.
        values = np.where(np.isnan(values) & ~bounded, -np.inf, values)
        best, spacing = np.maximum(best, values.max(axis=0)), width / (points - 1)
        start = start + spacing * np.clip(values.argmax(axis=0) - 1, 0, points - 3)
        width = 2 * spacing
    return np.where((low <= high) & np.isfinite(best), sign * best, np.nan)


def iterate(outer: Floats, term: Term) -> Value:
    trajectory, step = outer.at(term.args[0]), outer.at(term.args[1])
    valid = (step >= 0) & (step == np.floor(step)) & (step <= outer.max_steps)
    steps = np.where(valid, step, 0).astype(int)
    states = trajectory.through(int(steps.max()))
    widen = outer.spread if term.is_matrix else np.asarray
    needed, position = np.unique(steps, return_inverse=True)
    stack = np.stack(np.broadcast_arrays(*(states[k][term.data] for k in needed)))
    outer.meter.charge(stack.size / 250 + len(needed))
    position = widen(position.reshape(steps.shape))
    axes = max(stack.ndim - 1, position.ndim)
    stack = stack.reshape((len(stack),) + (1,) * (axes + 1 - stack.ndim) + stack.shape[1:])
    position = position.reshape((1,) * (axes + 1 - position.ndim) + position.shape)
    return np.where(widen(valid), np.take_along_axis(stack, position, axis=0)[0], np.nan)
