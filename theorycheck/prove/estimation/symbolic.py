"""Goals about a few points, with weights that are formulas in the parameters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from theorycheck.evaluate import Undecided, Undefined
from theorycheck.evidence import Certificate, Step
from theorycheck.exact.forms import Combination, Form
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.gram import as_form
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.ratio import NOUGHT, UNITY, Ratio
from theorycheck.kernel.weights import FALSE
from theorycheck.language import build, evident
from theorycheck.language.logic import negated
from theorycheck.language.printing.latex import latex
from theorycheck.language.printing.text import text
from theorycheck.language.terms import ONE, RELATIONS, TWO, ZERO, Op, Term
from theorycheck.prove import weighing
from theorycheck.prove.estimation.arguments import Argument
from theorycheck.prove.estimation.reading import Reading, is_sharp
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script, by_cases, cite
from theorycheck.prove.search import Search
from theorycheck.prove.steps import has_vectors
from theorycheck.semidefinite import certificates, explain
from theorycheck.semidefinite.constraints import Condition, Constraint
from theorycheck.semidefinite.reasons import Alike, Extreme, Sum
from theorycheck.semidefinite.rounding import Weights
from theorycheck.semidefinite.systems import System

if TYPE_CHECKING:
    from theorycheck.prove.weighing.samples import Values

_MAX_CASES, _MAX_FACTS, _MAX_ITEMS = 8, 170, 13
_ONE = -1  # the constant, among the things that are squared
Square = tuple[Ratio, dict[int, Ratio]]


@dataclass
class _Found:
    """The weighted constraints, the squares and `rest` add up to 0."""

    weights: Weights
    squares: list[Square]
    rest: Ratio
    values: Values | None = None  # at samples of the parameters


def reductions(goal: Goal, search: Search) -> Iterator[Reduction]:
    try:
        reading = Reading(goal, search)
        for term in outside_binders(goal.conclusion):  # steps first: they pin what they depend on
            if term.op is Op.ITERATE or (term.op is Op.SCALE and has_vectors(term.args[0])):
                reading.read(term)
        systems = reading.translation.systems(goal.conclusion)
    except (Undecided, Undefined):
        return
    if len(systems) > _MAX_CASES or not all(system.goals for system in systems):
        return
    facts = [reading.usable(system.constraints) for system in systems]
    if (test := next(_tests(reading, facts), None)) is not None:
        cases = (test, negated(test))
        labels = "Case {0}:", "Case {1}:"
        yield Reduction(
            "", tuple(map(goal.assuming, cases)), cases, labels, final=True, justify=by_cases
        )
        return
    found: dict[System, _Found] = {}
    for system, usable in zip(systems, facts, strict=True):
        plain = [each for each in usable if not is_sharp(each)]
        each = _solved(reading, plain) if _has_a_pole(reading, usable) else None
        if (each := each or _solved(reading, usable)) is None:
            return
        found[system] = each
    yield _Symbolic(reading, search).reduction(found)


def _tests(reading: Reading, facts: list[list[Constraint]]) -> Iterator[Term]:
    """No formula would suit both sides of a kink in the coefficients."""
    yield from reading.tests
    values = (value for some in facts for each in some for k, value in each.form.items() if k)
    for index in sorted({index for value in values for index in value.indices}):
        atom = reading.algebra.ring.atoms[index]
        if atom.op in (Op.MAX, Op.MIN):
            inner = [
                x
                for each in atom.args
                for x in reading.algebra.ring.atoms_of(reading.algebra.scalar(each))
            ]
            atom = next(
                (each for each in inner if each.op is Op.APPLY and each.data == "abs"), atom
            )
        if atom.op in (Op.MAX, Op.MIN) or (atom.op is Op.APPLY and atom.data == "abs"):
            sides = map(reading.algebra.scalar, (*atom.args, ZERO)[:2])
            yield build.ge(*map(reading.term, sides))


def _has_a_pole(reading: Reading, facts: list[Constraint]) -> bool:
    """As at mu = L. The solver does badly near it, and it would be a case of its own."""
    rules = {each.rule for each in facts if isinstance(each, Condition) and is_sharp(each)}
    return any(len(x.bottom) > 1 for rule in rules for x in (rule.template or {}).values())


def _solved(reading: Reading, facts: list[Constraint]) -> _Found | None:
    """Something strict gets the weight 1: the denial, a hypothesis, or else 1 > 0."""
    items = {key for each in facts for key in each.form if len(key) == 2 and key[0] == key[1]}
    if len(facts) > _MAX_FACTS or len(items) > _MAX_ITEMS:
        return None
    bounds = (reading.on_the_pins(each) for each in facts if not each.is_goal)
    numbers = [*reading.numbers, *reading.ranges, *filter(None, bounds)]
    strict = [each for each in facts if each.relation == ">"]
    firsts: list[Constraint | None] = [*([each for each in strict if each.is_goal] or strict)[:2]]
    for first in firsts or [None]:
        others = [each for each in facts if each is not first]
        known = first.form.scaled(-UNITY) if first else as_form(-UNITY)
        listed = [(each.form, each.relation != "==") for each in others]
        if not known and first:
            return _Found({first: UNITY}, [], NOUGHT)
        if (answer := weighing.weights(reading.algebra, numbers, known, listed)) is None:
            continue
        weights = {each: weight for each, weight in zip(others, answer[0], strict=True) if weight}
        weights |= {first: UNITY} if first else {}
        if (rest := _as_squares(reading, weights)) is not None:
            return _Found(weights, *rest, answer[1])
    return None


def forced_squares(reading: Reading, search: Search, facts: list[Constraint]) -> Iterator[Term]:
    """Those to which some of the facts add up, with a minus sign. They can only be 0."""
    for first in (each for each in facts if each.relation == ">="):
        strict = Constraint(first.form, ">", list)
        found = _solved(reading, [strict, *(each for each in facts if each is not first)])
        for _, vector in found.squares if found else ():
            yield _Symbolic(reading, search).square(vector)


def _as_squares(reading: Reading, weights: Weights) -> tuple[list[Square], Ratio] | None:
    """A pivot may vanish on a boundary, so one that brings no new pole is taken first."""
    algebra, total = reading.algebra, Form()
    for each, weight in weights.items():
        total.accumulate(each.form.scaled(-weight).items())
    matrix: dict[tuple[int, int], Ratio] = {}
    for key, value in total.items():
        i, j = (*key, _ONE, _ONE)[:2]
        matrix[i, j] = matrix[j, i] = value if i == j else value / 2

    def shares(pivot: int) -> dict[int, Ratio]:
        return {j: algebra.lowered(x / matrix[i, i]) for (i, j), x in matrix.items() if i == pivot}

    def cost(pivot: int) -> tuple[int, int]:
        found = shares(pivot).values()
        poles = sum(not algebra.is_nonzero(Ratio.whole(each.bottom)) for each in found)
        return poles, sum(len(each.top) + len(each.bottom) - 2 for each in found)

    squares = []
    while True:
        matrix = {key: low for key, value in matrix.items() if (low := algebra.lowered(value))}
        if not (pivots := [i for i, j in matrix if i == j != _ONE]):
            break
        pivot = min(sorted(pivots), key=cost)
        squares.append((factor := matrix[pivot, pivot], vector := shares(pivot)))
        for i, a in vector.items():
            for j, b in vector.items():
                matrix[i, j] = matrix.get((i, j), NOUGHT) - factor * a * b
    rest = matrix.pop((_ONE, _ONE), NOUGHT)
    numbers = (each.constant or 0 for each in (rest, *(factor for factor, _ in squares)))
    return None if matrix or min(numbers) < 0 else (squares, rest)


class _Symbolic(Argument):
    """`conditions` are those under which the weights work. Where one fails is a new goal."""

    ledger: Reading

    def __init__(self, reading: Reading, search: Search) -> None:
        super().__init__(reading.goal, reading.translation.splitter)
        self._search, self._algebra = search, reading.algebra
        self.conditions: list[Term] = []

    def equations(self, reason: Alike | Sum | Extreme) -> list[Term]:
        count = reason.steps if isinstance(reason, Alike) else None
        equations = (each for each in self.ledger.steps[:count] if isinstance(each, Term))
        is_needed = not isinstance(reason, Extreme)
        return [*self.ledger.needs, *equations] if is_needed else []

    def leave(self, statement: Term) -> None:
        """A class's inequality may need mu < L, where only mu <= L is known."""
        is_open = statement.op is Op.LT and not has_vectors(statement)
        is_open = is_open and not self._algebra.knows(statement)
        if is_open and self._algebra.knows(build.le(*statement.args)):
            self.conditions.append(statement)
        else:
            self.sides.append(statement)

    def use(self, reason: object) -> None:
        if isinstance(reason, Sum):
            self._signs(reason)
        super().use(reason)  # type: ignore[arg-type]

    def _signs(self, total: Sum) -> None:
        strict = [weight for weight, each in total.sources if each.op is Op.LT]
        first = next(
            (each for each in strict if each.constant), strict[0] if strict else total.rest
        )
        for value in (*(w for w, each in total.sources if each.op is not Op.EQ), total.rest):
            if value.constant is None:
                self.need((build.lt if value is first else build.le)(ZERO, self.ledger.term(value)))

    def _sum(self, found: _Found) -> Sum:
        coefficients = [*found.weights.values(), found.rest]
        coefficients += [x for factor, vector in found.squares for x in (factor, *vector.values())]
        for value in coefficients:
            for factor, _ in Ratio.whole(value.bottom).factors()[1]:
                self._without_zeros(factor)
        signed = [w for each, w in found.weights.items() if each.relation != "=="]
        if found.values is not None:
            self._one_side([*signed, *(x for x, _ in found.squares), found.rest], found.values)
        squares = [(factor, build.le(ZERO, self.square(x))) for factor, x in found.squares]
        return Sum([*certificates.sources(self.ledger, found.weights), *squares], found.rest)

    def _without_zeros(self, factor: Ratio) -> None:
        if evident.is_positive(term := self.ledger.term(factor)):
            return None
        nonzero = build.ne(term, ZERO)
        if self._algebra.is_nonzero(factor):
            return self.need(nonzero)
        for side in (1, -1):
            if self._algebra.is_nonnegative(factor * side):
                nonzero = self._comparison(factor * side, build.lt)
        plain = Goal(tuple(h for h in self.goal.hypotheses if not has_vectors(h)), nonzero)
        if any(each.bound for each in plain.hypotheses) and self._search.probe(plain):
            return self.need(nonzero)
        self.conditions.append(nonzero)
        return None

    def _one_side(self, signed: list[Ratio], values: Values) -> None:
        """Where a weight changes sign, the goal is split at the factor that does."""
        relative = [values.relative(each)[:, 0] for each in signed if each]
        is_fine = np.all([np.nan_to_num(each) > -1e-9 for each in relative], axis=0)
        for value in (x for x in signed if x and is_fine.any()):
            if np.nanmin(values.relative(value), initial=0) < -1e-9:
                for factor, count in value.factors()[1]:
                    signs = np.sign(np.nan_to_num(values.relative(factor)[:, 0]))
                    if count % 2 and signs.min() < 0 < signs.max():
                        side = int(signs[np.argmax(is_fine)]) or 1
                        self.conditions.append(self._comparison(factor * side, build.le))

    def _comparison(self, value: Ratio, relation: object) -> Term:
        """With the negative terms on the left."""
        low = sum((part * -size for size, part in value.pieces() if size < 0), NOUGHT)
        return relation(self.ledger.term(low), self.ledger.term(value + low))  # type: ignore[operator, no-any-return]

    def square(self, shares: dict[int, Ratio]) -> Term:
        ledger, parts = self.ledger, Combination[Term]()
        bases = {step[0]: step[1] for step in ledger.steps if not isinstance(step, Term)}
        for index, share in shares.items():
            term = ONE if index == _ONE else ledger.unknowns[index]
            parts.accumulate([(term, share)])
            parts.accumulate([(bases[term], -share)] if not bases.get(term, ZERO).is_zero else [])
        terms = []
        for term, share in parts.items():
            is_negative = share.top.leading_coefficient() < 0
            size = ledger.term(-share if is_negative else share)
            product = term if size is ONE else size if term is ONE else build.mul(size, term)
            terms.append(build.neg(product) if is_negative else product)
        total = build.add(*sorted(terms, key=lambda term: term.op is Op.NEG))
        return build.power(total if total.is_scalar else build.norm(total), TWO)

    def reduction(self, found: dict[System, _Found]) -> Reduction:
        sums = {system: self._sum(each) for system, each in found.items()}
        for each in sums.values():
            self.use(each)
        self.complete()
        self.conditions = conditions = list(dict.fromkeys(self.conditions))
        goals, cases = self.side_goals(*conditions), list[Term]()
        for position, condition in enumerate(conditions):
            earlier = Goal(self.ledger.numbers, condition).assuming(*conditions[:position])
            case = negated(condition)
            if condition.op is Op.LT and self._search.knows(earlier, build.le(*condition.args)):
                case = build.eq(*sorted(condition.args, key=lambda side: side is ZERO))
                goals.append(earlier.concluding(build.any_of(condition, case)))
            if self._search.knows(earlier, condition):
                goals.append(earlier)
            else:
                cases.append(build.all_of(*conditions[:position], case))
        labels = (*[None] * len(goals), *(f"The case {{{k + 1}}}:" for k in range(len(cases))))
        goals += [self.goal.assuming(case) for case in cases]
        where = "First let {0}. " if cases else ""
        reason = "Suppose that it fails, and add up the following, with the weights in front."
        if is_direct := len(found) == 1 and all(self._is_direct(found[x], sums[x]) for x in found):
            reason = "Add up the following, with the weights in front."
        if not found:
            reason = "This follows from what is known of each function where it is asked."
        writer = explain.Writer(self.ledger)
        return Reduction(
            where + reason,
            tuple(goals),
            (build.all_of(*conditions), *cases),
            labels,
            justify=self.justify,
            lines=tuple(
                step for x in found for step in self._lines(writer, found[x], sums[x], is_direct)
            ),
            certificate=self._certificate(found, writer),
        )

    def _is_direct(self, found: _Found, added: Sum) -> bool:
        """Whether the claim itself is the sum: its denial has the weight 1, and is the only one."""
        denials = explain.denials(found.weights)
        weights = [self.ledger.term(w) for w, relation in added.sources if relation in denials]
        return self.goal.conclusion.op is Op.LE and weights == [ONE]

    def _lines(
        self, writer: explain.Writer, found: _Found, added: Sum, is_direct: bool
    ) -> Iterator[Step]:
        sources, denials = added.sources, explain.denials(found.weights)
        count = len(sources) - len(found.squares)
        listed = [each for each in sources[:count] if not (is_direct and each[1] in denials)]
        yield from writer.lines(tuple(listed), denials)
        parts = [(factor, square.args[1]) for factor, square in sources[count:]]
        parts += [(found.rest, ONE)] if found.rest else []
        terms = ([x for x in (self.ledger.term(w), square) if x is not ONE] for w, square in parts)
        rest = [build.mul(*each) for each in terms]
        shown = writer.latex(build.add(*(rest if is_direct else map(build.neg, rest))))
        yield from writer.definitions()
        if not is_direct:
            yield Step("The gaps add up to this, which can't be positive:", shown)
        elif rest:
            yield Step("The sum is the claim, with this to spare, which is not negative:", shown)
        closing = "Hence" if rest else "The sum is the claim:"
        yield Step(
            closing if is_direct else "That is a contradiction. Hence", latex(self.goal.conclusion)
        )

    def _certificate(
        self, found: dict[System, _Found], writer: explain.Writer
    ) -> Certificate | None:
        multipliers: dict[str, str] = {}
        for system, each in found.items():
            name = certificates.names(system, writer.labels)
            listed = (pair for pair in each.weights.items() if pair[0] in name)
            multipliers |= {name[c]: text(self.ledger.term(weight)) for c, weight in listed}
        return Certificate(1, {}, "1", multipliers) if multipliers else None

    def carry_out(self, reason: Alike | Sum | Extreme, script: Script) -> None:
        if isinstance(reason, Extreme):
            return script.apply("cite", cite("extreme_of_few", (), (), reason.term))
        known = [*self.conditions, *(each for each in self.sides if each.op in RELATIONS)]
        given = [reason.known] if isinstance(reason, Alike) else [x for _, x in reason.sources]
        premise = build.all_of(*known, *self.equations(reason), *given)
        with script.having(
            build.implies(premise, reason.wanted if isinstance(reason, Alike) else FALSE)
        ):
            script.keep([each for each in script.goal.hypotheses if each in self.ledger.numbers])
            script.apply("assume")
            if isinstance(reason, Alike):
                return script.apply("arithmetic", (), ())
            pairs = ((self.ledger.term(weight), each) for weight, each in reason.sources)
            return script.apply("combination", *pairs)
