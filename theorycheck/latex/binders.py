"""Sums, products, extremes, integrals and limits: their ranges, and how far they reach."""

from itertools import pairwise
from typing import NamedTuple

from theorycheck.language import build, evident, limiting
from theorycheck.language.definedness import conditions
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.formula import Formula
from theorycheck.language.interop.lower import placeholder
from theorycheck.language.optimization import argmin
from theorycheck.language.regularity import is_continuous
from theorycheck.language.terms import INFINITY, ONE, TRUE, ZERO, Op, Term, substitute, walk
from theorycheck.latex import algebra, membership, sets
from theorycheck.latex.cursor import Cursor, Scripts, unclear
from theorycheck.latex.items import Items, descendants, split, written
from theorycheck.latex.scope import Function, Name, Scope
from theorycheck.latex.spellings import ENCLOSING, ORDERS, RELATIONS

SIGNS = (r"\sum", r"\prod", r"\int")
_EXTREMES = {"max": Op.MAX_OVER, "sup": Op.MAX_OVER, "min": Op.MIN_OVER, "inf": Op.MIN_OVER}
_OPTIMA = (*_EXTREMES, "argmin", "argmax")
WORDS = (*_OPTIMA, "lim", "arg")


class Range(NamedTuple):
    """Ends of None are those of the entries that the variable picks."""

    name: Name
    variable: Term
    low: Term | None
    high: Term | None
    other: tuple[str, Items] | None = None  # a relation to another index, which narrows the range
    is_open: bool = False  # it is all the real numbers above `low`


def leading_extreme(cursor: Cursor) -> Term | None:
    """At the start of a side, an extreme or a limit covers all that follows."""
    is_leading = cursor.next.is_(*WORDS) and any(cursor.peek(k).is_("_") for k in (1, 2))
    return read(cursor, is_leading=True) if is_leading else None


def read(cursor: Cursor, *, is_leading: bool = False) -> Term:
    start, word = cursor.position, cursor.pop().text
    if word == "arg":
        word += cursor.pop().text
    scripts = cursor.scripts()
    if word == r"\int":
        return _integral(cursor, scripts)
    if word in _EXTREMES and not scripts.below:
        if not cursor.next.is_(*ENCLOSING) or len(listed := cursor.arguments(cursor.pop())) < 2:
            raise ClaimError(
                f"It is not said over what the {word} is taken.",
                rf"Write \{word}_{{1 \le i \le n}}.",
            )
        value = (build.maximum if _EXTREMES[word] is Op.MAX_OVER else build.minimum)(*listed)
        return cursor.scripted(value, cursor.scripts())
    below, constraint = _feasible(cursor, scripts.below) if word in _OPTIMA else (scripts.below, [])
    ranges = _ranges(cursor, word, scripts._replace(below=below))
    outer = cursor.scope
    for each in ranges:
        cursor.scope = cursor.scope.binding(each.name, each.variable)
    ended, cursor.ended = cursor.ended, cursor.ended - {each.name.latex for each in ranges}
    given = [cursor.statement(each) for each in constraint]
    begin = cursor.position
    products = [cursor.sum()] if is_leading else cursor.factors()
    others = [each.other and (each.other[0], cursor.value(each.other[1])) for each in ranges]
    cursor.scope = outer
    cursor.ended = ended | {each.name.latex for each in ranges if each.name in outer.meanings}
    body, variables = products[-1], {each.variable for each in ranges}
    if is_leading and word in _EXTREMES:
        first, *later = body.args if body.op is Op.ADD else (body,)
        is_whole = cursor.position == begin + 1 or any(variables & each.free for each in later)
        products = [*first.args[:1], first] if first.op in (Op.MUL, Op.DIV) and not is_whole else []
    for before, after in pairwise(products):
        factor = after.args[-1] if after.op in (Op.MUL, Op.DIV, Op.MATMUL) else None
        is_outside = (
            factor is not None and variables.isdisjoint(factor.free) and variables & before.free
        )
        if (factor and is_outside and word != r"\sum" and word != "lim") and (
            word == r"\prod" or word.startswith("arg") or not evident.is_nonnegative(factor)
        ):
            raise unclear(cursor.items[start : cursor.position])
    is_optimum = word.startswith("arg") or ranges[0].variable.is_matrix
    if given and (len(ranges) > 1 or not is_optimum or variables.isdisjoint(body.free)):
        raise ClaimError(f"The condition below this {word} is not read.", "Give a range.")
    for each, other in reversed(list(zip(ranges, others, strict=True))):
        body, each = _narrowed(word, body, each, *other) if other else (body, each)
        body = _bound(word, body, each, scripts, given)
    return body


