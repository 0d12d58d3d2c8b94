"""Proofs for every step: directly, by a potential, or by an invariant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from theorycheck.evidence import Effort, Step
from theorycheck.language import build, evident
from theorycheck.language.function_classes import Class
from theorycheck.language.iteration import Recursion
from theorycheck.language.printing.latex import latex
from theorycheck.language.terms import ONE, ZERO, Op, Term, substitute, walk
from theorycheck.worstcase.problem import Problem
from theorycheck.worstcase.regions import follows
from theorycheck.worstcase.symbolic import Argument, Unproved, establish

_LATEST_START = 3


def prove_all(problem: Problem, effort: Effort) -> Argument:
    """For every value of every parameter. Raises `Unproved`, with the most telling open goal."""
    if not problem.clocks:
        return establish(problem, None, effort)
    clock, hints = problem.clocks[0], problem.hints
    known = {*problem.parameters, *problem.unknowns, *problem.vectors, *problem.dimension.free}
    for hint in hints:
        functions = {node for node in walk(hint) if isinstance(node.data, Class)}
        if not hint.free <= known or not functions <= set(problem.functions):
            raise Unproved(hint, "The hint has a symbol or a function that the claim does not.")
    induction = _Induction(problem, clock, effort)
    induction.check_defined(hints)
    first = next(
        (s for s in range(_LATEST_START, -1, -1) if induction.never_before(s)),
        None,
    )
    if first is None:
        raise Unproved(build.ge(clock, ZERO), "The step may be negative.")
    potentials = [hint for hint in hints if hint.is_scalar]
    facts = [part for hint in hints if hint.is_statement for part in build.conjuncts(hint)]
    if not hints:
        try:
            opening = Step("This holds from any state that the method could be in.")
            return Argument([opening]) + establish(problem, clock, effort)
        except Unproved:
            facts = list(build.conjuncts(problem.conclusion))
    failures = []
    for start in sorted({min(first, 1), first, first + 1}):
        try:
            return induction.run(first, start, potentials, facts)
        except Unproved as unproved:
            failures.append(unproved)
    raise min(failures, key=lambda failure: "negative step" in failure.goal.reason)


@dataclass(frozen=True)
class _Induction:
    problem: Problem
    clock: Term
    effort: Effort

    @property
    def step(self) -> Term:
        """The clock, free of what the claim assumes about it."""
        return build.symbol(self.clock.data.name, integer=True, sign="nonnegative")

    def never_before(self, start: int) -> bool:
        declared = {"positive": 1, "nonnegative": 0}.get(self.clock.data.sign, -1)
        own = [c for c in self.problem.conditions if self.clock in c.free]
        bound = build.ge(self.clock, build.number(start))
        return start <= declared or (
            bool(own) and follows(self.problem.conditions, bound, self.effort)
        )

    def at(self, term: Term, step: Term) -> Term:
        """With t - 1 at t + 1 written as t, for the reader."""
        base, shift = _shifted(step)
        changes = {self.clock: step}
        for node in walk(term):
            symbol, offset = _shifted(node)
            if symbol is self.clock and offset:
                total = build.number(shift + offset)
                changes[node] = (
                    base if total is ZERO else total if base is ZERO else build.add(base, total)
                )
        return substitute(term, changes)

    def show(self, goal: Term, given: Sequence[Term] = (), start: Term = ZERO) -> Argument:
        """From the hypotheses that don't mention the clock, at every step from `start` on."""
        problem, symbolic = self.problem, any(self.step in term.free for term in (goal, *given))
        conditions = [c for c in problem.conditions if self.clock not in c.free]
        parameters = [symbol for symbol in problem.parameters if symbol is not self.clock]
        if symbolic:
            conditions += [] if start is ZERO else [build.ge(self.step, start)]
            parameters.append(self.step)
        premises = (*(p for p in problem.premises if self.clock not in p.free), *given)
        obligation = replace(
            problem,
            conditions=tuple(conditions),
            premises=premises,
            conclusion=goal,
            parameters=tuple(parameters),
        )
        return establish(obligation, self.step if symbolic else None, self.effort)

    def check_defined(self, hints: Sequence[Term]) -> None:
        """A proof may start a sequence from an arbitrary state only if every member exists."""
        problem = self.problem
        for function in problem.functions:
            if self.clock in function.free:
                raise Unproved(problem.conclusion, "The class depends on the number of steps.")
        members = dict.fromkeys(self._members(problem.conclusion, *hints))
        for member, start in members:
            try:
                self.show(build.eq(member, member), start=start)
            except Unproved as unproved:
                reason = f"This must be defined at every step. {unproved.goal.reason}"
                raise Unproved(member, reason, unproved.suspects) from None

    def _members(self, *roots: Term) -> Iterator[tuple[Term, Term]]:
        for node in walk(*roots):
            if node.op is Op.ITERATE and node.args[1].free:
                self._require_own(node.args[0], node)
                for step in (ZERO, self.step):
                    now, then = (Recursion.of(node).at(s)[0] for s in (step, build.add(step, ONE)))
                    yield build.sub(then, now), ZERO
            elif node.op in (Op.SUM, Op.MAX_OVER, Op.MIN_OVER) and node.args[2].free:
                body, low, _ = node.args
                if self.clock not in low.free:
                    self._require_own(substitute(body, {node.bound[0]: ZERO}), node)
                    if (least := evident.literal(low)) is None or least < 0:
                        raise Unproved(node, "The range must start at a number, 0 or more.")
                    yield substitute(body, {node.bound[0]: self.step}), low

    def _require_own(self, part: Term, node: Term) -> None:
        if self.clock in part.free or any(symbol.data.tag for symbol in part.free):
            raise Unproved(node, "Each step depends on how many steps are taken in all.")

    def run(self, first: int, start: int, potentials: list[Term], facts: list[Term]) -> Argument:
        """Induction from `start`, for a claim about the steps from `first` on."""
        name, begin, conclusion = latex(self.clock), build.number(start), self.problem.conclusion
        step, following = self.step, build.add(self.step, ONE)
        argument = Argument()

        def add(reason: str, goal: Term, given: Sequence[Term] = ()) -> None:
            nonlocal argument
            argument += Argument([Step(reason, latex(goal))]) + self.show(goal, given, begin)

        for early in range(first, start):
            add(f"First the case ${name} = {early}$.", self.at(conclusion, build.number(early)))
        now = [self.at(fact, step) for fact in facts]
        for fact in facts:
            add(f"The induction starts at ${name} = {start}$.", self.at(fact, begin))
        # Comparing a potential with itself says that it is defined.
        defined = [build.le(self.at(v, step), self.at(v, step)) for v in potentials]
        for potential in potentials:
            self.show(build.le(self.at(potential, begin), self.at(potential, begin)))
            decrease = build.le(self.at(potential, following), self.at(potential, step))
            add(
                f"No step from ${name} = {start}$ on raises the potential.", decrease, now + defined
            )
        for fact in facts:
            reason = f"If it holds at a step ${name} \\ge {start}$, it holds at the next."
            add(reason, self.at(fact, following), now + defined)
        if potentials or facts != list(build.conjuncts(conclusion)):
            bounds = [build.le(self.at(v, step), self.at(v, begin)) for v in potentials]
            reason = f"By induction, this holds for every ${name} \\ge {start}$."
            argument += Argument([Step(reason, latex(build.all_of(*bounds, *now)))])
            add("The claim follows from it.", self.at(conclusion, step), now + bounds)
        else:
            argument += Argument([Step(f"By induction, it holds for every ${name} \\ge {start}$.")])
        return argument


def _shifted(term: Term) -> tuple[Term, Fraction]:
    """As another term plus a number."""
    if term.op is Op.NUMBER:
        return ZERO, term.data
    if term.op is Op.ADD and len(term.args) == 2 and (number := evident.literal(term.args[1])):
        return term.args[0], number
    return term, Fraction(0)
