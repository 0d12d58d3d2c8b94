"""A derivation as the numbered steps of a lecture."""

from collections.abc import Sequence

from theorycheck.evidence import Step
from theorycheck.language import build
from theorycheck.language.latex import latex
from theorycheck.language.terms import Op, Term
from theorycheck.prove.goals import Derivation

_ROUTINE = frozenset({"hypothesis", "range", "definition", "algebra"})
_MAX_CONDITIONS = 6


def write(defined: Sequence[Derivation], main: Derivation, shown: Term | None) -> list[Step]:
    """`shown` is the statement that the reader has just seen."""
    writer = _Writer(shown)
    routine = [each.goal.conclusion for each in defined if _is_routine(each)]
    plain = [condition for condition in routine if condition.op is not Op.FOR_ALL]
    if plain:
        listed = ", ".join(f"${latex(condition)}$" for condition in plain[:_MAX_CONDITIONS])
        more = " and the like" if len(plain) > _MAX_CONDITIONS or plain != routine else ""
        writer.steps.append(Step(f"The hypotheses give {listed}{more}, as the terms need."))
    for each in defined:
        if not _is_routine(each):
            writer.say("For the statement to be defined, we need:", each.goal.conclusion)
            writer.derive(each)
    if any(not _is_routine(each) for each in defined):
        writer.say("Now the statement itself:", main.goal.conclusion)
    writer.derive(main)
    return writer.steps


def _is_routine(derivation: Derivation) -> bool:
    """Whether one closing step does all the work."""
    reduction = derivation.reduction
    return not derivation.parts or (reduction.final and all(map(_is_routine, derivation.parts)))


class _Writer:
    def __init__(self, shown: Term | None) -> None:
        self.steps: list[Step] = []
        self._shown = shown

    def say(self, reason: str, statement: Term | None, handed: Sequence[str] = ()) -> None:
        repeated = statement is None or statement is self._shown
        self.steps.append(
            Step(reason, "" if repeated or not statement else latex(statement), list(handed))
        )
        self._shown = statement or self._shown

    def derive(self, derivation: Derivation) -> None:
        reduction, conclusion = derivation.reduction, derivation.goal.conclusion
        reason = reduction.reason
        for position, term in enumerate(reduction.terms):
            reason = reason.replace(f"{{{position}}}", f"${latex(term)}$")
        if not derivation.parts:
            self._close(derivation, reason)
            return
        labels = reduction.labels or ("",) * len(derivation.parts)
        main = [
            part for part, label in zip(derivation.parts, labels, strict=True) if label is not None
        ]
        for part, label in zip(derivation.parts, labels, strict=True):
            if label is None and not _is_routine(part):
                self.say("The next step needs:", part.goal.conclusion)
                self.derive(part)
        target = main[0].goal.conclusion if len(main) == 1 else conclusion
        if reason and not reduction.shown and not reduction.quiet and target is not conclusion:
            self.say(f"{reason} It remains to show:", target)
        elif reason:
            self.say(reason, reduction.shown)
        for part, label in zip(derivation.parts, labels, strict=True):
            if label:
                for position, term in enumerate(reduction.terms):
                    label = label.replace(f"{{{position}}}", f"${latex(term)}$")
                self._shown = None
                self.say(label, part.goal.conclusion)
            if label is not None:
                self.derive(part)

    def _close(self, derivation: Derivation, reason: str) -> None:
        conclusion, premises = derivation.goal.conclusion, derivation.reduction.premises
        if premises is None:
            self.say(reason, derivation.reduction.shown or conclusion)
            return
        needed = premises()
        names = dict.fromkeys(p.name for p in needed if p.name not in _ROUTINE)
        if names:
            reason = f"{reason} It uses: {'; '.join(names)}."
        handed = [latex(premise.statement) for premise in needed]
        self.say(reason, conclusion, [*dict.fromkeys(handed), latex(build.negation(conclusion))])
