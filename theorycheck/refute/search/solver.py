"""z3 on a small case of an algebraic statement. A model is only a candidate, to be confirmed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from typing import Any

import numpy as np
import z3

from theorycheck.evaluate import Evaluator, Meter, OutOfReach, Undefined
from theorycheck.evaluate.nlsat import limited, nlsat
from theorycheck.evaluate.walker import Value
from theorycheck.language import build
from theorycheck.language.terms import Op, Term
from theorycheck.refute.points.construction import Construction
from theorycheck.refute.points.recipe import Definition
from theorycheck.refute.points.space import Sizes
from theorycheck.refute.problem import Problem, plain_conditions

# z3 can be slow on large polynomials, and is asked only about small ones.
_MAX_UNKNOWNS = 8
_MAX_EXPONENT = 8
_MAX_OPERATIONS = 250
_PINNED = (1, 2)


def models(
    problem: Problem, sizes: Sizes, limit: int
) -> Iterator[tuple[Construction | None, float]]:
    """For each question that z3 was asked: the point that it proposes, if any, and the work."""
    exponents = [t.args[1] for t in problem.subterms if t.op in (Op.POW, Op.MATPOW)]
    counts = [
        v
        for v in problem.variables
        if v.data.integer and v not in sizes
        if v in problem.counters or any(v in exponent.free for exponent in exponents)
    ]
    goals = [problem.conclusion]
    if conditions := plain_conditions(problem.conclusion):
        goals.append(build.all_of(*conditions))
    for values, goal in product(product(_PINNED, repeat=len(counts[:2])), goals):
        pins = dict(zip(counts, values, strict=False))
        try:
            formula = _Formula(problem, {**sizes, **pins})
            answer = formula.check(goal, limit)
        except (OutOfReach, Undefined):
            continue
        yield formula.construction() if answer == z3.sat else None, formula.work


def has_no_counterexample(problem: Problem, limit: int) -> bool:
    """Whether z3 shows a statement about polynomials, of fixed sizes, to hold everywhere."""
    if problem.dimensions:
        return False
    try:
        formula = _Formula(problem, {})
        return bool(formula.check(problem.conclusion, limit) == z3.unsat) and not formula.sides
    except (OutOfReach, Undefined):
        return False


class _Formula(Evaluator):
    """The walker with z3's terms for numbers. What a root or a quotient needs goes to `sides`."""

    def __init__(self, problem: Problem, pins: Sizes) -> None:
        self.z3, self.problem = z3.Context(), problem
        self.sides: list[Any] = []
        super().__init__(pins, meter=Meter(_MAX_OPERATIONS))
        self.made = [v for v in problem.variables if v not in problem.dimensions]
        self._has_integers = any(v.data.integer and v not in pins for v in self.made)
        unknowns = 0
        for variable in (v for v in self.made if v not in pins):
            shape = tuple(map(self.size, variable.shape or ()))
            if (unknowns := unknowns + int(np.prod(shape))) > _MAX_UNKNOWNS:
                raise OutOfReach("there are too many unknowns")
            value = np.empty(shape, dtype=object)
            for index in np.ndindex(shape):
                name, whole = f"{variable.data.name}{index}", variable.data.integer
                value[index] = z3.ToReal(z3.Int(name, self.z3)) if whole else z3.Real(name, self.z3)
            self.bind(variable, value[()])

    def check(self, goal: Term, limit: int) -> Any:
        assumed = [self.at(each) for each in (*self.problem.domain, *self.problem.hypotheses)]
        failure = z3.Not(self.at(goal))
        tactics = [z3.Then("simplify", "smt", ctx=self.z3)]
        if not self._has_integers:
            tactics.insert(0, nlsat(self.z3, "simplify", "purify-arith", "elim-term-ite"))
        for position, tactic in enumerate(tactics):
            # On reals, a long run of the second spends seconds that its steps don't count.
            self.solver = limited(tactic, limit // (1 + position))
            self.solver.add(*assumed, failure, *self.sides)
            if (answer := self.solver.check()) != z3.unknown:
                break
        return answer

    @property
    def work(self) -> float:
        steps = self.solver.statistics().get_key_value("rlimit count")
        return float(5e3 + 40 * self.meter.spent + steps)

    def construction(self) -> Construction:
        model = self.solver.model()

        def closed(value: Value) -> Term:
            if isinstance(value, np.ndarray):
                return build.matrix([[closed(entry) for entry in row] for row in value])
            return _closed(model.eval(value, model_completion=True))

        return Construction((), tuple(Definition(v, closed(self.at(v))) for v in self.made), ())

    def context(self) -> Any:
        return nullcontext()

    def convert(self, value: Any) -> Value:
        if isinstance(value, np.ndarray):
            return self.entrywise(self.convert, value)
        return value if z3.is_expr(value) else z3.RealVal(str(Fraction(value)), self.z3)

    def _literal(self, value: Value) -> Fraction:
        if not z3.is_rational_value(simple := z3.simplify(value)):
            raise OutOfReach("a number is unknown")
        return Fraction(simple.as_fraction())

    def whole(self, value: Value) -> int:
        if (number := self._literal(value)).denominator != 1:
            raise OutOfReach("a number is not whole")
        return int(number)

    def rounded(self, value: Value, term: Term) -> Value:
        self.meter.charge(value.size * (1 + 3 * (term.op is Op.MATMUL)) if term.is_matrix else 1)
        return value

    def root(self, value: Value) -> Value:
        root = z3.FreshReal("root", self.z3)
        self.sides += [root >= 0, root * root == value]
        return root

    def power(self, base: Value, exponent: Value) -> Value:
        number = self._literal(exponent)
        if number.denominator > 2 or abs(number.numerator) > _MAX_EXPONENT:
            raise OutOfReach("a power is too high")
        factor = self.root(base) if number.denominator == 2 else base
        result = z3.Product([self.convert(1), *[factor] * abs(number.numerator)])
        return result if number >= 0 else self._divided(self.convert(1), result)

    def function(self, name: str, argument: Value) -> Value:
        if name not in ("sqrt", "abs"):
            raise OutOfReach("z3 knows no such function")
        return self.root(argument) if name == "sqrt" else self.largest([argument, -argument])

    def entrywise(self, function: Callable[[Value], Value], matrix: Value) -> Value:
        self.meter.charge(matrix.size)
        return np.fromiter(map(function, matrix.flat), dtype=object).reshape(matrix.shape)

    def largest(self, values: Sequence[Value]) -> Value:
        return reduce(lambda a, b: z3.If(a >= b, a, b), values)

    def largest_entry(self, matrix: Value) -> Value:
        return self.largest(list(matrix.flat))

    def singular_values(self, matrix: Value) -> Value:
        raise OutOfReach("z3 knows no singular values")

    def least_norm_solution(self, matrix: Value, right: Value) -> Value:
        raise OutOfReach("z3 is given equations as they are")

    def _divided(self, numerator: Value, denominator: Value) -> Value:
        if not z3.is_true(z3.simplify(denominator != 0)):
            self.sides.append(denominator != 0)
        return numerator / denominator

    def _div(self, term: Term) -> Value:
        return self._divided(*self._operands(term))

    def _data(self, term: Term) -> Value:
        self.meter.charge(term.data.array.size)
        return self.convert(np.array(term.data.exact, dtype=object))

    def _matrix(self, term: Term) -> Value:
        return np.fromiter(self._operands(term), dtype=object).reshape(self.size(term.rows), -1)

    def _scalar(self, term: Term) -> Value:
        return self.at(term.args[0])[0, 0]

    def _det(self, term: Term) -> Value:
        return self._determinant(self.at(term.args[0]))

    def _determinant(self, matrix: Value) -> Value:
        self.meter.charge(matrix.size)
        if len(matrix) == 1:
            return matrix[0, 0]
        minors = (self._determinant(np.delete(matrix[1:], j, 1)) for j in range(len(matrix)))
        return z3.Sum([(-1) ** j * matrix[0, j] * minor for j, minor in enumerate(minors)])

    def _iterate(self, term: Term) -> Value:
        if (step := self.whole(self.at(term.args[1]))) < 0:
            raise Undefined("an iterate has a negative index")
        return self.at(term.args[0]).through(step)[step][term.data]

    def _all(self, parts: Any) -> Value:
        return z3.And(*parts, z3.BoolVal(True, self.z3))

    def _true(self, term: Term) -> Value:
        return self._all([])

    def _le(self, term: Term) -> Value:
        return self.at(term.args[0]) <= self.at(term.args[1])

    def _lt(self, term: Term) -> Value:
        return self.at(term.args[0]) < self.at(term.args[1])

    def _eq(self, term: Term) -> Value:
        left, right = self._operands(term)
        if term.args[0].is_scalar:
            return left == right
        return self._all(a == b for a, b in zip(left.flat, right.flat, strict=True))

    def _ne(self, term: Term) -> Value:
        return z3.Not(self._eq(term))

    def _and(self, term: Term) -> Value:
        return self._all(self._operands(term))

    def _or(self, term: Term) -> Value:
        return z3.Or(*self._operands(term))

    def _not(self, term: Term) -> Value:
        return z3.Not(self.at(term.args[0]))

    def _implies(self, term: Term) -> Value:
        return z3.Implies(*self._operands(term))

    def _property(self, term: Term) -> Value:
        matrix, name = self.at(term.args[0]), term.data
        if name == "invertible":
            return self._determinant(matrix) != 0
        if name not in ("symmetric", "psd", "positive_definite"):
            raise OutOfReach("z3 is not given this property")
        indices = range(len(matrix))
        facts = [matrix[i, j] == matrix[j, i] for i, j in combinations(indices, 2)]
        for size in range(1, len(matrix) + 1) if name != "symmetric" else ():
            for chosen in combinations(indices, size):
                minor = self._determinant(matrix[np.ix_(chosen, chosen)])
                facts.append(minor >= 0 if name == "psd" else minor > 0)
        return self._all(facts)


def _closed(value: Any) -> Term:
    """A model's number: exactly if it is rational or quadratic, and otherwise nearly."""
    if not z3.is_algebraic_value(value):
        return build.number(Fraction(value.as_fraction()) if z3.is_rational_value(value) else 0)
    near = Fraction(value.approx(30).as_fraction())
    if len(coefficients := value.poly()) != 3:
        return build.number(near)
    c, b, a = (Fraction(each.as_string()) for each in coefficients)
    centre = -b / (2 * a)
    root = build.apply("sqrt", build.number(centre**2 - c / a))
    return (build.add if near > centre else build.sub)(build.number(centre), root)
