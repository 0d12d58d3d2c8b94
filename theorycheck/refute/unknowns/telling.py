"""What was found for explicit formulas, told about the claim with its unknowns."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from msgspec import structs

from theorycheck.evidence import Exact, Packed, Point, Search, Witness
from theorycheck.language.phrasing import listed
from theorycheck.language.printing.latex import latex
from theorycheck.language.realisation import chained, realisation
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Op, Term, substitute, walk
from theorycheck.refute.attack import Attack
from theorycheck.refute.unknowns.classes import PROFILES
from theorycheck.refute.unknowns.realising import Narrowed, Plan, Values
from theorycheck.refute.unknowns.sequences import STYLES

_IN_A_GUARD = "a condition for it to exist fails"
_SOLVED = (Op.ARGMIN, Op.MIN_OVER, Op.MAX_OVER)


def shown(made: Narrowed, point: Point, onward: Packed = "") -> tuple[Point, Packed]:
    """The point with the formulas, into which their rational parameters are written."""
    values = () if onward else _values(made, point)
    rest = {name: value for name, value in point.items() if name not in dict(values)}
    stored = chained(realisation("unknowns", made.plan, values), onward)
    return made.realised(values).shown | rest, stored


def _values(made: Narrowed, point: Point) -> Values:
    names = (each.data.name for each in made.parameters if each.free == {each})
    found = ((name, _rational(point[name])) for name in names if name in point)
    return tuple((name, entries) for name, entries in found if entries)


def _rational(value: Exact) -> tuple[Fraction, ...]:
    """The entries of a scalar or a column. Empty, unless all are rational."""
    with suppress(ValueError):
        rows = [[value]] if isinstance(value, str) else value
        return tuple(Fraction(entry) for (entry,) in rows)
    return ()


def witness(statement: Statement, made: Narrowed, found: Witness) -> Witness:
    point, stored = shown(made, found.point, found.realisation)
    formulas = made.realised(()).shown
    comments = "".join(f"# {name} = {formula}\n" for name, formula in formulas.items())
    return structs.replace(
        found,
        point=point,
        latex=_relation(statement, made, found),
        snippet=f'{comments}{found.snippet}print("The claim fails here.")\n',
        realisation=stored,
    )


def _relation(statement: Statement, made: Narrowed, found: Witness) -> str:
    """The claim's own, where the parts match. Otherwise with the parameters written in."""
    typed, explicit = map(_claimed, (statement.conclusion, made.statement.conclusion))
    for own, part in zip(typed, explicit, strict=True) if len(typed) == len(explicit) else ():
        if own.op is not Op.FOR_ALL and (len(typed) == 1 or latex(part) == found.latex):
            return latex(own)
    if len(typed) == 1:
        return latex(typed[0])
    parts = (each for each in walk(made.statement.conclusion) if each.is_statement)
    failing = next((each for each in parts if latex(each) == found.latex), None)
    if failing is None or found.realisation:
        return found.latex
    return latex(substitute(failing, made.numbers(_values(made, found.point))))


def _claimed(conclusion: Term) -> list[Term]:
    if conclusion.op is Op.AND:
        return [each for part in conclusion.args for each in _claimed(part)]
    return _claimed(conclusion.args[1]) if conclusion.op is Op.IMPLIES else [conclusion]


def undefined(
    statement: Statement, made: Narrowed, point: Point, cause: str
) -> tuple[Point, str] | None:
    if cause.startswith(_IN_A_GUARD):
        if any(node.op in _SOLVED for node in statement.subterms):
            return None  # the formula for a minimiser may fail where the claim has a value
        cause = "a function or a sequence is used outside its domain"
    if statement.has_function_class:
        cause = cause.partition(" in `")[0]  # the place is one inside the formulas
    return shown(made, point)[0], cause


def together(earlier: Attack, later: Attack) -> Attack:
    """What two searches of one plan found. Each keeps the lines on how far it followed a ratio."""
    if later.example is None or (earlier.search and not later.search and not later.growth):
        return earlier
    search = later.search
    if search and earlier.search:
        followed = [line for line in earlier.search.tried if line.startswith("Followed")]
        search = structs.replace(search, tried=list(dict.fromkeys([*search.tried, *followed])))
    doubt = earlier.doubt if earlier.search else None
    return replace(
        later,
        search=search,
        undefined=earlier.undefined or later.undefined,
        doubt=doubt or later.doubt,
        is_thin=later.is_thin and not doubt,
        ladders=later.ladders or earlier.ladders,
    )


def search(made: Narrowed, searches: Mapping[Plan, Search]) -> Search:
    """That of one plan, and a list of the others."""
    own = searches[made.plan]
    profiles = dict.fromkeys(PROFILES[each[1]][1] for plan in searches for each in plan.members)
    styles = dict.fromkeys(STYLES[plan.style].told for plan in searches)
    kinds = [*profiles, *(styles if len(styles) > 1 or made.has_sequences else ())]
    sizes = [str(size) for size in sorted({plan.size for plan in searches} - {0})]
    sizes += ["higher ones"] if sizes and any(not plan.size for plan in searches) else []
    where = f", in dimension {listed(sizes)}" if sizes else ""
    told = f"In the place of the unknowns: {listed(kinds or ['explicit minimisers'])}{where}."
    closest = own.closest and structs.replace(own.closest, point=shown(made, own.closest.point)[0])
    unseen = "A failure that needs other functions, sequences or dimensions than those tried."
    return structs.replace(
        own,
        tried=[f"{told} With the first of these:", *own.tried],
        closest=closest,
        blind_spots=[unseen, *own.blind_spots],
    )
