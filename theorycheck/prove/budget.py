"""Work is counted, never timed, so that a claim gets the same verdict on any machine."""

from dataclasses import dataclass


class OutOfWorkError(Exception):
    """The whole search has used up its budget."""


class TooLargeError(Exception):
    """One expression outgrew its limit. Another tactic may still succeed."""


@dataclass
class Budget:
    """A unit is about a microsecond of a fast core."""

    left: int

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OutOfWorkError
