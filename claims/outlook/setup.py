"""Symbols that the outlook's topics share."""

from sympy import MatrixSymbol, Symbol

from theorycheck import convex_function

SLIDE = "Vaiter, Gradient descent on Ordinary Least Squares, last slide"

d = Symbol("d", integer=True, positive=True)
t = Symbol("t", integer=True, positive=True)
k = Symbol("k", integer=True, nonnegative=True)
L = Symbol("L", positive=True)
mu = Symbol("mu", positive=True)

x = MatrixSymbol("x", d, 1)
y = MatrixSymbol("y", d, 1)
x0 = MatrixSymbol("x0", d, 1)
x_star = MatrixSymbol("x_star", d, 1)

f = convex_function("f", smooth=L)
