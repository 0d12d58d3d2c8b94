"""The pruned leave-one-out maxima against a plain loop that shares no code with them."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck import ClaimError
from theorycheck.models.phase_retrieval import (
    leave_one_out,
    leave_one_out_gaps,
    leave_one_out_incoherence,
    leave_one_out_path,
)


def problem(m, n, seed=0):
    rng = np.random.default_rng(seed)
    A = rng.standard_normal((m, n))
    truth = rng.standard_normal(n)
    truth /= np.linalg.norm(truth)
    return A, (A @ truth) ** 2, truth


def plain_path(A, y, m, step, steps, towards):
    values, vectors = np.linalg.eigh((A.T * y) @ A / m)
    x = np.sqrt(max(values[-1], 0) / 3) * vectors[:, -1]
    path = [x if x @ towards >= 0 else -x]
    for _ in range(steps):
        inner = A @ path[-1]
        path.append(path[-1] - step * A.T @ (inner**3 - y * inner) / m)
    return np.array(path)


def plain_loop(A, y, step, steps, truth):
    """The true path, and all m leave-one-out paths."""
    m = len(y)
    path = plain_path(A, y, m, step, steps, truth)
    others = [
        plain_path(np.delete(A, l, 0), np.delete(y, l), m, step, steps, path[0]) for l in range(m)
    ]
    return path, np.array(others)


def plain_gaps(A, y, step, steps, truth):
    path, others = plain_loop(A, y, step, steps, truth)
    return np.linalg.norm(others - path, axis=2).max(axis=0)


@pytest.mark.parametrize(
    ("m", "n", "step", "steps"),
    [
        pytest.param(444, 16, 0.18, 30, id="the lecture's sizes"),
        pytest.param(300, 6, 0.28, 30, id="a step near the limit of stability"),
        pytest.param(200, 5, 0.02, 200, id="many steps"),
        pytest.param(100, 5, 0.1, 0, id="starts alone"),
        pytest.param(100, 5, 0, 3, id="no movement"),
        pytest.param(20, 8, 0.05, 40, id="few samples"),
        pytest.param(5, 8, 0.02, 20, id="fewer samples than unknowns"),
        pytest.param(30, 1, 0.1, 20, id="one unknown"),
        pytest.param(1, 3, 0.01, 5, id="one sample"),
    ],
)
def test_both_maxima_match_a_plain_loop(m, n, step, steps):
    A, y, truth = problem(m, n)
    path, others = plain_loop(A, y, step, steps, truth)
    gaps = np.linalg.norm(others - path, axis=2).max(axis=0)
    incoherence = np.abs(np.einsum("ln,ltn->lt", A, others - truth)).max(axis=0)
    assert np.isfinite(gaps).all()
    np.testing.assert_allclose(leave_one_out_gaps(A, y, step, steps), gaps, rtol=1e-8)
    np.testing.assert_allclose(
        leave_one_out_incoherence(A, y, truth, step, steps), incoherence, rtol=1e-8
    )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    m=st.integers(2, 120),
    n=st.integers(1, 6),
    step=st.floats(0.01, 0.4),
    spread=st.sampled_from([0, 0.3]),
    noise=st.sampled_from([0, 0.5]),
    seed=st.integers(0, 1000),
)
def test_any_data_match_a_plain_loop(m, n, step, spread, noise, seed):
    """Rows of unequal length, and noise that makes some measurements negative."""
    A, _, truth = problem(m, n, seed)
    rng = np.random.default_rng(seed + 1)
    A *= np.exp(spread * rng.standard_normal((m, 1)))
    y = (A @ truth) ** 2 + noise * rng.standard_normal(m)
    with np.errstate(all="ignore"):
        expected = plain_gaps(A, y, step, 8, truth)
    tame = expected < 1e3
    gaps = leave_one_out_gaps(A, y, step, 8)
    np.testing.assert_allclose(gaps[tame], expected[tame], rtol=1e-8, atol=1e-13)
    assert (gaps[~tame] >= 1e3).all()


@pytest.mark.parametrize(("m", "n", "step"), [(400, 8, 0.15), (400, 2, 0.3), (60, 4, 0.1)])
def test_the_bound_never_rules_out_a_sequence_that_passes_the_maximum(m, n, step):
    """Each sequence is held against a maximum that it passes by a hair, at one time only."""
    A, y, truth = problem(m, n)
    path, others = plain_loop(A, y, step, 10, truth)
    gaps = np.linalg.norm(others - path, axis=2)
    sequences = leave_one_out._Sequences(A, y, step, 10)
    for t in range(1, 11):
        best = [gaps[:, t] * (1 - 1e-7) if time == t else np.inf for time in range(11)]
        with np.errstate(over="ignore"):
            kept = sequences._may_pass(
                best, lambda t, rows, radii: radii, 0, np.arange(m), sequences.offsets
            )
        assert kept.all()


def test_most_sequences_are_never_run(monkeypatch):
    A, y, _ = problem(1110, 32)
    advance, work = leave_one_out._Sequences.advance, []

    def counting(self, t, rows, offsets):
        work.append(len(rows))
        return advance(self, t, rows, offsets)

    monkeypatch.setattr(leave_one_out._Sequences, "advance", counting)
    leave_one_out_gaps(A, y, 0.14, 30)
    assert 0 < sum(work) < 0.1 * 1110 * 30


def test_memory_stays_linear_when_no_sequence_can_be_ruled_out():
    A, y, _ = problem(3000, 16)
    leave_one_out_gaps(A[:50], y[:50], 0.1, 1)  # imports
    tracemalloc.start()
    leave_one_out_gaps(A, y, 1.0, 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * A.nbytes  # an m x m matrix is 187 times A


@pytest.mark.filterwarnings("error")
def test_a_step_that_diverges_gives_infinite_gaps():
    A, y, _ = problem(100, 5)
    gaps = leave_one_out_gaps(A, y, 5.0, 20)
    assert np.isfinite(gaps[:2]).all()
    assert np.isposinf(gaps[10:]).all()


def test_a_sample_that_owns_the_top_eigenvector_gets_its_own_start():
    A = np.array([[3.0, 0.1], [0.0, 1.0], [0.1, 1.2], [0.2, -1.0]])
    truth = np.array([0.6, 0.8])
    y = (A @ truth) ** 2
    np.testing.assert_allclose(
        leave_one_out_gaps(A, y, 0.01, 5), plain_gaps(A, y, 0.01, 5, truth), rtol=1e-8
    )


def test_one_sequence_matches_the_plain_loop():
    A, y, truth = problem(60, 4)
    path = leave_one_out_path(A, y, truth, 7, 0.1, 20)
    expected = plain_path(np.delete(A, 7, 0), np.delete(y, 7), 60, 0.1, 20, truth)
    np.testing.assert_allclose(path, expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": np.ones(3)}, "shape"),
        ({"A": np.ones(4)}, "shape"),
        ({"A": np.full((4, 2), np.nan)}, "NaN"),
        ({"A": np.full((4, 2), 1j)}, "complex"),
        ({"step": -0.1}, "step is"),
        ({"steps": 2.5}, "number of steps"),
        ({"steps": -1}, "number of steps"),
    ],
)
def test_bad_input_says_what_to_pass(change, cause):
    arguments = {"A": np.ones((4, 2)), "y": np.ones(4), "step": 0.1, "steps": 2} | change
    with pytest.raises(ClaimError, match=cause) as caught:
        leave_one_out_gaps(**arguments)
    assert caught.value.advice.startswith("Pass")
