"""Forgetting where a number came from, so that the tactics for scalars apply to it."""

from collections.abc import Iterator

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.powers import is_transcendental
from theorycheck.language import build
from theorycheck.language.terms import Term, substitute, walk
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script, cite
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.comparisons import against_zero

_MAX_NAMED = 3


def name_arguments(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A new symbol for each entry or inner product inside exp, log and the like."""
    if not is_comparison(goal.conclusion):
        return
    algebra = search.algebra(goal)
    value = gap(algebra, goal.conclusion)
    hard = [term for term in walk(*algebra.ring.atoms_of(value)) if is_transcendental(term)]
    atoms = [term for term in walk(*hard) if term in algebra.words.of_atom]
    if not 0 < len(atoms) <= _MAX_NAMED or any(term.bound for term in walk(*hard)):
        return
    changes: dict[Term, Term] = {}
    for atom in atoms:
        changes[atom] = goal.new_symbol("a b c d r s", avoid=changes.values())
    names = algebra.names
    typed = {names[atom]: symbol for atom, symbol in changes.items() if atom in names}
    plain = substitute(against_zero(algebra, goal.conclusion, value), changes | typed)
    scalar = (h for h in goal.hypotheses if not any(term.is_matrix for term in walk(h)))
    shown = build.all_of(*(build.eq(new, algebra.named(old)) for old, new in changes.items()))

    def justify(script: Script) -> None:
        script.learn(0, *changes.values())
        script.scaled(script.use(cite("special_case", script.goal.hypotheses[-1], *changes)))

    yield Reduction("Write {0}.", (Goal(tuple(scalar), plain),), (shown,), justify=justify)
