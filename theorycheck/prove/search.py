"""Depth-first search over the tactics. It decides what is tried, never what is true."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from theorycheck.kernel.budget import Budget, OutOfWorkError, TooLargeError
from theorycheck.kernel.context import Context
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.algebra import Algebra
from theorycheck.kernel.solver import Solver
from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import Op, Term, walk
from theorycheck.prove.arithmetic import Strength
from theorycheck.prove.goals import Lemma, Plan, Reduction
from theorycheck.prove.sampling import is_false

MAX_CHOICES = 7  # steps that are not final, along one branch
MAX_DEPTH = 60
_PROBE = 80_000
_SECOND_OPINION, _MAX_SECOND_OPINIONS = 300_000, 12


@dataclass(frozen=True)
class Tactic:
    reduce: Callable[[Goal, Search], Iterator[Reduction]]
    uses: int = MAX_DEPTH  # along one branch
    shows_goal: bool = False  # if it leaves a goal open, that is the goal to show the author
    once: bool = False  # it calls no other tactic, so a later round would not help it
    about: tuple[Op, ...] = ()  # if given, a goal with none of these nodes is spared the attempt
    costly: bool = False  # from here on, a goal is first checked at some points
    idea: str = ""  # for the reader. After a colon comes the statement that the step shows


Move = tuple[Tactic, Goal]


class Search:
    def __init__(
        self,
        tactics: Sequence[Tactic],
        budget: Budget,
        lemmas: Sequence[Lemma],
        barred: Iterable[Move] = (),
    ) -> None:
        self.budget = budget
        self.known = list(lemmas)  # as the kernel numbers them
        self.lemmas = list(lemmas)  # those that may be used at present
        self.landmarks: list[Term] = []  # values worth trying as witnesses
        self.strength = Strength(0, 0, 0, 0)
        self.stuck: Goal | None = None
        self.refused: list[Move] = []  # by the kernel, innermost first
        self._tactics = tactics
        self._solver = Solver(budget)
        self._contexts: dict[tuple[Term, ...], Context] = {}
        self._proved: dict[Goal, Plan] = {}
        self._failed: dict[Goal, tuple[int, Goal]] = {}
        self._false: dict[Goal, bool] = {}
        self._tried = set(barred)
        self._finders: dict[Goal, Tactic] = {}
        self._doubted: set[Goal] = set()
        self._open: list[Goal] = []
        self._path: list[Tactic] = []
        self._choices = 0

    def begin_round(self, strength: Strength) -> None:
        self.strength = strength
        self._failed.clear()

    def context(self, goal: Goal) -> Context:
        if goal.hypotheses not in self._contexts:
            self._contexts[goal.hypotheses] = Context(goal.hypotheses, self._solver)
        return self._contexts[goal.hypotheses]

    def algebra(self, goal: Goal) -> Algebra:
        return self.context(goal).algebra

    def knows(self, goal: Goal, statement: Term) -> bool:
        """Whether the goal's hypotheses give the statement at once."""
        return statement in goal.hypotheses or self.algebra(goal).knows(statement)

    def has_assumed(self, statement: Term) -> bool:
        """Whether a goal on the way to the present one had this hypothesis."""
        return any(statement in goal.hypotheses for goal in self._open)

    def probe(self, goal: Goal) -> bool:
        """A short search, with which a tactic can choose its side conditions."""
        choices, self._choices = self._choices, max(self._choices, MAX_CHOICES - 3)
        try:
            with self.budget.share(0.5, _PROBE):
                return self.prove(goal) is not None
        finally:
            self._choices = choices

    def remember(self, plan: Plan) -> Plan:
        """One that a tactic has put together itself."""
        return self._proved.setdefault(plan.goal, plan)

    def blame(self, plan: Plan) -> None:
        """The kernel has refused a step of this plan."""
        if plan.goal in self._finders:
            self.refused.append((self._finders[plan.goal], plan.goal))

    def second_opinion(self, goal: Goal) -> Plan | None:
        """For a step that the kernel did not find obvious. Each goal gets one."""
        if goal in self._doubted or len(self._doubted) >= _MAX_SECOND_OPINIONS:
            return None
        self._doubted.add(goal)
        self.budget.refill(_SECOND_OPINION)
        try:
            return self.prove(goal)
        except OutOfWorkError:
            return None

    def prove(self, goal: Goal) -> Plan | None:
        if goal in self._proved:
            return self._proved[goal]
        if goal in self._failed and self._failed[goal][0] <= self._choices:
            self.stuck = self._failed[goal][1]
            return None
        if goal in self._open or len(self._open) >= MAX_DEPTH:
            self.stuck = goal
            return None
        self._open.append(goal)
        try:
            outcome = self._try_tactics(goal)
        finally:
            self._open.pop()
        if isinstance(outcome, Goal):
            self.stuck = outcome
            if not self.budget.is_spent:
                self._failed[goal] = self._choices, outcome
            return None
        self._proved[goal] = outcome
        return outcome

    def _try_tactics(self, goal: Goal) -> Plan | Goal:
        """A plan, or else the goal that is worth showing."""
        remaining: Goal | None = None
        kinds = [term.op for term in walk(*goal.terms)]
        size, present = len(kinds), set(kinds)
        for tactic in self._tactics:
            if self._path.count(tactic) >= tactic.uses or (tactic, goal) in self._tried:
                continue
            if tactic.about and present.isdisjoint(tactic.about):
                continue
            if self.budget.is_spent or (tactic.costly and self._is_false(goal)):
                break
            self.budget.spend(50 + 4 * size)
            self._path.append(tactic)
            self._tried.update([(tactic, goal)] * tactic.once)
            try:
                for reduction in tactic.reduce(goal, self):
                    self.stuck = goal
                    with self.budget.share(
                        1 if reduction.final else 0.8 if tactic.shows_goal else 0.6
                    ):
                        parts = self._prove_all(reduction)
                    if parts is not None:
                        self._finders[goal] = tactic
                        assemble = reduction.assemble or partial(Plan, goal, reduction)
                        plan = assemble(parts)
                        return replace(plan, idea=tactic.idea or plan.idea)
                    if reduction.final or tactic.shows_goal:
                        remaining = remaining or self.stuck
                    if reduction.final or self.budget.is_spent:
                        return remaining or goal
            except (TooLargeError, RecursionError, ClaimError):  # the last: no derivative
                continue
            finally:
                self._path.pop()
        return remaining or goal

    def _is_false(self, goal: Goal) -> bool:
        if goal not in self._false:
            self._false[goal] = is_false(goal, self.budget)
        return self._false[goal]

    def _prove_all(self, reduction: Reduction) -> tuple[Plan, ...] | None:
        cost = bool(reduction.goals) and not reduction.final
        if self._choices + cost > MAX_CHOICES:
            return None
        self._choices += cost
        try:
            parts = []
            for goal in reduction.goals:
                if (part := self.prove(goal)) is None:
                    return None
                parts.append(part)
            return tuple(parts)
        finally:
            self._choices -= cost
