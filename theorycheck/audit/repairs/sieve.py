"""A float64 look at hundreds of edits, so that only the few which may be true are checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

import numpy as np

from theorycheck.audit.repairs.edits import Edit
from theorycheck.audit.repairs.slips import Context
from theorycheck.evaluate import Floats, Meter, OutOfReach, Undefined
from theorycheck.evidence import Packed, Witness
from theorycheck.language.build import conjuncts
from theorycheck.language.crashes import contained
from theorycheck.language.errors import ClaimError
from theorycheck.language.logic import has_quantifier
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ZERO, Op, Term, substitute
from theorycheck.refute.judge.approximations import affordable_points
from theorycheck.refute.judge.margins import margin_of
from theorycheck.refute.judge.screen import IDLE, Jittered, MarginReader, Margins, unknown_value
from theorycheck.refute.points.sampling import MODERATE, SIMPLE, Sampler
from theorycheck.refute.points.sizes import candidate_sizes, schedule
from theorycheck.refute.points.space import Space
from theorycheck.refute.problem import Problem
from theorycheck.refute.search.plans import general_plans
from theorycheck.verify.errors import UncheckedError, WrongError
from theorycheck.verify.numbers import Reader
from theorycheck.verify.witnesses import with_formulas

_POINTS, _STEPS, _WORK = 48, 10, 1e6  # of a batch
# Work, in subterms of the statements that are looked at. Putting in formulas costs more.
_ALL, _TO_REALISE, _MOST_SAMPLED = 140_000, 3, 1000
_MISSES = 0.05  # the share of points at which a true statement may overflow, or round to a tie
_ROOM, _NARROWING = 0.7, 0.4  # what it costs to leave all the room, or to exclude all the points
_OF_ITS_SUBJECT, _OF_ITS_SORT = 0.1, 0.15  # for each like edit that passed the sieve and was false
_ROUNDING = 1e-9
_UNSEEN = (ClaimError, KeyError, OutOfReach, UncheckedError, Undefined, WrongError)


class _Look(NamedTuple):
    """One entry for each point."""

    applies: np.ndarray  # the hypotheses hold
    inside: np.ndarray  # the added ones hold with some room, or have none to give
    fails: np.ndarray
    misses: np.ndarray  # it is undefined, or a strict relation is a tie
    room: np.ndarray  # between 0 and 1
    sides: np.ndarray  # their size, if it is an equation
    stays: np.ndarray  # the added hypotheses certainly hold


class _Batch:
    """Points that meet a statement's hypotheses, with formulas in the place of its unknowns."""

    def __init__(self, realisation: Packed, values: dict[Term, Any], count: int) -> None:
        self.realisation, self.count = realisation, count
        options: dict[str, Any] = {"meter": Meter(_WORK), "foreign": unknown_value}
        clean = Floats(values, **options)
        clean.batch_axes = 1
        self._reader = MarginReader(clean, Jittered(values, count, **options), np.zeros(count))
        self._margins: dict[tuple[Term, bool], Margins] = {}

    def look(self, problem: Problem, original: Problem) -> _Look:
        applies, inside, stays = (np.ones(self.count, bool) for _ in range(3))
        for each in (*(signs := problem.domain), *problem.typed.hypotheses):
            gap, is_new = self._of(each, assumed=False).guide, each not in original.typed.hypotheses
            applies &= (self._of(each, assumed=True).high >= 0) & ~(gap < -_ROUNDING)
            if is_new and each not in signs:
                stays &= (gap > _ROUNDING) & (gap < IDLE) & (not has_quantifier(each))
            if margin_of(each).is_strict or (is_new and each.op is Op.LE and each not in signs):
                inside &= gap > _ROUNDING
        plain, strict = (self._of(problem.typed.conclusion, assumed) for assumed in (False, True))
        guides = (self._of(part, False).guide for part in conjuncts(problem.typed.conclusion))
        room = np.mean([np.where(x >= IDLE, 0, np.nan_to_num(x)).clip(0, 1) for x in guides], 0)
        sides = np.zeros(self.count)
        for part in margin_of(problem.typed.conclusion).comparisons:
            sides = sides + (
                np.nan_to_num(self._reader.clean.value(part.scale)) if part.flat else 0
            )
        fails = applies & (plain.high < 0)
        return _Look(applies, applies & inside, fails, strict.high < 0, room, sides, stays)

    def _of(self, statement: Term, assumed: bool) -> Margins:
        if (statement, assumed) not in self._margins:
            with self._reader.clean.context():
                found = self._reader.margins(margin_of(statement), assumed, False)
            self._margins[statement, assumed] = found
        return self._margins[statement, assumed]


