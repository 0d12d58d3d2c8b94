"""The order of the search: cheap and small first, then longer, deeper and larger."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice

import numpy as np

from theorycheck.evaluate import OutOfReach, Undecided, Undefined
from theorycheck.evaluate.algebraic import ball
from theorycheck.language import evident
from theorycheck.language.limits import MAX_STEPS
from theorycheck.language.terms import Term, walk
from theorycheck.refute import sampling
from theorycheck.refute.budget import SHRINKING, Budget
from theorycheck.refute.confirm import Checked, Foreign, Status
from theorycheck.refute.construction import direct
from theorycheck.refute.descent import descend
from theorycheck.refute.findings import Broken, Findings, Sighting
from theorycheck.refute.margins import margin_of
from theorycheck.refute.plans import Plan, general_plans, probes
from theorycheck.refute.points import point_text
from theorycheck.refute.problem import Problem
from theorycheck.refute.screen import IDLE, Reading, Screen
from theorycheck.refute.shrink import Shrinker, roundings
from theorycheck.refute.sizes import candidate_sizes, schedule
from theorycheck.refute.space import Exact, Sizes, Space, exact, moved

_SHORT = 12  # steps of an iteration in an ordinary batch
_TERMS_PER_STEP = 20
_WIDEST_DESCENT = 200
_NEAR_TIE = 1e-7


class Spent(Exception):
    """The budget is used up."""


class Hunt:
    """Searches one problem. `run` returns a simplified counterexample; the rest is in `findings`."""

    def __init__(
        self, problem: Problem, budget: Budget, rng: np.random.Generator, foreign: Foreign
    ) -> None:
        self.problem, self.budget, self.rng = problem, budget, rng
        self.findings = Findings(problem, budget, rng, foreign)
        self.sizes = candidate_sizes(problem, rng)
        self._limit = budget.work
        self._assumed = (*problem.domain, *problem.hypotheses)
        self._margins = {term: margin_of(term) for term in (*self._assumed, problem.conclusion)}
        self._surveyed: list[tuple[Screen, Reading]] = []

    def run(self) -> Checked | None:
        try:
            with suppress(Spent):
                for number in range(self.budget.rounds if self.sizes else 0):
                    self._round(number)
            self._limit += self.budget.work / 4
            with suppress(Spent):
                self._near_ties()
        except Broken as broken:
            return self._minimal(broken.found)
        if self.findings.undefined:
            self.findings.undefined = self._shrunk(self.findings.undefined)
        return None

    def screen(self, space: Space, goal: Term | None = None, steps: int = _SHORT) -> Screen:
        goal = goal or self.problem.conclusion
        return Screen(
            space,
            self._margins.get(goal) or margin_of(goal),
            {hypothesis: self._margins[hypothesis] for hypothesis in self._assumed},
            goal is self.problem.conclusion,
            self.findings.meter,
            max(self.budget.work / 2, 2e5),
            steps + self._least_steps,
        )

    @cached_property
    def _least_steps(self) -> int:
        """What the statement's own numbers ask for, as in x[500] or t >= 100."""
        about = [h for h in self.problem.hypotheses if h.free and h.free <= self.problem.counters]
        numbers = map(evident.literal, walk(*self.problem.counts, *about))
        return int(max((abs(n) for n in numbers if n and abs(n) <= MAX_STEPS), default=0))

    def steps_at(self, found: Checked) -> int:
        """A cap on iterations and sums that lets float64 reach this point."""
        assert found.evaluator is not None
        ends = [end for end in self.problem.counts if end.free <= set(self.problem.variables)]
        reached = [0.0]
        for end in ends:
            with suppress(Undecided, Undefined):
                reached.append(abs(float(ball(found.evaluator.value(end)))))
        return _SHORT + int(min(max(reached), MAX_STEPS))

    def _pay(self) -> None:
        if self.findings.meter.spent > self._limit:
            raise Spent

    def _round(self, number: int) -> None:
        budget = self.budget
        plans = general_plans(self.problem, self.rng, 4 if budget.steps else 2)
        self.findings.meter.spent += 300 * len(self.problem.hypotheses) * len(plans)
        self._surveyed = []
        chosen = schedule(self.sizes, budget.spaces, number, self.rng)
        for position, sizes in enumerate(chosen):
            # Small spaces get every plan; the others take turns.
            for plan in plans if position < 2 and budget.steps else [plans[position % len(plans)]]:
                if self._survey(plan, sizes) is None and plan is not plans[0]:
                    self._survey(plans[0], sizes)
        if not self._surveyed or (self.problem.hypotheses and len(chosen) == 1):
            plain = Plan(direct(self.problem, self.rng), self.problem.conclusion)
            for sizes in chosen[:3]:
                self._survey(plain, sizes)
        general = self._surveyed[:]
        if budget.steps and number < 2:
            self._probe(chosen[: 3 if number == 0 else 6 : number + 1])
            self._long_runs(general)
        spread = sorted(general, key=lambda pair: pair[0].space.width)
        if number or len(self.problem.dimensions) > 1 or not budget.steps:
            spread = [spread[index] for index in self.rng.permutation(len(spread))]
        distinct = {tuple(screen.space.sizes.values()): (screen, r) for screen, r in spread[::-1]}
        queue = [pair for pair in spread if any(pair[0] is s for s, _ in distinct.values())]
        for position, (screen, reading) in enumerate(
            islice(cycle(queue if len(queue) > 1 else spread), budget.descents)
        ):
            self._descend(screen, reading)
            if number == 0 and position == min(2, budget.descents - 1) and budget.solver:
                self._near_ties()
                self._solve(chosen[:3])
        self._near_ties()

    def _survey(self, plan: Plan, sizes: Sizes, steps: int = _SHORT) -> Reading | None:
        """Sample one space. None if no point seemed to meet the hypotheses."""
        if self.findings.example:
            self._pay()
        with suppress(OutOfReach, Undefined):
            screen = self.screen(Space(self.problem, plan.construction, sizes), plan.goal, steps)
            most = 96 if steps > _SHORT or (not self.budget.steps and sizes) else 256
            count = min(most, 8 + 20_000 // screen.space.width) if screen.space.width else 1
            sampler = sampling.Sampler(screen.space, self.rng, steps)
            plain = self.findings.quantified
            reading = screen.read(sampler.draw(count, sampling.SIMPLE if plain else None))
            self.findings.meter.spent += 300 * len(screen.space.blocks)
            self.findings.examine(screen, reading)
            if reading.feasible.any() or len(screen.space.construction.definitions) == 0:
                self._surveyed.append((screen, reading))
                self._note_typical(screen, reading)
            return reading if reading.feasible.any() else None
        return None

    def _note_typical(self, screen: Screen, reading: Reading) -> None:
        """Keep an unremarkable point of middling size, about which the claim is plotted."""
        usable = reading.feasible & np.isfinite(reading.conclusion.low)
        if screen.aims_at_conclusion and usable.any():
            oddity = np.abs(np.log10(np.abs(reading.rows).clip(1e-4))).max(axis=1, initial=0)
            oddity += 3 * (np.abs(reading.rows).round() == reading.rows).all(axis=1)
            oddity = np.where(usable, oddity + 10 * (reading.blur > 1e-6), np.inf)
            size = sum(abs(size - 3.2) for size in screen.space.sizes.values())
            sighting = Sighting((size + oddity.min() / 4,), screen, reading.rows[oddity.argmin()])
            known = self.findings.typical
            self.findings.typical = sighting if not known or sighting.rank < known.rank else known

    def _probe(self, chosen: list[Sizes]) -> None:
        ceiling = self.findings.meter.spent + self.budget.work / 4
        for plan in probes(self.problem, self.rng):
            if self.findings.meter.spent > ceiling:
                return
            self.findings.meter.spent += 300 * (1 + len(self.problem.hypotheses))
            is_condition = plan.goal is not self.problem.conclusion
            if is_condition and self.findings.undefined:
                continue
            readings = [self._survey(plan, sizes) for sizes in chosen]
            self.findings.coverage.counts["probe"] += any(readings)
            if is_condition and readings[-1] and not self.findings.undefined:
                self._descend(*self._surveyed[-1], share=3)

    def _long_runs(self, surveyed: list[tuple[Screen, Reading]]) -> None:
        """Longer and longer iterations and sums, while they stay affordable."""
        if not (self.problem.counters and surveyed):
            return
        meter, steps = self.findings.meter, _SHORT
        most = self.budget.steps * (1 if self.problem.iterates else _TERMS_PER_STEP)
        while steps < most:
            steps, before = min(most, 10 * steps), meter.spent
            space = surveyed[self.rng.integers(min(len(surveyed), 12))][0].space
            self._survey(Plan(space.construction, self.problem.conclusion), space.sizes, steps)
            if meter.spent - before > self.budget.work / 10:
                return

    def _descend(self, screen: Screen, reading: Reading, share: int = 1) -> None:
        space, count = screen.space, self.budget.starts // share
        guides = reading.conclusion.guide[reading.feasible]
        is_level = len(guides) and not (guides < IDLE).any()
        if is_level or not 0 < space.width <= _WIDEST_DESCENT or self.findings.quantified:
            return
        self._pay()
        count = max(4, min(count, 1200 // space.width))
        best = np.argsort(reading.objective + reading.blur.clip(max=9), kind="stable")
        sampler = sampling.Sampler(space, self.rng, _SHORT)
        starts = np.vstack([reading.rows[best[: count // 3]], sampler.starts(count - count // 3)])
        self.findings.coverage.counts["descent"] += len(starts)
        iterations = self.budget.iterations // share
        with suppress(OutOfReach):
            for trial in descend(
                screen, self.rng.permutation(starts), self.rng, iterations, _SHORT
            ):
                self.findings.glance(screen, trial)
                self._pay()

    def _near_ties(self) -> None:
        """Round the closest points, since a strict claim may fail there by equality, and polish."""
        findings = self.findings
        near = [each for each in findings.closest if each.rank[0] < _NEAR_TIE]
        for sighting in near[:: max(1, len(near) // 3)] if self.budget.solver else ():
            if sighting.rank not in findings.polished:
                self._pay()
                findings.polished.add(sighting.rank)
                space, point = sighting.screen.space, exact(sighting.row)
                for move in islice(roundings(space, point), 12 * sighting.screen.goal.is_strict):
                    findings.settle(space, moved(point, move))
                findings.polish(sighting)

    def _solve(self, chosen: list[Sizes]) -> None:
        from theorycheck.refute.solver import models

        for sizes in chosen:
            for construction, work in models(self.problem, sizes, self.budget.solver):
                self.findings.coverage.counts["solver"] += 1
                self.findings.meter.spent += work
                if construction is not None:
                    self.findings.settle(
                        Space(self.problem, construction, sizes), (), suspected=True
                    )
                self._pay()

    def _minimal(self, found: Checked) -> Checked:
        """Simplify, and look once more in the dimensions just below."""
        self._limit = self.findings.meter.spent + SHRINKING
        found = self._shrunk(found)
        sizes = found.space.sizes
        below = [s for s in self.sizes[:200] if s != sizes and all(s[d] <= sizes[d] for d in s)]
        self.budget = replace(self.budget, starts=8, iterations=12, steps=1)
        self._limit = self.findings.meter.spent + SHRINKING / 10
        try:
            with suppress(Spent):
                for smaller in below[::-1][: len(sizes)]:
                    self.findings.example = self.findings.example or found
                    if self._survey(general_plans(self.problem, self.rng, 1)[0], smaller):
                        self._descend(*self._surveyed[-1])
        except Broken as broken:
            return self._minimal(broken.found)
        return found

    def _shrunk(self, found: Checked) -> Checked:
        limit, status = self.findings.meter.spent + SHRINKING, found.status

        def promising(reading: Reading) -> tuple[np.ndarray, np.ndarray]:
            if status is Status.FAILS:
                return reading.failing, reading.unsure
            return reading.feasible & np.isnan(reading.conclusion.guide), reading.unsure

        def confirm(space: Space, point: Exact) -> Checked | None:
            checked = self.findings.rigorous(space, point, suspected=True)
            return checked if checked.status is status and point_text(checked) else None

        steps = self.steps_at(found)
        shrinker = Shrinker(
            lambda space: self.screen(space, steps=steps),
            promising,
            confirm,
            lambda: self.findings.meter.spent > limit,
        )
        return shrinker.shrink(
            found, (direct(self.problem, self.rng, each) for each in (True, False))
        )
