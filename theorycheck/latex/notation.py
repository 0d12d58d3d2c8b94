"""Standard notation, which needs no declaration."""

from collections.abc import Callable
from typing import Any

import sympy

from theorycheck.language import build, build_matrices, evident
from theorycheck.language.chance.words import kl, psi1_norm, psi2_norm, total_variation
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop import spellings as arithmetic
from theorycheck.language.interop.formula import Formula
from theorycheck.language.operators import resolvent
from theorycheck.language.optimization import bregman, prox
from theorycheck.language.terms import INFINITY, ONE, PI, Op, Term
from theorycheck.language.vocabulary import norm as norm_of
from theorycheck.language.vocabulary import sigma_min
from theorycheck.latex import algebra, chance, letters
from theorycheck.latex.cursor import Cursor, Scripts, unclear
from theorycheck.latex.items import Item, Items, split, written
from theorycheck.latex.scope import Name
from theorycheck.latex.spellings import ENCLOSING

EULER = Term(Op.CONSTANT, data="e")
_SCALAR = {name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "erf")}
_SCALAR |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign"}
_NORMS = {
    "": 2,
    "2": 2,
    "op": 2,
    "F": "fro",
    "*": "nuc",
    "max": "max",
    "sum": "sum",
    r"2,\infty": (2, sympy.oo),
}
_DIVERGENCES = {"KL": kl, "TV": total_variation}
_LEADING = {"Q": "eigen", "U": "left", "V": "right"}
_ORLICZ = {r"\psi_1": psi1_norm, r"\psi_2": psi2_norm}


def _exponential(argument: Term) -> Term:
    return (
        build_matrices.matrix_function("exp", argument)
        if argument.is_matrix
        else build.apply("exp", argument)
    )


def _logarithm(argument: Term) -> Term:
    return (
        build_matrices.matrix_function("log", argument)
        if argument.is_matrix
        else build.apply("log", argument)
    )


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{name: lambda x, known=known: build.apply(known, x) for name, known in _SCALAR.items()},
    **dict.fromkeys(("tr", "Tr", "trace", "Trace"), build.trace),
    **dict.fromkeys(("diag", "Diag"), build.diag),
    "exp": _exponential,
    "log": _logarithm,
    "ln": _logarithm,
    "det": build.det,
    "rank": build.rank,
    "vec": build_matrices.vec,
}
# After these, a power behind the bracket is meant for the value.
_CLOSED = ("exp", "det", "rank", "diag", "Diag", "vec", "sign", "sgn", "erf")


def power(base: Term, exponent: Term) -> Term:
    return _exponential(exponent) if base is EULER else arithmetic.power(base, exponent)


def read(cursor: Cursor) -> Term | None:
    """The cursor stays if what follows is no standard notation."""
    item, start = cursor.next, cursor.position
    if (found := chance.read(cursor)) is not None:
        return found
    cursor.pop()
    if item.role == "word" and item.text in _FUNCTIONS:
        return _applied(cursor, item)
    if item.role in ("letter", "word"):
        scripts = cursor.scripts()
        if (found := _constant(cursor, item, scripts)) is not None:
            return found
        if cursor.next.is_(*ENCLOSING) and (found := _call(cursor, item, scripts)) is not None:
            return cursor.scripted(found, cursor.scripts())
        if item.role == "word":
            raise ClaimError(
                f"The operator {item.text} is not known.",
                rf"Define it, as in %tc define \mathrm{{{item.text}}}(x) = ...",
            )
    cursor.position = start
    return None


def _constant(cursor: Cursor, item: Item, scripts: Scripts) -> Term | None:
    letter, raised = item.text.removeprefix(r"\boldsymbol{").rstrip("}"), Scripts((), scripts.above)
    if letter in ("e", r"\pi") and item.text == letter and not scripts.below:
        return cursor.scripted(EULER if letter == "e" else PI, raised)
    if letter == "e" and scripts.below:
        index = algebra.shifted(cursor.value(scripts.below), -1)
        return cursor.scripted(build.column(build.identity(algebra.open_size()), index), raised)
    if letter not in ("I", "Id", "1") or (item.role == "word" and letter == "1"):
        return None
    sizes = [cursor.value(part) for part in split(scripts.below, r"\times") if part]
    if len(set(sizes)) > 1 + (letter == "1") or not all(map(evident.is_integer, sizes)):
        return None
    sizes = sizes[:2] or [algebra.open_size()]
    return cursor.scripted(
        build.ones(*sizes) if letter == "1" else build.identity(sizes[0]), raised
    )


