"""What tactics propose: ways to reduce one goal to others."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from theorycheck.evidence import Certificate, Step
from theorycheck.kernel.goal import Goal
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Term

if TYPE_CHECKING:
    from theorycheck.prove.script import Script


@dataclass(frozen=True)
class Lemma:
    """A statement that has been proved."""

    title: str
    statement: Statement


@dataclass(frozen=True)
class Reduction:
    """The goal holds if all of `goals` do.

    `reason` is prose in which `{0}`, `{1}`, ... stand for `terms`; if it is empty, the step is too
    small to print. `labels` introduce the goals, and a goal whose label is None is a side
    condition, whose proof is printed only if it is long.
    """

    reason: str
    goals: tuple[Goal, ...] = ()
    terms: tuple[Term, ...] = ()
    labels: tuple[str | None, ...] = ()
    shown: Term | None = None  # printed with the reason, in place of the new conclusion
    quiet: bool = False  # the new conclusion is not worth printing
    final: bool = False  # nothing is lost by this step, so no other need be tried
    argument: Callable[[], Step] | None = None  # a closing step in full, once it is to be printed
    justify: Callable[[Script], None] | None = None  # for the kernel; by default, `Script.follows`
    lines: tuple[Step, ...] = ()  # printed after the reason
    certificate: Certificate | None = None
    forward: bool = False  # its goals are shown first, and then it is drawn from them
    assemble: Callable[[tuple[Plan, ...]], Plan] | None = None  # a plan of its own, from theirs


def with_side_conditions(
    reason: str,
    sides: Iterable[Goal],
    main: Goal,
    *terms: Term,
    shown: Term | None = None,
    final: bool = False,
    justify: Callable[[Script], None] | None = None,
) -> Reduction:
    goals = (*sides, main)
    labels = (*[None] * (len(goals) - 1), "")
    return Reduction(reason, goals, terms, labels, shown, final=final, justify=justify)


@dataclass(frozen=True)
class Plan:
    """The reductions that the search has found. It is no proof until the kernel has checked it."""

    goal: Goal
    reduction: Reduction
    parts: tuple[Plan, ...]

    @cached_property
    def size(self) -> int:
        """A part that is used twice counts twice, as the kernel checks it twice."""
        return 1 + sum(part.size for part in self.parts)

    idea: str = ""  # of the tactic that found it
