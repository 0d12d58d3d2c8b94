"""The attack on a deterministic statement, and what it reports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from theorycheck.evaluate.algebraic import ball
from theorycheck.evidence import Approach, Effort, Plot, Point, Proof, Search, Witness
from theorycheck.language import build
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Op, Term, unnamed
from theorycheck.language.text import text
from theorycheck.refute.budget import BRIEF, BUDGETS, INNER, Budget
from theorycheck.refute.confirm import Checked, Status
from theorycheck.refute.findings import Findings
from theorycheck.refute.hunt import Hunt
from theorycheck.refute.magnify import DIGITS
from theorycheck.refute.plots import plots_of
from theorycheck.refute.points import decimal, entries, point_text
from theorycheck.refute.problem import Problem, atoms, has_quantifier
from theorycheck.refute.quantifiers import Quantifiers
from theorycheck.refute.sizes import on_dimensions
from theorycheck.refute.witness import approach_of, failing_part, tightest_atom, witness_of


@dataclass(frozen=True)
class Attack:
    """Each point here was confirmed in exact or ball arithmetic."""

    witness: Witness | None = None
    undefined: tuple[Point, str] | None = None  # a point of the domain, and the cause
    example: Point | None = None  # meets the hypotheses
    unmet: Term | None = None  # if there is no example, the hypothesis most to blame
    search: Search | None = None  # None if the conclusion was evaluated nowhere
    plots: list[Plot] = field(default_factory=list)
    doubt: str | None = None  # why the claim can't be called supported
    existence: Proof | None = None


def attack(statement: Statement, *, seed: int, effort: Effort, brief: bool = False) -> Attack:
    """Search for a point that breaks the statement. A `brief` attack takes tens of milliseconds."""
    budget = BRIEF if brief else BUDGETS[effort]
    hunt, quantifiers = _hunt(statement, seed, budget)
    found, findings = hunt.run(), hunt.findings
    if found is not None:
        witness = witness_of(found)
        return Attack(witness, example=witness.point, plots=_witness_plots(hunt, found))
    if findings.example is None:
        return Attack(unmet=_unmet(hunt), doubt=_doubt(findings))

    search = None
    if findings.evaluated and (tried := findings.coverage.tried(DIGITS)):
        search = Search(tried, approach_of(findings), findings.coverage.blind_spots(hunt.problem))
    plots = []
    if typical := findings.typical:
        plots = plots_of(typical.screen, typical.row, tightest_atom(typical), hunt.rng, False)
    is_shown = _is_closed_existential(hunt.problem) and findings.example.status is Status.HOLDS
    return Attack(
        undefined=findings.undefined and _undefined(findings.undefined),
        example=point_text(findings.example),
        search=search,
        plots=plots,
        doubt=_doubt(findings)
        or (None if search else "The conclusion could not be evaluated at any point."),
        existence=quantifiers.proof(statement.conclusion) if is_shown else None,
    )


def closest_approach(
    statement: Statement,
    *,
    seed: int,
    effort: Effort = "quick",
    pins: Mapping[Term, int | Fraction] | None = None,
) -> Approach | None:
    """The point of least margin, with the `pins` held fixed. None if the statement fails."""
    fixed = [build.eq(symbol, build.number(value)) for symbol, value in (pins or {}).items()]
    pinned = Statement((*statement.hypotheses, *fixed), statement.conclusion)
    hunt, _ = _hunt(pinned, seed, BUDGETS[effort].for_sharpness())
    return approach_of(hunt.findings) if hunt.run() is None else None


def _hunt(statement: Statement, seed: int, budget: Budget) -> tuple[Hunt, Quantifiers]:
    rng, problem = np.random.default_rng([seed % 2**64, budget.rounds]), Problem.of(statement)
    # With nothing else to vary, the whole budget goes to the one search for a witness.
    quantifiers = Quantifiers(rng, budget if _is_closed_existential(problem) else INNER)
    return Hunt(problem, budget, rng, quantifiers), quantifiers


def _is_closed_existential(problem: Problem) -> bool:
    """Whether the conclusion has a quantifier, and hypotheses fix each symbol to one number."""
    equations = [h.args for h in problem.hypotheses if h.op is Op.EQ]
    fixed = {a for sides in equations for a, b in (sides, sides[::-1]) if not b.free}
    return has_quantifier(problem.conclusion) and fixed >= set(problem.variables)


def _witness_plots(hunt: Hunt, found: Checked) -> list[Plot]:
    assert found.evaluator is not None
    atom = atoms(unnamed(failing_part(hunt.problem.conclusion, found.evaluator)))[0]
    row = np.array(found.point, dtype=float)
    return plots_of(hunt.screen(found.space, steps=hunt.steps_at(found)), row, atom, hunt.rng, True)


def _undefined(checked: Checked) -> tuple[Point, str]:
    assert checked.undefined is not None and (point := point_text(checked)) is not None
    cause, term = checked.undefined.cause, checked.undefined.term
    place = f" in `{shown}`" if term is not None and len(shown := text(term)) <= 80 else ""
    return point, f"{cause}{place}"


def _unmet(hunt: Hunt) -> Term | None:
    problem, findings = hunt.problem, hunt.findings
    shown = dict(zip(problem.hypotheses, problem.shown.hypotheses, strict=True))
    suspects = list(problem.hypotheses)
    if not hunt.sizes:
        suspects = [each for each in suspects if each in on_dimensions(problem)] or suspects
    blamed = min(
        reversed(suspects), key=lambda h: (findings.met[h], -findings.refused[h]), default=None
    )
    return None if blamed is None else shown[blamed]


def _doubt(findings: Findings) -> str | None:
    if findings.doubt is None:
        return None
    checked, reason = findings.doubt
    if checked.evaluator is None:
        return f"{reason}."
    values = [
        f"{v.data.name} = {', '.join(decimal(ball(e)) for e in entries(checked.evaluator.value(v)))}"
        for v in findings.problem.variables
    ]
    return f"{reason}, near {'; '.join(values)}." if values else f"{reason}."
