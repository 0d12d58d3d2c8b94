"""Random statements with quantifiers, sums and extremes, each built to fail at a known point."""

from fractions import Fraction

from tests.evaluate.random_terms import RandomTerms, a, t, x
from theorycheck.evaluate import Meter, Undefined, rigorously
from theorycheck.language import build
from theorycheck.language.definedness import within
from theorycheck.language.sizes import in_domain
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, QUANTIFIERS, RANGES, TWO, ZERO, Op

LAST = 3  # no quantifier's range goes beyond -1 to this
RELATIONS = (build.le, build.le, build.lt, build.ge, build.ge, build.gt, build.eq, build.ne)


def by_enumeration(term, evaluator):
    """One point settles a quantifier, whatever the others are. Without one, all must be defined."""
    settling, undefined = term.op is Op.EXISTS, None
    (k,), (body,) = term.bound, term.args
    for value in map(Fraction, range(-1, LAST + 1)):
        try:
            there = evaluator.scope({k: evaluator.at(build.number(value))})
            if in_domain(k, value) and there.at(body) is settling:
                return settling
        except Undefined as error:
            undefined = error
    if undefined:
        raise undefined
    return not settling


class FalseStatements(RandomTerms):
    """The terms are small and rational, so that the prover gets far and evaluation is exact."""

    def __init__(self, seed):
        super().__init__(seed, matrices=False)
        self.at = {
            x: Fraction(self.pick(-2, -1, 0, 0, 1, 2, 4), 2),
            a: Fraction(self.pick(1, 2, 4), 2),
            t: self.pick(0, 1, 2, LAST),
        }

    def ends(self):
        return self.pick(build.number(-1), ZERO, ZERO, ONE), self.pick(
            t, t, t, build.sub(t, ONE), TWO
        )

    def scalar(self, depth):
        if depth == 0:
            return self.pick(x, a, t, ZERO, ONE, *3 * self.bound)

        def part():
            return self.scalar(self.random.randrange(depth))

        def ranged():
            k, body = self.under(build.symbol("k", integer=True), lambda: self.scalar(depth - 1))
            return build.over(self.pick(Op.SUM, *RANGES), body, k, *self.ends())

        return self.pick(
            lambda: self.pick(build.add, build.sub, build.mul, build.maximum)(part(), part()),
            lambda: build.div(part(), part()),
            lambda: build.power(part(), self.pick(TWO, t)),
            ranged,
            ranged,
        )()

    def quantified(self, depth):
        index = build.symbol("j", integer=True, sign=self.pick(None, None, "nonzero", "positive"))
        k, body = self.under(index, lambda: self.statement(depth - 1))
        if self.pick(False, True):  # undefined at an index that the prover is sure to try
            body = build.all_of(build.ne(build.div(a, build.sub(k, t)), ZERO), body)
        op = self.pick(*QUANTIFIERS)
        join = build.implies if op is Op.FOR_ALL else build.all_of
        return build.quantified(op, [k], join(within(k, *self.ends()), body))

    def statement(self, depth):
        if depth == 0:
            return self.pick(*RELATIONS)(self.scalar(self.pick(1, 2)), self.scalar(self.pick(0, 1)))
        join = self.pick(build.all_of, build.any_of, build.implies)
        return self.pick(
            lambda: self.statement(0),
            lambda: self.quantified(depth),
            lambda: self.quantified(depth),
            lambda: join(self.statement(depth - 1), self.statement(0)),
        )()

    def truth(self, statement):
        try:
            return rigorously(
                lambda exact: exact.at(statement), self.at, foreign=by_enumeration, meter=Meter(1e5)
            )
        except Undefined:
            return "undefined"

    def false(self):
        """The point meets the hypotheses, and there the conclusion is false or undefined."""
        hypotheses = [
            build.eq(s, build.number(v)) for s, v in self.at.items() if self.pick(0, 0, 1)
        ]
        for each in (self.statement(self.pick(1, 2)) for _ in range(2)):
            if isinstance(truth := self.truth(each), bool):
                hypotheses.append(each if truth else build.negation(each))
        while (truth := self.truth(conclusion := self.statement(self.pick(0, 1, 2)))) is None:
            pass
        return Statement(
            tuple(hypotheses), build.negation(conclusion) if truth is True else conclusion
        )
