"""A statement narrowed down to one plan. A counterexample to the result is one to the original."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from theorycheck.language import build
from theorycheck.language.definedness import conditions
from theorycheck.language.logic import has_quantifier, has_sign
from theorycheck.language.oracles import is_query, with_requirements
from theorycheck.language.outcomes import is_about_chance
from theorycheck.language.realisation import Realised
from theorycheck.language.statement import Statement
from theorycheck.language.terms import (
    ONE,
    QUANTIFIERS,
    TRUE,
    Op,
    Term,
    free_symbols,
    substitute,
    unnamed,
    walk,
)
from theorycheck.refute.problem import Problem, counted, premise_of, spans
from theorycheck.refute.unknowns import cycles, minimisers, quadratics, tails
from theorycheck.refute.unknowns.functions import Functions, anchors
from theorycheck.refute.unknowns.indices import is_sequence
from theorycheck.refute.unknowns.members import PLACEMENTS
from theorycheck.refute.unknowns.recursions import Recursions
from theorycheck.refute.unknowns.rewriting import Names, UnfitError, mapped, written
from theorycheck.refute.unknowns.sequences import STYLES, Sequences

# The rational entries, row by row, of parameters that are written into the formulas.
Values: TypeAlias = tuple[tuple[str, tuple[Fraction, ...]], ...]
Members: TypeAlias = tuple[tuple[str, str, str], ...]  # each function's name, profile and placement


class Plan(NamedTuple):
    size: int  # of the vectors that the unknowns take or give; 0 leaves it free
    members: Members
    style: str  # of the sequences
    concludes: bool = True  # or else it only looks for a point that meets the hypotheses


class Narrowed(NamedTuple):
    plan: Plan
    statement: Statement
    formulas: dict[str, tuple[Term | str, Term]]  # for the reader: each value, and its domain
    parameters: list[Term]
    has_sequences: bool

    def numbers(self, values: Values) -> dict[Term, Term]:
        named = {each.data.name: each for each in self.parameters}
        return {named[name]: _filled(named[name], entries) for name, entries in values}

    def realised(self, values: Values) -> Realised:
        numbers = self.numbers(values)
        signs = [has_sign(value, s.data.sign) for s, value in numbers.items() if s.data.sign]
        hypotheses = (*signs, *(substitute(each, numbers) for each in self.statement.hypotheses))
        # No relation depends on these.
        idle = (each for each in self.parameters if each not in self.statement.variables)
        shown = {each: ONE if each.data.sign else build.zero_like(each) for each in idle} | numbers

        def told(value: Term | str, domain: Term) -> str:
            formula = value if isinstance(value, str) else written(substitute(value, shown))
            where = "" if domain is TRUE else f" where {written(substitute(domain, shown))}"
            return formula + where

        explicit = Statement(hypotheses, substitute(self.statement.conclusion, numbers))
        return Realised(explicit, {name: told(*each) for name, each in self.formulas.items()})


def realised(statement: Statement, plan: tuple[Any, ...], values: Values) -> Realised:
    """See `language/realisation.py`."""
    return narrowed(statement, Plan(*plan)).realised(values)


def _filled(parameter: Term, entries: tuple[Fraction, ...]) -> Term:
    numbers = [build.number(each) for each in entries]
    value = numbers[0] if parameter.is_scalar else build.matrix([[each] for each in numbers])
    if value.shape != parameter.shape or (parameter.data.integer and entries[0].denominator != 1):
        raise UnfitError
    return value


def opened(statement: Statement, size: int, concludes: bool = True) -> tuple[Statement, list[Term]]:
    """With premises as hypotheses and vectors of this size, and the dimensions that were fixed."""
    statement = with_requirements(statement)
    if not concludes:
        mentions = (build.eq(each, each) for each in statement.variables)
        statement = Statement(statement.hypotheses, build.all_of(*mentions))
    statement = Problem.of(statement).shown
    hypotheses, conclusion = list(statement.hypotheses), statement.conclusion
    while conclusion.op is Op.IMPLIES:
        premise, conclusion = conclusion.args
        hypotheses.append(premise)
    fixed = _dimensions(statement) if size else []
    sizes = dict.fromkeys(fixed, build.number(size))
    parts = (part for each in hypotheses for part in tails.apart(substitute(unnamed(each), sizes)))
    return Statement(tuple(parts), substitute(conclusion, sizes)), fixed


def _dimensions(statement: Statement) -> list[Term]:
    points: list[Term] = []
    for node in statement.subterms:
        points += node.args[:1] if is_query(node) else ()
        points += node.bound if node.op in (Op.ARGMIN, *QUANTIFIERS) else ()
        points += [node] * is_sequence(node)
    sizes = free_symbols(*(size for point in points for size in point.shape or ()))
    return [each for each in sizes if each in statement.variables]


def narrowed(original: Statement, plan: Plan) -> Narrowed:
    """Raises `UnfitError` if the plan has no formula for something that is asked."""
    if plan.size not in range(4) or not {place for *_, place in plan.members} <= set(PLACEMENTS):
        raise UnfitError
    statement, fixed = opened(original, plan.size, plan.concludes)
    names, style = (
        Names(statement, (each.data.name for each in original.variables)),
        STYLES[plan.style],
    )
    formulas: dict[str, tuple[Term | str, Term]] = {
        d.data.name: (str(plan.size), TRUE) for d in fixed
    }
    sizes = [build.number(plan.size)] * len(fixed)
    domains = [has_sign(n, d.data.sign) for d, n in zip(fixed, sizes, strict=True) if d.data.sign]

    statement, defined = _without_names_of_limits(statement)
    formulas |= {symbol.data.name: (written(node), TRUE) for symbol, node in defined.items()}
    if plan.size > 1:
        domains += [build.eq(each, ONE) for each in _exponents(statement)]
    anchored = anchors(statement, any(place == "touching" for *_, place in plan.members))
    if not any(placement == "moved" for *_, placement in plan.members):
        origin = {each: build.zero_like(each) for each in anchored}
        hypotheses = [substitute(each, origin) for each in statement.hypotheses]
        domains += [build.eq(*pair) for pair in origin.items()]
        statement = Statement(tuple(hypotheses), statement.conclusion)

    recursions = Recursions(statement, style.is_tight, names)
    statement = recursions.explicit(statement)
    formulas |= {name: (value, given) for name, value, given in recursions.formulas()}

    choices = {name: (profile, placement) for name, profile, placement in plan.members}
    functions = Functions(statement, choices, anchored, names)
    statement = mapped(functions.explicit(statement), _at_its_minimiser)
    formulas |= {name: (value, domain) for name, value, domain in functions.formulas()}

    sequences = Sequences(statement, style, functions.counts, names)
    has_sequences = bool(recursions.rules) or any(map(is_sequence, statement.unknowns))
    later = tails.Tails(sequences, names)
    plainer = (h if is_about_chance(h) else quadratics.eliminated(h) for h in statement.hypotheses)
    finite = [enough for each in plainer for enough in later.enough_for(each)]
    finite += sequences.of_each_member(h for h in statement.hypotheses if not is_about_chance(h))
    statement = sequences.explicit(Statement((*domains, *finite), statement.conclusion))
    formulas |= {f"{unknown.name}[k]": (value, TRUE) for unknown, value in sequences.formulas()}
    if plan.style == "periodic":
        statement = cycles.settled(statement)
    hypotheses = [part for each in statement.hypotheses for part in build.conjuncts(each)]
    kept = tuple(dict.fromkeys(_easier(each) for each in hypotheses if each is not TRUE))
    return Narrowed(
        plan, Statement(kept, statement.conclusion), formulas, names.made, has_sequences
    )


def _without_names_of_limits(statement: Statement) -> tuple[Statement, dict[Term, Term]]:
    """A symbol that stands for an integral or a series would seldom have an exact written form."""
    names: dict[Term, Term] = {}
    for equation in (each for each in statement.hypotheses if each.op is Op.EQ):
        for symbol, node in (equation.args, equation.args[::-1]):
            is_free = symbol.op is Op.SYMBOL and not (symbol.data.sign or symbol.data.integer)
            is_apart = node.free.isdisjoint((symbol, *names)) and all(
                symbol not in t.free for t in names.values()
            )
            if is_free and is_apart and node.op in (Op.INTEGRAL, Op.SERIES):
                names.setdefault(symbol, node)
    hypotheses = tuple(substitute(each, names) for each in statement.hypotheses)
    return Statement(hypotheses, substitute(statement.conclusion, names)), names


def _exponents(statement: Statement) -> list[Term]:
    """The real symbols in exponents under a quantifier, which is only decided at exact powers."""
    quantified = (each for each in statement.hypotheses if has_quantifier(counted(each)))
    exponents = free_symbols(*(each.args[1] for each in walk(*quantified) if each.op is Op.POW))
    return [each for each in exponents if each in statement.variables and not each.data.integer]


def _easier(hypothesis: Term) -> Term:
    """A hypothesis on a range, in a form in which a point can be built to meet it."""
    if hypothesis.op is not Op.FOR_ALL or len(ranges := spans(hypothesis) or []) != 1:
        return hypothesis
    (span,), bound = ranges, hypothesis.args[0]
    while bound.op is Op.IMPLIES:
        bound = bound.args[1]
    if is_about_chance(bound) or any(map(conditions, premise_of(hypothesis))):
        return hypothesis
    if span.variable not in bound.free:
        return bound
    if bound.op is not Op.LE or span.variable in bound.args[1].free:
        return hypothesis
    if not any(each.op is Op.ITERATE for each in walk(bound.args[0])):
        return hypothesis
    largest = build.over(Op.MAX_OVER, bound.args[0], span.variable, span.low, span.high)
    return build.le(largest, bound.args[1])


def _at_its_minimiser(node: Term) -> Term | None:
    if node.op is Op.ARGMIN:
        return minimisers.solved(node)
    if node.op in (Op.MIN_OVER, Op.MAX_OVER) and not node.bound[0].data.integer:
        with suppress(UnfitError):
            return minimisers.attained(node)
    return None
