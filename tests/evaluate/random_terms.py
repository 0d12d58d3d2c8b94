"""Random terms over every deterministic operation, and exact points to evaluate them at."""

import random
from fractions import Fraction

from theorycheck.language import build
from theorycheck.language.functions import FUNCTIONS
from theorycheck.language.terms import ONE, TRUE, ZERO, Op, Term, fresh

n = build.symbol("n", integer=True, sign="positive")
t = build.symbol("t", integer=True, sign="nonnegative")
x, y, a = build.symbol("x"), build.symbol("y"), build.symbol("a", sign="positive")
A, B = (build.symbol(name, shape=(n, n)) for name in "AB")
u, v = (build.symbol(name, shape=(n, ONE)) for name in "uv")
NORMS = ("euclidean", "spectral", "nuclear", "sum", "max", "row")
PROPERTIES = ("symmetric", "psd", "positive_definite", "orthogonal", "invertible", "diagonal")


class RandomTerms:
    def __init__(self, seed, matrices=True):
        self.random, self.matrices = random.Random(seed), matrices
        self.bound = []

    def pick(self, *options):
        return self.random.choice(options)

    def fraction(self):
        return Fraction(self.random.randint(-12, 12), self.pick(1, 1, 2, 4))

    def point(self):
        """Every number is exact in float64, so that all arithmetics start from the same point."""
        size = self.pick(1, 2, 3)

        def entries(columns):
            return [[self.fraction() for _ in range(columns)] for _ in range(size)]

        scalars = {x: self.fraction(), y: self.fraction(), a: abs(self.fraction()) + Fraction(1, 4)}
        matrices = {A: entries(size), B: entries(size), u: entries(1), v: entries(1)}
        return {n: size, t: self.pick(0, 1, 2, 3, 5), **scalars, **matrices}

    def under(self, variable, make):
        variable = fresh(variable, *self.bound)
        self.bound.append(variable)
        body = make()
        self.bound.pop()
        return variable, body

    def over(self, op, make):
        k, body = self.under(build.symbol("k", integer=True), make)
        return build.over(op, body, k, self.pick(ZERO, ONE), t)

    def iterate(self, start, make):
        counter = fresh(build.symbol("j", integer=True), *self.bound)
        state, update = self.under(build.symbol("s", shape=start.shape), make)
        recursion = Term(Op.RECURSION, (start, update), ("s",), None, (counter, state))
        return Term(Op.ITERATE, (recursion, t), 0, start.shape)

    def extreme(self):
        z, (p, q) = build.symbol("z"), (self.scalar(0), self.scalar(0))
        body = self.pick(
            build.apply("abs", build.sub(p, build.mul(q, z))),
            build.mul(z, build.sub(p, z)),
            build.apply("exp", build.mul(z, q)),
        )
        return build.over(self.pick(Op.MAX_OVER, Op.MIN_OVER), body, z, ZERO, a)

    def leaf(self, *symbols):
        return self.pick(
            *symbols, *2 * [each for each in self.bound if each.shape == symbols[0].shape]
        )

    def scalar(self, depth):
        if depth == 0:
            return self.leaf(x, y, a, t, build.number(self.fraction()))

        def part():
            return self.scalar(self.random.randrange(depth))

        def square():
            return self.square(depth - 1)

        makers = [
            lambda: self.pick(build.add, build.sub, build.mul, build.div)(part(), part()),
            lambda: self.pick(build.add, build.sub, build.mul, build.maximum)(part(), part()),
            lambda: build.minimum(part(), Term(Op.CONSTANT, data=self.pick("pi", "e"))),
            lambda: build.power(part(), self.pick(t, x, build.number(2), build.number(-1))),
            lambda: build.power(part(), build.number(self.fraction())),
            lambda: build.apply(self.pick(*FUNCTIONS), part()),
            lambda: build.apply(self.pick(*FUNCTIONS), part()),
            lambda: build.binomial(t, self.scalar(0)),
            lambda: build.piecewise((part(), self.statement(depth - 1)), (part(), TRUE)),
            lambda: build.guard(part(), self.statement(0)),
            lambda: self.over(self.pick(Op.SUM, Op.PRODUCT, Op.MAX_OVER, Op.MIN_OVER), part),
            lambda: self.iterate(self.scalar(0), part),
            self.extreme,
        ]
        makers += self.matrices * [
            lambda: self.pick(build.trace, build.det, build.rank)(square()),
            lambda: build.norm(
                self.pick(square, lambda: self.vector(depth - 1))(), self.pick(*NORMS)
            ),
            lambda: build.norm(square(), self.pick(*NORMS)),
            lambda: build.inner(self.vector(depth - 1), self.vector(0)),
            lambda: build.mul(part(), Term(Op.SCALAR, (build.mul(build.transpose(u), v),))),
            lambda: build.eigenvalue(
                self.symmetric(depth - 1), self.pick("min", "max", "min_positive")
            ),
            lambda: build.singular_value(square(), self.pick(ONE, n, t)),
            lambda: build.entry(square(), self.pick(ZERO, t), self.pick(ZERO, ONE)),
            lambda: build.det(build.matrix([[part(), x], [ONE, part()]])),
        ]
        return self.pick(*makers)()

    def symmetric(self, depth):
        matrix = self.square(depth)
        flipped = build.transpose(matrix)
        return self.pick(build.add(matrix, flipped), build.mul(flipped, matrix), matrix)

    def square(self, depth):
        if depth == 0:
            return self.leaf(A, A, B, B, build.identity(n), build.ones(n, n), build.zero_like(A))

        def part():
            return self.square(self.random.randrange(depth))

        def mapped():
            return build.elementwise(*self.under(build.symbol("w"), lambda: self.scalar(1)), part())

        return self.pick(
            lambda: self.pick(build.add, build.sub, build.mul, build.hadamard)(part(), part()),
            lambda: self.pick(build.transpose, build.inverse, build.neg)(part()),
            lambda: self.pick(build.mul, build.div)(part(), self.scalar(depth - 1)),
            lambda: build.power(part(), self.pick(t, build.number(-2))),
            lambda: build.power(self.symmetric(0), build.number(Fraction(1, 2))),
            lambda: build.diag(self.vector(depth - 1)),
            lambda: self.over(Op.SUM, part),
            mapped,
        )()

    def vector(self, depth):
        if depth == 0:
            return self.leaf(u, v)
        return self.pick(
            lambda: build.mul(self.square(depth - 1), self.vector(depth - 1)),
            lambda: build.sub(self.vector(depth - 1), self.vector(0)),
            lambda: build.column(self.square(depth - 1), self.pick(ZERO, t)),
            lambda: build.transpose(build.row(self.square(depth - 1), ZERO)),
            lambda: self.iterate(u, lambda: self.vector(depth - 1)),
        )()

    def relation(self, depth):
        compare = self.pick(build.le, build.le, build.lt, build.ge, build.gt, build.eq, build.ne)
        return compare(self.scalar(depth), self.scalar(self.random.randint(0, depth)))

    def statement(self, depth):
        makers = 4 * [lambda: self.relation(depth)]
        makers += bool(depth) * [
            lambda: self.pick(build.all_of, build.any_of, build.implies)(
                self.statement(depth - 1), self.statement(depth - 1)
            ),
            lambda: build.negation(self.statement(depth - 1)),
        ]
        makers += self.matrices * [
            lambda: build.has_property(self.symmetric(depth // 2), self.pick(*PROPERTIES)),
            lambda: self.pick(build.eq, build.ne)(self.vector(depth // 2), self.vector(depth // 2)),
        ]
        return self.pick(*makers)()
