"""One candidate at one set of sizes, as a statement that the ordinary search can take."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from theorycheck.evaluate import Floats, OutOfReach, Undecided, Undefined
from theorycheck.language import build, evident, outcomes
from theorycheck.language.errors import ClaimError
from theorycheck.language.logic import atoms, premises
from theorycheck.language.minimisers import says_it_exists
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, Unknown, free_symbols, walk
from theorycheck.refute.constants.attack import with_premises
from theorycheck.refute.judge.margins import margin_of
from theorycheck.refute.laws.candidates import Candidate, model_of
from theorycheck.refute.laws.folding import FALSE, folded
from theorycheck.refute.laws.model import Drawn, Model, drawn, opened, pinned, translated
from theorycheck.refute.laws.sources import Source
from theorycheck.refute.laws.translating import Translator
from theorycheck.refute.laws.unrolling import UnsizedError, has_chance
from theorycheck.refute.problem import counted, parts, symmetry_of

_SMALL = (0, 1, 2, 3, 4, 6)
_MOST_PINS = 5
_IDENTITY_POINTS = 6
_NUDGE = build.number(Fraction(101, 100))


@dataclass(frozen=True, eq=False)
class Attempt:
    candidate: Candidate
    model: Model
    statement: Statement  # for the search, which need not see what holds by construction
    sources: dict[Unknown, Source]

    @property
    def described(self) -> str:
        is_named = not (self.model.tables or self.model.scaled)
        return "the named laws" if is_named else self.candidate.described


class Attempts:
    """Of an opened statement without constants. It remembers which symbols each candidate pins.

    If it `samples`, then what is claimed keeps its expectations.
    """

    def __init__(self, statement: Statement, part: int | None, *, samples: bool = False) -> None:
        self._statement, self._part, self._samples = statement, part, samples
        self._needed: dict[Candidate, frozenset[Term]] = {}
        self._seen: set[Model] = set()
        self._pinned: dict[tuple[tuple[Term, int], ...], Statement] = {}
        self._nearest: dict[
            tuple[frozenset[Term], tuple[int, int]], tuple[tuple[Term, int], ...]
        ] = {}
        self.work = 0.0

    def make(self, candidate: Candidate, target: tuple[int, int]) -> Attempt | None:
        """None if it has been made before, or can't be."""
        while True:
            needed = self._needed.setdefault(candidate, frozenset())
            try:
                if (needed, target) not in self._nearest:
                    self._nearest[needed, target] = self._pins(needed, target)
                return self._at(candidate, self._nearest[needed, target])
            except UnsizedError as unsized:
                more = {
                    s for s in unsized.symbols if s in self._statement.variables and s.is_scalar
                }
                if more <= needed or len(more | needed) > _MOST_PINS:
                    return None
                self._needed[candidate] = needed | more
            except (OutOfReach, ClaimError):  # the second, if terms grow too deep
                return None

    def _at(self, candidate: Candidate, pins: tuple[tuple[Term, int], ...]) -> Attempt | None:
        bare = Model(pins, self._part, is_eased=True)
        if pins not in self._pinned:
            self._pinned[pins] = pinned(self._statement, bare)
        statement = self._pinned[pins]
        self.work += 5 * len(statement.subterms)
        if (model := model_of(candidate, statement, bare)) in self._seen:
            return None
        made = drawn(statement, model)
        try:
            plain = _for_sampling(made) if self._samples else translated(made)[0]
        except OutOfReach:
            self._seen.add(model)
            self.work += 100 * len(statement.subterms)
            raise
        self._seen.add(model)
        self.work += 100 * len(plain.subterms)
        eased = for_the_search(plain)
        return None if FALSE in eased.hypotheses else Attempt(candidate, model, eased, made.sources)

    def _pins(
        self, needed: frozenset[Term], target: tuple[int, int]
    ) -> tuple[tuple[Term, int], ...]:
        statement, symbols = self._statement, free_symbols(*needed)
        indices = {
            call.args[1]
            for call in statement.subterms
            if outcomes.is_variable(call) and call.args[1:]
        }
        # The noise of a stochastic gradient shows only after a step.
        later = any(map(outcomes.is_answer, statement.subterms))
        wanted = [
            (target[1] if each in statement.dimensions else target[0] + later)
            - (each in indices and not evident.is_positive(each))
            for each in symbols
        ]
        claimed = [] if self._part is None else premises(parts(statement)[self._part])
        return nearest(statement, claimed, dict(zip(symbols, wanted, strict=True)), _SMALL)


