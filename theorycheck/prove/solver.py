"""z3, asked whether sign conditions on polynomials contradict each other. Only `unsat` counts."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3

from theorycheck.prove.budget import Budget
from theorycheck.prove.normal.clauses import Clause

# A point near one that meets the clauses. It only guides the choice of facts.
Model: TypeAlias = dict[int, Fraction]
Answer: TypeAlias = Literal["unsat", "unknown"] | Model

# z3 does not count the cost of arithmetic on long polynomials, so they are never handed over.
MAX_DEGREE = 14
MAX_MONOMIALS = 400
_STEPS_PER_UNIT = 8
_CALL = 1_500
_DIGITS = 24

# Each is complete in principle, and each is lost on some problems that another finds easy.
_METHODS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("qfnra-nlsat", {}),
    ("smt", {"arith.nl.nra": False}),
    ("qfnra-nlsat", {"variable_ordering_strategy": 1}),
    ("qfnra-nlsat", {"shuffle_vars": True, "seed": 1}),
)


def fits(clause: Clause) -> bool:
    return clause.degree <= MAX_DEGREE and clause.size <= MAX_MONOMIALS


def solve(clauses: Sequence[Clause], budget: Budget, limit: int, methods: int = 4) -> Answer:
    """Try several methods, each for at most `limit` units of work."""
    clauses = [clause for clause in clauses if fits(clause)]
    unknowns = sorted(frozenset().union(*(clause.indices for clause in clauses)))
    text = "".join(f"(declare-const x{index} Real)" for index in unknowns)
    text += "".join(f"(assert {clause.smtlib})" for clause in clauses)
    budget.spend(50 + 10 * len(clauses))
    if (text, limit, methods) not in budget.answers:
        budget.answers[text, limit, methods] = _solve(text, unknowns, budget, limit, methods)
    answer: Answer = budget.answers[text, limit, methods]
    return answer


def _solve(text: str, unknowns: list[int], budget: Budget, limit: int, methods: int) -> Answer:
    for name, settings in _METHODS[:methods]:
        context = z3.Context()  # nothing carries over, so the answer depends on the text alone
        solver = z3.Tactic(name, context).solver()
        solver.set(rlimit=limit * _STEPS_PER_UNIT, **settings)
        solver.from_string(text)
        answer = solver.check()
        steps = solver.statistics().get_key_value("rlimit count")
        budget.spend(_CALL + steps // _STEPS_PER_UNIT)
        if answer == z3.unsat:
            return "unsat"
        if answer == z3.sat:
            return dict.fromkeys(unknowns, Fraction(0)) | _values(solver.model())
    return "unknown"


def _values(model: Any) -> Model:
    found = {}
    for unknown in model.decls():
        if unknown.arity() == 0 and unknown.name().startswith("x"):
            value = model[unknown]
            near = value.approx(_DIGITS) if z3.is_algebraic_value(value) else value
            found[int(unknown.name()[1:])] = Fraction(near.as_string())
    return found
