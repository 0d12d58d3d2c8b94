"""The comment `define`: an abbreviation, a function, or a sequence's recursion."""

from dataclasses import replace

from theorycheck.language import build, evident
from theorycheck.language.definitions import named
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import ZERO, Op, Term, substitute, walk
from theorycheck.latex import algebra, chance, declarations, letters, members, parser
from theorycheck.latex.items import Items, descendants, split, written
from theorycheck.latex.parser import Parser
from theorycheck.latex.scope import INDEX, Family, Function, Name, Rule, Scope


def define(scope: Scope, items: Items) -> Scope:
    said, inner, _, premises = declarations.quantifier(scope, items)
    left, *right = split(said, "=")
    if len(right) != 1 or not left or left[0].role not in ("letter", "word"):
        raise ClaimError(
            "A definition is one name, an equals sign and a formula.", "Write H = A^\\top A."
        )
    cursor = Parser(left, inner)
    letter, scripts = cursor.pop(), cursor.scripts()
    for name, index, rest in letters.readings(written([letter]), scripts):
        family = inner.meanings.get(name)
        is_unknown = isinstance(family, Family) and family.sample[0].op is Op.CALL
        if is_unknown and cursor.is_done and not any(rest):
            return _recursion(scope, inner, left, index, right[0], premises)
    counters = (
        inner.meanings.get(Name(x.text)) for x in descendants(left[1:3]) if x.role == "letter"
    )
    counter = next((x for x in counters if isinstance(x, Term) and evident.is_integer(x)), None)
    is_call = cursor.next.is_("( )")
    name = members.name_of(
        letter, scripts, counter if counter and counter.op is Op.SYMBOL else None
    )
    if cursor.position + is_call != len(left) or premises:
        raise ClaimError(
            f"${written(left)}$ is no name that can be defined.", "State it with %tc assume."
        )
    variables = (
        [parser.value(part, inner) for part in split(cursor.next.parts[0], ",")] if is_call else []
    )
    body = algebra.settled(parser.value(right[0], inner))
    known = scope.meanings.get(name)
    if isinstance(known, Term) and known.op is Op.SYMBOL and not is_call:  # others may speak of it
        return scope.assuming(algebra.related("=", known, body))
    if INDEX in name.latex:
        assert counter is not None
        if is_call:
            raise ClaimError("A sequence of formulas for functions is not read.", "Define f(x, t).")
        return scope.declaring(name, members.family(lambda k: substitute(body, {counter: k})))
    made = named(name.identifier, *map(Formula, variables), Formula(body))
    return scope.declaring(name, Function(made, (made.definition.body,)) if is_call else made.term)


def _recursion(
    scope: Scope, inner: Scope, left: Items, index: Items, right: Items, premises: list[Term]
) -> Scope:
    member, at = parser.value(left, inner), parser.value(index, inner)
    value = algebra.settled(algebra.alike(parser.value(right, inner), member)[0])
    equation = algebra.related("=", member, value)
    if chance.is_random(value) and not chance.is_random(member) and (premises or member.data.sign):
        raise ClaimError(
            "A random recursion is read from t = 0 on, without a sign.", "Declare it random."
        )
    if not at.free:
        return scope.assuming(equation, is_start=at is ZERO)
    (counter, *others), step = sorted(at.free, key=repr), 0
    steps = (k for k in (0, 1) if algebra.shifted(at, -k) is counter)
    if others:
        raise ClaimError(f"${written(index)}$ has two letters.", "Write x_{t+1}.")
    own = [each for each in walk(value) if each.op is Op.CALL and each.data == member.data]
    if (step := next(steps, -1)) == 0 and own and not premises:  # x_t from x_{t-1}
        following = {counter: build.add(counter, build.number(1))}
        member, value = (
            algebra.with_plain_indices(substitute(x, following)) for x in (member, value)
        )
        step, equation = 1, algebra.related("=", member, value)
    is_plain = not (premises or member.data.sign or member.data.integer or chance.is_random(member))
    if (is_plain and step >= 0 and not declarations.index_conditions(equation)) and (
        all(rule.member.data != member.data for rule in scope.rules)
    ):
        rule = Rule(member.with_args(counter), counter, step, value)
        return replace(scope, rules=(*scope.rules, rule))
    if chance.is_random(value) and not chance.is_random(member):
        raise ClaimError(
            "This recursion is random, and its sequence is not.", "Declare the sequence random."
        )
    return scope.assuming(declarations.for_every([counter], premises, equation))