def _narrowed(word: str, body: Term, each: Range, sign: str, other: Term) -> tuple[Term, Range]:
    is_endless = sign == ">" and not _sizes(body, each)
    low, high = each.low or ONE, each.high or (INFINITY if is_endless else _size(body, each))
    if sign == r"\ne":
        neutral = ONE if word == r"\prod" else build.zero_like(body)
        is_same = build.eq(*(algebra.shifted(index, -1) for index in (each.variable, other)))
        body = build.piecewise((neutral, is_same), (body, TRUE))
    elif sign in ("<", r"\le"):
        high = algebra.shifted(other, -(sign == "<"))
    else:
        low = algebra.shifted(other, sign == ">")
    return body, each._replace(low=low, high=high)


def _feasible(cursor: Cursor, items: Items) -> tuple[Items, list[Items]]:
    """The range and the conditions: what follows a colon, `x \\in C`, or a bound on one vector."""
    below, *constraint = split(items, ":")
    if not constraint and (name := _only_vector(cursor, below)):
        return name, [below]
    sides = split(below, r"\in")
    is_set = len(sides) == 2 and isinstance(
        cursor.scope.meanings.get(Name(written(sides[1]))), Function
    )
    return (sides[0], [below, *constraint]) if is_set else (below, constraint)


def _only_vector(cursor: Cursor, below: Items) -> Items:
    """The x of `‖x‖ = 1` or `x \\ne 0`: a whole vector, and the only letter on the left."""
    left, *right = split(below, *ORDERS)
    found = list(descendants(left))
    letters = {item.text: item for item in found if item.role == "letter"}
    is_whole = not any(a.role == "letter" and b.is_("_") for a, b in pairwise(found))
    known = [cursor.scope.meanings.get(Name(letter)) for letter in letters]
    is_vector = len(known) == 1 and isinstance(known[0], Term) and known[0].is_matrix
    return tuple(letters.values()) if len(right) == 1 and is_whole and is_vector else ()


def _bound(word: str, body: Term, each: Range, scripts: Scripts, given: list[Term]) -> Term:
    variable = each.variable
    if word == "lim":
        assert each.low is not None
        mark = written(scripts.below[-1:])
        side = (
            "+"
            if mark == "^{+}" or r"\downarrow" in written(scripts.below)
            else "-"
            if mark == "^{-}"
            else "+-"
        )
        return limiting.limit(body, variable, each.low, "+" if each.low.is_infinite else side)
    if variable.is_matrix or word.startswith("arg"):
        if word in ("sup", "inf") or not all(
            end and end.is_infinite for end in (each.low, each.high)
        ):
            raise ClaimError(
                f"This {word} over vectors or a range is not read.", "State it for every point."
            )
        cost = body if "min" in word else build.neg(body)
        best = argmin(*map(Formula, (variable, cost, *given))).term
        return best if word.startswith("arg") else substitute(body, {variable: best})
    low, high = (each.low, each.high) if each.low and each.high else (ONE, _size(body, each))
    op = _EXTREMES.get(word, Op.SUM if word == r"\sum" else Op.PRODUCT)
    if each.is_open and not _extends_to_the_end(body, variable):
        inside = build.apply("exp", variable)
        body = substitute(body, {variable: inside if low is ZERO else build.add(low, inside)})
        low = build.neg(INFINITY)
    if op in (Op.SUM, Op.PRODUCT) and (low.is_infinite or high.is_infinite):
        return limiting.endless(op, body, variable, low, high)
    if low is ONE and algebra.counts_entries(body, variable):
        body, low, high = algebra.from_zero(body, variable), ZERO, algebra.shifted(high, -1)
    return build.over(op, body, variable, low, high)


def _extends_to_the_end(body: Term, variable: Term) -> bool:
    """Whether its extremes over an open range are those over the closed one."""
    return is_continuous(body, variable) and all(variable not in x.free for x in conditions(body))


def _sizes(body: Term, each: Range) -> set[Term]:
    index = algebra.shifted(each.variable, -1)
    entries = (term for term in walk(body) if term.op is Op.ENTRY)
    sizes = {
        size
        for entry in entries
        for size, at in zip(entry.args[0].shape or (), entry.args[1:], strict=True)
        if at is index
    }
    return sizes | {
        x.args[2]
        for x in walk(body)
        if x.op is Op.CALL and x.args[1:2] == (index,) and x.data.role == "family"
    }


