"""Deciding "there exists" and "for all" at a point, by a search of their own."""

from __future__ import annotations

import numpy as np

from theorycheck.evaluate import OutOfReach, Rigorous, as_fraction
from theorycheck.evidence import Plot, Point, Proof, Step
from theorycheck.language import build
from theorycheck.language.logic import atoms
from theorycheck.language.printing.latex import latex
from theorycheck.language.statement import Statement
from theorycheck.language.terms import QUANTIFIERS, Op, Term, free_symbols, substitute
from theorycheck.refute.budget import INNER, Budget
from theorycheck.refute.explain.plots import plots_at
from theorycheck.refute.judge.confirm import Checked
from theorycheck.refute.problem import Problem
from theorycheck.refute.search.hunt import Hunt


class Quantifiers:
    """A confirmed point settles one way. Only z3, on polynomials, can settle the other."""

    def __init__(self, rng: np.random.Generator, budget: Budget = INNER) -> None:
        self.rng, self.budget = rng, budget
        self.truths: dict[Term, bool | None] = {}
        self.witnesses: list[tuple[Hunt, Checked]] = []

    def __call__(self, term: Term, evaluator: Rigorous) -> bool:
        if term.op not in QUANTIFIERS:
            raise OutOfReach(f"a node of kind {term.op} has no exact value")
        closed = substitute(term, {v: _closed(evaluator.at(v)) for v in free_symbols(term)})
        if closed not in self.truths:
            self.truths[closed], work = self._decide(closed)
            evaluator.meter.spent += work
            evaluator.meter.limit += work
        if (truth := self.truths[closed]) is None:
            raise OutOfReach("a quantifier could not be decided")
        return truth

    def _decide(self, closed: Term) -> tuple[bool | None, float]:
        from theorycheck.refute.search.solver import has_no_counterexample

        exists = closed.op is Op.EXISTS
        if exists:
            # Its conditions become hypotheses, so that they are met by construction.
            problem = Problem.of(Statement((closed,), build.negation(build.all_of())))
        else:
            problem = Problem.of(Statement((), closed))
        if has_no_counterexample(problem, INNER.solver):
            return not exists, 1e4
        hunt = Hunt(problem, self.budget, self.rng, Quantifiers(self.rng))
        found = hunt.run()
        if found is not None and exists:
            self.witnesses.append((hunt, found))
        return None if found is None else exists, hunt.findings.meter.spent + 1e4

    def plots(self) -> list[Plot]:
        """The last condition of the first thing that was found to exist."""
        for hunt, found in self.witnesses[:1]:
            return plots_at(
                hunt.prospector, found, atoms(hunt.problem.shown.hypotheses[-1])[0], "witness"
            )
        return []

    def proof(self, conclusion: Term) -> Proof:
        """For a statement without free symbols that was found to hold."""
        points = [found.written or {} for _, found in self.witnesses]
        steps = [Step("Take these values.", _assignments(point)) for point in points]
        reason = "At these values the conditions hold, in exact or ball arithmetic."
        if not steps:
            reason = "z3 decides the quantifiers, whose bodies are polynomial."
        return Proof([*steps, Step(reason, latex(conclusion))])


def _closed(value: object) -> Term:
    if isinstance(value, np.ndarray):
        return build.matrix([[_closed(entry) for entry in row] for row in value])
    if (rational := as_fraction(value)) is None:
        raise OutOfReach("a quantifier depends on an irrational value")
    return build.number(rational)


def _assignments(point: Point) -> str:
    import sympy

    def shown(value: str | list[list[str]]) -> str:
        return str(sympy.latex(sympy.S(value) if isinstance(value, str) else sympy.Matrix(value)))

    return r",\quad ".join(f"{latex(build.symbol(name))} = {shown(v)}" for name, v in point.items())
