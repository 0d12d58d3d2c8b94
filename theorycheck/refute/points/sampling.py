"""Random points, drawn from the places where claims break."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from theorycheck.refute.points.space import WHOLE_KINDS, Block, Rows, Space

SIMPLE, MODERATE, WIDE, EXTREME, MENTIONED = range(5)
_STYLE_WEIGHTS = (0.32, 0.33, 0.15, 0.1, 0.1)
_SIMPLE_SIZES = np.array([0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 1 / 2, 1 / 2, 1 / 3, 3 / 2, 4, 5, 10])
_SIMPLE_FRACTIONS = np.array([0, 0, 1, 1, 1 / 2, 1 / 2, 1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 1 / 10])
_SIMPLE_ENTRIES = np.array([0, 0, 0, 0, 1, 1, 1, -1, -1, 2])
# Powers of two keep a nearly singular matrix exact in float64: about 1e-3, 1e-6, 1e-9 and 1e-12.
_NEARLY_SINGULAR = 2.0 ** -np.array([10, 20, 30, 40])
# The families of matrices for the simple, the moderate and the other styles.
_STRUCTURED = ("diagonal", "low rank", "triangular", "symmetric", "equicorrelated")
_MENUS = (
    ("dense",) * 3 + _STRUCTURED + ("identity", "single", "ones", "zero", "skew"),
    ("dense",) * 5 + _STRUCTURED + ("low rank",),
    ("dense", "low rank", "nearly identity", "graded", "graded diagonal")
    + ("nearly singular",) * 2,
)
# Every batch begins with these, so that no seed goes without them.
_ALWAYS = ("identity", "ones", "low rank", "low rank") + ("nearly singular",) * 8


class Sampler:
    """Draws rows for a space. An integer that counts steps or terms stays at most `steps`."""

    def __init__(self, space: Space, rng: np.random.Generator, steps: int) -> None:
        self.space, self.rng, self.steps = space, rng, steps
        constants = [float(c) for c in space.problem.constants if 1e-100 < c < 1e100]
        self.mentioned = np.array([1.0, *constants, *(1 / c for c in constants)])

    def draw(self, count: int, style: int | None = None) -> Rows:
        """Without a style, each row has its own, from which some of its parameters depart."""
        rows = np.empty((count, self.space.width))
        common = self._styles(count) if style is None else np.full(count, style)
        mixes = (self.rng.random(count) < 0.5) & (style is None)
        fixed = np.arange(count) < len(_ALWAYS) * (style is None)
        for block in self.space.blocks:
            styles = np.where(mixes & (self.rng.random(count) < 0.5), self._styles(count), common)
            styles[fixed] = MODERATE
            if block.shape and block.parameter.kind == "real":
                values = self._matrices(block.shape, styles, int(fixed.sum()))
            else:
                values = self._numbers(block, np.repeat(styles, block.span.stop - block.start))
            rows[:, block.span] = values.reshape(count, -1)
        if style is None:
            self._tie(rows[len(_ALWAYS) :])
        if style in (None, SIMPLE):
            rows[:2] = 1
            for block in (each for each in self.space.blocks if min(each.shape, default=1) > 1):
                rows[0, block.span] *= block.diagonal if block.parameter.kind == "real" else 1
        return rows

    def starts(self, count: int) -> Rows:
        """Points of moderate size from which to minimise. A third are diagonal, a third dense."""
        rows = self.draw(count, MODERATE)
        sparse = rows[::3]
        for block in self.space.blocks:
            if block.shape and block.parameter.kind == "real":
                is_vector = min(block.shape) == 1
                rows[1::3, block.span] = self.rng.standard_normal(rows[1::3, block.span].shape)
                values = self.rng.standard_normal(sparse[:, block.span].shape)
                kept = self.rng.random((len(sparse), 1)) < 0.7
                sparse[:, block.span] = values * (kept if is_vector else block.diagonal)
        return rows

    def scan(self, count: int) -> Rows:
        """Many points, whose integers run through all the small combinations."""
        rows = self.draw(count)
        whole = np.flatnonzero(np.isin(self.space.kinds, ("integer", "natural")))
        side = int(count ** (1 / self.space.width))
        for position, column in enumerate(whole):
            centre = side // 2 * (self.space.kinds[column] == "integer")
            rows[:, column] = np.arange(count) // side**position % side - centre
        return rows

    def _styles(self, count: int) -> np.ndarray:
        return np.searchsorted(np.cumsum(_STYLE_WEIGHTS), self.rng.random(count)).clip(
            max=MENTIONED
        )

    def _pick(self, pool: np.ndarray, *shape: int) -> np.ndarray:
        return pool[self.rng.integers(len(pool), size=shape)]

    def _numbers(self, block: Block, styles: np.ndarray) -> Rows:
        rng, kind, count = self.rng, block.parameter.kind, len(styles)
        signs = np.where(rng.random(count) < 0.6, 1.0, -1.0)
        if kind in ("sign", "bit"):
            return signs if kind == "sign" else (signs + 1) / 2
        spread = rng.uniform(-1, 1, count)
        nudge = self._pick(np.array([0, 0, 1]), count) * signs * 10 ** rng.uniform(-9, 0, count)
        sizes = np.choose(
            styles,
            [
                self._pick(_SIMPLE_SIZES, count),
                rng.lognormal(0, 1, count) * (3 if kind in WHOLE_KINDS else 1),
                10 ** (5 * spread),
                10 ** (30 * spread + 30 * spread**9),
                self._pick(self.mentioned, count) * (1 + nudge),
            ],
        )
        if kind == "fraction":
            simple = self._pick(_SIMPLE_FRACTIONS, count)
            return np.where(styles == SIMPLE, simple, sizes / (1 + sizes))
        if kind in WHOLE_KINDS:
            sizes = np.where((styles > MODERATE) & (sizes < 1), 1 / sizes.clip(1e-100), sizes)
            sizes = np.floor(sizes) + (styles == MENTIONED) * rng.integers(-1, 2, count)
            if block.parameter.origin in self.space.problem.counters:
                far = np.floor(self.steps ** rng.uniform(0.5, 1.1, count)).clip(max=self.steps)
                sizes = np.where(sizes > self.steps, far, sizes)
        return np.asarray(sizes * signs + 0.0 if kind in ("real", "integer") else sizes)

    def _matrices(self, shape: tuple[int, ...], styles: np.ndarray, fixed: int) -> Rows:
        rng, count, (rows, columns) = self.rng, len(styles), shape
        short = min(shape)

        def per_matrix(values: np.ndarray) -> np.ndarray:
            return values[:, None, None]

        def coarse(*sides: int) -> Rows:
            """Products of these are exact in float64, so that a low rank is exactly low."""
            fine = np.round(16 * rng.standard_normal((count, *sides))) / 16
            return np.where(
                per_matrix(styles == SIMPLE), self._pick(_SIMPLE_ENTRIES, count, *sides), fine
            )

        dense, eye = coarse(rows, columns), np.eye(rows, columns)
        rank = per_matrix(rng.integers(1, max(short, 2), count))
        low_rank = (coarse(rows, short) * (np.arange(short) < rank)) @ coarse(short, columns)
        tiny = per_matrix(np.resize(_NEARLY_SINGULAR, count))
        single = np.arange(rows * columns).reshape(shape) == per_matrix(
            rng.integers(rows * columns, size=count)
        )
        graded = 2.0 ** -np.round(42 * rng.random((count, rows, 1)) ** 2)
        mirrored = dense.mT if rows == columns else dense[:, ::-1]
        families: dict[str, Callable[[], Rows]] = {
            "dense": lambda: dense,
            "diagonal": lambda: dense * eye,
            "low rank": lambda: low_rank,
            "identity": lambda: eye,
            "single": lambda: single,
            "ones": lambda: np.ones(shape),
            "zero": lambda: np.zeros(shape),
            "triangular": lambda: np.triu(dense),
            "symmetric": lambda: dense + mirrored,
            "skew": lambda: dense - mirrored,
            "equicorrelated": lambda: eye + dense[:, :1, :1],
            "nearly singular": lambda: low_rank + tiny * dense,
            "nearly identity": lambda: eye + tiny * dense,
            "graded": lambda: graded * dense,
            "graded diagonal": lambda: graded * eye,
        }
        picks = [self._pick(np.array(menu), count) for menu in _MENUS]
        choice = np.choose(styles.clip(max=WIDE), picks)
        choice[:fixed] = _ALWAYS[:fixed]
        matrices = np.empty((count, *shape))
        for name in np.unique(choice):
            np.copyto(matrices, families[name](), where=per_matrix(choice == name))
        reach = np.choose(styles, [0, 1, 12, 100, 0])
        return np.asarray(matrices * per_matrix(2.0 ** np.round(reach * rng.uniform(-1, 1, count))))

    def _tie(self, rows: Rows) -> None:
        """In some rows, make like parameters equal or nearly so: equality cases lie there."""
        rng, count = self.rng, len(rows)
        tied = rng.random(count) < 0.25
        share = self._pick(np.array([0.5, 1]), count)
        blur = self._pick(np.array([0, 0, 1]), count) * 10 ** rng.uniform(-9, -1, count)
        latest: dict[object, Block] = {}
        for block in self.space.blocks:
            kind = block.parameter.kind
            likeness = kind, block.shape, bool(self.space.counters[block.start])
            if (source := latest.get(likeness)) is not None:
                copy = rows[:, source.span]
                if kind in ("real", "magnitude"):
                    copy = copy * (1 + blur[:, None] * rng.uniform(-1, 1, copy.shape))
                chosen = tied & (rng.random(count) < share)
                rows[chosen, block.span] = copy[chosen]
            latest[likeness] = block
