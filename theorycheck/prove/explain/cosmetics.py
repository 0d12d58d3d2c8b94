"""A statement of a proof as one would write it on the board. It says the same, or less."""

from functools import lru_cache

from theorycheck.language import build, outcomes
from theorycheck.language.printing.latex import latex
from theorycheck.language.terms import ZERO, Op, Term


@lru_cache(maxsize=4096)
def on_the_board(term: Term) -> Term:
    if term.op in (Op.NAMED, Op.ITERATE, Op.NOT) or not term.args:
        return term
    if term.op is Op.IMPLIES:  # a premise must keep all its parts
        return term.with_args(term.args[0], on_the_board(term.args[1]))
    term = term.with_args(*map(on_the_board, term.args))
    if term.op is Op.AND:
        said = [part for part in term.args if not is_about_existence(part)]
        return build.all_of(*said) if said else term
    if term.op is Op.MUL and (signs := sum(each.op is Op.NEG for each in term.args)):
        size = term.with_args(*(x.args[0] if x.op is Op.NEG else x for x in term.args))
        return build.neg(size) if signs % 2 else size
    if term.op is Op.ADD:
        return _without_idle_terms(term)
    if term.op in (Op.LE, Op.LT, Op.EQ) and ZERO in term.args:
        return _with_two_sides(term)
    return term


def is_about_existence(statement: Term) -> bool:
    """Whether all that it says is that some means exist."""
    parts = build.conjuncts(outcomes.consequent(statement))
    return all(outcomes.consequent(part).op is Op.FINITE for part in parts)


def _without_idle_terms(total: Term) -> Term:
    kept = list[tuple[str, Term]]()
    for part in (x for each in total.args for x in (each.args if each.op is Op.ADD else [each])):
        while part.op is Op.NEG and part.args[0].op is Op.NEG:
            part = part.args[0].args[0]
        opposite = part.args[0] if part.op is Op.NEG else build.neg(part)
        # Two means that are printed alike may differ in the name of their outcome.
        printed = latex(opposite)
        if alike := [each for each in kept if each[0] == printed]:
            kept.remove(alike[0])
        elif not (part.is_zero or opposite.is_zero):
            kept.append((latex(part), part))
    return build.add(*(part for _, part in kept)) if kept else build.zero_like(total)


def _with_two_sides(relation: Term) -> Term:
    """0 ≤ E[a - b] is E[b] ≤ E[a]."""
    left, right = relation.args
    value = right if left is ZERO else left
    body = value.args[0] if value.op is Op.MEAN else value
    if not (body.op is Op.ADD and body.args[-1].op is Op.NEG and outcomes.is_about_chance(body)):
        return relation
    sides = [build.add(*body.args[:-1]), body.args[-1].args[0]]
    if value is not body:
        sides = [value.with_args(x) if value.bound[0] in x.free else x for x in sides]
    return relation.with_args(*sides[:: -1 if left is ZERO else 1])