def _call(cursor: Cursor, item: Item, scripts: Scripts) -> Term | None:
    below, name = written(scripts.below).replace(r"\mathrm", "").strip("{}"), item.text
    if name == r"\Gamma" and not any(scripts):
        return build.apply("gamma", cursor.value(cursor.pop().parts[0]))
    if name in (r"\lambda", r"\sigma", "s") and below:
        matrix = cursor.value(cursor.pop().parts[0])
        if not matrix.is_matrix:
            raise ClaimError(
                f"${name}_{{{below}}}$ is not declared.", "Declare it, or apply it to a matrix."
            )
        is_eigenvalue = name == r"\lambda"
        if below not in ("min", "max"):
            pick = build_matrices.nth_eigenvalue if is_eigenvalue else build.singular_value
            found = pick(matrix, cursor.value(scripts.below))
        elif is_eigenvalue and below == "min" and list(map(written, scripts.above)) == ["+"]:
            return build.eigenvalue(matrix, "min_positive")
        elif is_eigenvalue:
            found = build.eigenvalue(matrix, below)
        else:
            found = (norm_of if below == "max" else sigma_min)(Formula(matrix)).term
        return cursor.scripted(found, Scripts((), scripts.above))
    if (kind := _DIVERGENCES.get(below if name in "Dd" else name + below)) and not scripts.above:
        return kind(*_pair(cursor)).term
    if not scripts.below or scripts.above:
        return None
    if item.role == "word" and name in _LEADING:
        matrix, count = cursor.value(cursor.pop().parts[0]), cursor.value(scripts.below)
        return build_matrices.leading_vectors(matrix, count, _LEADING[name])
    if name in ("D", "B"):
        point, base = _pair(cursor)
        return bregman(letters.function(cursor, scripts.below), point, base).term
    if name in (r"\Pi", "P", r"\mathcal{P}", "proj", "Proj"):
        point = Formula(cursor.value(cursor.pop().parts[0]))
        return prox(letters.function(cursor, scripts.below), point).term
    if name in ("prox", "Prox", "J"):
        step, function = _step_and_function(cursor, scripts.below)
        point = Formula(cursor.value(cursor.pop().parts[0]))
        return (resolvent if name == "J" else prox)(function, point, Formula(step)).term
    return None


def _pair(cursor: Cursor) -> list[Formula]:
    parts = split(cursor.pop().parts[0], ",", r"\|")
    if len(parts) != 2:
        raise ClaimError("A divergence takes two arguments.", "Write D_h(x, y) or KL(X ‖ Y).")
    return [Formula(cursor.value(part)) for part in parts]


def _step_and_function(cursor: Cursor, below: Items) -> tuple[Term, Any]:
    starts = (k for k, item in enumerate(below) if item.role in ("letter", "word", "bracket"))
    last = max(starts, default=0)
    step = cursor.value(below[:last]) if last else ONE
    return step, letters.function(cursor, below[last:])


def _applied(cursor: Cursor, word: Item) -> Term:
    start, scripts = cursor.position - 1, cursor.scripts()
    exponent = written(scripts.above[0]) if scripts.above else ""
    if (exponent.startswith("-") and word.text not in ("log", "ln")) or len(scripts.above) > 1:
        raise unclear(cursor.items[start : cursor.position], "Write arcsin, or a fraction.")
    is_enclosed = cursor.next.is_(*ENCLOSING)
    if is_enclosed:
        argument = cursor.value(cursor.pop().parts[0])
        if cursor.next.is_("^", "!") and word.text not in _CLOSED:
            raise unclear(
                cursor.items[start : cursor.position + 1], "Add brackets, as in (\\log(x))^2."
            )
    else:
        argument = cursor.factor()
        following = cursor.next
        is_operator = following.role == "word" or following.is_(r"\sum", r"\prod")
        if following.is_("/") or (cursor.starts_a_factor() and not is_operator):
            raise unclear(cursor.items[start:], f"Put the argument of {word.text} in brackets.")
    value = _FUNCTIONS[word.text](argument)
    if scripts.below and word.text != "log":
        raise ClaimError(f"{word.text} with a subscript is not read.", "Write it without.")
    if scripts.below:
        value = build.div(value, build.apply("log", cursor.value(scripts.below)))
    value = cursor.scripted(value, Scripts((), scripts.above))
    return cursor.scripted(value, cursor.scripts()) if is_enclosed else value


def norm(cursor: Cursor, inside: Term) -> Term:
    """With the subscript that follows, which may stand after a power."""
    scripts = cursor.scripts()
    kind = written(scripts.below).replace(r"\mathrm", "").replace("{", "").replace("}", "")
    is_matrix = inside.is_matrix and ONE not in (inside.rows, inside.columns)
    if kind == "*" and not is_matrix:
        raise ClaimError(
            "The dual norm depends on a norm that is not declared.", "Write ‖·‖_2 or ‖·‖_∞."
        )
    if kind in _ORLICZ:
        found = _ORLICZ[kind](Formula(inside)).term
    elif kind in _NORMS and Name(written(scripts.below)) not in cursor.scope.meanings:
        found = norm_of(Formula(inside), _NORMS[kind]).term
    elif (order := cursor.value(scripts.below)).is_matrix:
        square = algebra.times(algebra.times(build.transpose(inside), order), inside)
        if [written(each) for each in scripts.above] == ["2"]:
            return square
        found = build.apply("sqrt", square)
    else:
        plain = sympy.oo if order is INFINITY else int(kind) if kind.isdigit() else Formula(order)
        found = norm_of(Formula(inside), plain).term
    return cursor.scripted(found, Scripts((), scripts.above))


def derivative(cursor: Cursor, fraction: Item) -> Term | None:
    """d/dx before a bracket or a function's value, at the same x."""
    top, bottom = fraction.parts
    marks = (r"\partial", r"\mathrm{d}", *["d"] * (Name("d") not in cursor.scope.meanings))
    mark = written(top[:1])
    if not (top and bottom[1:] and mark == written(bottom[:1]) and mark in marks):
        return None
    is_second = written(top[1:2]) == written(bottom[-1:]) == "^{2}"
    top, variable = top[1 + is_second :], cursor.value(bottom[1 : len(bottom) - is_second])
    if variable.op is not Op.SYMBOL:
        raise ClaimError("This derivative is not read.", "Write ∇f(x) or f''(x).")
    body = cursor.value(top) if top else cursor.factor()
    if not top and cursor.starts_a_factor():
        raise unclear(cursor.items, "Put brackets around what is differentiated.")
    slope = letters.partial_derivative(body, variable, cursor.scope)
    return arithmetic.derivative(slope, variable) if is_second else slope
