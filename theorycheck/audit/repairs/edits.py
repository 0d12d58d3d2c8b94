"""Small changes to a statement, of the kinds by which a formula is miscopied."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from theorycheck.audit.places import Place, Role, assertions_in, every_part
from theorycheck.audit.repairs.slips import Context, corrections, scaled
from theorycheck.evidence import Witness
from theorycheck.language import build, evident
from theorycheck.language.chance import conventions
from theorycheck.language.errors import ClaimError
from theorycheck.language.printing.latex import inline, latex
from theorycheck.language.printing.printer import typed_sides
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, RELATIONS, Op, Term, substitute, unnamed, walk
from theorycheck.refute.unknowns.rewriting import rewritten


class Change(NamedTuple):
    subject: Hashable
    cost: float
    statement: Term
    everywhere: tuple[Term, Term] | None = None  # the old part and the new, if it stands twice


_IN_A_HYPOTHESIS, _ON_THE_LEFT, _A_LOST_SYMBOL = 0.15, 0.1, 0.3  # on top of the cost
_A_LEVEL_DOWN = 0.01  # deep inside a formula, many changes happen to fit
_AGAIN = 0.02  # on top, for the same change at each other place
_MOST_STRICT = 5


@dataclass(frozen=True, eq=False)
class Edit:
    """`cost` is about 1 for the usual slips. Edits with one `subject` change the same thing."""

    original: Statement
    statement: Statement
    cost: float
    subject: Hashable
    wording: str = ""
    everywhere: tuple[Term, Term] | None = None

    def rank(self) -> float:
        return self.cost

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.subject, tuple) and self.subject[-1] in ("constant", "factor")

    @property
    def added(self) -> tuple[Term, ...]:
        return tuple(h for h in self.statement.hypotheses if h not in self.original.hypotheses)

    @cached_property
    def change(self) -> str:
        if self.wording:
            return self.wording
        if self.everywhere:
            part, better = self.everywhere
            which = "each factor" if part.op is Op.NUMBER else "each"
            return f"Write {inline(better)} for {which} {inline(part)}"
        old, new = self.original, self.statement
        if lost := [each for each in old.hypotheses if each not in new.hypotheses]:
            return f"Assume {inline(self.added[0])} in place of {inline(lost[0])}"
        if self.added:
            return f"Assume {' and '.join(map(inline, self.added))}"
        before, after = _difference(old.conclusion, new.conclusion)
        return f"Write {inline(after)}" + f" for {inline(before)}" * (not before.is_statement)


def edits(statement: Statement, witness: Witness) -> Iterator[Edit]:
    context, old = Context(statement), statement.conclusion
    assertions = assertions_in(old)
    failing = [each for each in assertions if latex(each.term) == witness.latex]
    changes = (each for assertion in failing or assertions for each in _changed(assertion, context))
    cheapest = sorted((*changes, *_less_strict(old, assertions)), key=lambda each: -each.cost)
    for subject, cost, new, everywhere in {each.statement: each for each in cheapest}.values():
        if new is not old and not _compares_equals(new, assertions):
            cost += _A_LOST_SYMBOL * (new.free < old.free)
            yield Edit(
                statement, Statement(statement.hypotheses, new), cost, subject, "", everywhere
            )
    yield from _in_hypotheses(statement, context)


def _changed(assertion: Place, context: Context) -> Iterator[Change]:
    term = assertion.term
    first = typed_sides(term)[0] if term.op in RELATIONS else None
    is_first = False
    for number, (place, role) in enumerate(every_part(assertion)):
        if role == "side" and place.term in term.args:
            is_first = place.term is first
        with suppress(ClaimError):
            for kind, cost, new in corrections(place.term, role, context):
                is_mirrored = place.term is first and kind.startswith("factor")
                is_emptying = kind == "sign" and _settles_by_sign(place.term, role, term)
                if new.shape == place.term.shape and not (is_mirrored or is_emptying):
                    whole = _tidied(place.rebuilt(new), new, context)
                    subject, cost = (term, number, kind), cost + _ON_THE_LEFT * is_first
                    cost += _A_LEVEL_DOWN * (place.depth - assertion.depth)
                    yield Change(subject, cost, whole)
                    if not kind.startswith(("without", "letter")) and _recurs(place, role, context):
                        everywhere = _everywhere(place.term, new, context)
                        yield Change(subject, cost + _AGAIN, everywhere, (place.term, new))


def _settles_by_sign(part: Term, role: Role, relation: Term) -> bool:
    """In a bound, the other sign would turn a decay into growth, or make a size negative."""
    is_size = role == "side" and evident.is_nonnegative(part)
    return relation.op is not Op.EQ and (is_size or role in ("exponent", "argument"))


def _recurs(place: Place, role: Role, context: Context) -> bool:
    """A number counts only where it is a factor, and a letter not at all."""
    part = place.term
    if context.is_hypothesis or not (part.args or (part.op is Op.NUMBER and role == "factor")):
        return False
    holders = (x for x in walk(context.statement.conclusion) if part.args or x.op is Op.MUL)
    return sum(holder.operands.count(part) for holder in holders) > 1


def _everywhere(old: Term, new: Term, context: Context) -> Term:
    """`substitute` would spare the parts that have a running variable."""

    def rule(term: Term) -> Term | None:
        if old.op is Op.NUMBER and term.op is Op.MUL:
            return term.with_args(*(new if each is old else each for each in term.args))
        return new if term is old and old.args else None

    return _tidied(rewritten(context.statement.conclusion, rule), new, context)


def _tidied(whole: Term, new: Term, context: Context) -> Term:
    """Without the factor 1, or the fraction in a fraction, that a new number has left."""
    if new.op is not Op.NUMBER:
        return whole
    changes, (top, bottom) = {}, map(build.number, new.data.as_integer_ratio())
    for term in set(walk(whole)) - {new, *context.statement.subterms}:
        if new.data == -1 and new is term.args[0] and term.op is Op.MUL:
            changes[term] = build.neg(build.mul(*term.args[1:]))
        elif new is ONE and ONE in term.args and term.op in (Op.MUL, Op.SCALE):
            changes[term] = build.mul(*(each for each in term.args if each is not ONE))
        elif new is ONE and term.op in (Op.DIV, Op.POW, Op.MATPOW) and term.args[1] is ONE:
            changes[term] = term.args[0]
        elif new is ONE and term.op is Op.POW and term.args[0] is ONE:
            changes[term] = ONE
        elif term.op is Op.DIV and term.args[0] is new and bottom is not ONE:
            changes[term] = build.div(top, build.mul(bottom, term.args[1]))
        elif term.op is Op.DIV and term.args[1] is new and bottom is not ONE:
            changes[term] = scaled(term.args[0], 1 / new.data)
    return substitute(whole, changes)


def _less_strict(conclusion: Term, assertions: list[Place]) -> Iterator[Change]:
    """Strict relations tend to fail together, at the edge of the domain."""
    strict = [each.term for each in assertions if each.term.op is Op.LT][:_MOST_STRICT]
    for chosen in (each for k in range(2, len(strict) + 1) for each in combinations(strict, k)):
        weak = {each: Term(Op.LE, each.args, each.data, None) for each in chosen}
        yield Change("strictness", 0.8 + len(chosen) / 50, substitute(conclusion, weak))


def _in_hypotheses(statement: Statement, context: Context) -> Iterator[Edit]:
    """Only their numbers and relations: any other change would make it another theorem."""
    given = statement.hypotheses
    typed = set(given) - set(conventions.implied(statement))
    for position, hypothesis in enumerate(given):
        for assertion in assertions_in(hypothesis) if hypothesis in typed else ():
            if assertion.term.op is Op.EQ and assertion.term.args[0].op is not Op.SYMBOL:
                continue
            for subject, cost, new, _ in _changed(assertion, context.of_hypotheses()):
                changed = (*given[:position], new, *given[position + 1 :])
                cost += _IN_A_HYPOTHESIS
                yield Edit(statement, Statement(changed, statement.conclusion), cost, subject)


def _compares_equals(conclusion: Term, before: list[Place]) -> bool:
    relations = [each.term for each in assertions_in(conclusion) if each.term.op in RELATIONS]
    new = [each for each in relations if all(each is not old.term for old in before)]
    return any(unnamed(each.args[0]) is unnamed(each.args[1]) for each in new)


def _difference(old: Term, new: Term) -> tuple[Term, Term]:
    """The smallest parts that hold the change, and that a reader can find."""
    path = [(old, new)]
    while True:
        before, after = path[-1]
        is_alike = (before.op, before.data, len(before.args)) == (
            after.op,
            after.data,
            len(after.args),
        )
        pairs = [p for p in zip(before.args, after.args, strict=False) if p[0] is not p[1]]
        if not (is_alike and len(pairs) == 1):
            break
        path += pairs
    uses = [arg for term in walk(old) for arg in term.args]
    if len(path) > 1 and path[-2][0].op is Op.ADD and Op.NEG in (before.op, after.op):
        path.pop()
    while len(path) > 1 and (uses.count(path[-1][0]) > 1 or not path[-1][0].args):
        if path[-2][0].is_statement and uses.count(path[-1][0]) == 1:
            break
        path.pop()
    return path[-1]