class Sieve:
    def __init__(self, statement: Statement, witness: Witness, seed: int) -> None:
        self._statement, self._rng = statement, np.random.default_rng(seed)
        self._batches: list[tuple[_Batch, _Look]] = []
        self._problems: dict[tuple[Statement, Packed], Problem] = {}
        self._looks: dict[Edit, list[_Look | None]] = {}
        self._refuted: list[Edit] = []
        self._work = 0
        self._may_tie = Context(statement).is_strict
        self._add(statement, witness)

    def reject(self, edit: Edit, witness: Witness) -> None:
        self._refuted.append(edit)
        self._add(edit.statement, witness)

    def _add(self, refuted: Statement, witness: Witness) -> None:
        """A counterexample, and if its formulas are new, other points for those."""
        is_new = all(batch.realisation != witness.realisation for batch, _ in self._batches)
        with suppress(*_UNSEEN):
            problem, reader = self._problem(refuted, witness.realisation), Reader()
            if self._batches and len(problem.subterms) > _MOST_SAMPLED:
                return
            given = {v: reader.read(witness.point[v.data.name]) for v in problem.variables}
            self._keep(_Batch(witness.realisation, _as_floats(given), 1))
        with suppress(*_UNSEEN):
            for batch in self._samples(witness.realisation) if is_new else ():
                self._keep(batch)

    def _keep(self, batch: _Batch) -> None:
        original = self._problem(self._statement, batch.realisation)
        self._batches.append((batch, batch.look(original, original)))

    def _samples(self, realisation: Packed) -> Iterator[_Batch]:
        problem = self._problem(self._statement, realisation)
        if len(problem.subterms) > _MOST_SAMPLED:
            return
        plans, sizes = general_plans(problem, self._rng, 2), candidate_sizes(problem, self._rng)
        for number, each in enumerate(schedule(sizes, 4, 0, self._rng)[-2:] * (1 + (not sizes[0]))):
            space = Space(problem, plans[number % len(plans)].construction, each)
            sampler = Sampler(space, self._rng, _STEPS)
            count = min(_POINTS, affordable_points(problem) // 8 + 1) if space.width else 0
            if count:
                rows = np.vstack([sampler.draw(count, style) for style in (SIMPLE, MODERATE)])
                floats = Floats(space.values(rows), meter=Meter(_WORK), foreign=unknown_value)
                floats.batch_axes = 1
                space.construction.complete(floats)
                yield _Batch(
                    realisation, {v: floats.value(v) for v in problem.variables}, len(rows)
                )

    def _problem(self, statement: Statement, realisation: Packed) -> Problem:
        if (statement, realisation) not in self._problems:
            found = Problem.of(with_formulas(statement, realisation).statement)
            self._problems[statement, realisation] = found
            self._work += len(found.subterms) * (_TO_REALISE if realisation else 1)
        return self._problems[statement, realisation]

    def sifted(self, edits: Sequence[Edit], share: float) -> list[Edit]:
        """Those that hold wherever they could be evaluated, as far as the work reaches."""
        return list(filter(self.survives, takewhile(lambda _: self._work < _ALL * share, edits)))

    def best_first(self, edits: Sequence[Edit]) -> list[Edit]:
        """The first has also been tried at the counterexamples to other edits."""
        ranked = sorted(edits, key=lambda edit: self._unlikeliness(edit) + self._suspicion(edit))
        return list(dropwhile(lambda edit: not self.survives(edit), ranked))

    def _suspicion(self, edit: Edit) -> float:
        """The sieve is blind to some faults. Without this, their edits would take every check."""
        return sum(
            _OF_ITS_SUBJECT * (edit.subject == other.subject)
            + _OF_ITS_SORT * (bool(edit.added) == bool(other.added))
            + _OF_ITS_SORT * (edit.is_numeric and other.is_numeric)
            for other in self._refuted
        )

    def survives(self, edit: Edit) -> bool:
        looks = self._looks.setdefault(edit, [])
        for batch, before in self._batches[len(looks) :]:
            looks.append(None)
            if self._work > 2 * _ALL:
                continue
            with contained("Looking at a repair"), suppress(*_UNSEEN):
                both = (self._problem(s, batch.realisation) for s in (_solved(edit), edit.original))
                looks[-1] = look = batch.look(*both)
                if len(looks) == batch.count == 1 and edit.added and look.stays.all():
                    return False  # so does the counterexample, even if float64 can't see that
                is_known = before.fails | ~before.misses | (batch.count == 1 and self._may_tie)
                if look.fails.any() or (look.applies & look.misses & is_known).mean() > _MISSES:
                    return False
        return not _is_empty(edit, [look for look in looks if look])

    def _unlikeliness(self, edit: Edit) -> float:
        pairs = [(a, b) for a, (_, b) in zip(self._looks[edit], self._batches, strict=False) if a]
        if not pairs:
            is_narrower = edit.added or edit.wording  # then the formulas need no longer fit
            return edit.cost + _NARROWING + _ROOM * (not is_narrower)
        rooms = np.concatenate([now.room[now.applies & then.misses] for now, then in pairs])
        kept, total = (sum(pair[k].applies.sum() for pair in pairs) for k in (0, 1))
        room = float(np.median(rooms)) if len(rooms) else 0
        return float(edit.cost + _ROOM * room + _NARROWING * (1 - kept / max(total, 1)))

    def says_no_more(self, edit: Edit, other: Edit) -> bool:
        """Whether the other is of its sort, applies wherever it does, and leaves no more room."""
        looks = zip(self._looks[edit], self._looks[other], strict=False)
        pairs = [(a, b) for a, b in looks if a and b]
        if bool(edit.added) != bool(other.added) or sum(a.applies.sum() for a, _ in pairs) < 3:
            return False
        return all(
            (b.applies & (b.room <= a.room + _ROUNDING))[a.applies].all()
            and (not a.sides.any() or np.allclose(a.sides, b.sides))
            for a, b in pairs
        )


def _solved(edit: Edit) -> Statement:
    """No point meets an equation that was changed, so its symbol is replaced."""
    values = {h.args[0]: h.args[1] for h in edit.added if h.op is Op.EQ}
    values = {symbol: value for symbol, value in values.items() if symbol.op is Op.SYMBOL}
    *given, conclusion = (
        substitute(each, values) if values else each
        for each in (*edit.statement.hypotheses, edit.statement.conclusion)
    )
    return Statement(tuple(given), conclusion)


def _is_empty(edit: Edit, looks: list[_Look]) -> bool:
    """A new bound holds only at the edge of the others, or the sides' signs alone settle it."""
    bounds = (each for each in edit.added if each.op in (Op.LE, Op.LT))
    is_bound = any(side.op is not Op.RANK for each in bounds for side in each.args[:1])
    if is_bound and not any(look.inside.any() for look in looks):
        return True
    conclusion = edit.statement.conclusion
    sides = np.concatenate([[], *(look.sides[look.applies] for look in looks)])
    if conclusion.op is Op.EQ and len(sides) > 1 and not (sides.any() or edit.original.unknowns):
        return True
    rooms = np.concatenate([[], *(look.room[look.applies & (look.room > 0)] for look in looks)])
    is_order = conclusion.op in (Op.LE, Op.LT) and ZERO not in conclusion.args
    is_order &= not edit.is_numeric  # the points may be too few to show what a number does
    return is_order and len(rooms) > 0 and bool((rooms > 1 - _ROUNDING).all())


def _as_floats(values: dict[Term, Term]) -> dict[Term, Any]:
    return {variable: Floats({}).value(value) for variable, value in values.items()}
