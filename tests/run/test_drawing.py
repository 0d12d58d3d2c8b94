import re
import sys
from types import SimpleNamespace

import matplotlib.figure
import numpy as np
import pytest
from matplotlib import pyplot

from theorycheck.language.errors import ClaimError
from theorycheck.language.figures import Figure, figure
from theorycheck.run.drawing import draw


def drawn(*figures, seed=0, effort="normal"):
    claim = SimpleNamespace(figures=[Figure.of(each) for each in figures], file=__file__, line=1)
    return [draw(claim, index, seed, effort) for index in range(len(figures))]


@figure("Noise.", panels=2)
def noise(axes, rng, effort):
    axes[1].plot(rng.standard_normal(5))
    return f"At {effort} effort."


def test_a_figure_follows_the_seed_and_knows_the_effort():
    (first,) = drawn(noise, effort="quick")
    assert first.caption == "Noise. At quick effort."
    assert drawn(noise, effort="quick") == [first]
    assert drawn(noise, seed=1)[0].svg != first.svg


def test_a_figure_that_uses_the_global_generator_is_repeatable():
    dots = figure("At $\theta$.")(lambda ax: ax.plot(np.random.rand(3)))
    assert drawn(dots) == drawn(dots)
    assert dots.caption == r"At $\theta$."


def test_a_plain_function_may_make_its_own_figure():
    def line():
        """A line."""
        sheet = matplotlib.figure.Figure(figsize=(2, 1))
        sheet.add_subplot().plot([0, 1])
        return sheet

    (drawing,) = drawn(line)
    assert drawing.caption == "A line."
    assert re.search('<svg [^>]*width="144pt"', drawing.svg)


def test_a_function_may_draw_with_pyplot():
    def curve():
        """A curve."""
        pyplot.plot([0, 1])

    def two_panels():
        """Two panels."""
        pyplot.subplots(1, 2, figsize=(2, 1))[1][0].plot([0, 1])

    first, second = drawn(curve, two_panels)
    assert first.fault is None and 'width="144pt"' in second.svg
    assert pyplot.get_fignums() == []


def test_a_cloud_of_points_stays_small():
    def cloud(ax, rng):
        """A cloud."""
        ax.scatter(*rng.standard_normal((2, 10_000)), s=2)

    assert 0 < len(drawn(cloud)[0].svg) < 200_000


@pytest.mark.parametrize(
    ("paint", "cause"),
    [
        (lambda ax: 1 / 0, "division by zero"),
        (lambda ax: sys.exit(3), "SystemExit"),
        (lambda ax: None, "drew nothing"),
        (lambda ax: ax.text(0, 0, r"$\nonsense$"), "nonsense"),
    ],
)
def test_a_failing_figure_is_a_fault_and_not_an_exception(paint, cause):
    (drawing,) = drawn(figure("Broken.")(paint))
    assert drawing.caption == "Broken."
    assert cause in drawing.fault.cause


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Figure.of(lambda ax: None), "needs a caption"),
        (lambda: Figure.of("plot.png"), "not a str"),
        (lambda: figure(lambda ax: None), "caption first"),
        (lambda: figure("A")(lambda plt: None), "asks for 'plt'"),
        (lambda: figure("A", panels=2)(lambda ax: None), "left, right = axes"),
        (lambda: figure("A", panels=0)(lambda axes: None), "from 1 to 6"),
    ],
)
def test_a_mistake_says_what_to_write(make, message):
    with pytest.raises(ClaimError, match=message):
        make()
