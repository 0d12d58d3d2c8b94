import numpy as np
import pytest

from theorycheck.models import least_squares
from theorycheck.models.descent import first

SHAPES = [(12, 3), (3, 12), (5, 5)]


def problem(n, p):
    rng = np.random.default_rng(0)
    return least_squares.gaussian_design(rng, n, p), rng.standard_normal(n), rng.standard_normal(p)


@pytest.mark.parametrize(("n", "p"), SHAPES)
def test_the_gradient_is_the_derivative_of_the_loss(n, p):
    A, y, x = problem(n, p)
    # A central difference is exact for a quadratic, whatever its step.
    slopes = [
        (least_squares.loss(A, y, x + e) - least_squares.loss(A, y, x - e)) / 2 for e in np.eye(p)
    ]
    np.testing.assert_allclose(least_squares.gradient(A, y, x), slopes, atol=1e-12)


@pytest.mark.parametrize(("n", "p"), SHAPES)
def test_the_spectrum_is_that_of_the_singular_values(n, p):
    A, _, _ = problem(n, p)
    singular_values = np.linalg.svd(A, compute_uv=False)[::-1]
    np.testing.assert_allclose(least_squares.nonzero_spectrum(A), singular_values**2 / n)


@pytest.mark.parametrize(("n", "p"), SHAPES[:2])
def test_the_iterates_reach_the_minimiser_nearest_the_start(n, p):
    A, y, start = problem(n, p)
    path = first(
        least_squares.iterates(A, y, start, 1 / least_squares.nonzero_spectrum(A)[-1]), 500
    )
    np.testing.assert_array_equal(path[0], start)
    np.testing.assert_allclose(path[-1], start + np.linalg.pinv(A) @ (y - A @ start), atol=1e-10)
