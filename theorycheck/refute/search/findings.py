"""What an attack has learnt so far, and the checks by which it learns it."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from theorycheck.evaluate import Meter, Undecided, Undefined
from theorycheck.language.logic import has_quantifier
from theorycheck.language.terms import Term
from theorycheck.refute.budget import CONFIRMATION, Budget
from theorycheck.refute.judge import magnify
from theorycheck.refute.judge.confirm import Checked, Foreign, Status, check
from theorycheck.refute.judge.screen import Reading, Screen
from theorycheck.refute.points.simplicity import total_cost
from theorycheck.refute.points.space import Exact, Rows, Space, exact, rough_cost
from theorycheck.refute.problem import Problem
from theorycheck.refute.search.coverage import Coverage, condition_numbers
from theorycheck.refute.search.sightings import Sighting, Sightings

_WIDEST_CLOSE_CALL = 250
_TINY_POINT = 3


class Broken(Exception):
    """A confirmed counterexample ends the search, from however deep inside it."""

    def __init__(self, found: Checked) -> None:
        self.found = found


class Findings:
    def __init__(
        self, problem: Problem, budget: Budget, rng: np.random.Generator, foreign: Foreign
    ) -> None:
        self.problem, self.budget, self.rng, self.foreign = problem, budget, rng, foreign
        self.meter = Meter()
        self.coverage = Coverage()
        self.example: Checked | None = None
        self.undefined: Checked | None = None
        self.doubt: tuple[Checked, str] | None = None
        self.sightings = Sightings()
        self.evaluated = False  # whether the conclusion had a value anywhere
        self.met: Counter[Term] = Counter()  # how often float64 saw each hypothesis hold
        self.refused: Counter[Term] = Counter()  # and how often the rigorous check did not
        self.quantified = any(map(has_quantifier, (*problem.hypotheses, problem.conclusion)))
        self._share = 1.5 * budget.stage / budget.spaces  # of one batch, for its close calls
        self._lost = 0  # points without a value in float64 that were looked into
        self._seen: set[Any] = set()

    def rigorous(
        self, space: Space, point: Exact, *, suspected: bool = False, conclude: bool = True
    ) -> Checked:
        """Check a point, with more work and precision if it is already `suspected` to fail."""
        meter = Meter(CONFIRMATION if suspected else max(1e5, self.budget.stage / 2))
        bits = 16384 if suspected else 1024
        checked = check(space, point, meter, self.foreign, max_bits=bits, conclude=conclude)
        self.meter.spent += meter.spent + 150
        return checked

    def settle(self, space: Space, point: Exact, *, suspected: bool = False) -> Checked | None:
        """Check a point and act on the result. None if it has been checked before."""
        key = space.construction, tuple(space.sizes.values()), point, suspected
        if key in self._seen:
            return None
        self._seen.add(key)
        checked = self.rigorous(space, point, suspected=suspected)
        status = checked.status
        if checked.unmet is not None:
            self.refused[checked.unmet] += 1
        if status in (Status.HOLDS, Status.TIED, Status.FAILS):
            self.coverage.counts["rigorous"] += 1
            self.evaluated = True
        if checked.is_counterexample:
            raise Broken(checked)
        if has_quantifier(self.problem.conclusion) and status in (Status.MET, Status.FAILS):
            self.suspect(checked, "The search could not show that what is claimed to exist does")
        elif status is Status.FAILS:
            self.suspect(checked, "The claim fails at a point that has no exact written form")
        elif status is Status.UNDEFINED and not self.undefined and checked.written is not None:
            self.undefined = checked
        elif checked.fails_if_tied and _is_tiny(point):
            self.suspect(checked, "Two sides that must differ agree to 300 digits")
        is_simpler = not self.example or total_cost(point) < total_cost(self.example.point)
        if is_simpler and checked.meets_hypotheses and checked.written is not None:
            self.example = checked
        return checked

    def suspect(self, checked: Checked, reason: str) -> None:
        self.doubt = self.doubt or (checked, reason)

    def pursue(self, screen: Screen, point: Exact) -> None:
        """Settle a point at which a floating-point arithmetic saw the goal fail."""
        checked = self.settle(screen.space, point, suspected=True)
        is_open = not (self.doubt or self.quantified)
        if checked is not None and checked.status is Status.MET and is_open:
            margin = self._precise(screen, point)
            if margin is not None and margin < -1e-12:
                self.suspect(checked, "The claim fails in mpmath, which is not rigorous")

    def glance(self, screen: Screen, reading: Reading) -> None:
        """Follow up the clear failures of a batch, and note its closest point."""
        for index in _simplest(reading, reading.failing, 2):
            self.pursue(screen, exact(reading.rows[index]))
        if not self.undefined and self._lost < 6 * self.budget.close_calls:
            for index in _simplest(reading, reading.lost, 2):
                self._lost += 1
                self.settle(screen.space, exact(reading.rows[index]))
        if screen.aims_at_conclusion:
            self.sightings.note_closest(screen, reading)
            self.evaluated |= bool(self.sightings.closest)

    def examine(self, screen: Screen, reading: Reading) -> None:
        """All of `glance`, and a closer look at what float64 could not tell."""
        space, count = screen.space, self.budget.close_calls
        for hypothesis, margins in zip(screen.hypotheses, reading.hypotheses, strict=True):
            self.met[hypothesis] += int((margins.high >= 0).sum())
        for index in _simplest(reading, reading.valued & ~reading.failing, not self.example):
            self.settle(space, exact(reading.rows[index]))
        self.glance(screen, reading)
        count *= space.width <= _WIDEST_CLOSE_CALL or not self.evaluated
        ceiling = self.meter.spent + self._share
        for index in _simplest(reading, reading.unsure, 2 * count):
            if self.meter.spent <= ceiling:
                self.settle(space, exact(reading.rows[index]))
        for mask in (reading.feasible, ~reading.feasible):
            for index in _simplest(reading, mask, 0 if self.example else count + 1):
                if not self.example:
                    self.settle(space, exact(reading.rows[index]))
        if screen.aims_at_conclusion:
            conditions = condition_numbers(self.problem, reading)
            self.coverage.floats.add(self.problem, reading.floats, reading.valued, conditions)
            self.sightings.note_typical(screen, reading)
            if count and not self.quantified:
                self._magnify(screen, reading, conditions)

    def find_example(self, space: Space, rows: Rows) -> None:
        for row in rows[np.argsort(rough_cost(rows), kind="stable")[:2]]:
            checked = self.rigorous(space, exact(row), suspected=True, conclude=False)
            if checked.meets_hypotheses and checked.written is not None:
                self.example = checked
                return

    def _magnify(self, screen: Screen, reading: Reading, conditions: np.ndarray) -> None:
        """mpmath on the worst-conditioned point, on a rank-deficient one, and on close calls."""
        order, tally = self.rng.permutation(len(reading.rows)), self.coverage.precise
        valued = order[reading.valued[order]]
        regular = valued[np.isfinite(conditions[valued])]
        worst = regular[np.argsort(-conditions[regular], kind="stable")[:1]]
        is_new = (
            not tally.points or self.problem.iterates or (conditions[worst] > tally.condition).any()
        )
        chosen = [
            *worst[: int(is_new)],
            *valued[np.isinf(conditions[valued])][:1],
            *order[reading.unsure[order]][: self.budget.close_calls],
        ]
        done = np.zeros(len(order), dtype=bool)
        ceiling = self.meter.spent + self._share
        for position, index in enumerate(dict.fromkeys(chosen)):
            if self.meter.spent > ceiling and (position > 1 or self.budget.deep):
                break
            point = exact(reading.rows[index])
            if (margin := self._precise(screen, point)) is not None:
                done[index] = self.evaluated = True
                if margin < -magnify.NOISE:
                    self.pursue(screen, point)
        tally.add(self.problem, reading.floats, done, conditions)
        self.coverage.counts["unsettled"] += int((reading.unsure & ~done).sum())

    def _precise(self, screen: Screen, point: Exact) -> Any:
        meter = Meter(max(1e5, self.budget.stage / 2))
        margin = magnify.precise_margin(screen, point, meter)
        self.meter.spent += meter.spent + 150
        return margin

    def polish(self, sighting: Sighting) -> None:
        """Look behind a margin that float64 took down to rounding error."""
        screen, meter = sighting.screen, Meter(max(5e4, self.budget.stage / 2))
        with suppress(Undecided, Undefined):
            polished = magnify.polish(screen, exact(sighting.row), meter)
            self.meter.spent += meter.spent * 2
            if polished is None:
                return
            self.coverage.counts["polish"] += 1
            if polished.margin < -magnify.NOISE:
                self.pursue(screen, polished.point)
            elif polished.touches and screen.goal.is_strict:
                if (guess := magnify.closed_form(screen, polished.point)) is not None:
                    self.settle(Space(self.problem, guess, screen.space.sizes), (), suspected=True)
                rational = tuple(value.limit_denominator(10**15) for value in polished.point)
                checked = self.settle(screen.space, rational)
                if checked is not None and checked.meets_hypotheses and screen.aims_at_conclusion:
                    self.suspect(checked, "Two sides that must differ agree to 100 digits")


def _simplest(reading: Reading, mask: np.ndarray, count: int) -> list[int]:
    """The indices of the simplest different rows under the mask."""
    indices = np.flatnonzero(mask)
    if not (count and len(indices)):
        return []
    found: dict[bytes, int] = {}
    for index in indices[np.argsort(rough_cost(reading.rows[indices]), kind="stable")]:
        found.setdefault(reading.rows[index].tobytes(), int(index))
        if len(found) == count:
            break
    return list(found.values())


def _is_tiny(point: Exact) -> bool:
    """At larger values, sides such as tanh(t x) and 1 differ by less than any precision shows."""
    return all(max(abs(value.numerator), value.denominator) <= _TINY_POINT for value in point)
