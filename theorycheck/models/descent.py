"""Iterative methods as endless, lazy sequences."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Float64, or mpmath numbers in an object array where a rate is followed past the float64 floor.
Array: TypeAlias = NDArray[Any]


def descend(start: Array, update: Callable[[Array], Array]) -> Iterator[Array]:
    """The start, then each update of it. A run that diverges goes on as inf or NaN."""
    point = start
    while True:
        yield point
        with np.errstate(over="ignore", invalid="ignore"):
            point = update(point)


def gradient_descent(
    gradient: Callable[[Array], Array],
    start: Array,
    step: float,
    project: Callable[[Array], Array] = lambda point: point,
) -> Iterator[Array]:
    """The iterates of gradient descent with a constant step, the start first."""
    return descend(start, lambda point: project(point - step * gradient(point)))


def first(sequence: Iterable[Any], steps: int) -> Array:
    """The items at t = 0, ..., steps."""
    return np.array(list(islice(sequence, steps + 1)))


def in_stages(run: Callable[[int], Array], steps: int = 30) -> Iterator[Any]:
    """An endless sequence from `run(steps)`, which gives the items at t = 0, ..., steps at once.

    Whenever more items are asked for, `run` starts again with a horizon four times as long.
    """
    given = 0
    while True:
        yield from run(steps)[given:]
        given, steps = steps + 1, 4 * steps


def steps_until(errors: Iterable[float], tolerance: float, limit: int) -> float:
    """The first t <= limit at which the error is within the tolerance; inf if there is none."""
    for t, error in enumerate(islice(errors, limit + 1)):
        if error <= tolerance:
            return t
        if not math.isfinite(error):
            break
    return math.inf
