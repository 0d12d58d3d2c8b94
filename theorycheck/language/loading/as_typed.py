"""What rewritten code calls in place of Python's operators.

Between symbolic things, an operator builds the formula that was typed. Between anything else it
does exactly what Python does.
"""

import builtins
import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np
import sympy

from theorycheck.language import build
from theorycheck.language.errors import ClaimError, UnknownExpression
from theorycheck.language.interop import exact_floats, spellings
from theorycheck.language.interop.formula import OPERATORS, Formula
from theorycheck.language.interop.lower import builder_for, lower
from theorycheck.language.interop.to_sympy import to_sympy
from theorycheck.language.terms import TRUE, Term

literal = exact_floats.literal
_MAX_POWER_BITS = 10**8
_Later = Callable[[], Any]


class _Kinds(dict[type, bool]):
    def __missing__(self, kind: type) -> bool:
        self[kind] = issubclass(kind, sympy.Basic | sympy.MatrixBase) or hasattr(kind, "__term__")
        return self[kind]


_is_symbolic = _Kinds()


def _built(builder: Callable[..., Term], plain: Callable[..., Any], *operands: Any) -> Any:
    """SymPy objects that claims know nothing of, such as sets, keep their own operators."""
    try:
        return Formula(builder(*operands))
    except UnknownExpression as unknown:
        try:
            return plain(*map(_for_sympy, operands))
        except TypeError:
            raise unknown from None


def _lowering(on_terms: Callable[..., Term]) -> Callable[..., Term]:
    return lambda *operands: on_terms(*map(lower, operands))


def _binary(plain: Callable[[Any, Any], Any], in_place: Any = None) -> Callable[[Any, Any], Any]:
    on_terms, perform = OPERATORS[plain], in_place or plain
    is_power = plain is operator.pow

    def operate(left: Any, right: Any) -> Any:
        if _is_symbolic[type(left)] or _is_symbolic[type(right)]:
            return _built(_lowering(on_terms), perform, left, right)
        if (
            is_power
            and type(left) is type(right) is int
            and abs(left) > 1
            and left.bit_length() * right > _MAX_POWER_BITS
        ):
            raise ClaimError("A power has too many digits to compute.", "Write it with exp or log.")
        result = perform(left, right)
        if isinstance(result, float):
            exact_floats.remember(result, plain, on_terms, left, right)
        return result

    return operate


def _unary(plain: Callable[[Any], Any], on_terms: Callable[[Term], Term]) -> Callable[..., Any]:
    def operate(*operands: Any, **options: Any) -> Any:
        if len(operands) != 1 or options:
            return plain(*operands, **options)
        if _is_symbolic[type(operands[0])]:
            return _built(_lowering(on_terms), plain, *operands)
        result = plain(*operands)
        if isinstance(result, float):
            exact_floats.remember(result, plain, on_terms, *operands)
        return result

    return operate


_UNARY = (operator.neg, operator.pos, operator.invert)
operators: dict[str, Callable[..., Any]] = {
    **{
        p.__name__.rstrip("_"): _unary(p, OPERATORS[p]) if p in _UNARY else _binary(p)
        for p in OPERATORS
    },
    **{
        name: _binary(plain, getattr(operator, name))
        for plain in OPERATORS
        if hasattr(operator, name := f"i{plain.__name__.rstrip('_')}")
    },
}


def _statement(value: Any) -> Term | None:
    """The value as an undecided statement, if it is one."""
    if not _is_symbolic[type(value)] or isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return None
    is_logical = isinstance(value, Formula | sympy.logic.boolalg.Boolean)
    return term if is_logical and (term := lower(value)).is_statement else None


def both(first: Any, second: _Later) -> Any:
    if (known := _statement(first)) is not None:
        return Formula(build.all_of(known, lower(second())))
    return first and second()


def either(first: Any, second: _Later) -> Any:
    if (known := _statement(first)) is not None:
        return Formula(build.any_of(known, lower(second())))
    return first or second()


def negation(value: Any) -> Any:
    known = _statement(value)
    return (not value) if known is None else Formula(build.negation(known))


def choice(test: Any, chosen: _Later, otherwise: _Later) -> Any:
    known = _statement(test)
    if known is None or not known.free:
        return chosen() if test else otherwise()
    return Formula(build.piecewise((lower(chosen()), known), (lower(otherwise()), TRUE)))


def chain(left: Any, *links: tuple[str, _Later]) -> Any:
    """a < b <= c, each operand evaluated once and only if Python would evaluate it."""
    (name, later), rest = links[0], links[1:]
    right = later()
    result = operators[name](left, right)
    if not rest:
        return result
    symbolic = _statement(result) is not None
    return both(result, lambda: chain(Formula(lower(right)) if symbolic else right, *rest))


def tested(value: Any) -> Any:
    """An operand of a comparison that steers an `if` or a loop, where Python must decide."""
    if not isinstance(value, Formula):
        return value
    if any(symbol.data.tag for symbol in value.term.free):
        raise ClaimError(
            f"An `if` can't depend on {value}, which stands for every value at once.",
            "Write `a if condition else b`, or Piecewise((a, condition), (b, True)).",
        )
    return to_sympy(value.term)


def matrix(value: Any) -> Any:
    """What is indexed, transposed or inverted. SymPy would simplify as it does so."""
    is_abstract = isinstance(value, sympy.MatrixExpr) and not isinstance(value, sympy.MatrixBase)
    return _built(lower, lambda same: same, value) if is_abstract else value


