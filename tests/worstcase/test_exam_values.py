import json
from fractions import Fraction
from pathlib import Path

import pytest

from theorycheck import ClaimError, worst_case

ROWS = json.loads((Path(__file__).parents[1] / "exam" / "worst_cases.json").read_text())["rows"]
# These compare like with like, so scaling the function leaves them as they are.
UNITLESS = {"nesterov_strong", "heavy_ball", "proximal_gradient"}


@pytest.mark.parametrize("scale", [1, Fraction(1, 10**6), 10**6], ids=str)
@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_pepit_value_is_reproduced(methods, row, scale):
    claim = methods[{"subgradient": "subgradient_method"}.get(row["id"], row["id"])]
    names = {symbol.data.name for symbol in claim.statement.variables}
    values = {
        name: Fraction(str(value)) * (1 / Fraction(scale) if name == "gamma" else scale)
        for name, value in row["parameters"].items()
        if name in names
    }
    values |= {"R": 1} if "R" in names else {}
    expected = row["pepit_value"] * (1 if row["id"] in UNITLESS else scale)
    assert worst_case(claim, t=row["N"], **values) == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_two_plausible_bounds_fail_by_the_known_amounts(statements):
    assert worst_case(statements["half_step"], t=5) * 4 / 15 == pytest.approx(0.457, abs=5e-4)
    ratio = worst_case(statements["triple_one_more"], t=4, L=1, mu=0.1)
    assert ratio == pytest.approx(0.2389 / 0.1117, rel=5e-4)


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("potential", {}, "No value was given for t"),
        ("potential", {"t": 1, "N": 1}, "N is not a parameter"),
        ("potential", {"t": 0}, "do not meet"),
        ("only_small_constants", {}, "No value was given for L"),
        ("divides_by_zero", {"k": 0}, "no value there"),
        ("two_functions", {}, "no finite largest value"),
    ],
)
def test_worst_case_says_what_is_wrong(statements, name, values, cause):
    with pytest.raises(ClaimError, match=cause):
        worst_case(statements[name], **values)
