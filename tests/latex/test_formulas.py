"""A formula is read as a mathematician reads it, or it is refused."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.latex.links import read

DECLARATIONS = r"""
%tc let a, b, c, s \in \mathbb{R}
%tc let x, y \in \mathbb{R}^n
%tc let A, B \in \mathbb{R}^{n \times n}
%tc let u_t \in \mathbb{R} for all t
%tc let f convex, L-smooth
%tc let h convex
%tc let p, p_x differentiable
%tc let v^{[t]} \in \mathbb{R}^n for all t
%tc let X, Y random
%tc check
"""
READ = {
    r"\mleft| a \mright|": "abs(a)",
    r"(x^T y)^T": "x.T*y",
    r"\frac12 a b^2": "1/2*a*b**2",
    r"a/b \cdot c": "a/b*c",
    r"{a \over b}": "a/b",
    r"\sqrt[3]{2} + 0.5": "2**(1/3) + 1/2",
    r"|a||b| + ||a|-|b||": "abs(a)*abs(b) + abs(abs(a) - abs(b))",
    r"||x||^2 + \|A\|^2_F + \|x\|_\infty": 'norm(x)**2 + norm(A, "fro")**2 + norm(x, "max")',
    r"\|x\|_A^2": "x.T*A*x",
    r"x^T A^{-T} y": "x.T*A.I.T*y",
    r"x \cdot y": "inner(x, y)",
    r"\mathrm{tr}(I + a A) + \det B": "trace(I + a*A) + det(B)",
    r"\mathbf{1}^\top x + A_{12} + x_n": "ones.T*x + A[0, 1] + x[n - 1]",
    r"\log^2 n + \log_2 n + \log \log 3": "log(n)**2 + log(n)/log(2) + log(log(3))",
    r"e^{a} + \pi": "exp(a) + pi",
    r"\sum_i x_i y_i + a": "Sum(x[i]*y[i], (i, 0, n - 1)) + a",
    r"\sum_{1 \le k < n} u_k": "Sum(u[k], (k, 1, n - 1))",
    r"\sum_{i < j} x_i x_j": "Sum(Sum(x[i]*x[j], (i, 0, j - 1)), (j, 0, n - 1))",
    r"\sum_{i=1}^n \sum_{j > i} A_{ij}": "Sum(Sum(A[i, j - 1], (j, i + 2, n)), (i, 0, n - 1))",
    r"\sum_{k > n} 2^{-k}": "Sum(2**(-k), (k, n + 1, oo))",
    r"\sum_{i \ne j} A_{ij}": (
        "Sum(Sum(piecewise(0, i == j, A[i, j], True), (i, 0, n - 1)), (j, 0, n - 1))"
    ),
    r"u_1 + \dots + u_n": "Sum(u[k], (k, 1, n))",
    r"1 + a + a^2 + \cdots + a^n": "Sum(a**k, (k, 0, n))",
    r"\max\{a, b\} + (a - b)_+": "max(a, b) + max(a - b, 0)",
    r"\max_{i \in [n]} |x_i|": "max_over(abs(x[i]), (i: integer, 0, n - 1))",
    r"\nabla f(x)^\top y": "grad(f, x).T*y",
    r"\|\operatorname{prox}_{2h}(x)\|": "norm(prox(h, x, 2))",
    r"\lambda_{\max}(A^\top A)": "lambda_max(A.T*A)",
    r"\binom{n}{2} n!": "binomial(n, 2)*factorial(n)",
    r"\mathbb{E} X^2 + \mathbb{E}[X] \mathbb{E}[Y]": "E[X**2] + E[X]*E[Y]",
    r"\Pr(|X| > a) + \mathrm{Var}(X)": "P(abs(X) > a) + variance(X)",
    r"\int_0^1 a z \, dz": "Integral(a*z, (z, 0, 1))",
    r"x(1) + \sum_i y[i]^2 + A(1, 2)": "x[0] + Sum(y[i]**2, (i, 0, n - 1)) + A[0, 1]",
    r"\|x \circ y\|": "norm(hadamard(x, y))",
    r"\mathbb{E}_{X, Y \sim P}[X Y]": "E[X*Y]",
    r"\textcolor{red}{a + b} c": "a + b*c",
    r"\|v^{[n+1]}\|": "norm(v[n + 1])",
    r"\int_1^2 \frac{dz}{1 + z} + a": "Integral(1/(1 + z), (z, 1, 2)) + a",
    r"u_1 2^n": "u[1]*2**n",
    r"p(a | b, c)": "p([[a], [b], [c]])",
    r"\Pr(|X| > a | Y)": "P(abs(X) > a | Y) almost surely",
    r"\|(x)_+\|": "norm(elementwise(lambda z: max(z, 0), x))",
    r"\|\nabla_x (x^\top A x)\|": "norm(diff(x.T*A*x, x))",
    r"\sup_{z > 0} (z a - z^2)": "max_over(z*a - z**2, (z: real, 0, oo))",
    r"\inf_{z > 1} \frac{1}{z - 1}": "min_over(1/(1 + exp(z) - 1), (z: real, -oo, oo))",
    r"1\{a > 0\} + I_{b < 0}": "piecewise(1, a > 0, 0, True) + piecewise(1, b < 0, 0, True)",
    r"1 (\sum_{k=1}^n u_k)": "1*Sum(u[k], (k, 1, n))",
    r"\min_{\|x\| \le 1} f(x)": "f(argmin(x, f(x), norm(x) <= 1))",
}
REFUSED = [
    r"a/bc",
    r"1 (a > 0)",
    r"e^{-T}",
    r"2^T",
    r"a^{-\top}",
    r"21\{a > 0\}",
    r"\operatorname{argmin}_{z > 0} z^2",
    r"\mathrm{Cov}(X, Y \mid X)",
    r"1,000",
    r"2{,}5 a",
    r"\max_i x_i \cdot b",
    r"\sum_{k < n} u_k",
    r"1/2a",
    r"a/b/c",
    r"2\frac12",
    r"\log 2n",
    r"\log 1/a",
    r"\log(a)^2",
    r"\mathbb{E}(Y)^2",
    r"\mathbb{E}(X - a)(Y - b)",
    r"\sum_{t=1}^n u_t + u_t",
    r"\prod_{k=1}^n u_k a",
    r"a - \underbrace{b + c}_{=0}",
    r"{a + b}^2",
    r"|x|",
    r"\|x(n - 1)\|",
    r"\mathbb{E}_X[X Y]",
    r"\mathbb{E}_{X \sim N(0, 1)}[X]",
    r"x_0",
    r"A_i",
    r"\mathrm{tr}(I)",
    r"1 + \dots + n^2",
    r"f^2(x)",
    r"z",
    r"\unknown{a}",
    r"(a + b",
    r"1e3",
    r"a^10",
    r"u_12",
    r"\mathbb{E}[a |X| Y | X]",
    r"\|[A]_+\|",
    r"\|\nabla_x (x^\top x) y^\top\|",
    r"\|\nabla_x f(A x)\|",
    r"\|\nabla_x (p_x(y) + x^\top y)\|",
    r"\max_{\|x - y\| \le 1} x^\top y",
    r"\max_{\|x\| \le a} a",
    r"\max_{a \le \|x\|} a",
]


def document(formula):
    return DECLARATIONS + rf"\[ s = {formula} \]"


@pytest.mark.parametrize("formula", READ)
def test_read(links, formula):
    (link,) = links(document(formula))
    assert link.rpartition("then ")[2] == f"s == {READ[formula]}"


@pytest.mark.parametrize("formula", REFUSED)
def test_refused(links, formula):
    (link,) = links(document(formula))
    assert link.startswith("refused")


@pytest.mark.parametrize(
    ("row", "read"),
    [
        (r"a \ge 0, \quad b \ge 0", ["a >= 0", "b >= 0"]),
        (r"a^2 \le a, \quad 0 \le a \le 1", ["if 0 <= a, a <= 1, then a**2 <= a"]),
        (r"a^2 \le a \text{ with } a \in (0, 1)", ["if 0 < a, a < 1, then a**2 <= a"]),
        (r"y \in \partial h(x)", ["prox(h, x + y, 1) == x"]),
        (r"0 \in \nabla f(x) + 2 \partial h(x)", ["prox(h, x - grad(f, x), 2) == x"]),
        (r"x \ge 0", ["for_all((i: integer, 0, n - 1), x[i] >= 0)"]),
    ],
)
def test_statements_of_a_row(links, row, read):
    assert links(DECLARATIONS + rf"\[ {row} \]") == read


@pytest.mark.parametrize(
    "row",
    [
        r"a = 1,500 \le b",
        "x > 0",
        r"a^2 \le b, \quad a \le b c",
        r"0 \in y - \partial h(x)",
        r"y \in a \partial h(x)",
        r"y \in \partial p(x)",
    ],
)
def test_an_unclear_row_is_refused(links, row):
    found = links(DECLARATIONS + rf"\[ {row} \]")
    assert found and all(link.startswith("refused") and "?" not in link for link in found)


@pytest.mark.parametrize("slope", [r"\nabla_a (a b)", r"\frac{\partial}{\partial a} (a b)"])
def test_a_letter_that_is_tied_to_the_variable_is_not_taken_for_a_constant(links, slope):
    (link,) = links(DECLARATIONS + rf"\[ {slope} = 4 a \text{{ where }} b = 2 a \]")
    assert link == "refused: It is unclear whether $b$ depends on $a$."


def test_a_macro_that_only_names_itself_does_not_use_itself(links):
    macro = r"\newcommand{\cited}[1]{\typeout{Give \string\cited\space a key}}\cited{x}"
    assert links(macro + DECLARATIONS + r"\[ a = b \]") == ["a == b"]


@pytest.mark.parametrize(
    ("assumed", "meant"),
    [
        (r"x_i > i for all i", "for_all((i: integer, 0, n - 1), x[i] > i + 1)"),
        (r"x_i > 0 for all i = 1, \dots, n", "for_all((i: integer, 0, n - 1), x[i] > 0)"),
        (r"\forall i \in [n] : x_i > 0", "for_all((i: integer, 0, n - 1), x[i] > 0)"),
        (
            r"A_{ij} > 0 for all i, j",
            "for_all((i: integer, 0, n - 1), for_all((j: integer, 0, n - 1), A[i, j] > 0))",
        ),
        (
            r"\sum_{j=1}^n A_{ij} = 1 for all i",
            "for_all((i: integer, 0, n - 1), Sum(A[i, j], (j, 0, n - 1)) == 1)",
        ),
        (
            r"x_i > 0 for all i \ge 2",
            "for_all([i: nonnegative integer], Implies(i >= 2 and 0 <= i - 1 < n, x[i - 1] > 0))",
        ),
    ],
)
def test_a_hypothesis_on_every_entry(links, assumed, meant):
    declared = DECLARATIONS.replace("%tc check", f"%tc assume {assumed}\n%tc check")
    (link,) = links(declared + r"\[ x^\top A x \ge 0 \]")
    assert link.startswith(f"if {meant}")


def test_independence_at_each_index_is_not_that_of_two_families(links):
    families = "%tc let U_i, V_i random for all i\n%tc assume "
    claim = "\n%tc check\n" + r"\[ \mathbb{E}[U_1 V_2] = \mathbb{E}[U_1] \mathbb{E}[V_2] \]"
    (each,) = links(families + "U_i, V_i independent for all i" + claim)
    (whole,) = links(families + "U_i, V_i independent" + claim)
    assert each.startswith("if for_all(")
    assert not whole.startswith(("if for_all(", "refused"))


PIECES = r"""
a x A X u_t f h 1 2 . , + - / ^ _ { } ( ) [ ] | \| ' ! = < \le \succeq \in & \\ \quad \frac \sqrt
\sum \int \max \lim \to \infty \dots \left \right \top \log \nabla \mathbb{E} \Pr d I \text{for}
\text{(by)} \hat \langle \rangle \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} \implies $
\lesssim O \mathbb{R} \sim N \sum_{i=1}^n x_i \max_ \arg \forall : convex random independent for
"""


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=12),
    st.sampled_from(["", "let", "assume", "define"]),
)
def test_no_text_crashes_the_reader(tmp_path_factory, pieces, verb):
    path, text = tmp_path_factory.getbasetemp() / "fuzzed.tex", " ".join(pieces)
    path.write_text(DECLARATIONS + f"%tc {verb} {text}\n\\[a = a\\]" if verb else document(text))
    assert all(claim.line > 1 for claim in read(path, path.parent).values())