def _for_sympy(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_for_sympy, value))
    if type(value) is dict:
        return {_for_sympy(key): _for_sympy(each) for key, each in value.items()}
    if isinstance(value, Formula) or (type(value) is float and math.isfinite(value)):
        return to_sympy(lower(value))
    return value


def _any_symbolic(values: Any) -> bool:
    return any(_is_symbolic[type(value)] for value in values)


def _sum(values: Any, /, *start: Any, **options: Any) -> Any:
    values = list(values)
    terms = [*start, *options.values(), *values]
    if _any_symbolic(terms):
        return _built(_lowering(spellings.plus), lambda *each: sum(each), *terms)
    result = sum(values, *start, **options)
    if isinstance(result, float):
        exact_floats.remember_sum(result, terms)
    return result


def _product(values: Any, /, *, start: Any = 1) -> Any:
    values = list(values)
    if not _any_symbolic(values):
        return math.prod(values, start=start)
    is_default = type(start) is int and start == 1
    return reduce(operators["mul"], values if is_default else [start, *values])


def _reduce(combine: Any, /, *args: Any, **options: Any) -> Any:
    return reduce(function(combine), *args, **options)


def _extreme(plain: Callable[..., Any], on_terms: Callable[..., Term]) -> Callable[..., Any]:
    def operate(*operands: Any, **options: Any) -> Any:
        if options or not operands:
            return plain(*operands, **options)
        values = list(operands[0]) if len(operands) == 1 else list(operands)
        return (
            _built(_lowering(on_terms), plain, *values) if _any_symbolic(values) else plain(values)
        )

    return operate


def _quantifier(join: Callable[..., Term], settled_by: bool) -> Callable[[Any], Any]:
    def operate(values: Any, /) -> Any:
        parts: list[Term] = []
        for value in values:
            if parts or _statement(value) is not None:
                parts.append(lower(value))
            elif bool(value) is settled_by:
                return settled_by
        return Formula(join(*parts)) if parts else not settled_by

    return operate


def _explicit_matrix(plain: Callable[..., Any]) -> Callable[..., Any]:
    def operate(*args: Any, **options: Any) -> Any:
        if len(args) == 1 and isinstance(args[0], list | tuple) and args[0]:
            rows = [row if isinstance(row, list | tuple) else [row] for row in args[0]]
            typed = any(isinstance(entry, Formula) for row in rows for entry in row)
            if typed and len({len(row) for row in rows}) == 1:
                return Formula(build.matrix([list(map(lower, row)) for row in rows]))
        return plain(*map(_for_sympy, args), **options)

    return operate


def _numpy_only(plain: Callable[..., Any], word: str) -> Callable[..., Any]:
    def operate(*args: Any, **options: Any) -> Any:
        if _any_symbolic(args):
            raise ClaimError(
                f"NumPy's {plain.__name__} needs numbers, not symbols.",
                f"In a statement, use theorycheck's {word}.",
            )
        return plain(*args, **options)

    return operate


def _kept(plain: Callable[..., Any]) -> Callable[..., Any]:
    def operate(value: Any, *args: Any, **options: Any) -> Any:
        return value if isinstance(value, Formula) else plain(_for_sympy(value), *args, **options)

    return operate


_ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "pow", "neg")
_NUMERIC = ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh")
_REPLACED: dict[Any, Callable[..., Any]] = {
    builtins.abs: _unary(abs, partial(spellings.function, "abs")),
    builtins.pow: lambda *args, **options: (
        operators["pow"] if len(args) == 2 and not options else pow
    )(*args, **options),
    builtins.sum: _sum,
    math.prod: _product,
    reduce: _reduce,
    **{getattr(operator, name): operators[name] for name in _ARITHMETIC},
    builtins.max: _extreme(max, build.maximum),
    builtins.min: _extreme(min, build.minimum),
    builtins.all: _quantifier(build.all_of, False),
    builtins.any: _quantifier(build.any_of, True),
    **{
        getattr(module, name): _unary(
            getattr(module, name), spellings.ON_TERMS[getattr(sympy, name)]
        )
        for module in (math, np)
        for name in _NUMERIC
    },
    np.linalg.norm: _numpy_only(np.linalg.norm, "norm"),
    np.dot: _numpy_only(np.dot, "inner, or A * x"),
    np.linalg.eigvalsh: _numpy_only(np.linalg.eigvalsh, "lambda_min and lambda_max"),
    **{kind: _explicit_matrix(kind) for kind in (sympy.Matrix, sympy.ImmutableMatrix)},
    **{convert: _kept(convert) for convert in (sympy.S, sympy.sympify)},
    **{frame_reader: frame_reader for frame_reader in (sympy.var, sympy.Float)},
}
_REPLACED_BY_ID = {id(plain): replacement for plain, replacement in _REPLACED.items()}


def function(called: Any) -> Any:
    """What to call in place of `called`. It is `called` itself unless that could simplify."""
    if replacement := _REPLACED_BY_ID.get(id(called)):
        return replacement
    is_definition = isinstance(called, FunctionType | BuiltinFunctionType | type)
    owner = called if is_definition else type(getattr(called, "__self__", called))
    if not str(getattr(owner, "__module__", "")).startswith("sympy."):
        return called
    if isinstance(called, sympy.Predicate):
        return lambda *args: _built(
            _lowering(partial(spellings.predicate, called.name)), called, *args
        )
    builder = builder_for(called) if is_definition else None

    def call(*args: Any, **options: Any) -> Any:
        if builder is not None and args and set(options) <= {"evaluate"}:
            return _built(builder, called, *args)
        return called(*map(_for_sympy, args), **_for_sympy(options))

    return called if called is sympy.Identity else call
