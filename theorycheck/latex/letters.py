"""A declared letter, with what is written at it: an index, arguments, a gradient."""

import re
from collections.abc import Iterator
from typing import Any

from theorycheck.language import build, evident
from theorycheck.language.chance.variables import StochasticGradient
from theorycheck.language.definitions import grad, hessian
from theorycheck.language.errors import ClaimError
from theorycheck.language.function_classes import UnknownFunction, subgradient
from theorycheck.language.interop.formula import Formula
from theorycheck.language.interop.spellings import derivative
from theorycheck.language.optimization import convex_conjugate
from theorycheck.language.printing.labels import name_as_latex
from theorycheck.language.terms import Op, Term
from theorycheck.latex import algebra
from theorycheck.latex.cursor import Cursor, Scripts, unclear
from theorycheck.latex.items import Item, Items, conditioned, split, written
from theorycheck.latex.scope import INDEX, Family, Function, Meaning, Name, Scope, names_in
from theorycheck.latex.spellings import ENCLOSING

_SCRIPT = r"\\[a-z]+\{\\?[a-zA-Z]+\}|\\[a-zA-Z]+|[a-zA-Z]"  # one letter of a name
_NO_INDEX = (r"\top", r"\mathrm{T}", "*", "'", r"\dagger", "+")


def readings(letter: str, scripts: Scripts) -> Iterator[tuple[Name, Items, Scripts]]:
    """Each name that these could spell, longest first, with its index and the scripts left over."""
    below, above, later = scripts.below, (*scripts.above, ())[0], scripts.above[1:]
    lows: list[tuple[str, Items]] = [(written(below), ()), (INDEX, below)] if below else []
    if len(parts := split(below, ",")) == 2:
        lows += [
            (f"{INDEX},{written(parts[1])}", parts[0]),
            (f"{written(parts[0])},{INDEX}", parts[1]),
        ]
    highs: list[tuple[str, Items]] = [(written(above), ())] if above else []
    if len(above) == 1 and above[0].is_("( )", "[ ]"):
        highs.append((above[0].text.replace(" ", INDEX), above[0].parts[0]))
    elif above and written(above) not in _NO_INDEX:
        highs.append((INDEX, above))
    for low, first in lows:
        for high, second in highs:
            if not (first and second):
                yield Name(letter, low, high), first or second, Scripts((), later)
    for low, index in lows:
        yield Name(letter, low), index, Scripts((), scripts.above)
    for high, index in highs:
        yield Name(letter, "", high), index, Scripts(below, later)
    yield Name(letter), (), scripts


def resolved(cursor: Cursor) -> tuple[Term | Function, Scripts] | None:
    """What the letter at the cursor stands for. The cursor stays if that is not declared."""
    start, item = cursor.position, cursor.pop()
    letter = written([item])
    if item.role in ("letter", "word"):
        known = cursor.scope.meanings
        found = [each for each in readings(letter, cursor.scripts()) if each[0] in known]
        for name, index, rest in found[:1]:
            if rest.below and isinstance(meaning := known[name], Term) and meaning.is_scalar:
                break  # λ_max is no entry of a declared λ
            if not index and name.latex in cursor.ended:
                raise ClaimError(
                    f"It is unclear whether this ${name.latex}$ belongs to the sum before it.",
                    "Put brackets around all that the sum covers.",
                )
            if name.above == INDEX and written(index) == "T" and Name(letter) in known:
                raise ClaimError(
                    f"${letter}^T$ may be a member or a transpose.", "Write \\top for a transpose."
                )
            return _member(cursor, known[name], index), rest
    cursor.position = start
    return None


def _member(cursor: Cursor, meaning: Meaning, items: Items) -> Term | Function:
    if not isinstance(meaning, Family):
        return meaning
    index = cursor.value(items)
    if not index.is_scalar or (evident.literal(index) or 0) < 0:
        raise ClaimError(f"${written(items)}$ is no index of a sequence.", "Members count from 0.")
    return meaning.member(index)


def read(cursor: Cursor) -> Term | None:
    if cursor.next.is_(r"\nabla"):
        return _gradient(cursor)
    if (found := resolved(cursor)) is None:
        return None
    meaning, scripts = found
    if isinstance(meaning, Term):
        is_extreme = re.fullmatch(r"\\(lambda|sigma)_.*m(in|ax).*", repr(meaning))
        if is_extreme and cursor.next.is_("( )") and cursor.value(cursor.next.parts[0]).is_matrix:
            raise unclear(cursor.items[: cursor.position + 1], "Give the number another name.")
        return cursor.scripted(meaning, scripts)
    marks = "".join(map(written, scripts.above))
    if scripts.below or not re.fullmatch(r"'*|\*|\*\*", marks):
        raise ClaimError(
            "A power or an index at a function can be read in two ways.", "Write f(x)^2."
        )
    arguments = _arguments(cursor, meaning)
    if "*" in marks:
        dual = convex_conjugate(meaning.call)
        value = (convex_conjugate(dual) if marks == "**" else dual)(*arguments)
    elif marks == "'" and isinstance(meaning.call, UnknownFunction):
        value = subgradient(meaning.call, *arguments)
    else:
        value = _differentiated(meaning, len(marks), arguments)
    return cursor.scripted(value.term, cursor.scripts())


def function(cursor: Cursor, items: Items) -> Any:
    """A function of the claim language, or a sum of them."""
    found = []
    items = items[0].parts[0] if len(items) == 1 and items[0].is_("( )") else items
    for part in split(items, "+"):
        inner = type(cursor)(part, cursor.scope)
        meaning, rest = resolved(inner) or (None, Scripts())
        is_dual = [written(each) for each in rest.above] == ["*"] and not rest.below
        if not isinstance(meaning, Function) or (any(rest) and not is_dual) or not inner.is_done:
            raise ClaimError(
                f"${written(part)}$ is not a declared function.", "Write %tc let f convex."
            )
        found.append(convex_conjugate(meaning.call) if is_dual else meaning.call)
    return sum(found[1:], found[0])


