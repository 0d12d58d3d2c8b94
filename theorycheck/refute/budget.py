"""How much work an attack may do. A unit is about a microsecond, but no clock is read."""

from dataclasses import dataclass, replace

from theorycheck.evidence import Effort


@dataclass(frozen=True)
class Budget:
    work: float
    rounds: int
    spaces: int  # sets of dimensions that are sampled in a round
    descents: int  # in a round
    starts: int
    iterations: int
    steps: int  # of an iteration; a sum gets twenty times as many terms
    close_calls: int  # points of each batch that go to mpmath, and to exact arithmetic
    solver: int  # z3's resource limit

    def for_sharpness(self) -> "Budget":
        """All of it for minimising: no long runs, boundary probes or z3."""
        return replace(self, descents=2 * self.descents, steps=0, close_calls=0, solver=0)


BRIEF = Budget(
    3e4, 1, spaces=4, descents=1, starts=8, iterations=6, steps=0, close_calls=2, solver=0
)
INNER = Budget(
    6e4, 1, spaces=4, descents=2, starts=8, iterations=25, steps=0, close_calls=4, solver=20_000
)
BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(2.5e5, 1, 8, 3, 16, 30, steps=100, close_calls=3, solver=20_000),
    "normal": Budget(1.5e6, 4, 14, 6, 32, 60, steps=1_000, close_calls=4, solver=100_000),
    "thorough": Budget(3e7, 40, 20, 8, 48, 100, steps=10_000, close_calls=8, solver=500_000),
}
# Confirming and simplifying a failure comes on top, since it ends the attack.
CONFIRMATION = 5e6
SHRINKING = 6e5
