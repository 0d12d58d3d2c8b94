r"""The puzzle: three shapes of a random problem

Fill $A$ with independent standard normal entries, take $y = (1, \dots, 1)$, and run gradient
descent from $x_0 = 0$ with $\eta = 1/L$. The theory so far promises a linear rate when $\mu > 0$,
and only $1/t$ when $\mu = 0$. So which is slow: a tall $A$, a wide one, or a square one?
"""

import numpy as np
from sympy import Symbol

from theorycheck import Claim, lesssim, measured, sampled, whp
from theorycheck.models import least_squares

from .pictures import three_regimes

n = Symbol("n", integer=True, positive=True)
p = Symbol("p", integer=True, positive=True)
t = Symbol("t", integer=True, nonnegative=True)

SOURCE = "Vaiter, Gradient descent on Ordinary Least Squares, the puzzle"
READING = "The slide gives the model, but its plots are lost. The shapes and statements are ours."

A = sampled("A", n, p)(least_squares.gaussian_design)
spectrum = measured(r"\operatorname{spec}_+(H)", A)(least_squares.nonzero_spectrum)


@measured("L", spectrum)
def L(spectrum):
    return spectrum[-1]


@measured(r"\lambda_+", spectrum)
def smallest_nonzero(spectrum):
    """The smallest non-zero eigenvalue of H. It is mu unless A is wide."""
    return spectrum[0]


@measured("f(x_{#})", A, 1 / L)
def value(A, step):
    rows, columns = A.shape
    y = np.ones(rows)
    for x in least_squares.iterates(A, y, np.zeros(columns), step):
        yield least_squares.loss(A, y, x)


puzzle_tall = Claim(
    "A tall Gaussian problem is well conditioned",
    source=SOURCE,
    reading=READING,
    assume=[n == 4 * p],
    holds=whp(lesssim(L / smallest_nonzero, 1)),
    sizes={p: (16, 256)},
    notes=r"""
        A tall $A$ has independent columns, so $\lambda_+ = \mu$ and the ratio is $\kappa$. By the
        Marchenko–Pastur law the eigenvalues of $H$ fill $[1/4, 9/4]$ as $p$ grows. So $\kappa$
        rises towards 9 and levels off: the number of steps doesn't depend on the dimension.
    """,
    figures=[three_regimes],
)

puzzle_wide = Claim(
    "A wide Gaussian problem converges linearly, though it is singular",
    source=SOURCE,
    reading=READING,
    assume=[p == 4 * n],
    holds=whp(value[t] <= (1 - smallest_nonzero / L) ** (2 * t) * value[0]),
    sizes={n: (16, 128)},
    notes=r"""
        $H$ is $p \times p$ and has rank $n < p$, so $\mu = 0$, and $Ax = y$ has solutions, so
        $f^\star = 0$. The loss is blind to the kernel of $A$, and the iterates never move along
        it. What counts is the smallest eigenvalue that is *not* zero, and $L/\lambda_+$ tends to
        the same 9 as in the tall case.
    """,
)

puzzle_square = Claim(
    "A square Gaussian problem has a condition number of order n at most",
    source="A control for the puzzle",
    reading=READING,
    assume=[p == n],
    holds=whp(lesssim(L / smallest_nonzero, n)),
    sizes={n: (2, 256)},
    expect="contradicted",
    notes=r"""
        A square $A$ is invertible, but barely: $L$ tends to 4 while $\lambda_+ = \mu$ is of order
        $1/n^2$. So $\kappa$ is of order $n^2$, the linear rate shows only after that many steps,
        and until then the decay looks sublinear. This is the slow case of the three.
    """,
)
