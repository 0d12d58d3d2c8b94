"""All leave-one-out sequences at once, against one plain run for each."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

from theorycheck.models.descent import first
from theorycheck.models.matrix_completion import leave_one_out
from theorycheck.models.matrix_completion.problem import Problem, circle_factor, random_factor


def weights(problem, l=None):
    weights = problem.mask.indicator / problem.rate
    if l is not None:
        weights[l] = weights[:, l] = 1
    return weights


def plain_path(problem, l, step, steps):
    target, rank = problem.truth @ problem.truth.T, problem.truth.shape[1]
    values, vectors = np.linalg.eigh(weights(problem, l) * target)
    path = [vectors[:, -rank:] * np.sqrt(np.maximum(values[-rank:], 0))]
    for _ in range(steps):
        X = path[-1]
        path.append(X - step * (weights(problem, l) * (X @ X.T - target)) @ X)
    return np.array(path)


def assert_agrees_with_the_loop(problem, step, steps):
    stacks = first(leave_one_out.leave_one_out_descent(problem, step), steps)
    real = plain_path(problem, None, step, steps)
    gaps = []
    for l in range(len(problem.truth)):
        ours, plain = stacks[:, :, l].mT, plain_path(problem, l, step, steps)
        np.testing.assert_allclose(ours @ ours.mT, plain @ plain.mT, atol=1e-9)
        pairs = zip(real, plain, strict=True)
        gaps.append([np.linalg.norm(Y @ orthogonal_procrustes(Y, X)[0] - X) for X, Y in pairs])
    ours = first(leave_one_out.leave_one_out_gaps(problem, step), steps)
    np.testing.assert_allclose(ours, np.max(gaps, axis=0), rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize(
    ("size", "rate", "step"),
    [
        (48, 0.75, 0.2),
        (48, 0.75, 0.7),
        (48, 0.3, 0.2),
        (48, 0.08, 0.1),
        (20, 1.0, 0.2),
        (140, 0.1, 0.2),
    ],
)
def test_on_the_lecture_s_matrix(size, rate, step):
    problem = Problem.draw(np.random.default_rng(0), circle_factor(size), rate)
    assert_agrees_with_the_loop(problem, step, 6)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    seed=st.integers(0, 2**32),
    size=st.integers(1, 24),
    rank=st.integers(1, 4),
    rate=st.floats(0.2, 1),
    spread=st.sampled_from([1, 3, 30]),
)
def test_on_any_rank_and_condition_number(seed, size, rank, rate, spread):
    rng = np.random.default_rng(seed)
    rank = min(rank, size)
    truth = random_factor(rng, size, rank) / np.geomspace(1, spread, rank)
    problem = Problem.draw(rng, truth, rate)
    for l in [None, *range(size)]:
        values = np.linalg.eigvalsh(weights(problem, l) * (truth @ truth.T))
        # Otherwise the start is not unique, or is the root of a rounding error.
        assume(values[-rank] > 1e-6 + values[:-rank].max(initial=0))
    assert_agrees_with_the_loop(problem, 0.1, 3)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize("rate", [0.4, 0.75, 1.0])
def test_well_sampled_starts_need_no_eigendecomposition_of_their_own(monkeypatch, rate, scale):
    monkeypatch.delattr(leave_one_out, "top_eigenpairs")
    problem = Problem.draw(np.random.default_rng(0), scale * circle_factor(128), rate)
    start = next(leave_one_out.leave_one_out_descent(problem, 0.2))[:, 5].T / scale
    plain = plain_path(problem, 5, 0.2, 0)[0] / scale
    np.testing.assert_allclose(start @ start.T, plain @ plain.T, atol=1e-12)


def test_the_run_that_sees_the_one_missed_entry_finds_it():
    problem = Problem.draw(np.random.default_rng(0), np.eye(6, 1), 1e-9)
    assert first(leave_one_out.leave_one_out_gaps(problem, 0.2), 2) == pytest.approx([1, 1, 1])


def test_divergence_gives_nan():
    problem = Problem.draw(np.random.default_rng(0), circle_factor(16), 0.75)
    assert np.isnan(first(leave_one_out.leave_one_out_gaps(problem, 50), 20)[-1])
