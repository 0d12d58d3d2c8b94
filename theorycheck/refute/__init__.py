"""The search for counterexamples, and their confirmation."""

from theorycheck.refute.attack import Attack, attack, closest_approach

__all__ = ["Attack", "attack", "closest_approach"]
