"""Statements: relations, connectives, quantifiers, and phrases such as "A is symmetric"."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, cast, get_args

from theorycheck.language import build, outcomes
from theorycheck.language.chance.words import iid, independent, same_law, subgaussian
from theorycheck.language.definedness import within
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.formula import Formula
from theorycheck.language.interop.lower import placeholder
from theorycheck.language.optimization import minimizes
from theorycheck.language.terms import TRUE, MatrixProperty, Op, Term, Variable, fresh, substitute
from theorycheck.latex import algebra, binders, laws, letters, membership, sets
from theorycheck.latex.cursor import Cursor, unclear
from theorycheck.latex.items import Item, Items, has_comma_in_a_number, split, written
from theorycheck.latex.scope import Family, Name, Scope
from theorycheck.latex.spellings import ENCLOSING, IN_LAW, ORDERS, QUANTIFIERS, RELATIONS

_CONNECTIVES = (r"\iff", r"\implies", r"\lor", r"\land")
_SIGNS = {r"\wedge": r"\land", r"\vee": r"\lor", r"\cap": r"\land", r"\cup": r"\lor"}
_WORDS = {"and": r"\land", "or": r"\lor"}
_FILLERS = ("is", "are", *_WORDS)


def statement(cursor: Cursor, items: Sequence[Item], scope: Scope) -> Term:
    items = tuple(item for item in items if not item.is_(r"\quad", "&", ""))
    if items and items[0].is_(*QUANTIFIERS):
        return _quantified(cursor, items, scope)
    keywords = [x.text for x in items if x.role == "prose" and x.text not in _FILLERS]
    known = _SIGNS if keywords else _SIGNS | _WORDS
    signed = [x._replace(role="sign", text=known[x.text]) if x.text in known else x for x in items]
    if any(item.is_(*_CONNECTIVES) for part in split(signed, *QUANTIFIERS)[1:] for item in part):
        raise unclear(items)
    for sign in _CONNECTIVES:
        if len(parts := split(signed, sign)) > 1:
            found = [statement(cursor, part, scope) for part in parts]
            if sign in (r"\lor", r"\land"):
                return (build.any_of if sign == r"\lor" else build.all_of)(*found)
            if len(found) > 2:
                raise unclear(items)
            orders = (found, found[::-1])[: 1 + (sign == r"\iff")]
            return build.all_of(*(build.implies(*each) for each in orders))
    if len(items) == 1 and items[0].is_(*ENCLOSING):
        return statement(cursor, items[0].parts[0], scope)
    if len(items) == 2 and items[0].is_(r"\neg", r"\lnot"):
        return build.negation(statement(cursor, items[1:], scope))
    if keywords:
        return _phrase(type(cursor)((), scope), items, keywords)
    parts = split(items, ",")
    _refuse_commas_in_numbers(items, 3)
    if len(parts) > 1 and all(any(x.is_(*RELATIONS) for x in part) for part in parts):
        if any(_may_be_a_list(*pair) for pair in pairwise(parts)):
            raise unclear(items, r"Write a, b \in (0, 1), or join the relations with \land.")
        return build.all_of(*(statement(cursor, part, scope) for part in parts))
    signs = [item for item in items if item.is_(*RELATIONS)]
    if not signs:
        raise ClaimError(f"${written(items)}$ is no statement.", "Write a relation, as in a ≤ b.")
    links = zip(signs, pairwise(split(items, *RELATIONS)), strict=True)
    return build.all_of(*(_link(cursor, sign, *sides, scope) for sign, sides in links))


def _may_be_a_list(first: Items, second: Items) -> bool:
    """As in 0 < a, b < 1, which mostly puts both letters between the bounds."""
    names = split(first, *RELATIONS)[-1], split(second, *RELATIONS)[0]
    are_names = all(
        x and x[0].role == "letter" and all(y.is_("_", "^") for y in x[1:]) for x in names
    )
    signs = {item.text for item in (*first, *second) if item.is_(*RELATIONS)}
    is_one_way = signs <= {"<", r"\le"} or signs <= {">", r"\ge"}
    return (
        are_names and is_one_way and first[0].role != "letter" and len(set(map(written, names))) > 1
    )


def _refuse_commas_in_numbers(items: Items, digits: int) -> None:
    if has_comma_in_a_number(items, digits):
        raise unclear(items, "Write a number with a decimal point, and with no comma.")


def _link(cursor: Cursor, sign: Item, left: Items, right: Items, scope: Scope) -> Term:
    """A list on one side, as in `a, b > 0`, speaks of each of its members."""
    for side in (left, right):
        _refuse_commas_in_numbers(side, 1)
    lefts = [cursor.value(part, scope) for part in split(left, ",")]
    if sign.is_(r"\in"):
        return build.all_of(*(membership.inside(cursor, each, right, scope) for each in lefts))
    if sign.is_(r"\sim") and len(lefts) == 1 and outcomes.is_about_chance(*lefts):
        law, _ = laws.read(type(cursor)((), scope), right, lefts[0].shape or ())
        return outcomes.has_law(lefts[0], law.name, *law.parameters)
    if not sign.is_(*ORDERS, IN_LAW):
        raise ClaimError(
            f"The relation ${sign.text}$ has no exact meaning here.", "End the row with %tc skip."
        )
    rights = [cursor.value(part, scope) for part in split(right, ",")]
    if len(lefts) > 1 and len(rights) > 1:
        raise unclear((*left, sign, *right), "State each relation by itself.")
    pairs = [(a, b) for a in lefts for b in rights]
    if sign.is_(IN_LAW):
        return build.all_of(*(same_law(*map(Formula, pair)).term for pair in pairs))
    return build.all_of(*(algebra.related(sign.text, *pair) for pair in pairs))


def _quantified(cursor: Cursor, items: Items, scope: Scope) -> Term:
    """`\\forall x \\in S : ...`, where S is a space or a range."""
    ends = [k for k, item in enumerate(items) if item.is_(":")]
    if not ends:
        raise unclear(items, r"Write \forall x \in \mathbb{R}^d : ..., with a colon.")
    binder, inner = items[1 : ends[0]], type(cursor)(items[ends[0] + 1 :], scope)
    names, *domain = split(binder, r"\in")
    variables, premises = dict[Name, Term](), list[Term]()
    if domain and (space := sets.space(inner, domain[0])) and not space.quality:
        for name in map(binders.running_name, split(names, ",")):
            tag = placeholder(name.identifier).data.tag
            data = Variable(name.identifier, space.integer, space.sign, tag)
            variables[name] = Term(Op.SYMBOL, data=data, shape=space.shape)
    else:
        for each in binders.over(inner, binder, counts=False):
            if each.low is None or each.high is None:
                raise ClaimError(f"The range of ${each.name.latex}$ is not given.", "Write it.")
            variables[each.name] = each.variable
            premises.append(within(each.variable, each.low, each.high))
    for name, variable in variables.items():
        scope = scope.binding(name, variable).quantifying(variable)
    body, premises = statement(cursor, inner.items, scope), [p for p in premises if p is not TRUE]
    is_universal = items[0].is_(r"\forall")
    if premises:
        join = build.implies if is_universal else build.all_of
        body = join(build.all_of(*premises), body)
    for variable in reversed(variables.values()):
        bound = fresh(variable, substitute(body, {variable: build.zero_like(variable)}))
        body = substitute(body, {variable: bound})
        if is_universal and body.op is Op.IMPLIES and len(variables) == 1:
            return algebra.for_all([bound], body.args[:1], body.args[1])
        body = build.quantified(Op.FOR_ALL if is_universal else Op.EXISTS, [bound], body)
    return body


def _phrase(cursor: Cursor, items: Items, keywords: list[str]) -> Term:
    position = next(k for k, item in enumerate(items) if item.text in ("is", "are", *keywords))
    subjects = items[:position]
    rest = tuple(item for item in items[position:] if item.role != "prose")
    phrase = " ".join(keywords).replace("ises", "izes").replace("-", "").replace(".", "").lower()
    if phrase == "minimizes":
        return minimizes(Formula(cursor.value(subjects)), letters.function(cursor, rest)).term
    if phrase in ("independent", "iid") and not rest:
        parts = _listed(subjects)
        listed = [_whole(cursor, part, len(parts) == 1) for part in parts]
        if len(set(map(id, listed))) < len(listed):
            raise unclear(subjects, r"Quantify the indices, as in \forall i \in [n] : ...")
        return (iid(*listed) if phrase == "iid" else independent(*listed)).term
    if phrase == "subgaussian" and len(rest) == 1 and rest[0].is_("( )"):
        return subgaussian(*(Formula(cursor.value(x)) for x in (subjects, rest[0].parts[0]))).term
    is_listed = all(x.is_(",") for x in rest) and all(x.text != "or" for x in items)
    if set(keywords) <= set(get_args(MatrixProperty)) and is_listed:
        matrices, names = map(cursor.value, _listed(subjects)), cast(list[MatrixProperty], keywords)
        return build.all_of(*(build.has_property(a, name) for a in matrices for name in names))
    raise ClaimError(
        f"This use of '{keywords[0]}' is not read.",
        "Declare a function's class with %tc let, and assume a formula.",
    )


def _listed(items: Items) -> list[Items]:
    commas = (x._replace(role="sign", text=",") if x.text == "and" else x for x in items)
    return [part for part in split(tuple(commas), ",") if part]


def _whole(cursor: Cursor, items: Items, is_alone: bool) -> Any:
    """A random variable; or its family, if it stands alone or its index is not quantified."""
    inner = type(cursor)(items, cursor.scope)
    letter, quantified = inner.pop(), cursor.scope.quantified
    for name, index, _ in letters.readings(written([letter]), inner.scripts()):
        meaning = cursor.scope.meanings.get(name)
        is_generic = inner.is_done and len(index) == 1 and index[0].role == "letter"
        if not is_alone and cursor.scope.meanings.get(Name(written(index))) in quantified:
            continue
        if isinstance(meaning, Family) and meaning.whole is not None and is_generic:
            return meaning.whole
    return Formula(cursor.value(items))
