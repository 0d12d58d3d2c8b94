from sympy import MatrixSymbol, Symbol

from theorycheck import (
    convex_function,
    indicator_function,
    norm,
    quadratic_function,
    smooth_function,
)

d = Symbol("d", integer=True, positive=True)
t = Symbol("t", integer=True, positive=True)
k = Symbol("k", integer=True, nonnegative=True)
L, M, R, mu, gamma = (Symbol(name, positive=True) for name in ("L", "M", "R", "mu", "gamma"))
x, y, x0, x_star = (MatrixSymbol(name, d, 1) for name in ("x", "y", "x0", "x_star"))

smooth = convex_function("f", smooth=L)
strong = convex_function("f", strong=mu, smooth=L)
lipschitz = convex_function("f", lipschitz=M)
nonconvex = smooth_function("f", L)
quadratic = quadratic_function("f", strong=mu, smooth=L)
closed = convex_function("h", finite=False)
constraint = indicator_function("C")

distance = norm(x0 - x_star) ** 2
