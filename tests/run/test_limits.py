import pytest

from tests.run.support import TRUE, saved, verdicts, write

PRELUDE = """\
from sympy import MatrixSymbol, Sum, sin, trace
from theorycheck import iterate

def repeated(step, times):
    value = x
    for _ in range(times):
        value = step(value)
    return value

halves = iterate("x", x, lambda point: point / 2)
draw = sampled("U", n)(lambda rng, n: rng.random())
"""


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("holds=repeated(sin, 5000) <= 1", "120"),
        ("holds=repeated(lambda e: e * e + e, 40) >= -1", "200,000"),
        ("holds=trace(MatrixSymbol('A', 10**6, 10**6)) >= 0", "2,000"),
        ("holds=halves[10**12] <= 1", "1,000,000"),
        ("holds=Sum(1 / n**2, (n, 1, 10**12)) <= 2", "1,000,000"),
        ("holds=(x + 1) ** 10**9 >= 0", "1,000,000"),
        ("holds=x <= 10**100000", "4,000"),
        ("holds=x <= 10**10**10", "too many digits"),
        ("holds=whp(draw <= 1), sizes={n: (2, 10**12)}", "67,108,864"),
    ],
)
def test_a_claim_past_a_limit_is_refused_and_its_neighbour_is_checked(cli, arguments, limit):
    write("claims/a.py", PRELUDE, f"huge = Claim('Huge', {arguments})\n", TRUE)
    assert cli("check", "--json", "results.json")[0] == 1
    assert verdicts() == {"huge": "error", "square": "proved"}
    assert limit in saved()["claims"][0]["evidence"]["fault"]["cause"]
