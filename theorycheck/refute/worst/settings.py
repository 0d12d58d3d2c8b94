"""Values of the parameters that meet a problem's conditions, often on their boundary."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import TypeAlias

from flint import fmpq

from theorycheck.evaluate import Undecided, Undefined
from theorycheck.exact.forms import Form, Scalar
from theorycheck.exact.irrationals import enclosure
from theorycheck.exact.scaled import sign
from theorycheck.kernel.gram import Reader
from theorycheck.language import build
from theorycheck.language.terms import RELATIONS, ZERO, Op, Term, walk

Setting: TypeAlias = dict[Term, Scalar]
_HAIR = fmpq(1000, 999) ** 2
_SIGNS = {
    None: (1, 0, -1),
    "positive": (1,),
    "nonnegative": (1, 0),
    "negative": (-1,),
    "nonpositive": (0, -1),
    "nonzero": (1, -1),
}


@dataclass(frozen=True)
class Ladder:
    """The sizes that parameters are drawn from, and by which they leave a boundary."""

    reals: Sequence[Scalar]
    integers: Sequence[int]

    @staticmethod
    def of(reals: str, integers: Sequence[int]) -> Ladder:
        values = [fmpq(text) for text in reals.split()]
        return Ladder([*values, *(1 / value for value in values)], integers)


# Squares, so that a momentum such as sqrt(mu / L) stays rational.
WIDE = Ladder.of("1 4 9/4 100/81 25 100 10000 10000/9801", (1, 2, 3, 5, 10, 30))
TYPICAL = Ladder.of("1 4 9", (2, 3))


def draw(
    parameters: Sequence[Term],
    conditions: Sequence[Term],
    fixed: Mapping[Term, Scalar],
    random: Random,
    ladder: Ladder,
) -> Setting | None:
    """One attempt: random values, of which one is moved for each condition that fails."""
    free = [symbol for symbol in parameters if symbol not in fixed]
    setting = {symbol: random.choice(_choices(symbol, ladder)) for symbol in free} | dict(fixed)
    for attempt in range(3):
        for condition in conditions:
            movable = [symbol for symbol in free if symbol in condition.free]
            # Claims mostly break at the edge of their hypotheses.
            explore = attempt == 0 and random.random() < 0.4
            if movable and (explore or not meets(setting, [condition])):
                setting = _moved(setting, random.choice(movable), condition, random, ladder)
        if meets(setting, conditions):
            return setting
    return None


def boundaries(
    setting: Setting, symbols: Sequence[Term], conditions: Sequence[Term]
) -> Iterator[Setting]:
    """For each inequality, the setting with one symbol moved onto it, or to just inside it."""
    for condition in (c for c in conditions if c.op in (Op.LE, Op.LT)):
        for symbol in (s for s in symbols if s in condition.free):
            edges = _edges(setting, symbol, *condition.args)
            near = [
                value
                for e in edges
                for value in (e, e * _HAIR, e / _HAIR, e + _HAIR - 1, e + 1 - _HAIR)
            ]
            moved = (setting | {symbol: value} for value in near)
            if found := next((each for each in moved if meets(each, conditions)), None):
                yield found
                break


def landmarks(
    setting: Setting, symbols: Sequence[Term], terms: Sequence[Term]
) -> Iterator[tuple[Term, Scalar]]:
    """Values that no draw would hit: at and around the poles and kinks of the coefficients."""
    pairs: list[Sequence[Term]] = []
    for term in (each for each in walk(*terms) if each.free):
        if term.op is Op.DIV or (term.op is Op.APPLY and term.data in ("abs", "sqrt", "log")):
            pairs.append((term.args[-1], ZERO))
        elif term.op in (Op.MAX, Op.MIN):
            pairs += combinations(term.args, 2)
        elif term.op is Op.PIECEWISE:
            pairs += (test.args for test in walk(*term.args[1::2]) if test.op in RELATIONS)
    for left, right in dict.fromkeys(each for each in pairs if each[0].is_scalar):
        if (used := left.free | right.free) <= setting.keys():
            for symbol in (each for each in symbols if each in used):
                for edge in filter(None, _edges(setting, symbol, left, right)[:1]):
                    yield from ((symbol, edge * factor) for factor in (1, 4, fmpq(1, 4)))


def meets(setting: Setting, conditions: Sequence[Term]) -> bool:
    """Whether the values certainly lie in their domains and meet the conditions."""
    try:
        for symbol, value in setting.items():
            is_whole = isinstance(value, fmpq) and value.q == 1
            if sign(value) not in _SIGNS[symbol.data.sign] or symbol.data.integer > is_whole:
                return False
        return all(map(Reader(setting).holds, conditions))
    except (Undefined, Undecided):
        return False


def is_inside(setting: Setting, conditions: Sequence[Term]) -> bool:
    """Whether the values lie on no boundary."""
    strict = [build.lt(*condition.args) for condition in conditions if condition.op is Op.LE]
    return all(setting.values()) and meets(setting, strict)


def value_at(term: Term, setting: Setting) -> Scalar:
    if isinstance(value := Reader(setting).read(term), Form):
        raise Undecided("a term is no formula in the parameters")
    return value


def _choices(symbol: Term, ladder: Ladder) -> list[Scalar]:
    sizes = list(map(fmpq, ladder.integers)) if symbol.data.integer else list(ladder.reals)
    signs = _SIGNS[symbol.data.sign]
    return [each * size for each in signs for size in (sizes if each else sizes[:2])]


def _moved(
    setting: Setting, symbol: Term, condition: Term, random: Random, ladder: Ladder
) -> Setting:
    if condition.op is Op.OR:
        condition = random.choice(condition.args)
    if condition.op not in (Op.LE, Op.LT, Op.EQ):
        return setting | {symbol: random.choice(_choices(symbol, ladder))}
    factors = random.sample(ladder.reals, len(ladder.reals))
    if random.random() < 0.4:
        factors.insert(0, fmpq(1))
    candidates = []
    for edge in _edges(setting, symbol, *condition.args):
        if symbol.data.integer:
            shifts = random.sample(range(-2, 4), 6)
            if abs(enclosure(edge)) < 2**53:
                candidates += [fmpq(int(float(edge)) + shift) for shift in shifts]
        else:
            candidates += [edge * factor for factor in factors]
    others = _choices(symbol, ladder)
    for candidate in (*candidates, *random.sample(others, len(others))):
        if meets(moved := setting | {symbol: candidate}, [condition]):
            return moved
    return setting


def _edges(setting: Setting, symbol: Term, left: Term, right: Term) -> list[Scalar]:
    """Where the sides would be equal, if their gap were affine in the symbol or its inverse."""
    try:
        for side, other in ((left, right), (right, left)):
            if side is symbol and symbol not in other.free:
                return [value_at(other, setting)]
        first, second = (
            value_at(left, trial) - value_at(right, trial)
            for trial in (setting | {symbol: fmpq(1)}, setting | {symbol: fmpq(2)})
        )
        if not first - second:
            return []
        share = first / (first - second)
        return [1 + share, *([2 / (2 - share)] if 2 - share else [])]
    except (Undefined, Undecided):
        return []
