"""Hypotheses that are often left out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from theorycheck.audit.repairs.edits import Edit
from theorycheck.audit.repairs.slips import Context
from theorycheck.language import build, evident, oracles, outcomes
from theorycheck.language.chance.variables import for_each
from theorycheck.language.printing.latex import inline
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, TWO, ZERO, MatrixProperty, Op, Term, substitute

Premise = tuple[Term, float, Term]  # what it is about, its cost, and the hypothesis
_PROPERTIES: dict[MatrixProperty, float] = {
    "symmetric": 1,
    "invertible": 1.1,
    "psd": 1.2,
    "positive_definite": 1.3,
    "orthogonal": 1.6,
}
_SMALLER = {"any": ("convex", 0.8), "nonconvex": ("convex", 0.8), "convex": ("quadratic", 1.0)}


def premises(statement: Statement) -> Iterator[Edit]:
    letters = Context(statement).letters
    scalars = [each for each in letters if each.is_scalar]
    matrices = [each for each in letters if each.is_matrix]
    on_matrices = _on_matrices(matrices, scalars, Context(statement).is_strict)
    found = (*_on_scalars(scalars, statement), *on_matrices, *_on_chance(statement))
    for subject, cost, premise in found:
        if premise not in statement.hypotheses and not evident.is_true(premise):
            more = Statement((*statement.hypotheses, premise), statement.conclusion)
            yield Edit(statement, more, cost, subject)
    yield from _smaller_classes(statement)


def _on_scalars(scalars: list[Term], statement: Statement) -> Iterator[Premise]:
    reals = [each for each in scalars if not evident.is_integer(each)]
    for s in scalars:
        if s not in reals:
            first = 2 if evident.is_positive(s) else 0
            yield from ((s, 1 + k / 20, build.ge(s, build.number(k))) for k in range(first, 4))
            continue
        yield from ((s, 1, order(s, ZERO)) for order in (build.ge, build.gt))
        yield from ((s, 1.2, order(s, ONE)) for order in (build.le, build.lt, build.ge, build.gt))
        yield s, 1.3, build.le(build.apply("abs", s), ONE)
    for s, u in permutations(scalars, 2):
        if (s in reals) == (u in reals):
            yield s, 1.2, build.le(s, u)
        if s in reals and u in reals and s.op is Op.SYMBOL:  # as for a step size
            products = (set(each.args) for each in statement.subterms if each.op is Op.MUL)
            is_step = any({s, u} <= factors for factors in products) or any(
                each.op in (Op.ITERATE, Op.ORACLE) for each in statement.subterms
            )
            cost = 1 if is_step else 1.5
            for top, bottom in ((TWO, u), (ONE, u), (ONE, build.mul(TWO, u))):
                yield s, cost, build.le(s, build.div(top, bottom))
            yield s, cost + 0.05, build.lt(s, build.div(TWO, u))


def _on_matrices(matrices: list[Term], scalars: list[Term], is_strict: bool) -> Iterator[Premise]:
    square = [each for each in matrices if each.rows is each.columns and each.op is Op.SYMBOL]
    for name, cost in _PROPERTIES.items():
        yield from ((a, cost, build.has_property(a, name)) for a in square)
    for a, b in combinations(square, 2):
        if a.shape == b.shape:
            yield a, 1.3, build.eq(build.mul(a, b), build.mul(b, a))
            for name, cost in _PROPERTIES.items():
                yield a, cost + 0.15, build.all_of(*(build.has_property(x, name) for x in (a, b)))
    for a in matrices:
        if a.is_vector:
            yield a, 1.1 if is_strict else 1.9, build.ne(a, ZERO)
            yield a, 1.4, build.eq(build.norm(a), ONE)
        elif a not in square:
            yield from ((a, 1.3, build.eq(build.rank(a), size)) for size in a.shape or ())
        for k in (each for each in scalars if evident.is_integer(each) and not a.is_vector):
            yield a, 1.4, build.le(build.rank(a), k)


def _on_chance(statement: Statement) -> Iterator[Premise]:
    """Of the variables that have no named law."""
    named = outcomes.variables(*_laws(statement))
    free = [each for each in outcomes.variables(statement.conclusion) if each not in named]
    groups = list(map(outcomes.members, free))
    for variable, group in zip(free, groups, strict=True):
        if variable.data.role != "variable":
            yield variable, 0.6, outcomes.independent([group])
        centred = outcomes.integrable(variable), build.eq(outcomes.mean(variable), ZERO)
        yield variable, 0.8, for_each(variable, build.all_of(*centred))
        if variable.is_scalar:
            yield variable, 1, for_each(variable, outcomes.almost_surely(build.ge(variable, ZERO)))
    if len(free) > 1:
        yield free[0], 0.7, outcomes.independent(groups)


def _laws(statement: Statement) -> list[Term]:
    return [h for h in statement.hypotheses if outcomes.consequent(h).op is Op.HAS_LAW]


def _smaller_classes(statement: Statement) -> Iterator[Edit]:
    for f in filter(oracles.is_function, statement.subterms):
        family, cost = _SMALLER.get(f.data.family, ("", 0))
        is_smooth = set(oracles.constants_of(f)) - {"strong"} == {"smooth"}
        if family and f.data.origin == "declared" and (family == "convex" or is_smooth):
            known = oracles.constants(f)
            if family == "quadratic":
                known = known._replace(strong=known.strong or ZERO)
            narrower = oracles.declared(replace(f.data, family=family), known)
            *given, conclusion = (
                substitute(each, {f: narrower})
                for each in (*statement.hypotheses, statement.conclusion)
            )
            wording = f"Assume that {inline(f)} is {family}"
            yield Edit(statement, Statement(tuple(given), conclusion), cost, f, wording)
