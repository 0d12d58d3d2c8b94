"""The matrix-completion model against plain dense formulas."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space, orthogonal_procrustes

from theorycheck import ClaimError
from theorycheck.models.descent import first
from theorycheck.models.matrix_completion import curvature, errors, methods
from theorycheck.models.matrix_completion.problem import Problem, circle_factor, random_factor
from theorycheck.models.matrix_completion.sampling import Mask

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)
seeds = st.integers(0, 2**32)


def draw(size, rank, rate, seed=0):
    rng = np.random.default_rng(seed)
    problem = Problem.draw(rng, random_factor(rng, size, rank), rate)
    return problem, *rng.standard_normal((2, size, rank)) / np.sqrt(size)


@pytest.fixture(params=["dense", "sparse"])
def case(request):
    problem, X, V = draw(*{"dense": (30, 3, 0.6), "sparse": (300, 3, 0.1)}[request.param])
    assert problem.mask.is_dense == (request.param == "dense")
    return problem, X, V


def slope(function, X, V, h=1e-5):
    return (function(X + h * V) - function(X - h * V)) / (2 * h)


def test_each_position_is_kept_at_the_rate_and_independently():
    rng = np.random.default_rng(0)
    kept = np.array([Mask.draw(rng, 5, 0.3).indicator[np.triu_indices(5)] for _ in range(4000)])
    np.testing.assert_allclose(kept.mean(axis=0), 0.3, atol=0.03)
    np.testing.assert_allclose(np.corrcoef(kept.T), np.eye(15), atol=0.07)


@quick
@given(seeds, st.integers(1, 40), st.sampled_from([1e-300, 0.01, 0.5, 1.0]))
def test_positions_are_listed_once_on_or_above_the_diagonal(seed, size, rate):
    mask = Mask.draw(np.random.default_rng(seed), size, rate)
    assert (mask.rows <= mask.columns).all()
    assert np.triu(mask.indicator).sum() == len(mask.rows)
    assert mask.indicator.all() or rate < 1
    assert not mask.indicator.any() or rate > 1e-300


def test_redrawing_a_row_changes_that_row_and_column_only():
    rng = np.random.default_rng(0)
    mask = Mask.draw(rng, 40, 0.5)
    redrawn = mask.with_row_redrawn(rng, 7, 0.5)
    changed = mask.indicator != redrawn.indicator
    assert changed[7].sum() > 5
    assert not np.delete(np.delete(changed, 7, 0), 7, 1).any()
    assert np.triu(redrawn.indicator).sum() == len(redrawn.rows)


@pytest.mark.parametrize("rate", [0, -0.1, 1.2, np.nan])
def test_a_rate_that_is_no_probability_is_refused(rate):
    with pytest.raises(ClaimError, match="no probability"):
        Problem.draw(np.random.default_rng(0), circle_factor(8), rate)


@pytest.mark.parametrize("shape", [(8,), (2, 8), (8, 0)])
def test_a_factor_of_the_wrong_shape_is_refused(shape):
    with pytest.raises(ClaimError, match="has shape"):
        Problem.draw(np.random.default_rng(0), np.ones(shape), 0.5)


def test_the_loss_is_the_dense_formula(case):
    problem, X, _ = case
    residual = problem.mask.indicator * (X @ X.T - problem.truth @ problem.truth.T)
    assert problem.loss(X) == pytest.approx(np.sum(residual**2) / (4 * problem.rate))


def test_the_gradient_and_the_hessian_are_the_derivatives(case):
    problem, X, V = case
    assert np.vdot(problem.gradient(X), V) == pytest.approx(slope(problem.loss, X, V), rel=1e-7)
    np.testing.assert_allclose(problem.hessian(X)(V), slope(problem.gradient, X, V), atol=1e-8)


def test_the_start_is_the_top_of_the_rescaled_observations(case):
    problem, *_ = case
    estimate = problem.mask.indicator * (problem.truth @ problem.truth.T) / problem.rate
    values, vectors = np.linalg.eigh(estimate)
    start = methods.spectral_start(problem)
    expected = vectors[:, -3:] * values[-3:] @ vectors[:, -3:].T
    np.testing.assert_allclose(start @ start.T, expected, atol=1e-12)


@pytest.mark.parametrize("size", [10, 200])
def test_with_nothing_observed_every_method_stays_at_zero(size):
    problem = Problem.draw(np.random.default_rng(0), circle_factor(size), 1e-12)
    assert not first(methods.vanilla_descent(problem, 0.2), 2).any()
    assert not first(methods.projected_descent(problem, 0.2, 1), 2).any()
    assert not first(methods.regularised_descent(problem, 0.2, 1), 2).any()


@pytest.mark.parametrize("method", [methods.projected_descent, methods.regularised_descent])
def test_the_regularised_methods_recover_the_matrix(case, method):
    problem, *_ = case
    X = first(method(problem, 0.4, errors.incoherence(problem.truth)), 500)[-1]
    assert errors.entrywise_error(X, problem.truth) < 1e-8


def test_projection_and_penalty_act_on_long_rows():
    problem = Problem.draw(np.random.default_rng(0), circle_factor(100), 0.1)
    start = methods.spectral_start(problem)
    radius = 2 * np.linalg.norm(start, 2) / 10
    assert errors.row_norms(start).max() > 1.1 * radius

    projected = first(methods.projected_descent(problem, 0.2, 1), 5)
    assert np.linalg.norm(projected, axis=2).max() == pytest.approx(radius)

    def penalised(X):
        excess = np.maximum(np.linalg.norm(X, axis=1) - radius, 0)
        return problem.loss(X) + np.linalg.norm(start, 2) ** 2 / 2 * np.sum(excess**2)

    before, after = first(methods.regularised_descent(problem, 0.2, 1), 1)
    assert np.vdot(before - after, start) / 0.2 == pytest.approx(slope(penalised, start, start))


def test_a_sparse_run_never_holds_a_square_matrix():
    size = 3000
    tracemalloc.start()
    problem, *_ = draw(size, 2, 0.005)
    X = first(methods.vanilla_descent(problem, 0.2), 2)[-1]
    for error in errors.PRODUCT_ERRORS.values():
        error(X, problem.truth)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size**2  # not even of single bytes


@quick
@given(seeds, st.integers(4, 400), st.integers(1, 4))
def test_the_errors_are_those_of_the_dense_matrices(seed, size, rank):
    X, truth = np.random.default_rng(seed).standard_normal((2, size, rank))
    target = truth @ truth.T
    difference = X @ X.T - target
    norms = {
        "Frobenius": np.linalg.norm,
        "spectral": lambda matrix: np.abs(np.linalg.eigvalsh(matrix)).max(),
        "entrywise": lambda matrix: np.abs(matrix).max(),
    }
    for name, norm in norms.items():
        (error,) = errors.relative_errors([X], truth, name)
        assert error == pytest.approx(norm(difference) / norm(target))
    np.testing.assert_allclose(errors.align(X, truth), X @ orthogonal_procrustes(X, truth)[0])


@quick
@given(seeds, st.integers(3, 4))
def test_the_largest_entry_is_found_among_the_rows_that_stray_most(seed, width):
    rng = np.random.default_rng(seed)
    truth = rng.standard_normal((600, 3))
    X = (truth + 1e-3 * rng.standard_normal((600, 3))) @ random_factor(rng, width, 3).T
    largest = np.abs(X @ X.T - truth @ truth.T).max()
    assert errors.entrywise_error(X, truth) == pytest.approx(largest)


@pytest.mark.parametrize("size", [20, 300])
def test_a_run_that_diverges_has_no_finite_error(size):
    problem, *_ = draw(size, 2, 0.7)
    X = first(methods.vanilla_descent(problem, 50), 30)[-1]
    assert np.isnan(errors.align(X, problem.truth)).all()
    assert all(np.isnan(error(X, problem.truth)) for error in errors.PRODUCT_ERRORS.values())


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("scale", [0.1, 1])
def test_lanczos_finds_the_extremes_of_the_full_hessian(rank, scale):
    problem, noise, _ = draw(15, rank, 0.7)
    X = scale * (problem.truth + 0.2 * noise)
    units = np.eye(X.size).reshape(-1, *X.shape)
    hessian = np.array([slope(problem.gradient, X, unit).ravel() for unit in units])
    asymmetry = np.array([(problem.truth.T @ V - V.T @ problem.truth).ravel() for V in units])
    allowed = null_space(asymmetry.T)
    smallest = np.linalg.eigvalsh(allowed.T @ hessian @ allowed)[0]
    assert curvature.smallest_curvature(problem, X)[0] == pytest.approx(smallest)
    assert curvature.hessian_norm(problem, X)[0] == pytest.approx(np.linalg.norm(hessian, 2))


@pytest.mark.parametrize("scale", [0.1, 1])
@pytest.mark.parametrize(
    "function",
    [
        curvature.smallest_curvature,
        curvature.hessian_norm,
        curvature.pull,
        curvature.squared_distance,
        curvature.squared_gradient,
    ],
)
def test_the_search_is_given_true_gradients(function, scale):
    problem, noise, V = draw(15, 3, 0.7)
    X = scale * (problem.truth + 0.3 * noise)
    expected = slope(lambda X: function(problem, X)[0], X, V, h=1e-6)
    assert np.vdot(function(problem, X)[1], V) == pytest.approx(expected, rel=1e-5)


def test_the_regularity_terms_use_the_best_rotation():
    problem, X, _ = draw(15, 3, 0.7)
    error = X - problem.truth @ orthogonal_procrustes(problem.truth, X)[0]
    assert curvature.squared_distance(problem, X)[0] == pytest.approx(np.sum(error**2))
    assert curvature.pull(problem, X)[0] == pytest.approx(np.vdot(problem.gradient(X), error))