def _listed(cursor: Cursor, bracket: Item) -> list[Term]:
    parts = conditioned(bracket.parts[0])  # as in a density, p(x | θ)
    return [cursor.value(each) for part in parts for each in split(part, ",", ";")]


def _arguments(cursor: Cursor, function: Function) -> list[Formula]:
    if not cursor.next.is_("( )", "[ ]"):
        raise ClaimError(
            "A function stands without its argument.", "Write it in round brackets, as f(x)."
        )
    found = _listed(cursor, cursor.pop())
    variables = getattr(getattr(function.call, "definition", None), "variables", ())
    for position, variable in enumerate(variables[: len(found)]):
        found[position] = algebra.alike(found[position], variable)[0]
    if len(found) > 1 and not (variables or isinstance(function.call, StochasticGradient)):
        terms: tuple[Term, ...] = getattr(function.call, "parts", ())
        is_stacked = all(x.is_scalar or x.is_vector for x in found)
        if not (is_stacked and len(terms) == 1 and terms[0].data.family == "any"):
            raise ClaimError("A function of a class takes one argument.", "Define it by a formula.")
        found = [algebra.block([[each] for each in found])]
    return list(map(Formula, found))


def _differentiated(function: Function, order: int, arguments: list[Formula]) -> Formula:
    if order > 2 or (order and len(arguments) != 1):
        raise ClaimError(
            "Only a function of one variable is differentiated, at most twice.",
            "Define one for this variable.",
        )
    if order:
        return (grad if order == 1 else hessian)(function.call, arguments[0])
    value: Formula = function.call(*arguments)
    return value


def _gradient(cursor: Cursor) -> Term:
    cursor.pop()
    scripts = cursor.scripts()
    order = {"": 1, "2": 2}.get("".join(map(written, scripts.above)))
    if order == 1 and (found := _partial_gradient(cursor, scripts.below)) is not None:
        return found
    meaning, rest = resolved(cursor) or (None, Scripts())
    if not (order and isinstance(meaning, Function)) or any(rest):
        if meaning is None and cursor.next.role == "letter":
            raise undeclared(cursor)
        raise ClaimError(
            "∇ is read before a declared function only.",
            "Name the variable and bracket the formula, as in \\nabla_x (x^\\top A x).",
        )
    arguments = _arguments(cursor, meaning)
    found = _differentiated(meaning, order, arguments).term
    if scripts.below and (below := cursor.value(scripts.below)) is not arguments[0].term:
        if not (evident.is_integer(below) and found.is_vector):
            raise ClaimError(
                f"∇ with ${written(scripts.below)}$ below it is not read.", "Write ∇f(x)."
            )
        found = build.entry(found, algebra.shifted(below, -1))
    return cursor.scripted(found, cursor.scripts())


def _partial_gradient(cursor: Cursor, below: Items) -> Term | None:
    """∇ₓ of a formula in brackets, or of a function at arguments of which one is x."""
    if not below or (variable := cursor.value(below)).op is not Op.SYMBOL:
        return None
    start, is_enclosed = cursor.position, cursor.next.is_(*ENCLOSING)
    if not is_enclosed:
        meaning, rest = resolved(cursor) or (None, Scripts())
        is_call = isinstance(meaning, Function) and not any(rest) and cursor.next.is_("( )")
        given = _listed(cursor, cursor.next) if is_call else []
        if len(given) < 2 or [each for each in given if variable in each.free] != [variable]:
            cursor.position = start
            return None
    if evident.is_integer(variable):
        raise unclear(cursor.items[: cursor.position + 1], "Differentiate in a real variable.")
    cursor.pop()
    body = cursor.value(cursor.items[start : cursor.position])
    if is_enclosed and (cursor.next.is_("^", "_") or cursor.starts_a_factor()):
        raise unclear(cursor.items, "Put brackets around all that is differentiated.")
    return cursor.scripted(partial_derivative(body, variable, cursor.scope), cursor.scripts())


def partial_derivative(body: Term, variable: Term, scope: Scope) -> Term:
    """Refused if another letter may depend on the variable: by its name, as p_θ, or an equation."""
    letter = name_as_latex(variable.data.name)
    others = names_in([body]) - {variable.data.name}
    tied = {name for name in others if letter in re.findall(_SCRIPT, name_as_latex(name))[1:]}
    given = (part for h in scope.hypotheses if h.statement for part in build.conjuncts(h.statement))
    for equation in (each for each in given if each.op is Op.EQ and variable in each.free):
        tied |= others & names_in([equation])
    if tied:
        raise ClaimError(
            f"It is unclear whether ${name_as_latex(min(tied))}$ depends on ${letter}$.",
            f"Define it as a function of ${letter}$, or give it another name.",
        )
    return derivative(body, variable)


def undeclared(cursor: Cursor) -> ClaimError:
    letter, scripts = cursor.pop().text, cursor.scripts()
    star = "*" * any(written(each) == "*" for each in scripts.above[:1])
    name = Name(letter, written(scripts.below), star).latex
    declaration = rf"{name} \in \mathbb{{R}}"
    if cursor.next.is_("( )"):
        declaration += f", or %tc let {name} function"
    elif len(scripts.below) == 1 and scripts.below[0].role == "letter":
        declaration += f" for all {scripts.below[0].text}"
    return ClaimError(
        f"${name}$ is not declared.", f"Write above it, for example, %tc let {declaration}"
    )
