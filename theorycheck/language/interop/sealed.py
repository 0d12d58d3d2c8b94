"""Terms inside SymPy expressions, where SymPy can substitute in them but not simplify them."""

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from theorycheck.language.printing.latex import latex
from theorycheck.language.printing.text import text
from theorycheck.language.terms import Term


class Contents(sympy.Atom):
    """The term itself, and the symbols for which the other arguments of a seal stand."""

    term: Term
    symbols: tuple[Term, ...]

    def __new__(cls, term: Term, symbols: tuple[Term, ...]) -> "Contents":
        contents: Contents = super().__new__(cls)
        contents.term, contents.symbols = term, symbols
        return contents

    def __getnewargs__(self) -> tuple[Term, tuple[Term, ...]]:
        return self.term, self.symbols

    def _hashable_content(self) -> tuple[int, int]:
        return hash(self.term), id(self.term)

    def _sympystr(self, printer: Any) -> str:
        return text(self.term)


class Sealed(sympy.Basic):
    """Its args are (contents, shape, *what each symbol has become)."""

    def _sympystr(self, printer: Any) -> str:
        return f"({text(self.args[0].term)})"

    def _latex(self, printer: Any) -> str:
        return rf"\left({latex(self.args[0].term)}\right)"


class SealedScalar(Sealed, sympy.Expr):
    is_commutative = True
    is_number = False


class SealedMatrix(Sealed, sympy.MatrixExpr):
    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.args[1])

    def _entry(self, i: Any, j: Any, **options: Any) -> Any:
        return sympy.matrices.expressions.matexpr.MatrixElement(self, i, j)


class SealedStatement(Sealed, Boolean):
    def __bool__(self) -> bool:
        raise TypeError(f"cannot determine truth value of {self}")
