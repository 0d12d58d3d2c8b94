"""One assertion along one path: the draws that it may ask for, and what it concludes."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np

from theorycheck.estimate import work
from theorycheck.estimate.paths import Path, Point
from theorycheck.evidence import Effort, Plot, Table
from theorycheck.language.chance.assertions import Assertion
from theorycheck.language.chance.sweep import Sweep
from theorycheck.language.terms import Op, walk

# The chance of contradicting a claim that the rule counts as true, over all looks and tests; and
# that of supporting one that it counts as false.
CONTRADICTION_LEVEL = 0.01
SUPPORT_LEVEL = 0.05
_BLOCKS = 8
_PEEK = 3  # draws, for the sake of the tables and plots alone

Place: TypeAlias = tuple[tuple[str, Fraction], ...]


@dataclass(frozen=True)
class Probe:
    """Asks whether one of an assertion's relations is blurred by rounding at this step."""

    relation: int
    step: float


@dataclass(frozen=True)
class Split:
    """Asks for the chance of failure, by splitting, as far down as this logarithm of it."""

    floor: float


Tilted: TypeAlias = Literal["tilt strongly", "tilt gently"]
Task: TypeAlias = Literal["draw", "follow in mpmath"] | Tilted | Probe | Split


@dataclass(frozen=True)
class Batch:
    """Trials that any process can run."""

    seed: int
    assertion: int
    place: Place
    trials: range
    affinity: int  # batches with the same draws have the same affinity
    task: Task = "draw"
    reach: int = 0  # as in `Sweep`


@dataclass(frozen=True)
class Observation:
    batch: Batch
    values: Any  # an array with a row for each trial
    details: Any = None
    work: float = 0  # the same in any process, whatever its cache held
    obstacle: str = ""  # why there are no values


class Unaffordable(Exception):
    """A batch could not be observed, through no mistake of the author's."""


class Missing(BaseException):
    """A rule can't go on until these batches have been observed. That is no fault to contain."""

    def __init__(self, batches: list[Batch]) -> None:
        self.batches = batches


@dataclass(frozen=True)
class Look:
    """A pause in sampling at which a decision may be made."""

    trials: int
    against: float  # the share of CONTRADICTION_LEVEL
    towards: float  # the share of SUPPORT_LEVEL
    is_last: bool


@dataclass
class Ruling:
    test: str
    outcome: Literal["supported", "contradicted", "inconclusive"] = "inconclusive"
    reason: str = ""
    remedy: str = ""
    findings: list[str] = field(default_factory=list)
    blind_spots: list[str] = field(default_factory=list)
    estimates: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    # Where it was decided: at which point of the path, and for means, at which step.
    position: int = -1
    step: float = 0
    is_steered: bool = False  # it rests on draws that were examined for rounding already
    is_unfinished: bool = False  # later steps might change it

    def supported(self, reason: str) -> "Ruling":
        self.outcome, self.reason = "supported", reason
        return self

    def contradicted(self, reason: str, position: int = -1, step: float = 0) -> "Ruling":
        self.outcome, self.reason = "contradicted", reason
        self.position, self.step = position, step
        return self

    def open(self, reason: str, remedy: str) -> "Ruling":
        self.outcome, self.reason, self.remedy = "inconclusive", reason, remedy
        return self


def max_trials(assertion: Assertion) -> int | None:
    """The lowest cap on the draws that any of the assertion's functions declares."""
    caps = [term.data.max_trials for term in walk(*assertion.sides) if term.op is Op.QUANTITY]
    return min(filter(None, caps), default=None)


