"""A model in the form that the evidence stores, in which each number of a law is a symbol.

The point gives those symbols their values, so it holds the tables of outcomes.
"""

from typing import Any

from theorycheck.evaluate import OutOfReach
from theorycheck.evidence import Point
from theorycheck.language import build, outcomes
from theorycheck.language.errors import ClaimError
from theorycheck.language.printing.labels import name_as_text
from theorycheck.language.printing.text import text
from theorycheck.language.realisation import Realised
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Term
from theorycheck.refute.constants.symbols import constants_as_symbols
from theorycheck.refute.laws.model import Column, Model, Table, drawn, opened, pinned, translated
from theorycheck.refute.laws.unrolling import UnsizedError


def realised(statement: Statement, stored: Any) -> Realised:
    model, _ = in_symbols(Model.stored(stored))
    try:
        return Realised(without_chance(statement, model)[0], shown(statement, model))
    except (OutOfReach, UnsizedError) as error:
        raise ClaimError("The laws don't fit the statement.", "Check the claim again.") from error


def without_chance(statement: Statement, model: Model) -> tuple[Statement, list[str]]:
    """With what a reader should know about it."""
    at_pins = pinned(opened(statement), model)
    if at_pins.constants and model.part is not None:
        raise OutOfReach("no one law refutes that some constant serves")
    return translated(drawn(constants_as_symbols(at_pins), model))


def in_symbols(model: Model) -> tuple[Model, dict[Term, Term]]:
    """With what each new symbol stands for. Reports read the tables off these names."""
    meanings: dict[Term, Term] = {}

    def named(name: str, value: Term) -> Term:
        meanings[symbol := build.symbol(name, shape=value.shape or ())] = value
        return symbol

    def table(number: int, given: Table) -> Table:
        def row(name: str, values: tuple[Term, ...]) -> tuple[Term, ...]:
            outcome = "ω" + "'" * number
            return tuple(named(f"{name}({outcome}{k + 1})", v) for k, v in enumerate(values))

        columns = (
            Column(name, member, row(name if member is None else f"{name}[{member}]", values))
            for name, member, values in given.columns
        )
        return Table(row("probability", given.probabilities), tuple(columns), given.is_repeated)

    scaled = (
        each._replace(
            shift=named(f"shift({each.name})", each.shift),
            scale=named(f"scale({each.name})", each.scale),
        )
        for each in model.scaled
    )
    plain = model._replace(
        tables=tuple(table(*each) for each in enumerate(model.tables)),
        scaled=tuple(scaled),
        noises=tuple((name, named(f"noise({name})", value)) for name, value in model.noises),
    )
    return plain, meanings


def shown(statement: Statement, model: Model) -> Point:
    """What the tables leave unsaid."""
    variables = outcomes.variables(*statement.hypotheses, statement.conclusion)
    families = {each.data.name for each in variables if each.data.role != "variable"}
    found: Point = {}
    for _, columns, is_repeated in model.tables:
        for name in (c.name for c in columns if c.member is None and c.name in families):
            kind = "a new draw for each i" if is_repeated else "one and the same draw for every i"
            has_own = any(c.name == name and c.member is not None for c in columns)
            found[f"{name}[i]"] = kind + f"; those not listed take the values of {name}" * has_own
        for name in (c.name for c in columns if is_repeated and c.name not in families):
            found[f"{name}(ω)"] = "its value at the draw for i = 1"
    for name, law, parameters, _, _ in model.scaled:
        draws = f"independent {law}({', '.join(map(text, parameters))}) draws"
        found[f"{name}[i]" if name in families else f"{name}(ω)"] = f"shift + scale * {draws}"
    for name, _ in model.noises:
        found[f"{name_as_text(name)}(x, k)"] = "the gradient at x + the k-th draw * noise"
    return found
