"""To meet a hypothesis is to make it defined and true, while the prover reads every term as total.

The two functions here must stay apart. `conditions` are enough for a term to be defined, but a
statement can have a truth value without them.
"""

from theorycheck.language import build, evident
from theorycheck.language.definedness import conditions, is_infinite
from theorycheck.language.logic import has_quantifier
from theorycheck.language.terms import RANGES, Op, Term, walk


def to_meet(hypothesis: Term) -> list[Term]:
    """Statements from which it follows that a point meets the hypothesis."""
    return [term for part in build.conjuncts(hypothesis) for term in (*conditions(part), part)]


def given_by(hypothesis: Term) -> list[Term]:
    """Statements that follow from a point's meeting the hypothesis."""
    found = []
    for part in build.conjuncts(hypothesis):
        needs_less = _rests_on_one_point(part) or any(map(_may_round_its_ends, walk(part)))
        found += [part] if needs_less else [*conditions(part), part]
    return found


def _rests_on_one_point(true: Term) -> bool:
    """A true `exists` or a false `for_all` needs its body to be defined at just one point."""
    if true.op in (Op.FOR_ALL, Op.AND):
        return any(map(_rests_on_one_point, true.args))
    if true.op is Op.IMPLIES:
        return has_quantifier(true.args[0]) or _rests_on_one_point(true.args[1])
    return has_quantifier(true)


def _may_round_its_ends(term: Term) -> bool:
    if term.op not in RANGES or not term.bound[0].data.integer:
        return False
    return not all(evident.is_integer(end) or is_infinite(end) for end in term.args[1:])