class Study:
    def __init__(
        self,
        sweep: Sweep,
        number: int,
        path: Path,
        *,
        seed: int,
        effort: Effort,
        siblings: int,
        observed: Mapping[Batch, Observation],
    ) -> None:
        self.sweep, self.path, self.effort = sweep, path, effort
        self.work = 0.0  # of the draws taken last
        self.assertion = sweep.assertions[number]
        self.relation = self.assertion.relations[0]
        self.cap = max_trials(self.assertion)
        self.is_scarce = self.cap is not None
        self.only_peeked = False
        self.drawn = [0] * len(path.points)
        self._number, self._seed, self._siblings = number, seed, siblings
        self._observed = observed
        self._smallest_block = 1

    def further(self, reach: int, path: Path) -> "Study":
        """The same draws over more steps. Its tests get a small share of the level."""
        return Study(
            replace(self.sweep, reach=reach),
            self._number,
            path,
            seed=self._seed,
            effort=self.effort,
            siblings=4 * self._siblings,
            observed=self._observed,
        )

    def is_cheap(self, first: int) -> bool:
        """Whether a first look of this many draws costs next to nothing."""
        if self.is_scarce or self.sweep.reach or self.assertion.chance == "fixed":
            return False
        self._smallest_block = max(1, first // _BLOCKS)
        self.take(first)
        return self.work < work.CHEAP

    def looks(self, first: int, last: int, *, scarce: int = 16, beyond: int = 1) -> Iterator[Look]:
        """Doubling numbers of draws. Quick effort takes the first of normal effort's looks.

        It therefore can't reverse a verdict. If it can't afford one, it only peeks, at level 0.
        A rule that is still undecided at `last` may go on, to `beyond` times as many.
        """
        if self.assertion.chance == "fixed":
            yield Look(1, CONTRADICTION_LEVEL, SUPPORT_LEVEL, True)
            return
        if self.sweep.reach > 1:
            first //= work.FEWER
        quick = 2 * first
        if self.cap is not None:
            first, last, quick = min(scarce, self.cap), self.cap, max(2, self.cap // 8)
        elif self._smallest_block == 1:
            self._smallest_block = max(1, first // _BLOCKS)
        most = (2 * work.FURTHER if self.sweep.reach > 1 else work.MOST) * (
            4 if self.effort == "thorough" else 1
        )
        last *= 4 if self.effort == "thorough" else 1
        counts = [*(first << k for k in range(32) if first << k < last * beyond), last * beyond]
        against = CONTRADICTION_LEVEL / (len(counts) * self._siblings)
        if self.effort == "quick" and quick < first:
            self.only_peeked = True
            # One bad draw contradicts a mean or a plain relation; at level 0 none decides a whp.
            yield Look(_PEEK if self.assertion.chance == "likely" else quick, 0, 0, False)
        for count in counts:
            if self.effort == "quick" and count > quick:
                return
            if count > first and 2 * self.work > most:
                # The draws so far are judged once more, as the last ones.
                yield Look(max(self.drawn), against, SUPPORT_LEVEL / len(counts), True)
                return
            yield Look(count, against, SUPPORT_LEVEL / len(counts), count >= last)

    def take(self, counts: int | Sequence[int]) -> list[Any]:
        """The first so many trials at each point."""
        counts = [counts] * len(self.drawn) if isinstance(counts, int) else list(counts)
        pairs = zip(self.path.points, counts, strict=True)
        wanted = [[self._batch(p, block) for block in self._blocks(count)] for p, count in pairs]
        self._require([batch for batches in reversed(wanted) for batch in batches])
        self.drawn = counts
        self.work = sum(self._observed[batch].work for batches in wanted for batch in batches)
        return [np.concatenate([self._observed[b].values for b in batches]) for batches in wanted]

    def details(self, position: int) -> Any:
        """What was kept of the first trial at one point."""
        block = next(self._blocks(self.drawn[position]))
        return self._observed[self._batch(self.path.points[position], block)].details

    def followed(self, position: int, trials: Sequence[int]) -> list[Any]:
        """These draws at one point, in mpmath."""
        return self._answers(position, [(trial, "follow in mpmath") for trial in trials])

    def probed(self, position: int, probes: Sequence[tuple[int, Probe]]) -> bool:
        """Whether rounding blurs any of these draws at one point."""
        return any(self._answers(position, probes))

    def tilted(self, position: int, task: Tilted, count: int) -> tuple[Any, Any]:
        """The tilted draws at one point that gave sound values, and their likelihood ratios."""
        batch = self._batch(self.path.points[position], range(count), task)
        self._require([batch])
        return self._observed[batch].values, self._observed[batch].details

    def split(self, position: int, runs: int, floor: float) -> list[Any]:
        """Independent estimates of the chance of failure at one point."""
        return self._answers(position, [(run, Split(floor)) for run in range(runs)])

    def work_of_a_draw(self, position: int) -> float:
        block = next(self._blocks(self.drawn[position]))
        return self._observed[self._batch(self.path.points[position], block)].work / len(block)

    def _answers(self, position: int, tasks: Sequence[tuple[int, Task]]) -> list[Any]:
        point = self.path.points[position]
        batches = [self._batch(point, range(trial, trial + 1), task) for trial, task in tasks]
        self._require(batches)
        return [self._observed[batch].details for batch in batches]

    def _require(self, batches: list[Batch]) -> None:
        if missing := [batch for batch in batches if batch not in self._observed]:
            raise Missing(missing)
        for batch in batches:
            if self._observed[batch].obstacle:
                raise Unaffordable(self._observed[batch].obstacle)

    def _blocks(self, count: int) -> Iterator[range]:
        """Each doubling of the trials adds the same number of blocks."""
        start = 0
        while start < count:
            stop = min(count, start + self._block_size(start))
            yield range(start, stop)
            start = stop

    def _block_size(self, start: int) -> int:
        return max(self._smallest_block, (1 << start.bit_length()) // (2 * _BLOCKS))

    def _batch(self, point: Point, trials: range, task: Task = "draw") -> Batch:
        place = tuple(sorted((symbol.data.name, value) for symbol, value in point.items()))
        sizes = [int(value) for symbol, value in point.items() if symbol.data.integer]
        block = trials.start // (self._block_size(trials.start) if task == "draw" else 1) % _BLOCKS
        affinity = block + _BLOCKS * (zlib.crc32(b"%d" % max(sizes, default=0)) % 997)
        return Batch(self._seed, self._number, place, trials, affinity, task, self.sweep.reach)
