"""Taking statements apart, and turning them round."""

from collections.abc import Callable

from theorycheck.language import build
from theorycheck.language.terms import CONNECTIVES, QUANTIFIERS, ZERO, Op, Sign, Term, walk

SIGN_RELATIONS: dict[Sign, Callable[[Term, Term], Term]] = {
    "positive": build.gt,
    "nonnegative": build.ge,
    "negative": build.lt,
    "nonpositive": build.le,
    "nonzero": build.ne,
}


def has_sign(term: Term, sign: Sign) -> Term:
    return SIGN_RELATIONS[sign](term, ZERO)


def has_quantifier(term: Term) -> bool:
    return any(part.op in QUANTIFIERS for part in walk(term))


def atoms(statement: Term) -> list[Term]:
    """The parts that connectives join, in the order typed."""
    if statement.op in CONNECTIVES:
        return [atom for arg in statement.args for atom in atoms(arg)]
    return [statement]


def premises(conclusion: Term) -> list[Term]:
    """Those of an implication, and of the implications that it concludes."""
    if conclusion.op is Op.IMPLIES:
        return [*build.conjuncts(conclusion.args[0]), *premises(conclusion.args[1])]
    return []


def outright(conclusion: Term) -> list[Term]:
    """The relations that are claimed wherever the `premises` hold."""
    while conclusion.op is Op.IMPLIES:
        conclusion = conclusion.args[1]
    return [part for part in build.conjuncts(conclusion) if part.op not in CONNECTIVES]


def negated(statement: Term) -> Term:
    """The negation, moved inwards as far as it goes."""
    args = statement.args
    match statement.op:
        case Op.NOT:
            return args[0]
        case Op.LE | Op.LT:
            return (build.gt if statement.op is Op.LE else build.ge)(*args)
        case Op.EQ | Op.NE:
            return (build.ne if statement.op is Op.EQ else build.eq)(*args)
        case Op.AND | Op.OR:
            return (build.any_of if statement.op is Op.AND else build.all_of)(*map(negated, args))
        case Op.IMPLIES:
            return build.all_of(args[0], negated(args[1]))
        case Op.EXISTS | Op.FOR_ALL:
            other = Op.FOR_ALL if statement.op is Op.EXISTS else Op.EXISTS
            return build.quantified(other, statement.bound, negated(args[0]))
    return build.negation(statement)
