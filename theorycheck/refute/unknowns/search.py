"""The attack on a statement with unknowns: a glance at each plan, and then longer looks at some."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pkgutil import resolve_name

from theorycheck.evidence import Effort
from theorycheck.language import build
from theorycheck.language.errors import ClaimError
from theorycheck.language.logic import has_quantifier
from theorycheck.language.oracles import count_of, is_function
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Op
from theorycheck.refute.attack import Attack, attack_problem
from theorycheck.refute.budget import BRIEF, BUDGETS, NORMAL, QUICK, SearchBudget
from theorycheck.refute.judge.probes import guided
from theorycheck.refute.problem import Problem, counted
from theorycheck.refute.unknowns import telling
from theorycheck.refute.unknowns.plans import plans
from theorycheck.refute.unknowns.realising import Narrowed, Plan, narrowed

_GLANCE = replace(BRIEF, spaces=3, iterations=10)
_EVOLUTION = replace(_GLANCE, descents=0, close_calls=0, evolution=4e5)
_BRIEFLY, _BRIEF_WORK = 3, 2e5  # a brief attack that has an example ends at either
_WORK: dict[Effort, float] = {"quick": 1.5e6, "normal": 4e6, "thorough": 1e8}
_WORK_PER_TERM = 400  # what is done once for each, and what the evaluators don't count
_UNWIELDY = 100  # terms, beyond twice those of the first plan
_UNTESTED = "No explicit formula for the unknowns could be put to the test."
_ONLY_ON_A_LINE = "Only dimension 1 could be put to the test, which is too little to support it."
_REMEDY = "Prove it with steps in via=, or state it for a function or a sequence of your own."


class _RefutedError(Exception):
    def __init__(self, found: Attack) -> None:
        self.found = found


def attack(statement: Statement, *, seed: int, effort: Effort, brief: bool) -> Attack:
    search = _Search(statement, seed, effort)
    try:
        return search.briefly() if brief else search.fully()
    except _RefutedError as refuted:
        return refuted.found


def late_runs(statement: Statement, *, seed: int, effort: Effort) -> Attack:
    """For when every function has been covered at early steps: a few of them, run for long."""
    search = _Search(statement, seed, effort)
    try:
        for made in islice((each for each in search.fitting() if not _is_displaced(each)), 2):
            search.run(made, search.late)
        found = search.summary()
        is_idle = found.doubt in (_UNTESTED, _ONLY_ON_A_LINE)  # the support rests on the programs
        return replace(found, doubt=None, remedy=None) if is_idle else found
    except _RefutedError as refuted:
        return refuted.found


def _is_displaced(made: Narrowed) -> bool:
    """Long runs towards another point than the origin lose their digits."""
    return any(placement != "plain" for *_, placement in made.plan.members)


def _varied(promising: list[Narrowed]) -> list[Narrowed]:
    """Plans of a kind that has not had its turn go first."""
    plans = (each.plan for each in promising)
    kinds = [(plan.size, {each[1] for each in plan.members} or plan.style) for plan in plans]
    turns = [kinds[:position].count(kind) for position, kind in enumerate(kinds)]
    return [promising[index] for index in sorted(range(len(turns)), key=turns.__getitem__)]


@dataclass
class _Search:
    statement: Statement
    seed: int
    effort: Effort
    tried: dict[Plan, tuple[Narrowed, Attack]] = field(default_factory=dict)
    work: float = 0

    def briefly(self) -> Attack:
        for made in islice(self.fitting(), 3 * _BRIEFLY):
            found = self.run(made, _GLANCE)
            is_enough = len(self.tried) >= _BRIEFLY or self.work > _BRIEF_WORK
            if found.undefined or (is_enough and self._example()):
                break
        return replace(self.summary(), search=None, doubt=None, remedy=None)

    def fully(self) -> Attack:
        share, promising = _WORK[self.effort] / 4, list[Narrowed]()
        fitting: Iterable[Narrowed] = self.fitting()
        if self.statement.constants:  # they grow with a dimension that a plan has left free
            fitting = sorted(fitting, key=lambda made: made.plan.size > 0)
        for made in fitting:
            if self.work > (2 if len(promising) > _BRIEFLY else 5) * share:
                break
            found = self.run(made, _GLANCE)
            # A glance does not sample, or follow a constant.
            is_open = made.statement.unknowns and found.example is not None
            promising += [made] if found.search or is_open else []
        at_length = replace(NORMAL if self.effort == "thorough" else QUICK, climb=0, solver=5_000)
        stages = [
            (_EVOLUTION, _varied(promising), 1.3 * share),
            (self.late, sorted(promising, key=_is_displaced), share),
            (at_length, _varied(promising), share / 3),
        ]
        if any(made.statement.unknowns for made in promising):
            stages = [(at_length, sorted(_varied(promising), key=self._rank)[:3], 5 * share)]
        for budget, chosen, work in stages:
            limit = self.work + work
            for position, made in enumerate(chosen):
                if position < 2 or self.work < limit:
                    found = self.run(made, budget, describes=budget is at_length and not position)
                    if found.growth or found.undefined:
                        return self.summary()
        if any(found.is_thin for _, found in self.tried.values()):
            # Hypotheses that can't be met for long on a line may be met in the plane, with effort.
            for made in [each for each in promising if each.plan.size != 1][:1]:
                self.run(made, replace(BUDGETS[self.effort], climb=0))
        return self.summary()

    def _rank(self, made: Narrowed) -> tuple[bool, ...]:
        """Where chance or a constant is left, the first plan gets most of the work."""
        statement, plan = self.statement, made.plan
        has_families = any(is_function(t) and count_of(t) for t in statement.subterms)
        is_counted = not set(statement.dimensions).isdisjoint(statement.subterms)
        return (
            bool(statement.constants and plan.size),  # they grow with a dimension that is free
            has_families and plan.style != "constant",  # sampling reaches many if they are alike
            is_counted and plan.size != 3,
            _is_displaced(made),
        )

    @property
    def late(self) -> SearchBudget:
        """For following the worst ratio to late steps and long sums."""
        whole = BUDGETS[self.effort]
        return replace(_GLANCE, descents=0, steps=whole.steps, climb=whole.climb / 4)

    def fitting(self, concludes: bool = True) -> Iterator[Narrowed]:
        # A statement that only mentions its symbols asks for an example.
        sides = [part.args for part in build.conjuncts(self.statement.conclusion)]
        concludes &= not all(len(set(each)) == 1 and each[0].op is Op.SYMBOL for each in sides)
        seen: set[object] = set()
        smallest, unwieldy = 0, []
        for plan in plans(self.statement):
            if (plan := plan._replace(concludes=concludes)) in seen:
                continue
            seen.add(plan)
            with suppress(ClaimError):
                made = narrowed(self.statement, plan)
                size = len(made.statement.subterms)
                smallest = smallest or size
                if made.statement not in seen and size > _UNWIELDY + 2 * smallest:
                    unwieldy.append(made)
                elif made.statement not in seen:
                    yield made
                seen.add(made.statement)
        yield from unwieldy

    def run(self, made: Narrowed, budget: SearchBudget, describes: bool = False) -> Attack:
        found = self._attack(made.statement, budget, describes)
        if found.witness:
            witness = telling.witness(self.statement, made, found.witness)
            raise _RefutedError(Attack(witness, plots=found.plots))
        if found.undefined:
            undefined = telling.undefined(self.statement, made, *found.undefined)
            found = replace(found, undefined=undefined)
        work = found.work or budget.work * (3 if found.example is not None else 20)
        self.work += work + _WORK_PER_TERM * len(made.statement.subterms)
        _, earlier = self.tried.get(made.plan, (made, found))
        self.tried[made.plan] = made, telling.together(earlier, found)
        return found

    def _attack(self, statement: Statement, budget: SearchBudget, describes: bool) -> Attack:
        if statement.has_random_variables or statement.constants:
            method = "laws" if statement.has_random_variables else "constants"
            onward = resolve_name(f"theorycheck.refute.{method}:attack")
            effort = self.effort if describes else "quick"
            found: Attack = onward(statement, seed=self.seed, effort=effort, brief=not budget.deep)
            return found
        problem = guided(Problem.of(statement), is_wary=budget.deep)
        if has_quantifier(counted(problem.guide(problem.typed.conclusion))) and budget.deep:
            budget = replace(budget, work=5 * budget.work)  # each point is a question to z3
        return attack_problem(problem, self.seed, budget, describes=describes)

    def _example(self) -> tuple[Narrowed, Attack] | None:
        return next((each for each in self.tried.values() if each[1].example is not None), None)

    def summary(self) -> Attack:
        attacks = [found for _, found in self.tried.values()]
        searches = {plan: found.search for plan, (_, found) in self.tried.items() if found.search}
        for made in () if self._example() else islice(self.fitting(False), 3 * _BRIEFLY):
            if made.plan not in self.tried and self.run(made, _GLANCE).example is not None:
                break
        searched = [found for found in attacks if found.search]
        doubts = [found for found in searched if found.doubt and not found.is_thin]
        doubts = doubts or (searched if all(found.is_thin for found in searched) else [])
        summary = Attack(
            undefined=next(filter(None, (found.undefined for found in attacks)), None),
            plots=next(filter(None, (found.plots for found in attacks)), []),
            growth=next(filter(None, (found.growth for found in attacks)), None),
            ladders=[ladder for found in attacks for ladder in found.ladders],
        )
        if searches:
            first = self.tried[next(iter(searches))][0]
            summary = replace(summary, search=telling.search(first, searches))
        if doubts:
            summary = replace(summary, doubt=doubts[0].doubt, remedy=doubts[0].remedy)
        elif searches and all(plan.size == 1 for plan in searches):
            summary = replace(summary, doubt=_ONLY_ON_A_LINE, remedy=_REMEDY)
        elif not searches and (self._example() or not attacks):
            summary = replace(summary, doubt=_UNTESTED, remedy=_REMEDY)
        if not (met := self._example()):
            return summary
        point, stored = telling.shown(met[0], met[1].example or {}, met[1].realisation)
        return replace(summary, example=point, realisation=stored)
