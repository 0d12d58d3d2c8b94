"""Work is counted, never timed, so that a claim gets the same verdict on any machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf


class OutOfWorkError(Exception):
    """The whole search has used up its budget."""


class TooLargeError(Exception):
    """One expression outgrew its limit. Another tactic may still succeed."""


@dataclass
class Budget:
    """A unit is about a microsecond of a fast core."""

    left: int
    floor: int = 0  # the branch being tried gives up here, and leaves the rest to others

    @property
    def is_spent(self) -> bool:
        return self.left <= self.floor

    @contextmanager
    def share(self, part: float, most: float = inf) -> Iterator[None]:
        floor = self.floor
        self.floor = max(floor, self.left - int(min(part * (self.left - floor), most)))
        try:
            yield
        finally:
            self.floor = floor

    def refill(self, units: int, floor: int = 0) -> None:
        self.left, self.floor = units, floor

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OutOfWorkError