def nearest(
    statement: Statement, more: Sequence[Term], wanted: dict[Term, int], values: Sequence[int]
) -> tuple[tuple[Term, int], ...]:
    """Integers close to those wanted that meet the hypotheses on these symbols alone."""
    if not wanted:
        return ()
    given = (*statement.hypotheses, *more)
    rules = [counted(e) for e in given if e.free and e.free <= wanted.keys() and not has_chance(e)]
    rules = [each for each in rules if not any(term.is_matrix for term in walk(each))]
    numbers = filter(None, map(evident.literal, walk(*rules)))
    pool = sorted({*values, *(int(abs(n)) + k for n in numbers for k in (0, 1) if abs(n) < 1e4)})
    pool = sorted(pool, key=lambda value: min(abs(value - each) for each in wanted.values()))
    grid = np.array(list(product(pool[: int(2e4 ** (1 / len(wanted)))], repeat=len(wanted))))
    floats = Floats(dict(zip(wanted, grid.T, strict=True)), foreign=lambda *_: np.float64(1))
    floats.max_steps, allowed = 10, np.ones(len(grid), dtype=bool)
    for symbol, column in zip(wanted, grid.T, strict=True):
        is_size = symbol in statement.dimensions or symbol.data.sign in ("positive", "nonzero")
        allowed &= column >= is_size
    for rule in rules:
        allowed &= floats.value(rule) != 0
    if not allowed.any() or any(each.data.sign in ("negative", "nonpositive") for each in wanted):
        raise OutOfReach("no small sizes meet the hypotheses")
    distances = np.abs(np.log((grid[allowed] + 0.5) / (np.array([*wanted.values()]) + 0.5)))
    return tuple(zip(wanted, grid[allowed][distances.sum(axis=1).argmin()].tolist(), strict=True))


def assumed(made: Drawn) -> tuple[Term, ...]:
    """The hypotheses without chance. That a mean or a minimiser exists is left to the draws."""
    said = ((each, outcomes.consequent(each)) for each in made.statement.hypotheses)
    kept = (each for each, end in said if end.op is not Op.FINITE and not says_it_exists(end))
    return translated(made._replace(statement=Statement(tuple(kept), TRUE)))[0].hypotheses


def _for_sampling(made: Drawn) -> Statement:
    whole = with_premises(made.statement)
    claim = Translator(made.sources).as_means(whole.conclusion)
    return opened(Statement(assumed(made._replace(statement=whole)), claim))


def at_a_tie(statement: Statement) -> Statement | None:
    """With the last of the events in the conclusion only just occurring.

    A bound on a tail is worst there, and no descent leads to it.
    """
    events = filter(None, map(outcomes.event_of, walk(statement.conclusion)))
    relations = (atom for event in events for atom in atoms(event) if atom.op in (Op.LE, Op.LT))
    plain = [
        each
        for each in relations
        if each.free <= set(statement.variables) and all(a.free for a in each.args)
    ]
    if not plain:
        return None
    small, large = plain[-1].args
    tie = build.eq(build.mul(_NUDGE, small), large)
    return Statement((*statement.hypotheses, tie), statement.conclusion)


def for_the_search(statement: Statement) -> Statement:
    """With the premises assumed, and without the equations that hold at every point.

    A recipe would solve those for a symbol whose coefficient is 0.
    """
    given, conclusion = (whole := with_premises(statement)).hypotheses, whole.conclusion
    identities = _identities(statement, [each for each in given if each.op is Op.EQ])
    kept = [each for each in given if each not in identities]
    hints = (hint for each in kept for hint in _easier(each))
    return Statement(tuple(dict.fromkeys((*hints, *kept))), conclusion)


def _identities(statement: Statement, equations: list[Term]) -> set[Term]:
    rng, found = np.random.default_rng(0), set[Term]()
    floats = Floats(dict.fromkeys(statement.dimensions, 2), foreign=lambda *_: np.float64(np.nan))
    with suppress(Undecided, Undefined):
        for symbol in (
            each for each in free_symbols(*equations) if each not in statement.dimensions
        ):
            shape = _IDENTITY_POINTS, *map(floats.size, symbol.shape or ())
            values = (
                rng.integers(1, 5, shape) if symbol.data.integer else rng.uniform(0.2, 0.9, shape)
            )
            floats.bind(symbol, values * (1 if symbol.data.sign else rng.choice([1, 1, -1], shape)))
        for equation in (each for each in equations if each.args[0] not in statement.variables):
            if (np.abs(floats.value(margin_of(equation).comparisons[0].gap)) < 1e-12).all():
                found.add(equation)
    return found


def _easier(hypothesis: Term) -> Iterator[Term]:
    """Hypotheses that go with it, for which there are recipes."""
    if hypothesis.op is Op.PROPERTY and hypothesis.data == "symmetric":
        yield from symmetry_of(hypothesis.args[0])
    if hypothesis.op is Op.EQ and any(multiples := [_of_the_identity(x) for x in hypothesis.args]):
        pairs = zip(multiples, hypothesis.args, strict=True)
        yield folded(build.eq(*(each or build.entry(side, ZERO) for each, side in pairs)))


def _of_the_identity(matrix: Term) -> Term | None:
    """The multiple that it is."""
    if matrix.op is Op.SCALE and matrix.args[1].op is Op.IDENTITY:
        return matrix.args[0]
    return ONE if matrix.op is Op.IDENTITY else None
