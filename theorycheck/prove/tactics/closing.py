"""Tactics that leave nothing to prove."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from theorycheck.kernel.arithmetic import is_identity
from theorycheck.kernel.constants import evaluates_true
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal import clauses
from theorycheck.language import evident
from theorycheck.language.terms import TRUE, Op
from theorycheck.library import Citation
from theorycheck.prove.arithmetic import Attempt, Strength
from theorycheck.prove.explain.expansions import expansion
from theorycheck.prove.facts import sums
from theorycheck.prove.facts.spectra import called_for
from theorycheck.prove.goals import Reduction
from theorycheck.prove.linear_algebra.sight import calls_for_theorems
from theorycheck.prove.script import (
    Script,
)
from theorycheck.prove.search import Search

_SOLVED = "By real arithmetic (z3)."
_ROUNDS_WITH_THEOREMS = 24


def assumption(goal: Goal, search: Search) -> Iterator[Reduction]:
    if goal.conclusion in goal.hypotheses:
        yield Reduction("This has been assumed or shown above.")


def evaluation(goal: Goal, search: Search) -> Iterator[Reduction]:
    if evaluates_true(goal.conclusion, search.budget):
        yield Reduction("By exact or ball arithmetic.")


def identity(goal: Goal, search: Search) -> Iterator[Reduction]:
    conclusion, algebra = goal.conclusion, search.algebra(goal)
    if is_identity(algebra, conclusion):
        used = "" if not algebra.words.rewriter.rules else ", using the known matrix equations"
        reason = f"Both sides expand to the same expression{used}."
        yield Reduction(reason, argument=partial(expansion, search.context(goal), goal, reason))
    elif conclusion.op is Op.PROPERTY and algebra.clause(conclusion) == clauses.TRUE:
        yield Reduction("This follows from the form of the matrix and the hypotheses.")


def immediate(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Arithmetic with the hypotheses and the meaning of each atom, and no further facts."""
    conclusion = goal.conclusion
    if evident.is_true(conclusion):
        yield Reduction("The signs of the terms show this.")
    elif search.algebra(goal).clause(conclusion) == clauses.TRUE:
        reason = "After expanding and cancelling, the signs of the terms show this."
        yield Reduction(reason, argument=partial(expansion, search.context(goal), goal, reason))
    elif search.knows(goal, conclusion):
        attempt = Attempt(search.context(goal), conclusion, Strength(0, 1, 5_000, 0))
        yield Reduction(_SOLVED, argument=attempt.argument)


def eager_arithmetic(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A later round differs only in the solver's strength, so there the solver comes first."""
    if search.strength.eager:
        yield from _solved(goal, search)


def arithmetic(goal: Goal, search: Search) -> Iterator[Reduction]:
    if not search.strength.eager:
        yield from _solved(goal, search)


def with_theorems(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A goal that theorems of linear algebra are about comes to the solver before any basis."""
    if not search.strength.eager and calls_for_theorems(goal):
        longer = replace(search.strength, rounds=_ROUNDS_WITH_THEOREMS, setbacks=1)
        # Other facts often only bury the solver, so those theorems are first tried alone.
        for strength in (replace(longer, tiers=1, sources=((called_for,),)), longer):
            with search.budget.share(0.5):
                found = list(_solved(goal, search, strength))
            yield from found


def by_one_term(goal: Goal, search: Search) -> Iterator[Reduction]:
    """That a sum is at least one of its terms is seen long before a comparison of all of them."""
    yield from _solved(goal, search, Strength(1, 3, 5_000, 0, sources=((sums.terms,),)))


def _solved(goal: Goal, search: Search, strength: Strength | None = None) -> Iterator[Reduction]:
    attempt = Attempt(search.context(goal), goal.conclusion, strength or search.strength)
    if attempt.succeeds():
        yield Reduction(_SOLVED, argument=attempt.argument, justify=partial(_cited, attempt))


def _cited(attempt: Attempt, script: Script) -> None:
    """z3 may have been lucky with idle facts, so each theorem is also left out in turn."""
    needed = attempt.needed
    hints = (TRUE, *filter(script.goal.can_name, (p.statement for p in needed if not p.citations)))

    def citations(without: str | None) -> tuple[Citation, ...]:
        kept = (premise for premise in needed if premise.name != without)
        return tuple(dict.fromkeys(each for premise in kept for each in premise.citations))

    names = dict.fromkeys(premise.name for premise in needed if premise.citations)
    if not any(script.tries("arithmetic", citations(name), hints) for name in (None, *names)):
        script.obvious(*citations(None), hints=hints)
