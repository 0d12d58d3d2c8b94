"""The tactics, in the order in which they are tried.

A tactic takes a goal and the search, and yields `Reduction`s: ways in which the goal follows from
other goals. To add one, write that function in a file here and give it a line below.
"""

from theorycheck.prove.search import Tactic
from theorycheck.prove.tactics import (
    cases,
    closing,
    coordinates,
    derivative,
    entries,
    equations,
    extremes,
    induction,
    intervals,
    iterates,
    lemmas,
    logic,
    matrices,
    polynomials,
    quantifiers,
    sides,
    termwise,
)

TACTICS = (
    Tactic(closing.assumption),
    Tactic(logic.connectives),
    Tactic(quantifiers.introduce),
    Tactic(closing.evaluation),
    Tactic(closing.identity),
    Tactic(closing.immediate),
    Tactic(lemmas.apply, uses=8),
    Tactic(equations.eliminate),
    Tactic(extremes.convex),
    Tactic(quantifiers.instantiate, uses=5),
    Tactic(sides.cancel, uses=2),
    Tactic(extremes.unfold, uses=1, telling=True, costly=True),
    Tactic(iterates.closed_form, uses=2, telling=True),
    Tactic(entries.expand, uses=1),
    Tactic(coordinates.eigenbasis, uses=1, telling=True),
    Tactic(termwise.compare, uses=3, telling=True),
    Tactic(matrices.properties, uses=3, telling=True),
    Tactic(quantifiers.witness, uses=2),
    Tactic(sides.contraction, uses=1),
    Tactic(sides.divide),
    Tactic(closing.arithmetic),
    Tactic(coordinates.standard_basis, uses=1),
    Tactic(termwise.signs, uses=1),
    Tactic(matrices.attained, uses=1),
    Tactic(matrices.whiten, uses=1),
    Tactic(polynomials.discriminant, uses=4),
    Tactic(polynomials.means, uses=1),
    Tactic(iterates.shift, uses=1),
    Tactic(induction.induct, uses=1, telling=True),
    Tactic(iterates.invariants, uses=1),
    Tactic(sides.transform, uses=1),
    Tactic(logic.alternatives, uses=2),
    Tactic(derivative.monotone, uses=4),
    Tactic(cases.split, uses=3),
    Tactic(intervals.bisect, uses=1),
)
