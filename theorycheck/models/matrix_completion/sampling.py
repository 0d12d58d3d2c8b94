"""The set Ω of observed positions, which is symmetric, and the restriction of matrices to it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from theorycheck import ClaimError
from theorycheck.models.descent import Array

Indices = NDArray[np.intp]

# A full array is faster than a sparse one, and at most this many times as large as Ω.
DENSE_OVERHEAD = 8
ALWAYS_DENSE = 128
# Rows are gathered for this many positions at a time, so that they stay in the cache.
BLOCK_POSITIONS = 2048


@dataclass(frozen=True, eq=False)
class Mask:
    """A symmetric set of positions in an n × n matrix, listed once each, with row ≤ column.

    `entries` and `matrix` cost O(|Ω|) a column. Their values are laid out as an n × n array when
    Ω fills a fixed share of one, and as a flat list otherwise.
    """

    size: int
    rows: Indices
    columns: Indices

    @classmethod
    def draw(cls, rng: np.random.Generator, size: int, rate: float) -> Mask:
        """Keep each position on or above the diagonal with probability `rate`, and mirror it."""
        if not 0 < rate <= 1:
            raise ClaimError(
                f"The sampling rate is {rate:g} at n = {size}, which is no probability.",
                "Keep it in (0, 1]: start at a larger n, or write Min(1, ...).",
            )
        row_starts = np.concatenate([[0], np.cumsum(np.arange(size, 0, -1))])
        positions = int(row_starts[-1])
        # The waits between successes are geometric, so the failures are never visited.
        batches = [np.array([-1])]
        while batches[-1][-1] < positions:
            waits = rng.geometric(rate, int(positions * rate / 4) + 16)
            batches.append(batches[-1][-1] + np.cumsum(np.minimum(waits, positions + 1)))
        kept = np.concatenate(batches[1:])
        kept = kept[kept < positions]
        rows = np.searchsorted(row_starts, kept, side="right") - 1
        return cls(size, rows, rows + kept - row_starts[rows])

    def with_row_redrawn(self, rng: np.random.Generator, row: int, rate: float) -> Mask:
        """The same set, except for a new draw of one row and its column."""
        others = (self.rows != row) & (self.columns != row)
        drawn = np.flatnonzero(rng.random(self.size) < rate)
        rows = np.concatenate([self.rows[others], np.minimum(drawn, row)])
        columns = np.concatenate([self.columns[others], np.maximum(drawn, row)])
        return Mask(self.size, rows, columns)

    @property
    def is_dense(self) -> bool:
        return self.size <= ALWAYS_DENSE or self.size**2 <= DENSE_OVERHEAD * 2 * len(self.rows)

    @cached_property
    def indicator(self) -> Array:
        """The n × n array with ones on Ω."""
        indicator = np.zeros((self.size, self.size))
        indicator[self.rows, self.columns] = indicator[self.columns, self.rows] = 1
        return indicator

    def entries(self, left: Array, right: Array) -> Array:
        """The values on Ω of `left @ right.T`, which must be symmetric."""
        if self.is_dense:
            # The copy keeps NumPy from its symmetric product, which is slower at low rank.
            product = left @ right.T.copy()
            product *= self.indicator
            return product
        upper, ones = np.empty(len(self.rows)), np.ones(left.shape[1])
        for first in range(0, len(upper), BLOCK_POSITIONS):
            block = slice(first, first + BLOCK_POSITIONS)
            terms = left.take(self.rows[block], axis=0) * right.take(self.columns[block], axis=0)
            upper[block] = terms @ ones
        return upper.take(self._compressed[0])

    def matrix(self, entries: Array) -> Any:
        """The matrix, full or sparse, with these values on Ω and zeros elsewhere."""
        if self.is_dense:
            return entries
        return csr_array((entries, *self._compressed[1:]), shape=(self.size, self.size))

    @cached_property
    def _compressed(self) -> tuple[Indices, Indices, Indices]:
        """Both triangles by rows: each position's place in the list, its column; row starts."""
        mirrored = np.flatnonzero(self.rows != self.columns)
        places = np.concatenate([mirrored, np.arange(len(self.rows))])
        rows = np.concatenate([self.columns[mirrored], self.rows])
        columns = np.concatenate([self.rows[mirrored], self.columns])
        order = np.argsort(rows, kind="stable")
        return places[order], columns[order], np.searchsorted(rows[order], np.arange(self.size + 1))
