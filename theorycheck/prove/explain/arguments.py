"""The argument behind a step of the solver: its few facts, the cases, and how they add up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from theorycheck.evidence import Step
from theorycheck.kernel.budget import OutOfWorkError, TooLargeError
from theorycheck.kernel.context import Context, Premise
from theorycheck.kernel.normal import clauses
from theorycheck.kernel.normal.clauses import Clause
from theorycheck.kernel.normal.ratio import NOUGHT, UNITY, Ratio, product, total
from theorycheck.language import build, evident
from theorycheck.language.crashes import contained
from theorycheck.language.errors import ClaimError
from theorycheck.language.logic import negated
from theorycheck.language.printing.latex import inline, latex
from theorycheck.language.terms import ZERO, Op, Term, walk
from theorycheck.prove.explain.expansions import evaluations, is_switch
from theorycheck.prove.explain.products import Product, Signs, contradiction

_SOURCES = {"hypothesis": "known", "definition": "by definition", "algebra": "by algebra"}
_ORDERS = (">", ">=", "=")
_MAX_FACTS, _MAX_SPLITS, _LONGEST, _QUICK = 12, 2, 700, 2_500
_WORK, _MAX_PROGRAMS = 150_000, 20
_ADDED = "No factor on the right is negative"


@dataclass(frozen=True)
class _Fact:
    source: str
    statement: Term
    clause: Clause
    guard: Term | None = None  # it holds if this does


def argument(context: Context, conclusion: Term, needed: Sequence[Premise]) -> Step:
    """If no short one is found, the step lists the facts from which z3 drew the conclusion."""
    found = None
    context.solver.budget.refill(_WORK)
    with contained("Explaining a step"), suppress(OutOfWorkError, TooLargeError, ClaimError):
        found = _Arguer(*_without_circles(context, conclusion, needed)).step(conclusion)
    return found or Step(
        "By real arithmetic: z3 finds no numbers that meet these facts and break it.",
        latex(conclusion),
        details=[_listed(each.name, each.statement) for each in needed if each.name != "range"],
    )


def _without_circles(
    context: Context, conclusion: Term, needed: Sequence[Premise]
) -> tuple[Context, Sequence[Premise]]:
    """A hypothesis on a maximum may have told the normal form which argument is the largest."""
    switching = [each for each in context.hypotheses if any(map(is_switch, walk(each)))]
    if not any(
        each.name == "hypothesis" and evaluations(context, each.statement) for each in needed
    ):
        return context, needed
    plain = Context([each for each in context.hypotheses if each not in switching], context.solver)
    stated = [each for each in needed if each.statement.is_statement and each.name != "range"]
    given = [replace(each, clause=plain.algebra.clause(each.statement)) for each in stated]
    roots = [plain.algebra.clause(conclusion), *(each.clause for each in given)]
    return plain, [*given, *plain.related(roots)]


def _listed(source: str, statement: Term) -> Step:
    if not statement.is_statement:
        return Step("its definition", latex(statement))
    return Step(_SOURCES.get(source, source), latex(statement))


def _by_its_switch(small: Term, large: Term) -> str:
    """The definition that a bound comes from, in words."""
    if small.op is Op.MIN and large in small.args:
        return "a minimum is at most each of its terms"
    if large.op is Op.MAX and small in large.args:
        return "a maximum is at least each of its terms"
    is_signed = large.data == "abs" and large.args[0] in (small, *small.args[: small.op is Op.NEG])
    return "an absolute value is at least ± its argument" * is_signed


class _Arguer:
    def __init__(self, context: Context, needed: Sequence[Premise]) -> None:
        self._context, self._algebra = context, context.algebra
        self._facts = [fact for premise in needed for fact in self._of(premise)]
        self._plain = [each.clause for each in needed if not each.citations]

    def _of(self, premise: Premise) -> Iterator[_Fact]:
        statement = premise.statement
        if premise.clause.kind in _ORDERS and statement.op is not Op.IMPLIES:
            yield _Fact(premise.name, statement, premise.clause)
        elif statement.is_statement:
            yield from self._parts(premise.name, statement)
        elif atom := self._algebra.ring.as_atom(self._algebra.scalar(statement)):
            values = (atom.args[0], build.neg(atom.args[0])) if atom.data == "abs" else atom.args
            order = build.le if atom.op is Op.MIN else build.ge
            reached = build.any_of(*(build.eq(atom, each) for each in values))
            meaning = build.all_of(*(order(atom, each) for each in values), reached)
            yield from self._parts("definition", meaning) if is_switch(atom) else ()

    def _parts(self, source: str, statement: Term, guard: Term | None = None) -> Iterator[_Fact]:
        if statement.op is Op.AND:
            yield from (f for part in statement.args for f in self._parts(source, part, guard))
        elif statement.op is Op.IMPLIES and guard is None:
            yield from self._parts(source, statement.args[1], statement.args[0])
        elif (clause := self._algebra.clause(statement)) != clauses.TRUE:
            if source == "definition" and statement.op is Op.LE:
                source = _by_its_switch(*statement.args) or source
            yield _Fact(source, self._algebra.named(statement), clause, guard)

    def step(self, conclusion: Term) -> Step | None:
        statements = (conclusion, *(each.statement for each in self._facts))
        settled = evaluations(self._context, build.all_of(*statements))
        is_equation = conclusion.op is Op.EQ
        if len(self._facts) > 2 * _MAX_FACTS or (is_equation and conclusion.args[0].is_matrix):
            return None
        if found := self._shown(conclusion, self._facts, _MAX_SPLITS - is_equation):
            return Step(found.reason, latex(conclusion), details=[*settled, *found.details])
        if is_equation:
            halves = [order(*conclusion.args) for order in (build.le, build.ge)]
            both = [self._shown(half, self._facts, _MAX_SPLITS - 1) for half in halves]
            if all(both):
                details = [*settled, *filter(None, both)]
                return Step("Both inequalities hold.", latex(conclusion), details=details)
        return None

    def _shown(self, conclusion: Term, facts: list[_Fact], splits: int) -> Step | None:
        denial = _Fact("suppose", negated(conclusion), ~self._algebra.clause(conclusion))
        if conclusion.op is Op.EQ and (found := self._equation(conclusion, facts)):
            return found
        given = self._given(facts)
        for is_indirect in (False, True) if denial.clause.kind in _ORDERS else ():
            known = [*given, *[denial.clause] * is_indirect]
            usable = [x for x in facts if x.clause.kind in _ORDERS and self._applies(x, known)]
            is_new = not is_indirect or any(not self._applies(x, given) for x in usable)
            if is_new and (found := self._added_up(conclusion, denial, usable, is_indirect)):
                return found
        return self._by_cases(conclusion, facts, splits) if splits else None

    def _given(self, facts: list[_Fact]) -> list[Clause]:
        return [*self._plain, *(fact.clause for fact in facts if fact.source == "case")]

    def _applies(self, fact: _Fact, known: list[Clause]) -> bool:
        if fact.guard is None:
            return True
        denial = ~self._algebra.clause(fact.guard)
        ranges = (each.clause for each in self._context.related([denial]))
        problem = [denial, *known, *ranges]
        return self._context.solver.solve(problem, _QUICK, methods=2) == "unsat"

    def _alternatives(self, facts: list[_Fact]) -> Iterator[tuple[_Fact | None, list[Term]]]:
        """Ways to split, each with the fact that it uses up."""
        for fact in sorted(facts, key=lambda each: each.clause.kind != "="):
            factors = _ratio(fact.clause).factors()[1] if fact.clause.kind == "=" else []
            zeros = [p for p, _ in factors if not self._algebra.is_positive(p)]
            if fact.guard is not None and not self._applies(fact, self._given(facts)):
                yield None, [fact.guard, negated(fact.guard)]
            elif fact.statement.op is Op.OR:
                yield fact, list(fact.statement.args)
            elif len(zeros) > 1:
                yield fact, [build.eq(self._algebra.readable(each), ZERO) for each in zeros]

    def _by_cases(self, conclusion: Term, every: list[_Fact], splits: int) -> Step | None:
        ways = self._alternatives(every)
        if conclusion.op is Op.EQ:  # a maximum is better met by two inequalities
            ways = (way for way in ways if not way[0] or way[0].source != "definition")
        for fact, cases in islice(ways, _MAX_SPLITS):
            facts = [each for each in every if each is not fact]
            steps = [self._cited(fact)] if fact else []
            for case in cases:
                found = self._shown(conclusion, [*self._parts("case", case), *facts], splits - 1)
                if found is None:
                    break
                shown = inline(self._algebra.named(case))
                steps.append(Step(f"If {shown}: {_lower(found.reason)}", details=found.details))
            else:
                return Step("By cases.", latex(conclusion), details=steps)
        return None

    def _equation(self, conclusion: Term, facts: list[_Fact]) -> Step | None:
        """The difference of the sides is a combination of equations."""
        usable = [x for x in facts if x.clause.kind == "=" and self._applies(x, self._given(facts))]
        polynomial = self._algebra.clause(conclusion).polynomial
        denial = _Fact("suppose", conclusion, Clause(">", tuple((-c, p) for c, p in polynomial)))
        return self._added_up(conclusion, denial, usable, False) if usable and polynomial else None

    def _added_up(
        self, conclusion: Term, denial: _Fact, usable: list[_Fact], is_indirect: bool
    ) -> Step | None:
        square = UNITY
        has_equations = conclusion.op is Op.EQ or any(x.clause.kind == "=" for x in usable)
        if denial.clause.kind == ">" and not (is_indirect or has_equations):
            factors = _ratio(denial.clause).factors()[1]
            squares = (p ** (k - k % 2 * (not self._algebra.is_positive(p))) for p, k in factors)
            square = product(squares)
            denial = replace(
                denial, clause=clauses.compare((_ratio(denial.clause) / square).top, ">")
            )
        if denial.clause.kind not in _ORDERS:
            return None
        signs = self._signs([denial, *usable])
        others = {each.clause: each for each in usable if _signed_atom(each.clause) is None}
        facts = [denial, *list(others.values())[:_MAX_FACTS]]
        self._context.solver.budget.spend(_WORK // _MAX_PROGRAMS)
        weights = contradiction([each.clause for each in facts], signs, conclusion.op is Op.EQ)
        if weights is None:
            return None
        own = [key for key in weights if 0 in key.facts]
        is_relation = conclusion.op in (Op.EQ, Op.LE, Op.LT)
        is_direct = is_relation and not is_indirect and all(key.facts == (0,) for key in own)
        is_direct &= any(all(x in signs.positive for x, _ in key.monomial) for key in own)
        if not is_direct and (square.constant is None or conclusion.op is Op.EQ):
            return None
        return self._written(conclusion, facts, weights, is_direct)

    def _signs(self, facts: list[_Fact]) -> Signs:
        atoms, algebra = self._algebra.ring.atoms, self._algebra
        indices = frozenset().union(*(fact.clause.indices for fact in facts))
        signs = (evident.is_positive, evident.is_nonnegative)
        strict, weak = ({k for k in indices if has(algebra.declared(atoms[k]))} for has in signs)
        for fact in facts[1:]:
            if (atom := _signed_atom(fact.clause)) is not None:
                weak.add(atom)
                strict.update([atom] * (fact.clause.kind == ">"))
        return Signs(strict, weak)

    def _written(
        self,
        conclusion: Term,
        facts: list[_Fact],
        weights: dict[Product, Fraction],
        is_direct: bool,
    ) -> Step | None:
        algebra, gaps = self._algebra, [self._gap(each) for each in facts]
        grouped: dict[tuple[int, ...], Ratio] = {}
        for key, weight in weights.items():
            scale = product(_ratio(facts[k].clause) / gaps[k][1] for k in key.facts)
            part = Ratio.monomial(key.monomial) * weight * scale
            grouped[key.facts] = grouped.get(key.facts, NOUGHT) + part
        divisor = grouped.pop((0,)) if is_direct else UNITY
        terms = [
            build.mul(
                *[algebra.readable(w / divisor)] * (w != divisor), *(gaps[k][0] for k in each)
            )
            for each, w in sorted(grouped.items(), key=lambda pair: not pair[0])
        ]
        used = sorted({k for each in grouped for k in each})
        details = [self._cited(facts[k]) for k in used if facts[k].source != "case"]
        if is_direct:
            small, large = conclusion.args
            left = _difference(small, large)
            if conclusion.op is Op.EQ and algebra.scalar(left) != -gaps[0][1]:
                left = _difference(large, small)
            reason = "From these facts." if details else "By expanding."
            note = "Each term on the right is 0" if conclusion.op is Op.EQ else _ADDED
            note += ", and one term is positive" * (conclusion.op is Op.LT)
            identity = build.eq(left, build.add(*terms))
            if len(terms) == 1 and len(used) == 1 and terms[0] is gaps[used[0]][0]:
                return Step("From this fact, rearranged.", latex(conclusion), details=details)
        else:
            reason, identity = "By contradiction.", build.eq(ZERO, build.add(*terms))
            note = f"{_ADDED}, and one term is positive"
        is_true = algebra.is_zero(build.sub(*identity.args))
        if not is_true or len(shown := latex(identity)) > _LONGEST:
            return None
        typed, found = map(self._factors, identity.args)
        if conclusion.op is Op.LE and typed == found and typed.total() > 1:
            return Step(
                reason, latex(conclusion), details=[*details, Step("So no factor is negative.")]
            )
        return Step(reason, latex(conclusion), details=[*details, Step(f"{note}:", shown)])

    def _factors(self, term: Term) -> Counter[Term]:
        """As they are written."""
        if term.op is not Op.MUL:
            return Counter([self._algebra.tidy(term)])
        return sum(map(self._factors, term.args), Counter[Term]())

    def _cited(self, fact: _Fact) -> Step:
        step = _listed(fact.source, fact.statement)
        if fact.guard is None or self._applies(fact, self._plain):
            return step
        return Step(f"{step.reason}, as now {inline(self._algebra.named(fact.guard))}", step.latex)

    def _gap(self, fact: _Fact) -> tuple[Term, Ratio]:
        """The larger side less the smaller, as the fact shows them if that has its sign."""
        statement, value = fact.statement, _ratio(fact.clause)
        if statement.op in (Op.LE, Op.LT, Op.EQ) and statement.args[0].is_scalar:
            typed = _difference(*statement.args)
            if gap := self._algebra.scalar(typed):
                is_denied_equation = fact.source == "suppose" and statement.op is Op.EQ
                return (build.neg(typed), -gap) if is_denied_equation else (typed, gap)
        return self._algebra.readable(value), value


def _signed_atom(clause: Clause) -> int | None:
    """Its index, if all that the clause says is that one atom is positive, or not negative."""
    match clause:
        case Clause(">" | ">=", ((value, ((atom, 1),)),)) if value > 0:
            return atom
    return None


def _ratio(clause: Clause) -> Ratio:
    return total(Ratio.monomial(powers) * value for value, powers in clause.polynomial)


def _difference(small: Term, large: Term) -> Term:
    if small.op is Op.NEG and large is not ZERO:
        return build.add(large, small.args[0])
    return (
        large if small is ZERO else build.neg(small) if large is ZERO else build.sub(large, small)
    )


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
