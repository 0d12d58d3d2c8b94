"""The symbols of the prover's test statements."""

from sympy import Identity, MatrixSymbol, Symbol

x, y, z = (Symbol(name) for name in "xyz")
a, b, c, p, q = (Symbol(name, positive=True) for name in "abcpq")
eta, lam, mu, L, eps = (
    Symbol(name, positive=True) for name in ("eta", "lambda", "mu", "L", "epsilon")
)
m, n = (Symbol(name, integer=True, positive=True) for name in "mn")
t = Symbol("t", integer=True, nonnegative=True)
k = Symbol("k", integer=True)

A, B, C, U = (MatrixSymbol(name, n, n) for name in "ABCU")
X, Y = MatrixSymbol("X", m, n), MatrixSymbol("Y", m, n)
u, v, w = (MatrixSymbol(name, n, 1) for name in "uvw")
r = MatrixSymbol("r", m, 1)
Id = Identity(n)
entries = (k, 0, n - 1)
