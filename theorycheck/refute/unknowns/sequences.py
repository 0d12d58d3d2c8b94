"""Tables and formulas in the place of unknown sequences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from theorycheck.language import build, build_matrices, evident, size_forms
from theorycheck.language.definedness import only_where_defined, whole, within
from theorycheck.language.functions import is_whole
from theorycheck.language.logic import has_sign
from theorycheck.language.outcomes import consequent
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, Unknown, fresh, substitute, walk
from theorycheck.refute.unknowns import indices
from theorycheck.refute.unknowns.indices import is_sequence, shifted
from theorycheck.refute.unknowns.rewriting import Names, mapped, times

_DECAYING = ("geometric", "fading")
_SHORTEST = 4  # entries of a table whose length no symbol sets


@dataclass(frozen=True)
class Style:
    form: str  # of the sequences that no recursion defines
    is_tight: bool  # whether a recursive inequality is taken as an equation
    told: str


# By the names that results store.
STYLES = {
    "table": Style("table", False, "tables of values"),
    "vanishing": Style("vanishing", False, "tables of values"),
    "fading": Style("fading", False, "tables of values"),
    "tight": Style("vanishing", True, "tables that meet their recursive bounds with equality"),
    "constant": Style("constant", True, "constant sequences"),
    "geometric": Style("geometric", False, "geometric sequences"),
    "power": Style("power", True, "powers of the index"),
    "alternating": Style("alternating", True, "alternating sequences"),
    "listed": Style("listed", False, "a few members, one after another"),
    "periodic": Style("constant", True, "runs that end in a cycle"),
}


class Sequences:
    """Past the `length` of the tables, each member has a formula in which z3 can vary the index."""

    def __init__(
        self, statement: Statement, style: Style, counts: Mapping[Unknown, Term], names: Names
    ) -> None:
        self._form, self._counts, self._names = style.form, counts, names
        self._reach = indices.reach(statement)
        forms = [f for call, f in self._reach.items() if f is not None and call.data not in counts]
        self.has_tables = style.form in ("table", "vanishing", "fading")
        self.length, signs = indices.length(forms if self.has_tables else [], _SHORTEST)
        self.needed = signs  # hypotheses on the parameters
        self._calls = {call.data: call for call in statement.unknowns if is_sequence(call)}
        # The text on a table names the rate, and so the point must keep it.
        rate = build.symbol(names.name("r"), sign="positive")
        self._rate = names.symbol("r", "positive") if style.form == "geometric" else rate
        self._parameters = {each: self._declare(call) for each, call in self._calls.items()}

    def explicit(self, statement: Statement) -> Statement:
        made = mapped(statement, lambda node: self._at(node) if is_sequence(node) else None)
        return replace(made, hypotheses=(*self.needed, *made.hypotheses))

    def of_each_member(self, hypotheses: Iterable[Term]) -> Iterator[Term]:
        """What is assumed of some members, said of each listed one: so points can be built."""
        for hypothesis in (h for h in hypotheses if self._form == "listed" and h.op is Op.FOR_ALL):
            said = consequent(hypothesis)
            leads = {
                x: indices.offset(x.args[0], hypothesis.bound[0])
                for x in walk(said)
                if is_sequence(x)
            }
            known = {x: lead for x, lead in leads.items() if lead is not None}
            low, high = min(known.values(), default=0), max(known.values(), default=0)
            for k in range(-low, _SHORTEST - high) if known else ():
                listed = {x: self._parameters[x.data][k + lead] for x, lead in known.items()}
                each = substitute(said, listed)
                yield from [each] * (each.free <= {*hypothesis.free, *self._names.made})

    def is_endless(self, term: Term) -> bool:
        return is_sequence(term) and term.data not in self._counts

    def early(self, call: Term) -> Term:
        """A member whose index is below the `length`."""
        if not self.has_tables:
            return self._at(call)
        (table,), (index,) = self._parameters[call.data], call.args
        if call.is_scalar or call.is_vector:
            return (build.entry if call.is_scalar else build.column)(table, index)
        unit = build.column(build.identity(self._size(call.data)), index)
        block = build_matrices.kronecker(unit, build.identity(call.columns))
        return Term(Op.MATMUL, (table, block), shape=call.shape)

    def late(self, call: Term, decay: Term | None = None, further: int = 0) -> Term:
        """A member whose index is not below the `length`.

        One of `decays` may stand for the rate, or -1, to the power of an index before it.
        """
        if self._form == "vanishing" and call.data.sign in (None, "nonnegative", "nonpositive"):
            return build.zero_like(call)
        if self._form == "listed":
            return self._parameters[call.data][-1]
        last = shifted(self.length, -1)
        if decay is None:
            return self._formula(call, build.sub(call.args[0], last) if self.has_tables else None)
        if self._form == "alternating":
            return self._parameters[call.data][(further + (decay is not ONE)) % 2]
        return self._formula(call, build.number(further), decay)

    def decays(self) -> list[tuple[Term, Term]]:
        """Each case of what the rate, or -1, is to a late power, and what is known of that."""
        if self._form not in _DECAYING:
            return [(ONE, TRUE), *[(build.neg(ONE), TRUE)] * (self._form == "alternating")]
        decay = fresh(build.symbol(self._names.name("u"), sign="positive"))
        return [(decay, build.implies(build.le(self._rate, ONE), build.le(decay, ONE)))]

    def formulas(self) -> Iterator[tuple[Unknown, Term | str]]:
        """For the reader: each sequence at k, or what follows its table."""
        k = build.symbol("k", integer=True, sign="nonnegative")
        for unknown, call in self._calls.items():
            if not self.has_tables:
                yield unknown, self._at(call.with_args(k))
                continue
            part = "entry" if call.is_scalar else "column" if call.is_vector else "block"
            after = "0" if self.late(call).is_zero else "its last"
            after += f", times {self._rate} at each step" if self._form == "fading" else ""
            after = "" if unknown in self._counts else f", and then {after}"
            yield unknown, f"{part} k of {unknown.name}{after}"

    def _size(self, unknown: Unknown) -> Term:
        return self._counts.get(unknown, self.length)

    def _declare(self, call: Term) -> tuple[Term, ...]:
        unknown, shape, new = call.data, call.shape or (), self._names.symbol
        if not self.has_tables:
            count = {"alternating": 2, "listed": _SHORTEST}.get(self._form, 1)
            names = (f"{unknown.name}_{place}" for place in range(count))
            own = tuple(new(name, unknown.sign, shape, unknown.integer) for name in names)
            return (*own, new("p")) if self._form == "power" else own
        size = self._size(unknown)
        sides = (call.rows, size_forms.product(size, call.columns)) if shape else (size, ONE)
        table = build.symbol(unknown.name, shape=(call.rows, size) if call.is_vector else sides)
        i = fresh(build.symbol("i", integer=True), table)
        facts = [has_sign(build.entry(table, i), unknown.sign)] if unknown.sign else []
        facts += [is_whole(build.entry(table, i))] if unknown.integer else []
        inside = within(i, ZERO, shifted(size, -1))
        self.needed += [build.quantified(Op.FOR_ALL, [i], build.implies(inside, f)) for f in facts]
        return (table,)

    def _at(self, call: Term) -> Term:
        (index,) = call.args
        if self.has_tables and (call.data in self._counts or self._reach.get(call) is not None):
            return self.early(call)
        value = self._listed(call) if self._form == "listed" else self.late(call)
        if call.data in self._counts:  # the member that it belongs to has checked the index
            return value
        needed = [c for c in (*whole(index), build.le(ZERO, index)) if not evident.is_true(c)]
        if self.has_tables:
            inside = self.early(call), build.lt(index, self.length)
            value = build.piecewise(inside, (value, TRUE))
        guarded = build.guard(value, build.all_of(*needed))
        return only_where_defined(guarded, index) if index.op is not Op.SYMBOL else guarded

    def _listed(self, call: Term) -> Term:
        *first, last = self._parameters[call.data]
        cases = ((each, build.eq(call.args[0], build.number(k))) for k, each in enumerate(first))
        return build.piecewise(*cases, (last, TRUE))

    def _formula(self, call: Term, exponent: Term | None, factor: Term = ONE) -> Term:
        """A sequence that decays is its first parameter, or its last entry, times a power."""
        (first, *others), (index,) = self._parameters[call.data], call.args
        if self.has_tables:
            first = self.early(call.with_args(shifted(self.length, -1)))
        if self._form == "alternating":
            is_even = build.lt(ZERO, build.power(build.neg(ONE), index))
            return build.piecewise((first, is_even), (others[0], TRUE))
        if self._form == "power" and not call.data.integer:
            return build.mul(build.power(shifted(index, 1), others[0]), first)
        if self._form in _DECAYING and not call.data.integer:
            return times(factor, build.mul(build.power(self._rate, exponent or index), first))
        return first
