"""A plan as the numbered steps of a lecture."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from theorycheck.evidence import Certificate, Proof, Step
from theorycheck.kernel.check import Theorem
from theorycheck.language.build import conjuncts
from theorycheck.language.packing import pack
from theorycheck.language.printing.latex import latex
from theorycheck.language.terms import Op, Term, unnamed
from theorycheck.library import ENTRIES
from theorycheck.prove.citing import cited_entry
from theorycheck.prove.explain.cosmetics import is_about_existence, on_the_board
from theorycheck.prove.goals import Plan

_MAX_CONDITIONS, _MAX_IDEAS = 6, 3


def write(defined: Sequence[Plan], main: Plan, shown: Term | None) -> list[Step]:
    """`shown` is the statement that the reader has just seen."""
    writer = _Writer(shown)
    routine = [each.goal.conclusion for each in defined if _is_routine(each)]
    hard = [each for each in defined if not _is_routine(each)]
    plain = [each for each in routine if each.op not in (Op.FOR_ALL, Op.IMPLIES)][:_MAX_CONDITIONS]
    if plain:
        listed = ", ".join(f"${latex(condition)}$" for condition in plain)
        more = "" if plain == routine else ", and the like"
        reason = f"To be defined, the terms need {listed}{more}; the hypotheses give this."
        writer.say(reason, None, kind="routine")
    for each in hard:
        writer.say("For the statement to be defined, we need:", each.goal.conclusion)
        writer.derive(each)
    writer.steps = [replace(step, kind="routine") for step in writer.steps]
    if hard:
        writer.say("Now the statement itself:", main.goal.conclusion, kind="heading")
    writer.derive(main)
    if not writer.steps:
        writer.say("By the hypotheses, as means are linear:", main.goal.conclusion)
    return writer.steps


def idea_of(plan: Plan) -> list[str]:
    """The turns that the proof takes, in order. Side conditions don't count."""

    def turns(plan: Plan) -> Iterator[str]:
        shown = plan.reduction.shown
        if plan.idea:
            idea = _filled(plan.idea, plan.reduction.terms)
            formula = f" ${latex(on_the_board(shown))}$" if shown and idea.endswith(":") else ""
            yield idea + formula if formula else idea.rstrip(":")
        labels = plan.reduction.labels or ("",) * len(plan.parts)
        for part, label in zip(plan.parts, labels, strict=False):
            yield from turns(part) if label is not None else ()

    return list(dict.fromkeys(turns(plan)))[:_MAX_IDEAS]


def proof_of(theorem: Theorem, steps: list[Step]) -> Proof:
    titles = dict.fromkeys(ENTRIES[each.source].title for each in theorem.citations)
    derivation = pack((theorem.derivation, theorem.lemmas))
    return Proof(steps, rests_on=list(titles), cited=cited_entry(theorem), derivation=derivation)


def certificates_in(plan: Plan) -> list[Certificate]:
    found = [each for part in plan.parts for each in certificates_in(part)]
    return [*filter(None, [plan.reduction.certificate]), *found]


def _is_routine(plan: Plan) -> bool:
    """Whether closing steps do all the work."""
    reduction = plan.reduction
    if reduction.forward:
        return not reduction.reason and all(map(_is_routine, plan.parts))
    return not plan.parts or (reduction.final and all(map(_is_routine, plan.parts)))


def _filled(template: str, terms: Sequence[Term]) -> str:
    return re.sub(r"\{(\d+)\}", lambda found: f"${latex(terms[int(found[1])])}$", template)


class _Writer:
    def __init__(self, shown: Term | None) -> None:
        self.steps: list[Step] = []
        self._last = shown
        self._established: set[tuple[str, Term]] = set()

    def say(self, reason: str, statement: Term | None, **more: Any) -> None:
        shown = latex(on_the_board(statement)) if statement and statement is not self._last else ""
        self.steps.append(Step(reason, shown, **more))
        self._last = statement or self._last

    def derive(self, plan: Plan) -> None:
        reduction, conclusion = plan.reduction, plan.goal.conclusion
        reason = _filled(reduction.reason, reduction.terms)
        if reduction.forward:
            self._forwards(plan, reason)
            self._end(conclusion)
            return
        if not (plan.parts or reduction.lines):
            self._close(plan, reason)
            return
        labels = reduction.labels or ("",) * len(plan.parts)
        labelled = list(zip(plan.parts, labels, strict=True))
        for part, label in labelled:
            if label is None and not _is_routine(part):
                if part.reduction.shown not in conjuncts(part.goal.conclusion):  # or it says so
                    self.say("The next step needs:", part.goal.conclusion)
                self.derive(part)
        main = [(part, label) for part, label in labelled if label is not None]
        target = main[0][0].goal.conclusion if len(main) == 1 and not main[0][1] else conclusion
        if reduction.shown is not None:
            if (reason, reduction.shown) not in self._established:
                self._fold(reason)
                self.say(reason, reduction.shown)
            self._established.add((reason, reduction.shown))
        elif reason and not reduction.quiet and target is not conclusion:
            self.say(f"{reason} It remains to show:", target)
        elif reason:
            self.say(
                reason, None, kind="routine" if reduction.quiet and not reduction.terms else "step"
            )
        self.steps += reduction.lines
        for part, label in main:
            if label:
                self._last = None
                self.say(_filled(label, reduction.terms), part.goal.conclusion, kind="heading")
            self.derive(part)

    def _fold(self, reason: str) -> None:
        """A lemma is cited again after a substitution, and the last instance is the one to read."""
        for position in range(len(self.steps) - 1, -1, -1) if reason.startswith("By “") else ():
            if self.steps[position].kind == "heading":
                return
            if self.steps[position].reason == reason:
                self.steps[position] = replace(self.steps[position], kind="routine")

    def _forwards(self, plan: Plan, reason: str) -> None:
        conclusion = plan.goal.conclusion
        if ("", conclusion) in self._established:
            return
        for part in plan.parts:
            if part.reduction.forward:
                self._forwards(part, _filled(part.reduction.reason, part.reduction.terms))
            elif not _is_routine(part):
                self.say("We need:", part.goal.conclusion)
                self.derive(part)
        if reason:
            self._established.add(("", conclusion))
            self._last = None
            self.say(
                reason, conclusion, kind="routine" if is_about_existence(conclusion) else "step"
            )

    def _end(self, conclusion: Term) -> None:
        """A chain of steps that goes forwards must arrive at the statement that was wanted."""
        if self._last is not None and unnamed(self._last) is not unnamed(conclusion):
            self.say("Expanded, and as means are linear, this gives:", conclusion)

    def _close(self, plan: Plan, reason: str) -> None:
        conclusion, reduction = plan.goal.conclusion, plan.reduction
        if reduction.argument is None:
            self.say(reason, reduction.shown or conclusion)
            return
        step = reduction.argument()
        self.say(step.reason, conclusion, details=step.details)
