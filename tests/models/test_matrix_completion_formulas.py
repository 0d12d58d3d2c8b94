"""The NumPy model computes the formulas that the lecture's claims state."""

from pathlib import Path

import numpy as np
import pytest

from theorycheck.evaluate import Floats
from theorycheck.language.loading.loader import load
from theorycheck.language.terms import Op
from theorycheck.models.descent import first
from theorycheck.models.matrix_completion.leave_one_out import leave_one_out_descent
from theorycheck.models.matrix_completion.methods import clip_rows
from theorycheck.models.matrix_completion.problem import Problem, random_factor

LECTURE = Path(__file__).parents[2] / "claims" / "matrix_completion"


def statement_of(file, name):
    return load(LECTURE / file, LECTURE)[name].statement


def evaluate(statement, term, **values):
    return Floats({symbol: values[symbol.data.name] for symbol in statement.variables}).value(term)


@pytest.fixture(params=[(12, 0.6), (150, 0.1)], ids=["dense", "sparse"])
def case(request):
    size, rate = request.param
    rng = np.random.default_rng(0)
    problem = Problem.draw(rng, random_factor(rng, size, 3), rate)
    X, V = rng.standard_normal((2, size, 3))
    values = {"n": size, "r": 3, "p": rate, "X": X, "V": V}
    return problem, X, V, values | {"X_star": problem.truth, "Omega": problem.mask.indicator}


def test_the_gradient(case):
    problem, X, _, values = case
    statement = statement_of("loss.py", "mc_gradient")
    for side in statement.conclusion.args:
        np.testing.assert_allclose(problem.gradient(X), evaluate(statement, side, **values))


def test_the_hessian(case):
    problem, X, V, values = case
    statement = statement_of("loss.py", "mc_hessian")
    form = np.vdot(V, problem.hessian(X)(V))
    for side in statement.conclusion.args:
        assert form == pytest.approx(evaluate(statement, side, **values))


def test_the_clipping(case):
    _, X, V, values = case
    X[0] = 0
    statement = statement_of("projected.py", "mc_clipping")
    longest_row, _ = statement.conclusion.args[0].args
    clipped = evaluate(statement, longest_row.args[0], n=values["n"], k=3, A=X, B=V, rho=1.5)
    np.testing.assert_allclose(clip_rows(X, 1.5), clipped)


def test_the_leave_one_out_steps(case):
    problem, _, _, values = case
    statement = statement_of("leave_one_out.py", "mc_leave_one_out_independent")
    iterate = next(term for term in statement.subterms if term.op is Op.ITERATE)
    start, *_, third = first(leave_one_out_descent(problem, 0.2), 3)
    e = np.eye(values["n"])[:, [5]]
    values |= {"e_l": e, "v": e, "M_star": problem.truth @ problem.truth.T, "eta": 0.2, "t": 3}
    expected = evaluate(statement, iterate, X_0=start[:, 5].T, **values)
    np.testing.assert_allclose(third[:, 5].T, expected, atol=1e-12)
