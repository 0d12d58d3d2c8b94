import pytest

from theorycheck import check
from theorycheck.audit.repairs import repairs
from theorycheck.decide import decide
from theorycheck.language.loading.loader import load

HEADER = """
from sympy import *
from theorycheck import *
from sympy import MatrixSymbol, Symbol, Sum, trace, symbols
a, b = symbols("a b")
eta, L = symbols("eta L", positive=True)
n, k = symbols("n k", integer=True, positive=True)
A, B, x = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n), MatrixSymbol("x", n, 1)
X = random_variable("X")
"""


def offered(folder, arguments):
    (folder / "slip.py").write_text(f"{HEADER}slip = Claim('A slip', {arguments})")
    claim = load(folder / "slip.py", folder)["slip"]
    return repairs(claim, decide(claim, 0, "quick"), 0, "quick")


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        ("holds=(a + b)**2 <= a**2 + b**2", "(a + b)**2 <= 2*(a**2 + b**2)"),
        ("holds=(a - b)**2 == a**2 + 2*a*b + b**2", "(a - b)**2 == a**2 - 2*a*b + b**2"),
        ("holds=Sum(2**k, (k, 0, n)) == 2**n - 1", "Sum(2**k, (k, 0, n)) == 2**(n + 1) - 1"),
        ("holds=norm(x) == inner(x, x)", "norm(x)**2 == inner(x, x)"),
        ("holds=(A*B).T == A.T*B.T", "(A*B).T == B.T*A.T"),
        ("holds=trace(A*A) >= 0", "if symmetric(A), then trace(A*A) >= 0"),
        (
            "assume=[k < n], holds=norm(A - B) >= singular_value(A, k + 1)",
            "if k < n, rank(B) <= k, then norm(A - B) >= singular_value(A, k + 1)",
        ),
        (
            "holds=Sum(k**2, (k, 1, n)) <= Integral(a**2, (a, 0, n))",
            "Sum(k**2, (k, 1, n)) <= Integral(a**2, (a, 1, n + 1))",
        ),
        (
            "holds=variance(X) == expectation((X - 1)**2)",
            "variance(X) == variance(X - 1)",
        ),
        (
            "holds=L - eta <= eta*log(eta/L)",
            "L - eta <= L*log(L/eta)",
        ),
        ("holds=abs(1 - eta*L) <= 1", "if eta <= 2/L, then abs(1 - eta*L) <= 1"),
    ],
)
def test_the_usual_slips_are_mended(tmp_path, slip, mended):
    assert (mended, "proved") in [(r.statement, r.verdict) for r in offered(tmp_path, slip)]


def test_nothing_that_empties_the_claim_is_offered(tmp_path):
    found = offered(tmp_path, "assume=[eta <= L], holds=L**3 <= eta**3")
    assert found and not any("L <= eta" in r.statement or "-" in r.statement for r in found)


def test_a_premise_that_keeps_the_counterexample_is_not_offered(tmp_path):
    f = "convex_function('f')"
    arguments = f"assume=for_all(x, {f}(x) >= a), holds=exists(x, minimizes(x, {f}))"
    assert not any(each.change.startswith("Assume $a") for each in offered(tmp_path, arguments))


def test_python_gives_repairs_when_asked(tmp_path):
    (tmp_path / "slip.py").write_text(f"{HEADER}slip = Claim('A slip', holds=norm(x) == x.T * x)")
    claim = load(tmp_path / "slip.py", tmp_path)["slip"]
    assert check(claim).repairs == []
    assert check(claim, repairs=True).repairs[0].verdict == "proved"
