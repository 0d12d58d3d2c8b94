"""The order of the search: cheap and small first, then longer, deeper and larger."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from itertools import cycle, islice

import numpy as np

from theorycheck.evaluate import OutOfReach, Undefined
from theorycheck.language.terms import TRUE
from theorycheck.refute.budget import Budget
from theorycheck.refute.confirm import Checked, Foreign
from theorycheck.refute.construction import direct
from theorycheck.refute.findings import Broken, Findings
from theorycheck.refute.minimal import minimal, shrunk
from theorycheck.refute.plans import Plan, branches, general_plans, probes
from theorycheck.refute.problem import Problem
from theorycheck.refute.prospector import SHORT, Prospector, Spent, Survey
from theorycheck.refute.sampling import SIMPLE, Sampler
from theorycheck.refute.shrink import roundings
from theorycheck.refute.sightings import Sighting
from theorycheck.refute.sizes import candidate_sizes, largest_sizes, schedule
from theorycheck.refute.space import Sizes, Space, exact, moved

_TERMS_PER_STEP = 20  # a sum is evaluated in bulk, and so may be longer than an iteration
_NEAR_TIE = 1e-7
_PLANNING = 300  # the work of a construction, for each hypothesis


class Hunt:
    """`run` returns a simplified counterexample. All else that it learns is in `findings`."""

    def __init__(
        self, problem: Problem, budget: Budget, rng: np.random.Generator, foreign: Foreign
    ) -> None:
        self.problem, self.budget, self.rng = problem, budget, rng
        self.findings = Findings(problem, budget, rng, foreign)
        self.prospector = Prospector(self.findings)
        self.sizes = candidate_sizes(problem, rng)
        self._polished: set[Sighting] = set()

    def run(self) -> Checked | None:
        try:
            with suppress(Spent):
                for number in range(self.budget.rounds if self.sizes else 0):
                    self._round(number)
            self.prospector.limit = self.findings.meter.spent + self.budget.work / 4
            with suppress(Spent):
                self._near_ties()
        except Broken as broken:
            return minimal(self.prospector, broken.found, self.sizes)
        if self.findings.undefined:
            self.findings.undefined = shrunk(self.prospector, self.findings.undefined)
        elif self.findings.example is None:
            self._meet_hypotheses()
        return None

    def _round(self, number: int) -> None:
        budget = self.budget
        chosen = schedule(self.sizes, budget.spaces, number, self.rng)
        surveys = self._sample(chosen, number)
        if budget.deep and number < 2:
            self._probe(chosen[: 3 * (number + 1) : number + 1])
            self._scan(surveys)
            self._long_runs(surveys)
        goals = branches(self.problem.conclusion) if budget.deep else []
        for position, survey in enumerate(self._in_turn(surveys, number)):
            if goals and (number or position > 1) and self.rng.random() < 0.5:
                space, goal = survey.screen.space, goals[self.rng.integers(len(goals))]
                survey = (
                    self.prospector.survey(Plan(space.construction, goal), space.sizes) or survey
                )
            self.prospector.descend_from(survey, budget.starts, budget.iterations)
            if budget.deep and number == 0 and position == 1:
                self._near_ties()
                self._solve(chosen[:3])
                self._lengthen()
        self._near_ties()

    def _sample(self, chosen: list[Sizes], number: int) -> list[Survey]:
        problem, deep, survey = self.problem, self.budget.deep, self.prospector.survey
        plans = general_plans(problem, self.rng, 4 if deep else 2)
        self.findings.meter.spent += _PLANNING * len(problem.hypotheses) * len(plans)
        count = 256 if deep or not problem.dimensions else 96
        surveys: list[Survey | None] = []
        for position, sizes in enumerate(chosen):
            # Small spaces get every plan; in the others the plans take turns.
            for plan in plans if position < 2 and deep else [plans[position % len(plans)]]:
                found = survey(plan, sizes, count=count)
                if plan is not plans[0] and not (found and found.reading.feasible.any()):
                    found = survey(plans[0], sizes, count=count)
                surveys.append(found)
        if problem.hypotheses and (len(chosen) == 1 or not self.findings.example):
            plain = Plan(direct(problem, self.rng), problem.conclusion)
            surveys += [survey(plain, sizes) for sizes in chosen[:3]]
        for sizes in largest_sizes(self.sizes, problem) if deep and number == 0 else ():
            if sizes not in chosen and self.findings.meter.spent < self.budget.work / 4:
                survey(plans[0], sizes)
        made = [each for each in surveys if each]
        return [each for each in made if each.reading.feasible.any()] or made

    def _in_turn(self, surveys: list[Survey], number: int) -> list[Survey]:
        """Where to descend: small spaces first, and each set of dimensions before any repeats."""
        surveys = [surveys[index] for index in self.rng.permutation(len(surveys))]
        turns: Counter[tuple[int, ...]] = Counter()

        def rank(survey: Survey) -> float:
            sizes = tuple(survey.screen.space.sizes.values())
            turns[sizes] += 1
            chance = self.rng.exponential(6) if number else 0
            return 3 * turns[sizes] + sum(max(n - 2, 1.5 * (2 - n)) for n in sizes) + chance

        return list(islice(cycle(sorted(surveys, key=rank)), self.budget.descents))

    def _probe(self, chosen: list[Sizes]) -> None:
        findings, budget = self.findings, self.budget
        ceiling = findings.meter.spent + budget.work / 4
        for plan in probes(self.problem, self.rng):
            findings.meter.spent += _PLANNING * (1 + len(self.problem.hypotheses))
            is_condition = plan.goal is not self.problem.conclusion
            if findings.meter.spent > ceiling:
                return
            if is_condition and findings.undefined:
                continue
            surveys = [found for sizes in chosen if (found := self.prospector.survey(plan, sizes))]
            findings.coverage.counts["probe"] += any(s.reading.feasible.any() for s in surveys)
            if is_condition and surveys and not findings.undefined:
                self.prospector.descend_from(
                    surveys[-1], budget.starts // 3, budget.iterations // 3
                )

    def _scan(self, surveys: list[Survey]) -> None:
        """With few numbers to choose, many more points are cheap, and all small integers."""
        for survey in surveys[:1]:
            space = survey.screen.space
            if 0 < space.width <= 4 and not (self.problem.counters or self.findings.quantified):
                each = space.width + len(self.problem.subterms) / 10
                count = int(min(self.budget.work / 10, 4e5) / each)
                self.findings.meter.spent += count * each
                with suppress(OutOfReach):
                    reading = survey.screen.read(Sampler(space, self.rng, SHORT).scan(count))
                    self.findings.examine(survey.screen, reading)

    def _long_runs(self, surveys: list[Survey]) -> None:
        """Longer and longer iterations and sums, while they stay affordable."""
        meter, steps = self.findings.meter, SHORT
        most = self.budget.steps * (1 if self.problem.iterates else _TERMS_PER_STEP)
        while self.problem.counters and surveys and steps < most:
            steps, before = min(most, 10 * steps), meter.spent
            space = surveys[self.rng.integers(min(len(surveys), 12))].screen.space
            plan = Plan(space.construction, self.problem.conclusion)
            self.prospector.survey(plan, space.sizes, count=96, steps=steps)
            if meter.spent - before > self.budget.work / 10:
                return

    def _lengthen(self) -> None:
        """Follow the closest point to more steps, for as long as that brings it closer."""
        sightings, steps = self.findings.sightings, SHORT
        while self.problem.counters and sightings.closest and 3 * steps <= self.budget.steps / 4:
            best, steps = sightings.as_close()[0], 3 * steps
            space = best.screen.space
            if best.margin < _NEAR_TIE or not (space.counters.any() and space.width > 1):
                return
            starts = np.tile(best.row, (2, 1))
            starts[:, space.counters & (space.kinds == "natural")] = steps
            screen = self.prospector.screen(space, steps=steps)
            self.prospector.descend(screen, starts, self.budget.iterations // 2, steps, fine=True)
            if sightings.closest[0].margin > best.margin - _NEAR_TIE:
                return

    def _near_ties(self) -> None:
        """Round the closest points, since a strict claim may fail there by equality, and polish."""
        near = [each for each in self.findings.sightings.closest if each.margin < _NEAR_TIE]
        for sighting in (*near[:2], *near[-1:]) if self.budget.deep else ():
            if sighting not in self._polished:
                self.prospector.pay()
                self._polished.add(sighting)
                space, point = sighting.screen.space, exact(sighting.row)
                for move in islice(roundings(space, point), 12 * sighting.screen.goal.is_strict):
                    self.findings.settle(space, moved(point, move))
                self.findings.polish(sighting)

    def _solve(self, chosen: list[Sizes]) -> None:
        from theorycheck.refute.solver import models

        for sizes in chosen:
            for construction, work in models(self.problem, sizes, self.budget.solver):
                self.findings.coverage.counts["solver"] += 1
                self.findings.meter.spent += work
                if construction is not None:
                    space = Space(self.problem, construction, sizes)
                    self.findings.settle(space, (), suspected=True)
                self.prospector.pay()

    def _meet_hypotheses(self) -> None:
        """A last try that leaves the conclusion aside, in case it was too costly to evaluate."""
        for sizes in self.sizes[:2]:
            space = Space(
                self.problem, general_plans(self.problem, self.rng, 1)[0].construction, sizes
            )
            rows = Sampler(space, self.rng, SHORT).draw(8 + 2000 // (1 + space.width), SIMPLE)
            with suppress(OutOfReach, Undefined):
                self.findings.find_example(space, self.prospector.screen(space, TRUE).read(rows))
