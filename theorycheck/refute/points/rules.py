"""Hypotheses on the entries, rows or columns of a matrix, and matrices made entry by entry."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from theorycheck.evaluate import Floats, Undecided, Undefined
from theorycheck.language import build
from theorycheck.language.build import add, apply, div, mul, sub, transpose
from theorycheck.language.definedness import within
from theorycheck.language.logic import has_quantifier, negated
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, Variable, substitute, walk
from theorycheck.refute.problem import premise_of, spans

# The position of an entry. No author's symbol has such a name.
ROW, COLUMN, _CODE = (
    Term(Op.SYMBOL, data=Variable(name, integer=True, tag=1)) for name in ("#i", "#j", "#k")
)
_PARTS = (Op.ENTRY, Op.ROW, Op.COLUMN)


@dataclass(frozen=True)
class Rule:
    """`body` holds for all values of the `indices` that meet what is `given`."""

    indices: tuple[Term, ...]
    given: tuple[Term, ...]
    body: Term

    def parts(self, symbol: Term) -> list[Term]:
        """The entries, rows and columns that it reads. Empty if it reads it otherwise."""
        terms = list(walk(self.body, *self.given))
        parts = [term for term in terms if term.op in _PARTS and term.args[0] is symbol]
        return [] if any(symbol in term.args and term not in parts for term in terms) else parts

    @property
    def hypothesis(self) -> Term:
        body = build.implies(build.all_of(*self.given), self.body)
        return build.quantified(Op.FOR_ALL, self.indices, body)


def rules_in(quantifier: Term) -> list[Rule]:
    """A "for all" over finite ranges, as one rule for each thing that it says."""
    if quantifier.op is not Op.FOR_ALL or spans(quantifier) is None:
        return []
    body, given = quantifier.args[0], tuple(dict.fromkeys(premise_of(quantifier)))
    while body.op is Op.IMPLIES:
        body = body.args[1]
    found: list[Rule] = []
    for part in build.conjuncts(body):
        if not has_quantifier(part):
            found.append(Rule(quantifier.bound, given, part))
        elif part.op is Op.FOR_ALL and build.all_of(*given).free.isdisjoint(part.bound):
            found += [
                Rule((*quantifier.bound, *rule.indices), (*given, *rule.given), rule.body)
                for rule in rules_in(part)
            ]
    return [rule for rule in found if not any(map(has_quantifier, rule.given))]


@lru_cache(maxsize=256)
def rule_on(hypothesis: Term, symbol: Term) -> Rule | None:
    """The hypothesis as a rule, in which only the body mentions the matrix."""
    if hypothesis.op is Op.FOR_ALL:
        rule = next(iter(rules_in(hypothesis)), None)
    else:
        rule = _without_extremes(Rule((), (), hypothesis), symbol)
    if rule is None:
        return None
    cases = [negated(each) for each in rule.given if symbol in each.free]
    cases += rule.body.args if rule.body.op is Op.OR else [rule.body]
    given = [each for each in rule.given if symbol not in each.free]
    given += [negated(case) for case in cases if symbol not in case.free]
    cases = [case for case in cases if symbol in case.free]
    return Rule(rule.indices, tuple(given), build.any_of(*cases)) if cases else None


def _without_extremes(rule: Rule, symbol: Term) -> Rule:
    """A bound on the largest of some numbers is a bound on each of them."""
    body = rule.body
    for position, kind in enumerate(
        (Op.MAX_OVER, Op.MIN_OVER) if body.op in (Op.LE, Op.LT) else ()
    ):
        side, sides = body.args[position], list(body.args)
        if symbol in body.args[1 - position].free:
            continue
        if side.op is kind and side.bound[0].data.integer and side.bound[0] not in body.free:
            indices, given = side.bound, [within(side.bound[0], *side.args[1:])]
            sides[position] = side.args[0]
        elif side.op is Op.NORM and side.data == "max" and side.args[0] is symbol and not position:
            indices, given = (ROW, COLUMN), []
            sides[position] = apply("abs", build.entry(symbol, ROW, COLUMN))
        else:
            continue
        wider = Rule((*rule.indices, *indices), (*rule.given, *given), body.with_args(*sides))
        return _without_extremes(wider, symbol)
    return rule


@dataclass(frozen=True)
class Placed:
    """A rule on one `part`, which is at ROW and COLUMN. `where` is TRUE if it holds everywhere."""

    part: Term
    where: Term
    body: Term


def placed(rule: Rule, part: Term) -> Placed | None:
    """The rule as seen from a part's position. None unless that determines the indices."""
    symbol = part.args[0]
    positions = {Op.ENTRY: (ROW, COLUMN), Op.ROW: (ROW,), Op.COLUMN: (COLUMN,)}[part.op]
    changes: dict[Term, Term] = {}
    where = list(rule.given)
    for position, index in zip(positions, part.args[1:], strict=True):
        unknown = [each for each in rule.indices if each in index.free and each not in changes]
        if len(unknown) == 1 and (index is unknown[0] or index.op is Op.ADD):
            shift = substitute(index, {**changes, unknown[0]: ZERO})
            changes[unknown[0]] = position if index is unknown[0] else sub(position, shift)
        if index not in unknown:
            where.append(build.eq(position, index))
    if not all(index in changes for index in rule.indices):
        return None
    own = part.with_args(symbol, *positions)
    condition = substitute(build.all_of(*where), changes)
    body = substitute(substitute(rule.body, {part: _hole(part)}), changes)
    everywhere = _holds_everywhere(condition, symbol)
    return Placed(own, TRUE if everywhere else condition, substitute(body, {_hole(part): own}))


