"""Expectations, probabilities, variances and indicators."""

from contextlib import suppress

from theorycheck.language import build, outcomes
from theorycheck.language.chance.words import covariance, mean_of, variance
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, head, substitute, walk
from theorycheck.latex.cursor import Cursor, Scripts, unclear
from theorycheck.latex.items import Items, conditioned, descendants, split, written
from theorycheck.latex.scope import Scope
from theorycheck.latex.spellings import BOLD, DOUBLE, ENCLOSING, RELATIONS

_KINDS = {
    **dict.fromkeys(("E", f"{DOUBLE}{{E}}", f"{BOLD}{{E}}"), "mean"),
    **dict.fromkeys(("P", "Pr", "Prob", f"{DOUBLE}{{P}}", f"{BOLD}{{P}}"), "chance"),
    **dict.fromkeys(("Var", "var", f"{DOUBLE}{{V}}"), "variance"),
    **dict.fromkeys(("Cov", "cov"), "covariance"),
    **dict.fromkeys((f"{DOUBLE}{{1}}", f"{DOUBLE}{{I}}", f"{BOLD}{{1}}", "1", "I"), "indicator"),
}


def is_random(term: Term) -> bool:
    """Whether it differs from one outcome to the next."""
    return any(map(outcomes.is_outcome, term.free))


def filled_in(term: Term, changes: dict[Term, Term], outcome: Term = outcomes.OUTCOME) -> Term:
    """A sequence may turn out to be random. An expectation around it then covers that too."""
    if not outcomes.is_about_chance(*changes.values()):
        return substitute(term, changes)
    here = {old: substitute(new, {outcomes.OUTCOME: outcome}) for old, new in changes.items()}
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node in here:
            return here[node]
        if node not in done and node.bound and outcomes.is_outcome(node.bound[0]):
            outside = len(outcomes.given_values(node)) * (node.op is Op.CONDITIONAL)
            cut = len(node.args) - outside
            inside = (filled_in(each, changes, node.bound[0]) for each in node.args[:cut])
            done[node] = node.with_args(*inside, *map(visit, node.args[cut:]))
        elif node not in done:
            done[node] = node.with_args(*map(visit, node.args))
            if node.op is Op.CALL and (formula := here.get(head(node))):
                values = dict(zip(formula.bound, done[node].args, strict=True))
                done[node] = substitute(formula.args[0], values)
        return done[node]

    return visit(term)


def _may_be_random(term: Term, scope: Scope) -> bool:
    is_driven = any(is_random(rule.value) for rule in scope.rules)
    return is_random(term) or (is_driven and any(each.op is Op.CALL for each in walk(term)))


def read(cursor: Cursor) -> Term | None:
    start, item = cursor.position, cursor.pop()
    kind, scripts = (
        _KINDS.get(item.text) if item.role in ("letter", "word", "digit") else None,
        cursor.scripts(),
    )
    is_enclosed = cursor.next.is_(*ENCLOSING)
    if kind == "indicator":
        is_plain = item.text in ("1", "I")
        # After a plain 1 or I, other brackets may hold a factor or a remark, as in "≤ 1 (x > 0)".
        is_event = cursor.next.is_(r"\{ \}") if is_plain else is_enclosed
        event = scripts.below or (cursor.next.parts[0] if is_event else ())
        event = event[0].parts[0] if len(event) == 1 and event[0].is_(r"\{ \}") else event
        if any(each.is_(*RELATIONS) for each in (event if is_plain else descendants(event))):
            cursor.position += not scripts.below
            return build.piecewise((ONE, cursor.statement(event)), (ZERO, TRUE))
    is_bare = item.role == "letter" and item.text in ("E", "P")
    if kind in (None, "indicator") or (is_bare and (scripts.below or not is_enclosed)):
        cursor.position = start
        return None
    if kind == "mean" and not (cursor.next.is_("[ ]", r"\{ \}") or _is_whole_argument(cursor)):
        value = _bare_mean(cursor, start)
    elif not is_enclosed:
        value = _applied(cursor, kind, cursor.items[cursor.position : cursor.position + 1], start)
        cursor.pop()
        if (cursor.starts_a_factor() and cursor.next.role != "word") or cursor.next.is_("^", "_"):
            raise unclear(cursor.items[start:], "Put the argument in brackets.")
    else:
        value = _applied(cursor, kind, cursor.pop().parts[0], start)
        if (
            kind == "mean"
            and cursor.next.is_("^")
            and written(cursor.next.parts[0]) not in (r"\top", "T")
        ):
            raise unclear(
                cursor.items[start : cursor.position + 1],
                r"Write (\mathbb{E}[X])^2 or \mathbb{E}[X^2].",
            )
        value = cursor.scripted(value, cursor.scripts())
    if scripts.below and not _covers(cursor, scripts.below, value):
        raise ClaimError(
            f"What ${written(scripts.below)}$ below {written([item])} averages over is unclear.",
            r"Write the condition, as in \mathbb{E}[X \mid Y].",
        )
    return cursor.scripted(value, Scripts((), scripts.above))


