"""The smallest changes that mend a refuted claim. Each is checked like any other claim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from theorycheck.audit.repairs.edits import Edit, edits
from theorycheck.audit.repairs.premises import premises
from theorycheck.audit.repairs.sieve import Sieve
from theorycheck.audit.trial import verdict_on
from theorycheck.decide import Stage, decide_in_part
from theorycheck.evidence import Effort
from theorycheck.language.claim import Claim
from theorycheck.language.crashes import contained
from theorycheck.language.printing.latex import latex
from theorycheck.language.printing.typeset import typeset_statement
from theorycheck.language.terms import Op
from theorycheck.results import Repair
from theorycheck.verdicts import Inconclusive, Proved, Refuted, Supported, Verdict

__all__ = ["repairs"]

MOST = 3
# Work is counted in brief attacks, with which every check begins.
_ALLOWANCE, _A_PROOF, _A_LONG_PROOF = 36, 3, 9
_SMALL, _DEAREST = 25, 2.5  # prices rise with a statement's subterms, up to this factor
_FOR_MORE = 0.3  # the share that is left, at most, once there is a repair
_OF_A_CONTROL = 0.4  # a claim that is false on purpose gets this share of the work


def repairs(
    claim: Claim,
    verdict: Refuted,
    seed: int,
    effort: Effort,
    report_progress: Callable[[], None] = lambda: None,
) -> list[Repair]:
    """The likeliest first: a small edit that leaves little room between the sides."""
    share = _OF_A_CONTROL if claim.expect and claim.corrected_by is None else 1
    sieve = Sieve(claim.statement, verdict.witness, seed)
    listed = (*edits(claim.statement, verdict.witness), *premises(claim.statement))
    search = _Search(claim, seed, effort, sieve, report_progress)
    proved, unproved = search.by_proofs(sieve.sifted(sorted(listed, key=Edit.rank), share), share)
    searches = 2 - bool(proved) - (share < 1)
    supported = search.by_attacks(unproved[:searches])
    return [
        Repair(
            edit.change,
            typeset_statement(edit.statement).text,
            latex(edit.statement.conclusion),
            "proved" if edit in proved else "supported",
        )
        for edit in (*supported, *proved)[:MOST]
    ]


@dataclass(frozen=True)
class _Search:
    claim: Claim
    seed: int
    effort: Effort
    sieve: Sieve
    report_progress: Callable[[], None]

    def by_proofs(self, waiting: list[Edit], share: float) -> tuple[list[Edit], list[Edit]]:
        """Those that are proved; and the open ones that are likelier than all of these."""
        statement = self.claim.statement
        price = min(max(1, len(statement.subterms) / _SMALL), _DEAREST)
        is_long = statement.has_function_class or statement.has_random_variables
        proof = _A_LONG_PROOF if is_long else _A_PROOF * price
        left, proved, unproved = _ALLOWANCE * share, list[Edit](), list[Edit]()
        while left > 0 and len(proved) < MOST and (waiting := self.sieve.best_first(waiting)):
            edit, *waiting = waiting
            outcome = self._checked(edit, "proof")
            left -= price + (0 if isinstance(outcome, Refuted) else proof)
            if isinstance(outcome, Proved):
                proved.append(edit)
                waiting = list(_others(edit, waiting, self.sieve))
                left = min(left, _FOR_MORE * _ALLOWANCE * share)
            elif isinstance(outcome, Inconclusive) and not proved:
                unproved.append(edit)
        return proved, unproved

    def by_attacks(self, edits: list[Edit]) -> list[Edit]:
        """The first that is supported. That takes a whole search, and says least."""
        statement = self.claim.statement
        if statement.conclusion.op is Op.NE:  # it would fail only on a thin set
            return []
        for position, edit in enumerate(edits):
            # A larger number may only move the failure out of reach: to more outcomes than a law
            # is given, or to where that of the edit before was hard to find.
            may_hide = edit.is_numeric and (position or statement.has_random_variables)
            is_open = not may_hide and self.sieve.survives(edit)
            if is_open and isinstance(self._checked(edit, "search"), Supported):
                return [edit]
        return []

    def _checked(self, edit: Edit, stage: Stage) -> Verdict:
        def without_hints(variant: Claim) -> Verdict:
            variant.via = ()
            return decide_in_part(variant, self.seed, self.effort, stage)

        self.report_progress()
        outcome: Verdict = Inconclusive("Its check crashed.", "Leave it out.")
        with contained("Checking a repair"):
            outcome = verdict_on(edit.statement, self.claim, without_hints)
        if isinstance(outcome, Refuted):
            self.sieve.reject(edit, outcome.witness)
        return outcome


def _others(offered: Edit, waiting: list[Edit], sieve: Sieve) -> Iterator[Edit]:
    """Not the same thing changed further, nor what only says less than the repair that we have."""
    for edit in waiting:
        is_detour = offered.statement.conclusion.op is Op.EQ and _edits_the_left(edit, offered)
        if (
            edit.subject != offered.subject
            and not is_detour
            and not sieve.says_no_more(edit, offered)
        ):
            yield edit


def _edits_the_left(edit: Edit, offered: Edit) -> bool:
    """Although the right side has been mended. That would only repeat the slip on the left."""
    old, mended, new = (
        x.conclusion.args[:1] for x in (edit.original, offered.statement, edit.statement)
    )
    return not offered.added and old == mended != new
