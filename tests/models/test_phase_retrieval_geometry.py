"""The gradients and the starting points that the searches for the worst x rely on."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from theorycheck.models.phase_retrieval import geometry, hessian

rng = np.random.default_rng(0)
A = rng.standard_normal((80, 5))
truth = np.eye(5)[0]
y = (A @ truth) ** 2
x = truth + 0.1 * rng.standard_normal(5)


@pytest.mark.parametrize(
    "objective",
    [
        lambda x: geometry.extreme_curvature(A, y, x, "min"),
        lambda x: geometry.extreme_curvature(A, y, x, "max"),
        lambda x: geometry.error_after_step(A, y, x, truth, 0.1),
    ],
    ids=["least curvature", "greatest curvature", "error after a step"],
)
def test_each_gradient_matches_finite_differences(objective):
    expected = approx_fprime(x, lambda x: objective(x)[0])
    np.testing.assert_allclose(objective(x)[1], expected, atol=1e-5)


def test_the_curvatures_are_the_ends_of_the_spectrum():
    ends = [geometry.extreme_curvature(A, y, x, end)[0] for end in ("min", "max")]
    np.testing.assert_allclose(ends, np.linalg.eigvalsh(hessian(A, y, x))[[0, -1]])


@pytest.mark.filterwarnings("error")
def test_the_truth_is_a_fixed_point_with_a_finite_gradient():
    error, slope = geometry.error_after_step(A, y, truth, truth, 0.1)
    assert error == 0
    assert np.isfinite(slope).all()


def test_the_steepest_sample_raises_the_curvature_more_than_its_opposite():
    direction = geometry.steepest_sample(A, truth)
    towards, away = (
        geometry.extreme_curvature(A, y, truth + sign * direction / 4, "max")[0] for sign in (1, -1)
    )
    assert towards > away
