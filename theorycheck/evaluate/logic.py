"""Relations and connectives at one point, where a comparison may be too close to call."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TypeAlias

from theorycheck.evaluate.errors import Undecided, Undefined
from theorycheck.evaluate.walker import Evaluator, Value
from theorycheck.language.terms import Term

# None: the statement is defined, and this precision can't tell whether it holds.
Truth: TypeAlias = bool | None


def both(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result


def opposite(truth: Truth) -> Truth:
    return None if truth is None else not truth


def decided(truth: Truth) -> bool:
    if truth is None:
        raise Undecided("a comparison is too close to call")
    return truth


class ThreeValued(Evaluator):
    """Connectives read from the left: once one is settled, the rest may be undefined."""

    @abstractmethod
    def less(self, small: Value, large: Value) -> Truth: ...

    @abstractmethod
    def equal(self, left: Value, right: Value) -> Truth: ...

    def at_most(self, small: Value, large: Value) -> Truth:
        return opposite(self.less(large, small))

    def _true(self, term: Term) -> Truth:
        return True

    def _le(self, term: Term) -> Truth:
        return self.at_most(*self._operands(term))

    def _lt(self, term: Term) -> Truth:
        return self.less(*self._operands(term))

    def _eq(self, term: Term) -> Truth:
        left, right = self._operands(term)
        return self.all_equal(left, right) if term.args[0].is_matrix else self.equal(left, right)

    def all_equal(self, left: Value, right: Value) -> Truth:
        return both(map(self.equal, left.flat, right.flat))

    def _ne(self, term: Term) -> Truth:
        return opposite(self._eq(term))

    def _not(self, term: Term) -> Truth:
        return opposite(self.at(term.args[0]))

    def _until(self, term: Term, settles: Iterable[bool]) -> Truth:
        """Whether some argument, read from the left, has the truth value that settles it."""
        result: Truth = False
        for arg, settling in zip(term.args, settles, strict=True):
            try:
                truth = self.at(arg)
            except Undefined:
                if result is None:
                    raise Undecided("an undefined part may not be reached") from None
                raise
            if truth is settling:
                return True
            result = None if truth is None else result
        return result

    def _and(self, term: Term) -> Truth:
        return opposite(self._until(term, [False] * len(term.args)))

    def _or(self, term: Term) -> Truth:
        return self._until(term, [True] * len(term.args))

    def _implies(self, term: Term) -> Truth:
        return self._until(term, (False, True))