def _covers(cursor: Cursor, below: Items, mean: Term) -> bool:
    """Whether it lists all that is random, and says no more of its law than a name, as x ~ P."""
    listed, *law = split(below, r"\sim")
    if any(len(each) != 1 or each[0].role != "letter" for each in law):
        return False
    listed = listed[0].parts[0] if len(listed) == 1 and listed[0].is_("( )") else listed
    named = set[tuple[object, ...]]()
    with suppress(ClaimError):
        named = {(x.data, *x.args[1:]) for x in map(cursor.value, split(listed, ","))}
    calls = [each for each in walk(mean) if each.op is Op.CALL]
    drawn = (x for x in calls if outcomes.is_variable(x) or _may_be_random(x, cursor.scope))
    return bool(named) and all((each.data, *each.args[1:]) in named for each in drawn)


def _is_whole_argument(cursor: Cursor) -> bool:
    """Round brackets may be the first factor of a longer argument, as in E (X - m)(Y - n)."""
    if not cursor.next.is_("( )"):
        return False
    if cursor.peek(1).is_("^") or len(conditioned(cursor.next.parts[0])) > 1:
        return True
    start = cursor.position
    cursor.pop()
    is_last = not cursor.starts_a_factor() or not _may_be_random(cursor.factors()[-1], cursor.scope)
    cursor.position = start
    if not is_last:
        raise unclear(cursor.items[start - 1 :], r"Put all that is averaged in square brackets.")
    return True


def _bare_mean(cursor: Cursor, start: int) -> Term:
    """It covers the product. That is the same as covering less, but for a random later factor."""
    first = cursor.position
    product = cursor.factors()[-1]
    signs = (
        k for k in range(first, cursor.position) if cursor.items[k].is_(r"\cdot", r"\times", "/")
    )
    if (cut := next(signs, None)) and _may_be_random(
        cursor.value(cursor.items[cut + 1 : cursor.position]), cursor.scope
    ):
        raise unclear(
            cursor.items[start : cursor.position], "Put all that is averaged in square brackets."
        )
    return mean_of(product)


def _applied(cursor: Cursor, kind: str, items: Items, start: int) -> Term:
    body, *conditions = conditioned(items)
    if len(conditions) > 1 or (conditions and kind == "covariance"):
        raise ClaimError(
            "Only an expectation, a variance or a probability is read with a condition.",
            "Write it with expectations.",
        )
    if kind == "chance":
        values = [Formula(outcomes.indicator(cursor.statement(body)))]
    else:
        values = [Formula(cursor.value(part)) for part in split(body, ",")]
    if kind == "covariance" and len(values) == 2:
        return covariance(*values).term
    if len(values) != 1:
        raise unclear(items, "Give one argument.")
    if conditions:
        is_event = any(item.is_(*RELATIONS) for item in conditions[0])
        read = cursor.statement if is_event else cursor.value
        given = [Formula(read(part)) for part in split(conditions[0], ",")]
        if kind == "variance":
            return variance(values[0], given).term
        return mean_of(values[0].term, given)
    if kind in ("mean", "chance"):
        return mean_of(values[0].term)
    return (variance if kind == "variance" else covariance)(values[0]).term
