"""What stands after ∈: intervals, listed sets, ranges of integers and declared sets."""

from theorycheck.language import build, evident, oracles
from theorycheck.language.definedness import within
from theorycheck.language.errors import ClaimError
from theorycheck.language.function_classes import parts_of
from theorycheck.language.interop.formula import Formula
from theorycheck.language.optimization import minimizes, prox
from theorycheck.language.terms import INFINITY, ONE, TRUE, ZERO, Term
from theorycheck.latex import algebra, letters
from theorycheck.latex.cursor import Cursor
from theorycheck.latex.items import Item, Items, split, written
from theorycheck.latex.scope import Scope


def inside(cursor: Cursor, value: Term, items: Items, scope: Scope) -> Term:
    """That the value lies in an interval, a listed set, [n], or a declared convex set."""
    bracket = items[0] if len(items) == 1 and items[0].role == "bracket" else None
    if bracket is None and any(item.is_(r"\partial") for item in items):
        return _is_a_subgradient(type(cursor)((), scope), value, items)
    if bracket is None:
        return _in_a_named_set(type(cursor)((), scope), value, items)
    parts = split(bracket.parts[0], ",")
    if (ends := counted(cursor, bracket, scope)) is not None:
        if not evident.is_integer(value):
            raise ClaimError(
                f"{value} is not declared a whole number.", r"Write %tc let i \in \mathbb{N}."
            )
        return within(value, *ends)
    listed = [cursor.value(part, scope) for part in parts]
    if bracket.is_(r"\{ \}"):
        return build.any_of(*(build.eq(value, each) for each in listed))
    if len(listed) != 2 or bracket.text not in ("( )", "( ]", "[ )", "[ ]"):
        raise ClaimError(f"${written(items)}$ is no interval.", "Write [a, b] or (a, b).")
    low, high = listed
    above = TRUE if low.is_infinite else (build.le if "[" in bracket.text else build.lt)(low, value)
    below = (
        TRUE if high.is_infinite else (build.le if "]" in bracket.text else build.lt)(value, high)
    )
    return build.all_of(*(each for each in (above, below) if each is not TRUE))


def _is_a_subgradient(cursor: Cursor, value: Term, items: Items) -> Term:
    """g ∈ v + λ ∂h(x) says that x is the proximal point of λh at x + g - v."""
    terms = split(items, "+")
    (own, *more) = (term for term in terms if any(item.is_(r"\partial") for item in term))
    factor, *called = split(own, r"\partial")
    scale = cursor.value(factor) if factor and not any(x.is_("-") for x in factor) else ONE
    is_plain = not (more or called[1:]) and called[0][-1:] and called[0][-1].is_("( )")
    if not (is_plain and evident.is_positive(scale)) or any(x.is_("-") for x in factor):
        raise ClaimError(
            f"The set ${written(items)}$ is not read.",
            r"Write g \in v + \lambda \partial h(x), with one ∂, and λ declared positive.",
        )
    function, point = letters.function(cursor, called[0][:-1]), cursor.value(called[0][-1:])
    if not all(part.data.is_convex for part in parts_of(function, "∂h(x)")):
        raise ClaimError("∂ is read before a convex function only.", "Write %tc let h convex.")
    moved = point if value is ZERO else algebra.plus(point, value)
    for term in (each for each in terms if each is not own):
        moved = algebra.plus(moved, build.neg(cursor.value(term)))
    return build.eq(prox(function, Formula(moved), Formula(scale)).term, point)


def _in_a_named_set(cursor: Cursor, value: Term, items: Items) -> Term:
    words = [item.text for item in items if item.role == "word"]
    if "".join(words) == "argmin":
        return minimizes(Formula(value), letters.function(cursor, items[len(words) :])).term
    is_domain = words[:1] == ["dom"]
    parts = parts_of(letters.function(cursor, items[is_domain:]), "x ∈ C")
    if not (is_domain or all(part.data.family == "indicator" for part in parts)):
        raise ClaimError(f"${written(items)}$ is no set.", "Write %tc let C convex set.")
    return build.all_of(*(oracles.in_domain(part, value) for part in parts))


def counted(cursor: Cursor, bracket: Item, scope: Scope) -> tuple[Term, Term] | None:
    """The ends of [n] or {1, ..., n}."""
    parts = split(bracket.parts[0], ",")
    if bracket.is_("[ ]") and len(parts) == 1:
        return ONE, cursor.value(parts[0], scope)
    return listed_range(cursor, bracket.parts[0], scope) if bracket.is_(r"\{ \}") else None


def listed_range(cursor: Cursor, items: Items, scope: Scope) -> tuple[Term, Term] | None:
    """The ends of `1, ..., n` or `0, 1, 2, ...`."""
    before, *after = ([p for p in split(side, ",") if p] for side in split(items, r"\dots"))
    if len(after) != 1 or not before or len(after[0]) > 1:
        return None
    first = [cursor.value(part, scope) for part in before]
    if any(algebra.shifted(first[0], k) is not algebra.shifted(x, 0) for k, x in enumerate(first)):
        raise ClaimError(
            f"${written(items)}$ does not go up in steps of 1.", "Write it with a formula."
        )
    return first[0], cursor.value(after[0][0], scope) if after[0] else INFINITY
