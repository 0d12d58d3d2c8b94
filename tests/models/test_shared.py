"""What the random models share: descent, eigenpairs and summary curves."""

import math
from itertools import count

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.sparse import csr_array
from scipy.sparse.linalg import aslinearoperator

from theorycheck.models.descent import descend, first, gradient_descent, in_stages, steps_until
from theorycheck.models.plots import median_band, success_curve
from theorycheck.models.spectra import extreme_eigenpair, top_eigenpairs


def test_descent_starts_at_the_start_and_projects_each_step():
    path = gradient_descent(lambda x: x, np.array([8.0]), 0.5, lambda x: np.maximum(x, 1.5))
    assert first(path, 3).ravel().tolist() == [8, 4, 2, 1.5]


@pytest.mark.filterwarnings("error")
def test_divergence_is_silent():
    assert np.isinf(first(descend(np.array([10.0]), np.square), 12)[-1]).all()


def test_steps_until_counts_from_zero_and_includes_the_limit():
    assert steps_until((2.0**-t for t in count()), 1 / 8, limit=3) == 3
    assert steps_until((2.0**-t for t in count()), 1 / 8, limit=2) == math.inf
    assert steps_until([1, math.nan, 0], 1 / 8, limit=5) == math.inf


@pytest.mark.parametrize("form", [np.asarray, csr_array, aslinearoperator])
def test_eigenpairs_are_ordered_by_value_not_by_size(form):
    basis = np.linalg.qr(np.random.default_rng(0).standard_normal((30, 30))).Q
    matrix = (basis * np.arange(-20.0, 10)) @ basis.T
    values, vectors = top_eigenpairs(form(matrix), 2)
    np.testing.assert_allclose(values, [9, 8])
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-9)
    assert np.array_equal(vectors, top_eigenpairs(form(matrix), 2)[1])
    assert extreme_eigenpair(form(matrix), "min")[0] == pytest.approx(-20)


def test_the_band_is_drawn_around_the_median():
    ax = Figure().subplots()
    median_band(ax, [0, 1], [[1, 9], [2, 4], [6, 5]], "three trials")
    assert ax.lines[0].get_ydata().tolist() == [2, 5]
    assert (ax.dataLim.ymin, ax.dataLim.ymax) == (1, 9)


def test_one_diverged_trial_does_not_erase_the_median():
    ax = Figure().subplots()
    median_band(ax, [0, 1], [[1, math.nan], [2, 4], [6, 5]], "three trials")
    assert ax.lines[0].get_ydata().tolist() == [2, 5]


def test_success_intervals_are_clopper_pearson():
    ax = Figure().subplots()
    success_curve(ax, [1, 2, 3], [[0] * 10, [0, 1] * 5, [1] * 10], "ten trials")
    ends = [segment[:, 1] for segment in ax.collections[0].get_segments()]
    np.testing.assert_allclose(ends, [[0, 0.3085], [0.1871, 0.8129], [0.6915, 1]], atol=1e-4)


def test_stages_join_without_a_gap_or_a_repeat():
    assert first(in_stages(lambda steps: np.arange(steps + 1), 2), 40).tolist() == list(range(41))