def _size(body: Term, each: Range) -> Term:
    if len(sizes := _sizes(body, each)) != 1:
        name = each.name.latex
        raise ClaimError(
            f"The range of ${name}$ is not given.", f"Write it out, as in _{{{name}=1}}^n."
        )
    return sizes.pop()


def _ranges(cursor: Cursor, word: str, scripts: Scripts) -> list[Range]:
    below, scope = scripts.below, cursor.scope
    if not below or len(scripts.above) > 1:
        raise ClaimError(f"The range of {word} is not given.", r"Write it out, as in \sum_{i=1}^n.")
    if word == "lim":
        name, *points = split(below, r"\to", r"\downarrow")
        if len(points) != 1 or len(name) != 1:
            raise ClaimError("This limit is not read.", r"Write \lim_{x \to a}.")
        is_sided = written(points[0][-1:]) in ("^{+}", "^{-}")
        point = cursor.value(points[0][: -1 if is_sided else None])
        return [
            _range(name, scope, point, point, point.is_infinite and _counts(name, scope, cursor))
        ]
    is_sum = word in (r"\sum", r"\prod")
    if scripts.above:
        names, *low = split(below, "=")
        if len(low) != 1:
            raise ClaimError(f"The range ${written(below)}$ is not read.", r"Write \sum_{i=1}^n.")
        ends = cursor.value(low[0]), cursor.value(scripts.above[0])
        return [_range(name, scope, *ends, True) for name in split(names, ",")]
    pairs = _pairs(cursor, below) if is_sum else []
    return pairs or over(cursor, below, counts=is_sum, may_be_open=word in _EXTREMES)


def _pairs(cursor: Cursor, below: Items) -> list[Range]:
    """From `i < j`, `j \\ne i` or `1 \\le i < j \\le n`. A letter in use is fixed."""
    scope = cursor.scope
    sides, signs = split(below, *RELATIONS), [item.text for item in below if item.is_(*RELATIONS)]
    low = high = None
    if len(signs) == 3 and signs[0] == signs[2] == r"\le":
        low, high = cursor.value(sides[0]), cursor.value(sides[3])
        sides, signs = sides[1:3], signs[1:2]
    is_lettered = all(len(side) == 1 and side[0].role == "letter" for side in sides)
    if not (is_lettered and len(signs) == 1 and signs[0] in ("<", r"\le", ">", r"\ne")):
        return []
    is_new = [Name(written(side)) not in scope.meanings for side in sides]
    first, second = (_range(side, scope, low, high, True) for side in sides)
    narrowed = first._replace(other=(signs[0], sides[1]))
    if low or all(is_new):
        return [second, narrowed]
    return [narrowed] if is_new[0] else []


def over(cursor: Cursor, below: Items, *, counts: bool, may_be_open: bool = False) -> list[Range]:
    """From `i`, `i \\in [n]`, `i = 1, ..., n`, `1 \\le i \\le n`, `k \\ge 0` or `x \\in R^d`."""
    scope = cursor.scope
    sides, signs = split(below, *RELATIONS), [item.text for item in below if item.is_(*RELATIONS)]
    names, whole = split(sides[1 if len(signs) == 2 else 0], ","), (build.neg(INFINITY), INFINITY)
    if not signs:
        return [_plain_range(cursor, name, counts) for name in names]
    if signs == [r"\in"] and (space := sets.space(cursor, sides[1])) and space.sign is None:
        return [_range(name, scope, *whole, space.integer, space.shape) for name in names]
    ends = membership.listed_range(cursor, sides[1], scope) if signs == ["="] else None
    if signs == [r"\in"] and len(sides[1]) == 1 and sides[1][0].role == "bracket":
        ends, marks = membership.counted(cursor, sides[1][0], scope), sides[1][0].text
        pair = cursor.arguments(sides[1][0]) if ends is None and not counts else []
        if len(pair) == 2 and marks == f"{'[('[pair[0].is_infinite]} {'])'[pair[1].is_infinite]}":
            return [_range(name, scope, pair[0], pair[1], False) for name in names]
    if ends is not None:
        return [_range(name, scope, *ends, True) for name in names]
    integer = counts or all(_counts(name, scope, cursor) for name in names)
    if signs in ([r"\ge"], [">"]) or (len(signs) == 2 and set(signs) <= {r"\le", "<"}):
        low = cursor.value(sides[len(signs) == 1])
        high = cursor.value(sides[2]) if len(signs) == 2 else INFINITY
        is_strict = [sign in "<>" for sign in (*signs, r"\le")]
        if integer or not any(is_strict):
            low = algebra.shifted(low, 1) if is_strict[0] else low
            high = algebra.shifted(high, -1) if is_strict[1] else high
            return [_range(name, scope, low, high, integer) for name in names]
        if may_be_open and signs == [">"]:
            return [_range(name, scope, low, high, False)._replace(is_open=True) for name in names]
    raise ClaimError(
        f"The range ${written(below)}$ is not read.", r"Give both ends, as in 1 \le i \le n."
    )


