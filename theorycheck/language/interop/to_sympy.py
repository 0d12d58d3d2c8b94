"""Terms as SymPy expressions, for authors who call SymPy on a formula. SymPy may simplify them."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg, truediv
from typing import Any
from weakref import WeakKeyDictionary

import sympy

from theorycheck.language.functions import FUNCTIONS
from theorycheck.language.interop.sealed import (
    Contents,
    SealedMatrix,
    SealedScalar,
    SealedStatement,
)
from theorycheck.language.terms import Op, Term, free_symbols

# Several SymPy symbols can mean one variable (plain, or real=True); SymPy needs the author's own.
declared: WeakKeyDictionary[Term, Any] = WeakKeyDictionary()

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}
_OPERATIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda *terms: reduce(add, terms),
    Op.MUL: sympy.Mul,
    Op.NEG: neg,
    Op.DIV: truediv,
    Op.POW: pow,
    Op.MATPOW: pow,
    Op.SCALE: mul,
    Op.MATMUL: mul,
    Op.MAX: sympy.Max,
    Op.MIN: sympy.Min,
    Op.BINOMIAL: sympy.binomial,
    Op.TRANSPOSE: lambda matrix: matrix.T,
    Op.INVERSE: lambda matrix: matrix.inv(),
    Op.TRACE: sympy.trace,
    Op.DET: sympy.det,
    Op.ENTRY: lambda matrix, i, j: matrix[i, j],
    Op.PIECEWISE: lambda *parts: sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
    Op.TRUE: lambda: sympy.true,
    Op.LE: sympy.Le,
    Op.LT: sympy.Lt,
    Op.EQ: sympy.Eq,
    Op.NE: sympy.Ne,
    Op.AND: sympy.And,
    Op.OR: sympy.Or,
    Op.NOT: sympy.Not,
    Op.IMPLIES: sympy.Implies,
}


def to_sympy(term: Term) -> Any:
    """What SymPy has no word for stays sealed."""
    match term.op:
        case Op.NUMBER:
            return sympy.Rational(term.data.numerator, term.data.denominator)
        case Op.CONSTANT:
            return _CONSTANTS[term.data]
        case Op.SYMBOL:
            return _symbol(term)
        case Op.NAMED:
            return to_sympy(term.args[0])
        case Op.APPLY:
            return getattr(sympy, FUNCTIONS[term.data].sympy_name)(to_sympy(term.args[0]))
        case Op.IDENTITY:
            return sympy.Identity(to_sympy(term.rows))
        case Op.MATRIX:
            entries = list(map(to_sympy, term.args))
            return sympy.ImmutableMatrix(int(term.rows.data), int(term.columns.data), entries)
        case Op.SUM | Op.PRODUCT if term.is_scalar:
            body, *ends = map(to_sympy, term.args)
            binder = sympy.Sum if term.op is Op.SUM else sympy.Product
            return binder(body, (_symbol(term.bound[0]), *ends))
        case op if op in _OPERATIONS:
            return _OPERATIONS[op](*map(to_sympy, term.args))
    return sealed(term)


def sealed(term: Term) -> Any:
    if term.op in (Op.NUMBER, Op.SYMBOL):
        return to_sympy(term)
    kind = SealedStatement if term.is_statement else SealedMatrix if term.shape else SealedScalar
    symbols = free_symbols(term)
    shape = sympy.Tuple(*map(to_sympy, term.shape or ()))
    return kind(Contents(term, symbols), shape, *map(_symbol, symbols))


def _symbol(term: Term) -> Any:
    if term in declared:
        return declared[term]
    variable = term.data
    if term.is_matrix:
        if variable.tag:
            return SealedMatrix(Contents(term, ()), sympy.Tuple(*map(to_sympy, term.shape or ())))
        return sympy.MatrixSymbol(variable.name, to_sympy(term.rows), to_sympy(term.columns))
    facts = {fact: True for fact in ("real", variable.integer and "integer", variable.sign) if fact}
    if variable.tag:
        return sympy.Dummy(variable.name, dummy_index=variable.tag, **facts)
    return sympy.Symbol(variable.name, **facts)
