"""The rigorous check of one exact point. No verdict rests on anything else in this package."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck.evaluate import Meter, Rigorous, Undefined, rigorously
from theorycheck.evaluate.algebraic import Algebraic
from theorycheck.language.functions import is_whole
from theorycheck.language.terms import Op, Term, walk
from theorycheck.refute.space import Exact, Space

Foreign = Callable[[Term, Any], Any]


class Status(Enum):
    UNKNOWN = auto()  # not even the hypotheses could be decided
    UNMET = auto()
    # The rest meet the hypotheses.
    MET = auto()  # the conclusion could not be evaluated
    TIED = auto()  # it is defined, and too close to call
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()


@dataclass(frozen=True)
class Checked:
    space: Space
    point: Exact
    status: Status
    evaluator: Rigorous | None = None  # the one that gave the status
    undefined: Undefined | None = None
    unmet: Term | None = None  # the hypothesis that failed, or could not be decided

    @property
    def meets_hypotheses(self) -> bool:
        return self.status not in (Status.UNKNOWN, Status.UNMET)


def check(
    space: Space,
    point: Exact,
    meter: Meter,
    foreign: Foreign | None = None,
    *,
    max_bits: int = 1024,
    conclude: bool = True,
) -> Checked:
    """What the statement says at this point, or only its hypotheses unless `conclude`."""
    problem = space.problem
    integers = [variable for variable in problem.variables if variable.data.integer]
    hypotheses = (*map(is_whole, integers), *problem.domain, *problem.hypotheses)
    latest = Checked(space, point, Status.UNKNOWN)

    def question(evaluator: Rigorous) -> Checked | None:
        nonlocal latest
        if evaluator.algebraic and latest.status is Status.TIED and not can_tie(problem.conclusion):
            return None
        hypothesis = None
        try:
            space.construction.complete(evaluator)
            for equation in space.construction.solved:
                _identify(evaluator, *equation.args)
            for hypothesis in hypotheses:
                if not latest.meets_hypotheses:
                    latest = Checked(space, point, Status.UNKNOWN, unmet=hypothesis)
                    if (truth := evaluator.at(hypothesis)) is not True:
                        return None if truth is None else _unmet(latest)
        except Undefined:
            return Checked(space, point, Status.UNMET, unmet=hypothesis)
        if latest.status is not Status.TIED:
            latest = Checked(space, point, Status.MET, evaluator)
        if not conclude:
            return latest
        try:
            truth = evaluator.at(problem.conclusion)
        except Undefined as undefined:
            return Checked(space, point, Status.UNDEFINED, evaluator, undefined)
        status = {True: Status.HOLDS, False: Status.FAILS, None: Status.TIED}[truth]
        latest = Checked(space, point, status, evaluator)
        return None if truth is None else latest

    values = space.values(point)
    return rigorously(question, values, max_bits=max_bits, meter=meter, foreign=foreign) or latest


def _unmet(checked: Checked) -> Checked:
    return Checked(checked.space, checked.point, Status.UNMET, unmet=checked.unmet)


def _identify(evaluator: Rigorous, left: Term, right: Term) -> None:
    """Two sides that are equal by construction share one value, and so compare as equal."""
    values = evaluator.at(left), evaluator.at(right)
    if False in map(evaluator.equal, *(np.ravel(np.array(each, object)) for each in values)):
        raise AssertionError(f"{left} was solved to equal {right}, and does not")
    keep, replace = (right, left) if not isinstance(values[0], fmpq | Algebraic) else (left, right)
    if not isinstance(evaluator.at(replace), fmpq):
        evaluator.bind(replace, evaluator.at(keep))


def can_tie(conclusion: Term) -> bool:
    """Whether equality, which balls can't show, could make the conclusion fail."""
    return any(
        term.op in (Op.LT, Op.NE, Op.NOT, Op.IMPLIES)
        or (term.op is Op.PROPERTY and term.data in ("positive_definite", "invertible"))
        for term in walk(conclusion)
    )
