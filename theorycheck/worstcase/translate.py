"""Runs the expressions of a statement against unknown functions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from functools import reduce

from theorycheck.evaluate import Undefined
from theorycheck.language.function_classes import constants_of, functions_of
from theorycheck.language.iteration import Recursion
from theorycheck.language.latex import iterate_latex, latex
from theorycheck.language.terms import Op, Term
from theorycheck.language.text import text
from theorycheck.worstcase import values
from theorycheck.worstcase.errors import Untranslatable
from theorycheck.worstcase.fields import NONNEGATIVE, NULL, POSITIVE, Field
from theorycheck.worstcase.forms import Form, Scalar, Vector
from theorycheck.worstcase.interpolation import Function
from theorycheck.worstcase.oracles import Ledger, Unknown
from theorycheck.worstcase.values import Cases, Root, Row, Value, is_coefficient

MAX_UNROLLED = 64


class Earlier(Exception):
    """A sequence is needed at an earlier symbolic step than where it was started. Run again."""


class Translator:
    """Gives each term its value, once.

    At a symbolic step, a sequence starts from an arbitrary state. `starts` holds, for each
    sequence, how far from that step it starts, and `clock` is the step's LaTeX.
    """

    def __init__(
        self,
        field: Field,
        unknowns: Collection[Term] = (),
        starts: dict[Hashable, int] | None = None,
        clock: str = "t",
    ) -> None:
        self.field, self.ledger = field, Ledger(field)
        self.symbols: dict[Term, Value] = {}
        self.assumed_defined = False
        self.steps = 0  # the most that any iteration was run for
        self._unknowns, self._clock = unknowns, clock
        self._starts = {} if starts is None else starts
        self._known: dict[Term, Value] = {}
        self._runs: dict[Hashable, list[Value]] = {}

    def value(self, term: Term, scope: dict[Term, Value] | None = None) -> Value:
        """`scope` holds the bound symbols, and gathers the terms that depend on them."""
        if scope is None or scope.keys().isdisjoint(term.free):
            scope = self._known
        if term not in scope:
            scope[term] = self._computed(term, scope)
        return scope[term]

    def coefficient(self, term: Term, scope: dict[Term, Value] | None = None) -> Scalar:
        if not is_coefficient(value := self.value(term, scope)):
            raise values.nonlinear()
        return value

    def vector(self, term: Term, scope: dict[Term, Value] | None = None) -> Vector:
        if not isinstance(value := self.value(term, scope), Vector):
            raise _unsupported(term)
        return value

    def function(self, term: Term) -> Function:
        if term not in self.ledger.functions:
            constants = {role: self.coefficient(c) for role, c in constants_of(term).items()}
            self.ledger.functions[term] = Function(term.data, constants)
        return self.ledger.functions[term]

    def cases(self, term: Term, holds: bool, scope: dict[Term, Value] | None = None) -> Cases:
        """The cases in which the statement holds, or in which it fails."""
        match term.op:
            case Op.TRUE:
                return values.known(holds)
            case Op.NOT:
                return self.cases(term.args[0], not holds, scope)
            case Op.AND | Op.OR:
                join = values.both if (term.op is Op.AND) == holds else values.either
                return join(self.cases(part, holds, scope) for part in term.args)
            case Op.IMPLIES:
                parts = zip(term.args, (not holds, holds), strict=True)
                join = values.either if holds else values.both
                return join(self.cases(part, truth, scope) for part, truth in parts)
            case Op.LE | Op.LT:
                small, large = (self.value(side, scope) for side in term.args)
                if holds:
                    return values.exceeds(large, small, term.op is Op.LT, self.field)
                return values.exceeds(small, large, term.op is Op.LE, self.field)
            case Op.EQ | Op.NE:
                left, right = (self.value(side, scope) for side in term.args)
                compare = values.equal if (term.op is Op.EQ) == holds else values.unequal
                return compare(left, right, self.field)
        raise Untranslatable(
            f"`{text(term)}` can't be used here.",
            "minimizes(x, f) and for_all(x, f(x) >= c) are hypotheses, each on its own in "
            "assume=. To conclude something about all points, use one more free vector.",
        )

    def _computed(self, term: Term, scope: dict[Term, Value]) -> Value:
        field, args = self.field, term.args
        match term.op:
            case Op.NUMBER:
                return field.number(term.data)
            case Op.CONSTANT if term.data != "oo":
                return field.parameter(term)
            case Op.SYMBOL:
                return self.symbols.setdefault(term, self._symbol(term))
            case Op.ZEROS if term.is_vector:
                return Vector()
            case Op.NAMED:
                return self.value(args[0], scope)
            case Op.ADD:
                return reduce(values.add, (self.value(arg, scope) for arg in args))
            case Op.NEG:
                return values.multiply(field.number(-1), self.value(args[0], scope), field)
            case Op.MUL | Op.SCALE | Op.MATMUL:
                factors = (self.value(arg, scope) for arg in args)
                return reduce(lambda left, right: values.multiply(left, right, field), factors)
            case Op.DIV:
                if field.is_in(divisor := self.coefficient(args[1], scope), NULL):
                    raise Undefined("a denominator is 0", term)
                return values.multiply(field.number(1) / divisor, self.value(args[0], scope), field)
            case Op.POW:
                base, exponent = self.value(args[0], scope), self.coefficient(args[1], scope)
                if is_coefficient(base):
                    return field.power(base, exponent)
                if field.step(exponent) == (False, 2):
                    return values.squared(base)
                raise values.nonlinear()
            case Op.APPLY if term.data == "abs":
                return self._absolute(self.value(args[0], scope))
            case Op.APPLY:
                return field.apply(term.data, self.coefficient(args[0], scope))
            case Op.MAX | Op.MIN:
                parts = [self.value(arg, scope) for arg in args]
                return values.extreme(term.op is Op.MAX, parts, field)
            case Op.PIECEWISE:
                for value, test in zip(args[::2], args[1::2], strict=True):
                    if self._decided(test, scope):
                        return self.value(value, scope)
                raise Undefined("no condition of a Piecewise holds", term)
            case Op.GUARD:
                if not self._decided(args[1], scope):
                    raise Undefined(f"`{text(args[1])}` fails", term)
                return self.value(args[0], scope)
            case Op.TRANSPOSE if isinstance(value := self.value(args[0], scope), Vector | Row):
                return Row(value) if isinstance(value, Vector) else value.vector
            case Op.SCALAR if isinstance(value := self.value(args[0], scope), Form):
                return value
            case Op.INNER:
                left, right = (self.vector(arg, scope) for arg in args)
                return Form().add_inner(field.number(1), left, right)
            case Op.NORM if term.data == "euclidean":
                vector = self.vector(args[0], scope)
                return Root(Form().add_inner(field.number(1), vector, vector))
            case Op.SUM | Op.MAX_OVER | Op.MIN_OVER if term.bound[0].data.integer:
                return self._range(term, scope)
            case Op.ITERATE if self._bound_in(args[0], scope):
                raise Untranslatable(
                    "An iteration depends on the state or the index of one around it.",
                    "Write one iterate(...) with several states.",
                )
            case Op.ITERATE:
                return self._states(Recursion.of(term), self._step(args[1], scope))[term.data]
            case Op.ORACLE:
                return self._query(term, scope)
        raise _unsupported(term)

    def _bound_in(self, term: Term, scope: dict[Term, Value]) -> dict[Term, Value]:
        return {} if scope is self._known else {s: scope[s] for s in term.free if s in scope}

    def _symbol(self, symbol: Term) -> Value:
        if symbol in self._unknowns:
            return self.ledger.new_scalar(Unknown(latex(symbol)))
        if symbol.is_vector:
            return self.ledger.new_point(latex(symbol))
        if symbol.is_scalar:
            return self.field.parameter(symbol)
        raise _unsupported(symbol)

    def _absolute(self, value: Value) -> Value:
        if isinstance(value, Root):
            return value
        opposite = values.multiply(self.field.number(-1), value, self.field)
        return values.extreme(True, [value, opposite], self.field)

    def _decided(self, test: Term, scope: dict[Term, Value]) -> bool:
        cases = self.cases(test, True, scope)
        if cases and [] not in cases:
            raise Untranslatable(
                f"The condition `{text(test)}` depends on the function.",
                "Let Piecewise test only the step number and the constants.",
            )
        return bool(cases)

    def _query(self, term: Term, scope: dict[Term, Value]) -> Value:
        point = self.vector(term.args[0], scope)
        if any(self._bound_in(part, scope) for part in functions_of(term)):
            raise _unsupported(term)
        functions = [self.function(part) for part in functions_of(term)]
        if term.data.question == "value":
            return self.ledger.value(functions[0], point, assumed_defined=self.assumed_defined)
        if term.data.question != "prox":
            return self.ledger.chosen(functions[0], point).gradient
        if not self.field.is_in(step := self.coefficient(term.args[1], scope), POSITIVE):
            raise Undefined("the step of prox is not positive", term)
        return self.ledger.prox(functions, point, step)

    def _step(self, term: Term, scope: dict[Term, Value]) -> tuple[bool, int, Scalar]:
        """Whether the step is symbolic, its constant part, and its value."""
        value = self.coefficient(term, scope)
        if (step := self.field.step(value)) is None:
            raise Undefined(f"the step `{text(term)}` is not an integer", term)
        if abs(step[1]) > MAX_UNROLLED:
            raise Untranslatable(
                f"The claim needs more than {MAX_UNROLLED} steps written out.",
                "State it for a symbol t, with a potential in via=, or for fewer steps.",
            )
        return *step, value

    def _sequence(
        self,
        name: Hashable,
        step: tuple[bool, int, Scalar],
        first: Callable[[str], Value],
        following: Callable[[Value, Scalar, str], Value],
    ) -> Value:
        """One member of a sequence. `following` gets a member, its step, and the next's label."""
        symbolic, offset, value = step
        start = self._starts.setdefault(name, offset) if symbolic else 0
        if offset < start:
            self._starts[name] = offset
            raise Earlier

        def label(at: int) -> str:
            return (f"{self._clock}{at:+}" if at else self._clock) if symbolic else str(at)

        if (name, symbolic) not in self._runs:
            self._runs[name, symbolic] = [first(label(start))]
        run = self._runs[name, symbolic]
        while (at := start + len(run) - 1) < offset:
            run.append(following(run[-1], value + self.field.number(at - offset), label(at + 1)))
        return run[offset - start]

    def _states(self, recursion: Recursion, step: tuple[bool, int, Scalar]) -> list[Value]:
        if not self.field.is_in(step[2], NONNEGATIVE):
            raise Undefined("an iteration is asked for a negative step", recursion.node)

        def named(states: list[Value], label: str) -> list[Value]:
            for name, state in zip(recursion.names, states, strict=True):
                if isinstance(state, Vector):
                    self.ledger.name(state, iterate_latex(name, label))
            return states

        def first(label: str) -> list[Value]:
            if not step[0]:
                return named([self.value(start) for start in recursion.starts], label)
            if not all(state.is_vector for state in recursion.states):
                raise Untranslatable(
                    "An iteration has a scalar state, whose value at step t is not known.",
                    "For a proof at every step, write the schedule as a formula in k.",
                )
            return [self.ledger.new_point(iterate_latex(name, label)) for name in recursion.names]

        def following(states: list[Value], counter: Scalar, label: str) -> list[Value]:
            scope = dict(zip(recursion.node.bound, (counter, *states), strict=True))
            return named([self.value(update, scope) for update in recursion.updates], label)

        self.steps = max(self.steps, 0 if step[0] else step[1])
        return list(self._sequence(recursion.node, step, first, following))

    def _range(self, term: Term, scope: dict[Term, Value]) -> Value:
        (index,), (body, low, high) = term.bound, term.args
        outer = self._bound_in(body, scope)
        outer.pop(index, None)
        begin, end = self._step(low, scope), self._step(high, scope)

        def at(position: Scalar) -> Value:
            return self.value(body, outer | {index: position})

        def joined(parts: list[Value]) -> Value:
            if term.op is Op.SUM:
                return reduce(values.add, parts)
            return values.extreme(term.op is Op.MAX_OVER, parts, self.field)

        if begin[0] == end[0]:
            count = end[1] - begin[1] + 1
            if count > 0:
                return joined([at(begin[2] + self.field.number(i)) for i in range(count)])
            if term.op is not Op.SUM:
                raise Undefined("a maximum or minimum is taken over no values", term)
            return Vector() if term.is_matrix else self.field.number(0)
        least = self.field.number(-1 if term.op is Op.SUM else 0)
        if begin[0] or outer or self._bound_in(low, scope):
            raise _unsupported(term)
        if not self.field.is_in(end[2] - begin[2] - least, NONNEGATIVE):
            raise _unsupported(term)

        def first(label: str) -> Value:
            sign = {Op.SUM: r"\sum", Op.MAX_OVER: r"\max", Op.MIN_OVER: r"\min"}[term.op]
            shown = rf"{sign}_{{{latex(low)} \le {latex(index)} \le {label}}} {latex(body)}"
            if term.is_matrix:
                return self.ledger.new_point(shown)
            return self.ledger.new_scalar(Unknown(shown))

        def following(so_far: Value, position: Scalar, label: str) -> Value:
            return joined([so_far, at(position + self.field.number(1))])

        return self._sequence((term.op, index, body, low), end, first, following)


def _unsupported(term: Term) -> Untranslatable:
    shown = text(term)
    return Untranslatable(
        f"`{shown if len(shown) <= 80 else shown[:77] + '...'}` can't be used with a function class.",
        "Use sums of vectors with scalar factors, inner products, Euclidean norms and values of "
        "the functions.",
    )
