"""From a claim to its verdict: which methods run, and what their answers add up to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from theorycheck.evidence import Effort, Fault, OpenGoal, Point, Proof
from theorycheck.language.claim import Claim
from theorycheck.language.printing.latex import latex
from theorycheck.verdicts import Error, Inconclusive, Proved, Refuted, Supported, Verdict

if TYPE_CHECKING:
    from theorycheck.refute import Attack

# A lemma is decided once, however many theorems rest on it.
_verdicts: WeakKeyDictionary[Claim, dict[tuple[int, Effort], Verdict]] = WeakKeyDictionary()


def decide(claim: Claim, seed: int, effort: Effort) -> Verdict:
    known = _verdicts.setdefault(claim, {})
    if (seed, effort) not in known:
        known[seed, effort] = _Decision(claim, seed, effort).verdict()
    return known[seed, effort]


def remember(claim: Claim, seed: int, effort: Effort, verdict: Verdict) -> None:
    """Take over a lemma's verdict from the worker that decided it."""
    _verdicts.setdefault(claim, {})[seed, effort] = verdict


@dataclass(frozen=True)
class _Decision:
    """Each engine is imported where it is used: a claim pays only for those that it needs."""

    claim: Claim
    seed: int
    effort: Effort

    def verdict(self) -> Verdict:
        if self.claim.statement.is_random:
            from theorycheck.estimate import estimate

            return estimate(self.claim, seed=self.seed, effort=self.effort)
        if self.claim.statement.has_function_class:
            return self._over_function_class()
        return self._deterministic()

    def _over_function_class(self) -> Verdict:
        from theorycheck import worstcase

        verdict = worstcase.decide(self.claim, seed=self.seed, effort=self.effort)
        if not isinstance(verdict, Proved) or (gap := self._unproved_lemma()) is None:
            return verdict
        if verdict.search is None:
            return Inconclusive(gap.reason, "Prove it, or take it out of using=.", open_goal=gap)
        return Supported(verdict.search, open_goal=gap, plots=verdict.plots)

    def _deterministic(self) -> Verdict:
        first = self._attack(brief=True)
        if first.witness:
            return Refuted(first.witness, plots=first.plots)
        outcome = first.existence or (None if first.undefined else self._prove())
        is_settled = isinstance(outcome, Proof) and first.example is not None and not first.doubt
        attack = first if is_settled and self.effort != "thorough" else self._attack(brief=False)
        outcome = attack.existence or outcome
        example = first.example if attack.example is None else attack.example
        undefined = attack.undefined or first.undefined

        if isinstance(outcome, Proof) and (attack.witness or undefined):
            return self._disagreement(
                attack.witness.point if attack.witness else undefined and undefined[0]
            )
        if attack.witness:
            return Refuted(attack.witness, plots=attack.plots)
        if undefined:
            point, cause = undefined
            advice = "Add a hypothesis that excludes this point, or narrow a symbol's domain."
            if "index is out of range" in cause:
                advice = "Entries count from 0: sum over (i, 0, n - 1), and bound a free index."
            return self._error(
                f"The statement is undefined at a point of its domain: {cause}", advice, point
            )
        if isinstance(outcome, Proof) and example is not None:
            return Proved(outcome, example, attack.search, plots=attack.plots)
        return self._unproved(attack, example, outcome if isinstance(outcome, OpenGoal) else None)

    def _unproved(self, attack: "Attack", example: Point | None, gap: OpenGoal | None) -> Verdict:
        if example is None:
            which = f"the hypothesis ${latex(attack.unmet)}$" if attack.unmet else "the hypotheses"
            reason = f"No point was found that meets {which}."
            remedy = (
                "Check that the hypotheses don't contradict each other. If they don't, solve an "
                "equality for one of its symbols, or try --effort thorough."
            )
        elif attack.doubt:
            reason, remedy = (
                attack.doubt,
                "Try --effort thorough, or give the prover a step with via=.",
            )
        elif attack.search is None:
            reason = "The search found nothing that settles the statement, and that proves nothing."
            remedy = "State it with the witness written in, or try --effort thorough."
        else:
            return Supported(attack.search, open_goal=gap, plots=attack.plots)
        return Inconclusive(reason, remedy, open_goal=gap, plots=attack.plots)

    def _attack(self, *, brief: bool) -> "Attack":
        from theorycheck.refute import attack

        return attack(self.claim.statement, seed=self.seed, effort=self.effort, brief=brief)

    def _prove(self) -> Proof | OpenGoal:
        from theorycheck.prove import Lemma, prove

        lemmas = [Lemma(lemma.title, lemma.statement) for lemma in self.claim.using]
        return self._unproved_lemma() or prove(
            self.claim.statement, lemmas=lemmas, hints=self.claim.via, effort=self.effort
        )

    def _unproved_lemma(self) -> OpenGoal | None:
        for lemma in self.claim.using:
            verdict = decide(lemma, self.seed, self.effort)
            if not isinstance(verdict, Proved):
                reason = (
                    f"It uses {lemma.name}, which is not proved (its verdict is {verdict.name})."
                )
                return OpenGoal(latex(lemma.statement.conclusion), reason)
        return None

    def _disagreement(self, point: Point | None) -> Error:
        cause = (
            "This is a fault of theorycheck: it found a proof, and also a point at which the "
            "statement fails or is undefined. Trust neither."
        )
        return self._error(cause, "Please report this claim to the maintainers.", point)

    def _error(self, cause: str, advice: str, point: Point | None) -> Error:
        return Error(Fault(self.claim.file, self.claim.line, cause, advice, point))