def _hole(part: Term) -> Term:
    return Term(Op.SYMBOL, data=Variable("#part", tag=1), shape=part.shape)


def _holds_everywhere(condition: Term, symbol: Term) -> bool:
    """Judged at two sets of sizes. A mistake only makes points that are then rejected."""
    sizes = sorted(symbol.free - {symbol}, key=lambda size: size.data.name)
    if not condition.free <= {*sizes, ROW, COLUMN}:
        return False
    with suppress(Undecided, Undefined):
        for first, step in ((3, 2), (140, -11)):
            floats = Floats({size: first + step * k for k, size in enumerate(sizes)})
            rows, columns = np.indices((floats.size(symbol.rows), floats.size(symbol.columns)))
            floats.bind(ROW, rows)
            floats.bind(COLUMN, columns)
            if not (floats.value(condition) == 1).all():
                return False
        return True
    return False


@lru_cache(maxsize=256)
def on_one_part(hypothesis: Term, symbol: Term) -> Placed | None:
    """For a hypothesis that is about each entry, row or column by itself."""
    rule = rule_on(hypothesis, symbol)
    parts = rule.parts(symbol) if rule else []
    is_free = len(parts) == 1 and rule is not None and parts[0].free <= rule.body.free
    return placed(rule, parts[0]) if rule and is_free else None


def unit(size: Term, index: Term) -> Term:
    return build.column(build.identity(size), index)


def by_columns(column: Term, columns: Term, index: Term = COLUMN) -> Term:
    """The matrix whose column at each `index` is this one."""
    term = mul(column, transpose(unit(columns, index)))
    return build.over(Op.SUM, term, index, ZERO, sub(columns, ONE))


def tabulated(entry: Term, rows: Term, columns: Term) -> Term:
    """The matrix whose entry at each ROW and COLUMN is this one."""

    def counting(size: Term) -> Term:
        return build.over(Op.SUM, mul(_CODE, unit(size, _CODE)), _CODE, ZERO, sub(size, ONE))

    if columns is ONE:
        return build.elementwise(
            _CODE, substitute(entry, {ROW: _CODE, COLUMN: ZERO}), counting(rows)
        )
    codes = add(
        mul(columns, counting(rows), build.ones(ONE, columns)),
        mul(build.ones(rows), transpose(counting(columns))),
    )
    row = apply("floor", div(_CODE, columns))
    position = {ROW: row, COLUMN: sub(_CODE, mul(row, columns))}
    return build.elementwise(_CODE, substitute(entry, position), codes)


def each_entry(function: Callable[[Term], Term], matrix: Term) -> Term:
    entry = Term(Op.SYMBOL, data=Variable("#z", tag=1))
    return build.elementwise(entry, function(entry), matrix)


def stacked(rule: Rule, value: Term, size: Term) -> Term | None:
    """A matrix of the values in all the rule's cases, for indices from 0 to `size`."""
    if len(rule.indices) > (2 if value.is_scalar else 1 if ONE in (value.shape or ()) else 0):
        return None
    value = transpose(value) if value.is_matrix and not value.is_vector else value
    each = build.piecewise((value, build.all_of(*rule.given)), (build.zero_like(value), TRUE))
    each, count = (
        substitute(each, dict(zip(rule.indices, (ROW, COLUMN), strict=False))),
        add(size, ONE),
    )
    if value.is_matrix:
        return by_columns(each, count, ROW)
    return tabulated(each, count, count if len(rule.indices) == 2 else ONE)
