"""Sequences defined by a recursion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.language import shapes
from theorycheck.language.terms import Op, Term, substitute


@dataclass(frozen=True)
class Recursion:
    """States at step 0 are `starts`; at step k + 1 they are `updates`, with `counter` at k."""

    node: Term

    @staticmethod
    def of(iterate: Term) -> Recursion:
        return Recursion(iterate.args[0])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.node.data)

    @property
    def counter(self) -> Term:
        return self.node.bound[0]

    @property
    def states(self) -> tuple[Term, ...]:
        return self.node.bound[1:]

    @property
    def starts(self) -> tuple[Term, ...]:
        return self.node.args[: len(self.states)]

    @property
    def updates(self) -> tuple[Term, ...]:
        return self.node.args[len(self.states) :]

    def at(self, step: Term) -> tuple[Term, ...]:
        """Every state after this many steps."""
        args = self.node, shapes.scalar(step, "A step number")
        return tuple(
            Term(Op.ITERATE, args, which, state.shape) for which, state in enumerate(self.states)
        )

    def advance(self, step: Term, values: Sequence[Term]) -> tuple[Term, ...]:
        """The states at `step + 1`, given those at `step`."""
        changes = {self.counter: step, **dict(zip(self.states, values, strict=True))}
        return tuple(substitute(update, changes) for update in self.updates)
