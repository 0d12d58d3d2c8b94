"""Induction on the steps of a run: its base case and its step as small goals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from theorycheck.kernel.goal import Goal
from theorycheck.language import build
from theorycheck.language.definedness import conditions
from theorycheck.language.logic import negated
from theorycheck.language.terms import ONE, RELATIONS, Op, Term, substitute
from theorycheck.prove import steps
from theorycheck.prove.convergence.focus import Focus, about_numbers, focus, is_about_steps
from theorycheck.prove.script import Script, Weighted, cite
from theorycheck.prove.search import Search
from theorycheck.prove.steps import plus

_LATEST_START = 2


@dataclass(frozen=True)
class Induction:
    """On k, from `first`, and up to `last` if the hypotheses reach no further."""

    goal: Goal
    search: Search
    k: Term
    first: int
    last: Term | None = None

    @property
    def start(self) -> Term:
        return build.number(self.first)

    def covering(self, invariant: Term, position: Term) -> Iterator["Induction"]:
        """From each early step that is not beyond the position, and has no log(0) or the like.

        Nor may a sum begin later: its range would not gain a term at each step.
        """
        numbers, ranges = about_numbers(self.goal), steps.sums_up_to(invariant, self.k)
        begun = [build.le(total.args[1], plus(total.args[2], 1)) for total in ranges]
        for first in range(_LATEST_START + 1):
            start = build.number(first)
            early = build.all_of(build.ge(position, start), *begun)
            if self.search.knows(numbers, substitute(early, {self.k: start})):
                needed = conditions(steps.moved(invariant, self.k, start))
                plain = [x for x in needed if x.op in RELATIONS and not steps.has_vectors(x)]
                if not any(self.search.knows(numbers, negated(each)) for each in plain):
                    yield replace(self, first=first)

    def reaches(self, step: Term) -> list[Term]:
        return [] if self.last is None else [build.le(step, self.last)]

    def base(self, conclusion: Term, *beside: Term) -> Focus:
        goal = self.goal.assuming(*self.reaches(self.start) * self.first).concluding(conclusion)
        # What bounds the first member of a sequence may be that the next one is not negative.
        ahead = 2 * (self.first > 0 and not steps.has_vectors(conclusion))
        taken = map(build.number, range(self.first + ahead))
        return focus(goal, self.search, *taken, beside=beside)

    def step(self, conclusion: Term, *assumed: Term, beside: tuple[Term, ...] = ()) -> Focus:
        from_first, reach = [build.ge(self.k, self.start)], self.reaches(plus(self.k, 1))
        goal = self.goal.assuming(*from_first * self.first, *reach, *assumed).concluding(conclusion)
        found = focus(goal, self.search, self.k, beside=(*beside, *assumed))
        if self.last is None or not self.last.free.isdisjoint(conclusion.free):
            return found
        kept = tuple(h for h in found.goal.hypotheses if h not in reach)
        return found._replace(goal=Goal(kept, conclusion))

    def always(self, invariant: Term) -> Term:
        body = build.implies(build.ge(self.k, self.start), self.guarded(invariant))
        return build.quantified(Op.FOR_ALL, (self.k,), body)

    def guarded(self, invariant: Term) -> Term:
        reaches = self.reaches(self.k)
        return build.implies(reaches[0], invariant) if reaches else invariant

    def carry_out(
        self,
        script: Script,
        invariant: Term,
        base: Focus,
        step: Focus,
        factor: Term | None = None,
        position: int = 0,
    ) -> Term:
        """Gives `always`, by two parts. The second adds to `factor` times the invariant, if any."""
        k = self.k
        first, each, _ = script.induction(self.guarded(invariant), k, self.first)
        with script.having(first):
            if self.last is not None:
                script.apply("assume")
            base.enter(script)
            script.part(position)
        with script.having(each):
            self.enter_step(script, invariant)
            later = {k: build.add(k, ONE)}
            split_sums(script, [substitute(x, later) for x in steps.sums_up_to(invariant, k)])
            step.enter(script)
            pairs: list[Weighted] = [] if factor is None else [(factor, invariant)]
            script.part(position + 1, pairs=pairs)
        script.ensure([self.always(invariant)])
        return self.always(invariant)

    def enter_step(self, script: Script, invariant: Term) -> None:
        script.fix(self.k)
        script.apply("assume")
        if self.last is not None:
            script.apply("assume")
            script.ensure(self.reaches(self.k))
            script.ensure([invariant])


def up_to(goal: Goal, search: Search, k: Term, position: Term) -> Induction:
    """It stops at the position if some hypothesis on the steps does."""
    limits = filter(is_about_steps, goal.hypotheses)
    is_limited = any(not position.free.isdisjoint(h.free) for h in limits)
    return Induction(goal, search, k, 0, position if is_limited else None)


def split_sums(script: Script, sums: list[Term]) -> None:
    """Write the last term of each apart."""
    equations, inner = [], []
    for total in sums:
        low, high = total.args[1:]
        equations.append(script.use(cite("split", total, low, plus(high, -1), high)))
        inner += steps.sums_up_to(equations[-1].args[1].args[-1], steps.offset(high)[0])
    script.rewrite({equation.args[0]: equation.args[1] for equation in equations})
    if inner:
        split_sums(script, list(dict.fromkeys(inner)))
