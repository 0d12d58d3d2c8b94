"""Turns a plan into the kernel's steps. A mistake here loses a proof, and can't make one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.budget import TooLargeError
from theorycheck.kernel.check import Checker, Step
from theorycheck.kernel.errors import RejectedError
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import is_plain
from theorycheck.kernel.logic import is_tautology
from theorycheck.language import build
from theorycheck.language.terms import ONE, TRUE, Op, Term, substitute
from theorycheck.library import Citation
from theorycheck.prove.goals import Plan
from theorycheck.prove.search import Search

Justify = Callable[["Script"], None]
Weighted = tuple[Term, Term]  # a factor, and a relation


def cite(source: str, *arguments: Any) -> Citation:
    return Citation(source, arguments)


def by_rule(rule: str, *arguments: Any) -> Justify:
    """For a reduction that is one rule of the kernel."""

    def justify(script: Script) -> None:
        script.apply(rule, *arguments)
        script.part(0)

    return justify


def by_citing(*citations: Citation) -> Justify:
    """For a reduction that follows by arithmetic, given these."""
    return lambda script: script.follows(*citations)


def by_adding(*pairs: Weighted) -> Justify:
    """For a conclusion that is a weighted sum of these and of the new one."""
    return lambda script: script.follows(pairs=pairs)


def by_cases(script: Script) -> None:
    for position in range(len(script.parts)):
        script.learn(position)
    script.obvious()


def citing(citation: Citation, script: Script) -> None:
    """The parts show what the theorem needs, and its conclusion gives the goal."""
    for position in range(len(script.parts)):
        script.learn(position)
    script.use(citation)
    script.obvious()


class Script:
    """Works on the kernel's next goal. `parts` are the plans for one reduction's goals."""

    def __init__(self, checker: Checker, search: Search, parts: Sequence[Plan] = ()) -> None:
        self._checker, self._search, self.parts = checker, search, parts

    @property
    def goal(self) -> Goal:
        return self._checker.goal

    def apply(self, rule: str, *arguments: Any) -> None:
        self._checker.apply(Step(rule, arguments))

    def tries(self, rule: str, *arguments: Any) -> bool:
        try:
            self.apply(rule, *arguments)
        except RejectedError:
            return False
        return True

    @contextmanager
    def having(self, *statements: Term) -> Iterator[None]:
        """The block proves the statements, which are hypotheses afterwards."""
        self.apply("cut", build.all_of(*statements))
        yield

    def keep(self, hypotheses: Sequence[Term]) -> None:
        if tuple(hypotheses) != self.goal.hypotheses:
            self.apply("keep", *map(self.goal.hypotheses.index, hypotheses))

    # Closing the goal

    def follows(self, *citations: Citation, pairs: Sequence[Weighted] = ()) -> None:
        """The last part gives the goal, and the others are side conditions."""
        for position in range(len(self.parts) - 1):
            self.learn(position)
        if self.parts:
            self.part(-1, *citations, pairs=pairs)
        else:
            self.obvious(*citations)

    def part(self, position: int, *citations: Citation, pairs: Sequence[Weighted] = ()) -> None:
        self.carry_out(self.parts[position], *citations, pairs=pairs)

    def carry_out(self, plan: Plan, *citations: Citation, pairs: Sequence[Weighted] = ()) -> None:
        self.ensure(plan.goal.hypotheses, *citations)
        shown = plan.goal.conclusion
        if shown is self.goal.conclusion:
            self.keep(plan.goal.hypotheses)
            justify = plan.reduction.justify or Script.follows
            try:
                return justify(Script(self._checker, self._search, plan.parts))
            except RejectedError:
                self._search.blame(plan)
                raise
        with self.having(shown):
            self.carry_out(plan)
        if citations or self._is_logic(self.goal.conclusion):
            return self.obvious(*citations)
        return self.combine(*pairs, (ONE if pairs else self._scale(plan.goal, shown), shown))

    def _scale(self, where: Goal, relation: Term) -> Term:
        """The factor by which the conclusion may be a multiple of the relation."""
        if not (is_comparison(relation) and is_comparison(self.goal.conclusion)):
            return ONE
        algebra = self._search.algebra(where)
        try:
            whole, part = gap(algebra, self.goal.conclusion), gap(algebra, relation)
            return algebra.term(whole / part) if part else ONE
        except TooLargeError:
            return ONE

    def scaled(self, relation: Term) -> None:
        """The conclusion is a multiple of this hypothesis."""
        self.combine((self._scale(self.goal, relation), relation))

    def combine(self, *pairs: Weighted) -> None:
        if not self.tries("combination", *pairs):
            self.obvious()

    def obvious(self, *citations: Citation, hints: Sequence[Term] = ()) -> None:
        goal = self.goal
        conclusion = goal.conclusion
        if is_tautology(goal):
            return self.apply("logic")
        if conclusion.op is Op.FOR_ALL and is_plain(conclusion):
            values = self.fix()
            if self.goal.conclusion.op is Op.IMPLIES:
                self.apply("assume")
            self._specialise_like(values)
            return self.obvious(*citations)
        if conclusion.op is Op.IMPLIES and not (hints or citations):
            self.apply("assume")
            return self.obvious()
        parts = build.conjuncts(conclusion)
        if len(parts) > 1 and any(part.op in (Op.FOR_ALL, Op.IMPLIES) for part in parts):
            for part in parts:
                self.ensure([part], *citations)
            return self.apply("logic")
        if not self.tries("arithmetic", citations, tuple(hints)):
            self._search_again(goal)
        return None

    def _search_again(self, goal: Goal) -> None:
        """The kernel's normal forms may differ a little from those that the tactic saw."""
        plan = self._search.second_opinion(goal)
        if plan is None:
            raise RejectedError("It was not shown that a step follows by arithmetic.", goal)
        self.carry_out(plan)

    def _is_logic(self, statement: Term) -> bool:
        return is_tautology(self.goal.concluding(statement))

    # Gaining hypotheses

    def ensure(self, statements: Iterable[Term], *citations: Citation) -> None:
        """Those that need arithmetic are shown together, since that reads the hypotheses once."""
        parts = dict.fromkeys(part for each in statements for part in build.conjuncts(each))
        missing = [part for part in parts if part is not TRUE and part not in self.goal.hypotheses]
        if missing and self._is_logic(build.all_of(*missing)):
            groups = [missing]
        else:
            plain = [part for part in missing if self._is_logic(part)]
            rest = [part for part in missing if part not in plain]
            hard = [part for part in rest if part.op in (Op.FOR_ALL, Op.IMPLIES)]
            groups = [plain, [part for part in rest if part not in hard], *([x] for x in hard)]
        for group in filter(None, groups):
            with self.having(*group):
                self.obvious(*citations)

    def learn(self, position: int, *symbols: Term) -> None:
        """A part's conclusion, under the hypotheses that it adds, for all values of the symbols."""
        wanted = self.parts[position].goal
        added = [each for each in wanted.hypotheses if each not in self.goal.hypotheses]
        statement = wanted.conclusion
        if added:
            statement = build.implies(build.all_of(*added), statement)
        if symbols:
            statement = build.quantified(Op.FOR_ALL, symbols, statement)
        with self.having(statement):
            if symbols:
                self.apply("fix", *symbols)
            if added:
                self.apply("assume")
            self.part(position)

    def read(self, citation: Citation) -> tuple[tuple[Term, ...], Term]:
        """The statement's hypotheses and its conclusion."""
        premise, conclusion = self._checker.implication(citation).args
        return build.conjuncts(premise), conclusion

    def cite(self, citation: Citation) -> tuple[tuple[Term, ...], Term]:
        found = self.read(citation)
        self.apply("cite", citation)
        return found

    def use(self, citation: Citation, *proofs: Callable[[], None]) -> Term:
        """Gives the conclusion. Each of the proofs is for one "for all" among its hypotheses."""
        needed, conclusion = self.read(citation)
        with self.having(conclusion):
            universal = (each for each in needed if each.op is Op.FOR_ALL)
            for statement, prove in zip(universal, proofs, strict=False):
                with self.having(statement):
                    prove()
            self.ensure(needed)
            self.apply("cite", citation)
            self.apply("logic")
        return conclusion

    def induction(self, claim: Term, t: Term, first: int) -> tuple[Term, Term, Term]:
        """Gives the base case and the step, which remain to be shown, and what follows then."""
        needed, always = self.cite(cite("induction", claim, t, first))
        return substitute(claim, {t: build.number(first)}), needed[-1], always

    def fix(self, *symbols: Term) -> Sequence[Term]:
        """Open a "for all". Without symbols, at new ones."""
        chosen = list(symbols)
        for old in () if symbols else self.goal.conclusion.bound:
            new = self.goal.new_symbol(old.data.name, avoid=chosen).data
            data = replace(old.data, name=new.name, tag=new.tag)
            chosen.append(Term(Op.SYMBOL, data=data, shape=old.shape))
        self.apply("fix", *chosen)
        return chosen

    def specialise(self, cases: Iterable[tuple[Term, Sequence[Term]]]) -> None:
        """Each "for all" at values where its premises are obvious."""
        needed: list[Term] = []
        for universal, values in cases:
            domain, body = self.cite(cite("special_case", universal, *values))
            needed += domain
            while body.op is Op.IMPLIES:
                needed, body = [*needed, body.args[0]], body.args[1]
        self.ensure(needed)

    def _specialise_like(self, values: Sequence[Term]) -> None:
        """Each "for all" among the hypotheses that can take these values, and may help there."""
        kinds = [(value.shape, value.data.integer) for value in values]
        wanted = self.goal.conclusion.free.difference(values)
        for hypothesis in self.goal.hypotheses:
            fits = [(each.shape, each.data.integer) for each in hypothesis.bound] == kinds
            may_help = not wanted or not wanted.isdisjoint(hypothesis.free)
            if hypothesis.op is Op.FOR_ALL and fits and may_help and is_plain(hypothesis):
                self.apply("cite", cite("special_case", hypothesis, *values))

    def obtain(self, citation: Citation, *symbols: Term) -> None:
        self.apply("obtain", self.use(citation), *symbols)

    def rewrite(self, changes: Mapping[Term, Term], *citations: Citation) -> None:
        equations = [build.eq(old, new) for old, new in changes.items() if old is not new]
        self.ensure(equations, *citations)
        if equations:
            self.apply("rewrite", *equations)
