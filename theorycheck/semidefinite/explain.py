"""A certificate, written as the weighted sum of inequalities that it is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from theorycheck.evidence import Certificate, Step
from theorycheck.exact.forms import Scalar
from theorycheck.exact.scaled import plain
from theorycheck.language import build
from theorycheck.language.printing.latex import latex
from theorycheck.language.printing.text import text
from theorycheck.language.terms import ONE, Op, Term
from theorycheck.library import ENTRIES, Citation
from theorycheck.semidefinite import certificates
from theorycheck.semidefinite.ledger import Ledger
from theorycheck.semidefinite.reasons import Extreme, Sources, unflipped
from theorycheck.semidefinite.rounding import Weights
from theorycheck.semidefinite.systems import System

_MAX_NODES, _MAX_POINT = 220, 12


class Writer:
    """Long points are shown by their labels."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.labels = ledger, certificates.labels(ledger)
        self._size, self.shown = cache(self._count), cache(self._shown)
        self._short: dict[Term, Term] = {}
        for sample, label in reversed(self.labels.items()):
            is_named = not label.lstrip("{").startswith("z_{")
            if sample.point.is_matrix and (is_named or self._size(sample.point) > _MAX_POINT):
                name = (
                    label.strip("'").removeprefix("{").removesuffix("}") if "'" in label else label
                )
                name = name if "^" in name or "_" in name else f"{{{name}}}"
                self._short[sample.point] = build.symbol(name, shape=sample.point.shape or ())
        self._used: dict[Term, None] = {}

    def _count(self, term: Term) -> int:
        return 1 if term.op is Op.ITERATE else 1 + sum(map(self._size, term.operands))

    def _shown(self, term: Term) -> Term:
        if term in self._short and term.op not in (Op.SYMBOL, Op.ITERATE, Op.CALL):
            self._used[term] = None
            return self._short[term]
        if term.bound or term.op is Op.ITERATE:
            return term
        return _without_zeros(term.with_args(*map(self.shown, term.args)))

    def latex(self, term: Term) -> str:
        return latex(self.shown(term)) if self._size(self.shown(term)) <= _MAX_NODES else r"\cdots"

    def lines(self, sources: Sources, denials: Sequence[Term]) -> Iterator[Step]:
        for weight, relation in sources:
            shown, factor = self.latex(relation), self.ledger.term(weight)
            if factor is not ONE:
                size = self.latex(factor) if self._size(factor) < 40 else _decimal(weight)
                size = rf"\left({size}\right)" if factor.op is Op.ADD else size
                shown = rf"{size} \times \left[{shown}\right]"
            title = "the opposite of the claim" if relation in denials else self._title(relation)
            yield Step(f"{title[0].upper()}{title[1:]}:", shown)

    def definitions(self) -> Iterator[Step]:
        """Of the labels so far that are not the author's."""
        for point in list(self._used):
            if self._short[point].data.name.startswith("z_{"):
                value = point.with_args(*map(self.shown, point.args))
                if self._size(value) <= _MAX_NODES:
                    yield Step("Here", f"{latex(self._short[point])} = {latex(value)}")

    def _title(self, relation: Term) -> str:
        reason = next(reversed(self.ledger.reasons.get(unflipped(relation), ())), None)
        if isinstance(reason, Citation) and reason.source in ENTRIES:
            return (
                "a hypothesis, squared"
                if reason.source == "squaring"
                else ENTRIES[reason.source].title
            )
        if isinstance(reason, Citation) and reason.source == "fermat":
            return "the derivative is 0 at the minimiser"
        return "the definition" if isinstance(reason, Extreme) else "a hypothesis"


def _decimal(weight: Scalar) -> str:
    try:
        return rf"{float(plain(weight)):.6g}\ldots"
    except TypeError:
        return r"\cdots"


def _without_zeros(term: Term) -> Term:
    """Nor a divisor 1, nor a sign inside a norm."""
    if term.op is Op.DIV and term.args[1] is ONE:
        return term.args[0]
    if term.op is Op.NORM and term.args[0].op is Op.NEG:
        return term.with_args(*term.args[0].args)
    if term.op in (Op.NEG, Op.INNER, Op.SCALE) and any(each.is_zero for each in term.args):
        return build.zero_like(term)
    if term.op is Op.ADD and any(each.is_zero for each in term.args):
        kept = [each for each in term.args if not each.is_zero]
        return build.add(*kept) if kept else build.zero_like(term)
    return term


def denials(weights: Weights) -> list[Term]:
    return [each.sources()[0][1] for each in weights if each.is_goal]


def as_stored(ledger: Ledger, value: Scalar) -> str:
    term = ledger.term(plain(value))
    return str(term.data) if term.op is Op.NUMBER else text(term)


def stored(
    found: Mapping[System, Weights], writer: Writer, parameters: dict[str, str], bound: str = "1"
) -> Certificate:
    """With each unit at 1."""
    ledger, multipliers, lines = writer.ledger, dict[str, str](), []
    for system, weights in found.items():
        name = certificates.names(system, writer.labels)
        multipliers |= {name[each]: as_stored(ledger, w) for each, w in weights.items()}
        steps = writer.lines(certificates.sources(ledger, weights), denials(weights))
        lines += [step.latex for step in steps]
        lines.append(r"\text{sum} = -\left(\text{squares}\right) \le 0")
    return Certificate(ledger.longest, parameters, bound, multipliers, lines)
