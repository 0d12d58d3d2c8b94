"""A region with numbers in it, and how to get into it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import NormKind

_ROUNDS = 12
_ROUNDS_FOR_CENTRE = 500
_SLACK = 1 + 1e-10


def _length(matrix: Any, kind: NormKind) -> float:
    match kind:
        case "euclidean":
            return float(np.linalg.norm(matrix))
        case "row":
            return float(np.sqrt((matrix * matrix).sum(axis=1).max()))
        case "max":
            return float(np.abs(matrix).max())
        case "sum":
            return float(np.abs(matrix).sum())
    return float(np.linalg.norm(matrix, 2 if kind == "spectral" else "nuc"))


def _clipped(matrix: Any, kind: NormKind, radius: float) -> Any:
    """The nearest matrix, in the Euclidean sense, whose norm is at most the radius."""
    match kind:
        case "euclidean" | "row":
            lengths = np.linalg.norm(matrix, axis=1 if kind == "row" else None, keepdims=True)
            return matrix * np.minimum(1, radius / np.maximum(lengths, 1e-300))
        case "max":
            return np.clip(matrix, -radius, radius)
        case "sum":
            sizes = np.sort(np.abs(matrix), axis=None)[::-1]
            threshold = max(0, ((sizes.cumsum() - radius) / np.arange(1, sizes.size + 1)).max())
            return np.sign(matrix) * np.maximum(np.abs(matrix) - threshold, 0)
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return left * _clipped(values, "max" if kind == "spectral" else "sum", radius) @ right


@dataclass(frozen=True)
class Ball:
    """The x with norm(factor @ x + offset) <= radius. No factor stands for the identity."""

    factor: Any
    offset: Any
    kind: NormKind
    radius: float

    def image(self, point: Any) -> Any:
        return (point if self.factor is None else self.factor @ point) + self.offset

    def admits(self, image: Any) -> bool:
        return _length(image, self.kind) <= self.radius * _SLACK

    def nearer(self, point: Any) -> Any:
        """The projection onto the ball; with a factor, onto a half-space that contains it."""
        image = self.image(point)
        excess = image - _clipped(image, self.kind, self.radius)
        if self.factor is None or not excess.any():
            return point - excess if self.factor is None else point
        normal = self.factor.T @ excess
        return point - normal * ((excess * excess).sum() / (normal * normal).sum())


class Region:
    """An intersection of balls, or the surface of one."""

    def __init__(self, balls: Sequence[Ball], is_sphere: bool) -> None:
        self._balls = balls
        self._is_sphere = is_sphere
        plain = [ball for ball in balls if ball.factor is None]
        self.radius = min(map(_euclidean_radius, plain))
        self.centre = -min(plain, key=_euclidean_radius).offset
        self.centre = self._alternated(self.centre, _ROUNDS_FOR_CENTRE)
        if not self._admits(self.centre):
            raise ClaimError(
                "No point was found that meets all the conditions of the region.",
                "Check the radii and the centres: a statement about an empty region says nothing.",
            )

    def _admits(self, point: Any) -> bool:
        return all(ball.admits(ball.image(point)) for ball in self._balls)

    def _alternated(self, point: Any, rounds: int) -> Any:
        for _ in range(rounds):
            if self._admits(point):
                break
            for ball in self._balls:
                point = ball.nearer(point)
        return point

    def entered(self, point: Any) -> Any:
        """A point of the region, near the given one."""
        if self._is_sphere:
            return self.centre + (point - self.centre) * (
                self.radius / np.linalg.norm(point - self.centre)
            )
        point = self._alternated(point, _ROUNDS)
        if self._admits(point):
            return point
        # Alternating projections arrive only in the limit. The region is convex, so the rest of
        # the way can go towards its centre.
        ends = [(ball, ball.image(self.centre), ball.image(point)) for ball in self._balls]
        inside, outside = 0.0, 1.0
        for _ in range(16):
            middle = (inside + outside) / 2
            if all(ball.admits(near + middle * (far - near)) for ball, near, far in ends):
                inside = middle
            else:
                outside = middle
        return self.centre + inside * (point - self.centre)


def _euclidean_radius(ball: Ball) -> float:
    rows, columns = ball.offset.shape
    count = {"row": rows, "max": rows * columns, "spectral": min(rows, columns)}.get(ball.kind, 1)
    return float(ball.radius * count**0.5)
