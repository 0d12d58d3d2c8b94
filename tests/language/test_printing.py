"""What is printed says what is checked."""

import pytest

from theorycheck.language.printing.latex import latex
from theorycheck.language.printing.text import text


@pytest.mark.parametrize(
    ("holds", "shown"),
    [
        (
            "for_all((i, 0, n - 1), u[i] >= 0)",
            r"\forall\, i \in \mathbb{Z} \text{ with } 0 \le i \le n - 1:\; {u}_{i} \ge 0",
        ),
        ("sigma_min(X) >= 0", r"\sigma_{\min}(X) \ge 0"),
        ("sigma_min(A) >= 0", r"\sigma_{\min}(A) \ge 0"),
        ("singular_value(X, Min(2, n)) >= 0", r"\sigma_{\min(2, n)}(X) \ge 0"),
    ],
)
def test_latex(claim_that, holds, shown):
    assert latex(claim_that(holds).statement.conclusion) == shown


@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        ("np.array([[0.3, 0.5], [-0.25, 2]])", "[[0.3, 0.5], [-0.25, 2]]"),
        ("np.array([[1.5, 0.5], [1, 2]])", "[[3/2, 1/2], [1, 2]]"),
        ("Matrix([[0.3, S(1) / 3], [1, 2]])", "[[0.3, 1/3], [1, 2]]"),
    ],
)
def test_a_matrix_mixes_decimals_and_fractions_only_where_it_must(claim_that, rows, shown):
    assert shown in text(claim_that(f"norm({rows}) <= a").statement.conclusion)
