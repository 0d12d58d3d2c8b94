"""From a claim to its verdict: which methods run, and what their answers add up to."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar, get_args
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from theorycheck.decide import attacks
from theorycheck.decide.lines import what_an_induction_needs
from theorycheck.evidence import Effort, Fault, OpenGoal, Point, Proof, Step, Witness
from theorycheck.language import build
from theorycheck.language.claim import Claim
from theorycheck.language.crashes import ADVICE, contained
from theorycheck.language.extremes import defined_throughout, tame_at_infinity
from theorycheck.language.function_classes import with_requirements
from theorycheck.language.limiting import has_limiting
from theorycheck.language.printing.latex import latex
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Op
from theorycheck.verdicts import (
    Contradicted,
    Error,
    Inconclusive,
    Proved,
    Refuted,
    Supported,
    Verdict,
)

if TYPE_CHECKING:
    from theorycheck.refute import Attack

Answer = TypeVar("Answer")
Stage: TypeAlias = Literal["proof", "search"]  # what follows the brief attack

_STOPPED = Inconclusive("The check was stopped early.", "Check the statement by itself.")

# A lemma is decided once, however many theorems rest on it.
_verdicts: WeakKeyDictionary[Claim, dict[tuple[int, Effort], Verdict]] = WeakKeyDictionary()


def decide(claim: Claim, seed: int, effort: Effort) -> Verdict:
    verdict = known(claim, seed, effort) or _Decision(claim, seed, effort).verdict()
    remember(claim, seed, effort, verdict)
    return verdict


def decide_in_part(claim: Claim, seed: int, effort: Effort, *stages: Stage) -> Verdict:
    """With the brief attack and these stages. Without the search, nothing is supported."""
    return _Decision(claim, seed, effort, stages).verdict()


def without_trials(claim: Claim, seed: int, effort: Effort) -> Proved | Refuted | None:
    """On a `lesssim` between formulas, or a `whp` or `lesssim` about random variables."""
    formal = claim.formal
    return _Decision(claim.restated(formal), seed, effort).on_an_order() if formal else None


def known(claim: Claim, seed: int, effort: Effort) -> Verdict | None:
    return _verdicts.get(claim, {}).get((seed, effort))


def remember(claim: Claim, seed: int, effort: Effort, verdict: Verdict) -> None:
    """Also for a verdict from another worker, or from an earlier run."""
    _verdicts.setdefault(claim, {})[seed, effort] = verdict


@dataclass(frozen=True)
class _Decision:
    """Each engine is imported where it is used: a claim pays only for those that it needs."""

    claim: Claim
    seed: int
    effort: Effort
    stages: Collection[Stage] = get_args(Stage)
    crashes: list[str] = field(default_factory=list)

    def verdict(self) -> Verdict:
        statement = self.claim.statement
        if not statement.is_random:
            return self._by_proof_and_attack()
        if verdict := without_trials(self.claim, self.seed, self.effort):
            return verdict
        if "search" not in self.stages:
            return _STOPPED
        from theorycheck.decide.trials import by_trials

        if not (self.claim.formal or any(term.op is Op.QUANTITY for term in statement.subterms)):
            proof = self._prove()
            if isinstance(proof, Proof) and (met := self._example()).example is not None:
                return Proved(proof, met.example, realisation=met.realisation)
        return by_trials(self.claim, seed=self.seed, effort=self.effort)

    def on_an_order(self) -> Proved | Refuted | None:
        from theorycheck.refute import orders

        statement = self.claim.statement
        if not statement.has_random_variables and (
            witness := self._contained("The search for a path", lambda: orders.witness(statement))
        ):
            return Refuted(witness)
        proof = self._prove()
        if isinstance(proof, Proof) and (met := self._example()).example is not None:
            return Proved(proof, met.example, realisation=met.realisation)
        return None

    def _by_proof_and_attack(self) -> Verdict:
        """A false claim is refuted, whatever its hints are. A true one must have true hints."""
        from theorycheck.refute import Attack

        first = self._attack(self.claim.statement, brief=True) or Attack()
        if first.witness:
            return Refuted(first.witness, plots=first.plots)
        seeks_proof = "proof" in self.stages and not (first.existence or first.undefined)
        proof = self._prove() if seeks_proof else None
        outcome = first.existence or proof
        is_settled = isinstance(outcome, Proof) and first.example is not None and not first.doubt
        is_enough = is_settled and self.effort != "thorough"
        if not (is_enough or isinstance(outcome, Proof) or "search" in self.stages):
            return _STOPPED
        full = first if is_enough else self._attack(self.claim.statement, brief=False)
        attack = full or first
        outcome = attack.existence or outcome
        met = first if attack.example is None else attack
        undefined = attack.undefined or first.undefined

        if isinstance(outcome, Proof) and (attack.witness or undefined):
            return self._disagreement(
                attack.witness.point if attack.witness else undefined and undefined[0]
            )
        if attack.witness:
            return Refuted(attack.witness, plots=attack.plots)
        if undefined:
            return self._undefined("The statement", *undefined)
        if not isinstance(proof, Proof) and (error := self._false_line()):
            return error
        if isinstance(outcome, Proof):
            met = self._example() if met.example is None and full is None else met
            if met.example is not None:
                notes = [Step(cause) for cause in dict.fromkeys(self.crashes)]
                outcome = replace(outcome, steps=[*outcome.steps, *notes])
                return Proved(
                    outcome, met.example, attack.search, met.realisation, plots=attack.plots
                )
        if full is None:  # the brief attack alone earns no support
            return self._crashed()
        if attack.growth:
            return Contradicted(attack.growth, plots=attack.plots)
        gap = outcome if isinstance(outcome, OpenGoal) else None
        if witness := self._by_closed_forms(full):
            return Refuted(witness)
        return self._inside_extremes(gap) or self._unproved(full, met.example, gap)

    def _by_closed_forms(self, attack: "Attack") -> Witness | None:
        statement = self.claim.statement
        if not (has_limiting(statement.conclusion) and (attack.doubt or not attack.search)):
            return None
        from theorycheck.decide.closed_forms import witness

        return self._contained(
            "The search for closed forms",
            lambda: witness(statement, seed=self.seed, effort=self.effort),
        )

    def _inside_extremes(self, gap: OpenGoal | None) -> Error | Inconclusive | None:
        """What a proof would have had to show of each maximum and minimum."""
        if (needed := defined_throughout(self.claim.statement)) is not None:
            if (attack := self._attack(needed, brief=False)) is None:
                return self._crashed()
            if witness := attack.witness:
                return self._undefined("The statement", witness.point, f"${witness.latex}$ fails")
        for doubt, statement in tame_at_infinity(self.claim.statement):
            if (attack := self._attack(statement, brief=True)) is None:
                return self._crashed()
            if attack.witness:
                reason = f"A maximum or minimum over an infinite range {doubt}."
                remedy = "State the claim for each point of the range, or for a finite range."
                return Inconclusive(reason, remedy, open_goal=gap)
        return None

    def _false_line(self) -> Error | None:
        """The first line of via= that fails or is undefined under the claim's hypotheses."""
        for line in self.claim.lines:
            if (statement := what_an_induction_needs(line)) is None:
                continue
            name = f"Line {line.number} of via="
            shown = f"${latex(statement.conclusion)}$"
            if (attack := self._attack(statement, brief=False)) is None:
                return self._crashed()
            if witness := attack.witness:
                fault = "is a potential that rises" if line.is_potential else "is false"
                sides = f", with sides {' and '.join(witness.sides)}" if witness.sides else ""
                return self._error(
                    f"{name} {fault}: {shown} fails{sides}.",
                    "Correct the line, or take it out. The claim itself was not refuted.",
                    witness.point,
                )
            if attack.undefined:
                return self._undefined(f"{name}, {shown},", *attack.undefined)
        return None

    def _example(self) -> "Attack":
        """A point that meets the hypotheses, from a search that leaves the conclusion alone."""
        from theorycheck.refute import Attack

        statement = with_requirements(self.claim.statement)
        mentions = build.all_of(*(build.eq(each, each) for each in statement.variables))
        return self._attack(Statement(statement.hypotheses, mentions), brief=True) or Attack()

    def _unproved(self, attack: "Attack", example: Point | None, gap: OpenGoal | None) -> Verdict:
        if attack.doubt and attack.remedy:
            reason, remedy = attack.doubt, attack.remedy
        elif example is None:
            which = f"the hypothesis ${latex(attack.unmet)}$" if attack.unmet else "the hypotheses"
            reason = f"No point was found that meets {which}."
            remedy = (
                "Check that the hypotheses don't contradict each other. If they don't, solve an "
                "equality for one of its symbols, or try --effort thorough."
            )
        elif attack.doubt:
            reason, remedy = (
                attack.doubt,
                "Try --effort thorough, give the prover a step with via=, or narrow the sizes.",
            )
        elif attack.search is None:
            reason = "The search found nothing that settles the statement, and that proves nothing."
            remedy = "State it with the witness written in, or try --effort thorough."
        else:
            return Supported(attack.search, open_goal=gap, plots=attack.plots)
        return Inconclusive(reason, remedy, open_goal=gap, plots=attack.plots)

    def _attack(self, statement: Statement, *, brief: bool) -> "Attack | None":
        return self._contained(
            "The search for a counterexample",
            lambda: attacks.attack(statement, seed=self.seed, effort=self.effort, brief=brief),
        )

    def _prove(self) -> Proof | OpenGoal:
        from theorycheck.prove import Lemma, prove

        claim = self.claim
        lemmas = [Lemma(lemma.title, lemma.formal or lemma.statement) for lemma in self._lemmas()]
        outcome = self._unproved_lemma() or self._contained(
            "The prover",
            lambda: prove(claim.statement, lemmas=lemmas, hints=claim.via, effort=self.effort),
        )
        return outcome or OpenGoal(
            latex(claim.statement.conclusion), f"{self.crashes[-1]} {ADVICE}"
        )

    def _contained(self, name: str, method: Callable[[], Answer]) -> Answer | None:
        """None if the method crashes."""
        with contained(name) as crash:
            return method()
        self.crashes.append(crash.cause)
        return None

    def _lemmas(self) -> list[Claim]:
        return [
            lemma
            for lemma in self.claim.using
            if self.claim.needs_its_lemmas
            or isinstance(decide(lemma, self.seed, self.effort), Proved)
        ]

    def _unproved_lemma(self) -> OpenGoal | None:
        for lemma in self._lemmas():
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
        return self._error(cause, ADVICE, point)

    def _crashed(self) -> Error:
        causes = " ".join(dict.fromkeys(self.crashes))
        return self._error(f"{causes} No other method settled the claim.", ADVICE, None)

    def _undefined(self, subject: str, point: Point, cause: str) -> Error:
        advice = "Add a hypothesis that excludes this point, or narrow a symbol's domain."
        if "index is out of range" in cause:
            advice = "Entries count from 0: sum over (i, 0, n - 1), and bound a free index."
        cause = f"{subject} is undefined at a point of its domain: {cause}"
        return self._error(cause, advice, point)

    def _error(self, cause: str, advice: str, point: Point | None) -> Error:
        return Error(Fault(self.claim.file, self.claim.line, cause, advice, point))
