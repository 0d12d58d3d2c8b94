import subprocess
import sys

CLAIMS = """\
from sympy import MatrixSymbol, Sum, Symbol
from theorycheck import Claim, named
n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
x, y = Symbol("x"), MatrixSymbol("y", n, 1)
square = Claim("Square", holds=named("s", x**2) >= 2 * x - 1)
from_one = Claim("From 1", holds=Sum(y[i] ** 2, (i, 1, n)) >= 0, expect="error")
"""


def test_verbose_shows_the_evidence_on_claims_that_pass(tmp_path):
    (tmp_path / "week.py").write_text(CLAIMS)
    command = [sys.executable, "-m", "theorycheck", "check", "week.py", "-v", "--jobs", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert "with s = x²" in done.stdout
    assert "The hypotheses hold at" in done.stdout
    assert "Entries count from 0" in done.stdout