def _plain_range(cursor: Cursor, name: Items, counts: bool) -> Range:
    if counts or _counts(name, cursor.scope, cursor):
        return _range(name, cursor.scope, None, None, True)
    known = cursor.scope.meanings.get(Name(written(name)))
    limits = (each for each in cursor.scope.hypotheses if each.is_domain and each.statement)
    is_limited = isinstance(known, Term) and any(
        known in h.statement.free for h in limits if h.statement
    )
    if not isinstance(known, Term) or known.op is not Op.SYMBOL or known.data.sign or is_limited:
        raise ClaimError(
            f"The range of ${written(name)}$ is not given.", r"Write it, as in x \in \mathbb{R}^d."
        )
    return _range(name, cursor.scope, build.neg(INFINITY), INFINITY, False, known.shape or ())


def _counts(name: Items, scope: Scope, cursor: Cursor) -> bool:
    """Whether it is declared a whole number, or else is used as an index."""
    known = scope.meanings.get(Name(written(name)))
    if isinstance(known, Term):
        return evident.is_integer(known)
    rest = cursor.items[cursor.position :]
    is_usual = written(name) in ("i", "j", "k", "m", "n")
    return is_usual or is_index(written(name), rest)


def is_index(letter: str, items: Items) -> bool:
    found = list(descendants(items))
    scripts = (b for a, b in pairwise(found) if b.is_("_") and a.role in ("letter", "bracket"))
    return any(each.text == letter for script in scripts for each in descendants(script.parts[0]))


def _range(
    items: Items,
    scope: Scope,
    low: Term | None,
    high: Term | None,
    integer: bool,
    shape: tuple[Term, ...] = (),
) -> Range:
    name = running_name(items)
    return Range(name, placeholder(name.identifier, shape, integer=integer), low, high)


def running_name(items: Items) -> Name:
    if not items or items[0].role != "letter" or any(not item.is_("'") for item in items[1:]):
        raise ClaimError(f"${written(items)}$ is no running variable.", "Write one letter.")
    return Name(items[0].text, "", "'" * (len(items) - 1))


def _integral(cursor: Cursor, scripts: Scripts) -> Term:
    if written(scripts.below) == r"\mathbb{R}" and not scripts.above:
        ends = build.neg(INFINITY), INFINITY
    elif scripts.below and len(scripts.above) == 1:
        ends = cursor.value(scripts.below), cursor.value(scripts.above[0])
    else:
        raise ClaimError("An integral is read with both its ends.", r"Write \int_a^b f(x) \, dx.")
    top = cursor.next.parts[0] if cursor.next.is_(r"\frac") else ()
    if len(top) == 2 and top[0].text == "d" and top[1].role == "letter":  # as in ∫ dx/x
        each, bottom = _range(top[1:], cursor.scope, *ends, False), cursor.pop().parts[1]
        if not cursor.starts_a_factor():
            divisor = cursor.value(bottom, cursor.scope.binding(each.name, each.variable))
            return limiting.integral(build.div(ONE, divisor), each.variable, *ends)
        cursor.position -= 1
    start, depth = cursor.position, 1
    while not cursor.is_done and depth:
        item = cursor.pop()
        is_last = cursor.peek(1).role not in ("letter", "bracket") and not cursor.peek(1).is_(
            "^", "_"
        )
        is_last |= cursor.peek(1).text == "d"
        is_mark = (
            item.text == "d" and cursor.next.role == "letter" and (is_last or item.role == "word")
        )
        depth += item.is_(r"\int") - is_mark
    if depth:
        raise ClaimError("An integral ends in no dx.", r"Write \int_a^b f(x) \, dx.")
    inside, each = (
        cursor.items[start : cursor.position - 1],
        _range((cursor.pop(),), cursor.scope, *ends, False),
    )
    body = cursor.value(inside, cursor.scope.binding(each.name, each.variable)) if inside else ONE
    return limiting.integral(body, each.variable, *ends)
