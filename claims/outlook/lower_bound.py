r"""A lower bound

Could a cleverer method beat $1/t^2$? Consider every method that starts at $x_0 = 0$ and moves only
within the span of the gradients that it has seen. Given $t$, we choose one function for all of
them, a chain of springs in dimension $2t + 1$ that is pulled at one end:
$$f(x) = \frac{L}{8}\Big(x_0^2 + \sum_{i<2t}(x_i - x_{i+1})^2 + x_{2t}^2\Big) - \frac{L}{4}x_0.$$
Here subscripts are coordinates. The function is convex and $L$-smooth, and its Hessian is
tridiagonal, so each new gradient reaches only one more coordinate.
"""

from sympy import Identity, MatrixSymbol, Sum, Symbol

from theorycheck import Claim, grad, named, norm

from .pictures import best_in_the_span
from .setup import SLIDE, L, k, t

READING = "The slide announces a lower bound of order $1/t^2$. The function is Nesterov's."

n = 2 * t + 1
i = Symbol("i", integer=True, nonnegative=True)
x = MatrixSymbol("x", n, 1)
c = MatrixSymbol("c", t, 1)

springs = x[0] ** 2 + Sum((x[i] - x[i + 1]) ** 2, (i, 0, 2 * t - 1)) + x[2 * t] ** 2
f = named("f", x, L / 8 * springs - L / 4 * x[0])
x_star = named("x_star", Sum((1 - (k + 1) / (2 * t + 2)) * Identity(n)[:, k], (k, 0, 2 * t)))
reachable = named("z", Sum(c[k] * Identity(n)[:, k], (k, 0, t - 1)))

chain_minimiser = Claim(
    "The chain at rest",
    source=SLIDE,
    reading=READING,
    holds=grad(f, x_star) == 0,
    notes="At rest the springs share the stretch equally, so every coordinate has to move.",
)

chain_spreads_slowly = Claim(
    "A gradient reaches one more coordinate",
    source=SLIDE,
    reading=READING,
    assume=[i < t],
    holds=Sum(grad(f, Sum(c[k] * Identity(n)[:, k], (k, 0, i - 1)))[k] ** 2, (k, i + 1, 2 * t))
    == 0,
    notes="""
    If only the first $i$ coordinates of a point are not 0, only the first $i + 1$ of its gradient
    are. So the span of $t$ gradients lies within the first $t$ coordinates.
    """,
)

first_order_lower_bound = Claim(
    "No first-order method beats Nesterov's order",
    source=SLIDE,
    reading=READING + " By the previous claim, every point in the span of $t$ gradients is a $z$.",
    holds=f(reachable) - f(x_star) >= 3 * L * norm(x_star) ** 2 / (32 * (t + 1) ** 2),
    figures=[best_in_the_span],
    notes=r"""
    After $t$ gradients, more than half of the chain has not felt the pull. Nesterov's guarantee
    is larger than this by the constant factor $64/3$, so its order can't be improved.

    The function depends on $t$, and needs a dimension above $2t$. In a fixed dimension, conjugate
    gradients solves a quadratic exactly in finitely many steps.
    """,
)
