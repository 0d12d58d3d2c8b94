"""A checked point as the evidence that a reader gets: a counterexample or a closest approach."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from math import log10

import numpy as np
from flint import arb

from theorycheck.evaluate import Meter, OutOfReach, Rigorous, Undecided, Undefined
from theorycheck.evaluate.algebraic import ball
from theorycheck.evidence import Approach, Witness
from theorycheck.language.latex import latex
from theorycheck.language.terms import Op, Term, unnamed
from theorycheck.refute.confirm import Checked, Status
from theorycheck.refute.findings import Findings, Sighting
from theorycheck.refute.margins import margin_of
from theorycheck.refute.points import entries, is_rational, point_text, side_texts
from theorycheck.refute.problem import CONNECTIVES, atoms, has_quantifier, typed_sides
from theorycheck.refute.shrink import roundings
from theorycheck.refute.simplicity import total_cost
from theorycheck.refute.snippet import snippet
from theorycheck.refute.space import Exact, exact, moved


def failing_part(conclusion: Term, evaluator: Rigorous) -> Term:
    """The smallest part of a false statement that is false on its own account."""
    if conclusion.op is Op.IMPLIES:
        return failing_part(conclusion.args[1], evaluator)
    if conclusion.op is Op.AND:
        false = next(part for part in conclusion.args if evaluator.value(unnamed(part)) is False)
        return failing_part(false, evaluator)
    return conclusion


def witness_of(found: Checked) -> Witness:
    problem, evaluator, point = found.space.problem, found.evaluator, point_text(found)
    assert found.status is Status.FAILS and evaluator is not None and point is not None
    evaluator.meter = Meter()
    part = failing_part(problem.shown.conclusion, evaluator)
    atom = atoms(unnamed(part))[0]

    def has_value(term: Term) -> bool:
        with suppress(Undefined, Undecided):
            return evaluator.value(term) is not None
        return False

    reached = [a for each in (*problem.hypotheses, problem.conclusion) for a in atoms(each)]
    sides = [side for each in reached if not has_quantifier(each) for side in each.args]
    values = [evaluator.value(term) for term in (*sides, *problem.variables) if has_value(term)]
    is_exact = not any(isinstance(entry, arb) for value in values for entry in entries(value))
    is_plain = all(map(is_rational, values)) and not evaluator.algebraic
    digits = None if is_plain else _digits(evaluator, atom)
    return Witness(
        point,
        "exact" if is_exact else "ball",
        latex(part),
        _sides(atom, evaluator),
        snippet(problem, point, atom, digits, has_value),
    )


def _digits(evaluator: Rigorous, atom: Term) -> int:
    """Enough for the snippet to tell the sides from each other, however small their difference."""
    digits = max(40.0, evaluator.bits * log10(2))
    for comparison in margin_of(atom).comparisons:
        with suppress(Undecided):
            if (gap := abs(ball(evaluator.value(comparison.gap)))) > 0:
                digits = max(digits, 20 - float(gap.log()) * log10(np.e))
    return int(min(digits, 20_000))


def _sides(atom: Term, evaluator: Rigorous) -> list[str]:
    with evaluator.context():
        return side_texts([evaluator.at(side) for side in typed_sides(atom)])


def approach_of(findings: Findings) -> Approach | None:
    """The closest point that float64 saw and whose hypotheses hold rigorously, rounded."""
    for sighting in findings.closest[:4]:
        for point in _rounded(sighting)[:3]:
            checked = findings.rigorous(sighting.screen.space, point)
            is_valid = checked.status in (Status.HOLDS, Status.TIED)
            if is_valid and (text := point_text(checked)) is not None:
                assert checked.evaluator is not None
                checked.evaluator.meter = Meter()
                with suppress(Undefined, Undecided):
                    atom = tightest_atom(sighting)
                    sides = _sides(atom, checked.evaluator)
                    return Approach(text, sides, _ratio(atom, checked.evaluator))
    return None


def _rounded(sighting: Sighting) -> list[Exact]:
    """Short forms of the point that come as close as it does, simplest first."""
    space, point = sighting.screen.space, exact(sighting.row)
    points = [moved(point, move) for move in islice(roundings(space, point), 12)]
    points = sorted(dict.fromkeys(points), key=total_cost)
    with suppress(OutOfReach):
        reading = sighting.screen.read(np.array(points, dtype=float).reshape(len(points), -1))
        as_close = reading.feasible & (reading.conclusion.high <= sighting.rank[0] + 1e-7)
        return [*(points[index] for index in np.flatnonzero(as_close)[:2]), point]
    return [point]


def tightest_atom(sighting: Sighting) -> Term:
    """The relation of the conclusion, premises aside, with the least room at this point."""
    conclusion = sighting.screen.space.problem.conclusion
    while conclusion.op is Op.IMPLIES:
        conclusion = conclusion.args[1]
    if conclusion.op not in CONNECTIVES:
        return conclusion
    floats = sighting.screen.read(sighting.row[None], rough=True).floats
    rooms = {}
    for each in margin_of(conclusion).comparisons:
        with floats.context():
            room = np.ravel(np.abs(floats.at(each.gap) / floats.at(each.scale)))[0]
        rooms[each.atom] = 2 if each.flat else np.nan_to_num(room, nan=3)
    return min(rooms, key=rooms.__getitem__, default=atoms(conclusion)[0])


def _ratio(atom: Term, evaluator: Rigorous) -> float | None:
    if atom.op not in (Op.LE, Op.LT):
        return None
    with evaluator.context():
        small, large = (ball(evaluator.at(side)) for side in atom.args)
        return float(small / large) if small > 0 and large > 0 else None
