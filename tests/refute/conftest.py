import json
from functools import cache
from pathlib import Path

import pytest

from theorycheck.language.loading.loader import load
from theorycheck.refute import attack

TESTS = Path(__file__).resolve().parent.parent
# These are the slowest; `benchmarks/refuting.py seeds` runs them.
SLOW = {
    "noncommutative_am_gm_a",
    "slowly_converging_sum",
    "always_converges",
    "min_max_wrong",
    "fixed_large_dimension",
    "min_max",
    "sublinear_late_twin",
    "momentum_ceiling",
    "sum_of_inverse_squares",
}


@cache
def _claims():
    """Each claim by name, with the verdict that it should get, or None if it is true."""
    found = {}
    exam, cases = TESTS / "exam", TESTS / "refute" / "cases"
    answers = json.loads((exam / "answers.json").read_text())
    for path in (exam / "scalar.py", exam / "matrix.py"):
        for name, claim in load(path, exam).items():
            found[name] = claim.statement, None if answers[name]["true"] else "refuted"
    for path in sorted(cases.glob("*.py")):
        found |= {name: (c.statement, c.expect) for name, c in load(path, cases).items()}
    return {name: entry for name, entry in found.items() if name not in SLOW}


def pytest_generate_tests(metafunc):
    """An argument named after a verdict runs through the names of the claims that deserve it."""
    for verdict in (None, "refuted", "error", "proved", "inconclusive"):
        if (argument := f"{verdict or 'true'}_claim") in metafunc.fixturenames:
            names = [name for name, (_, wanted) in _claims().items() if wanted == verdict]
            metafunc.parametrize(argument, names)


@pytest.fixture(scope="session")
def statements():
    return {name: statement for name, (statement, _) in _claims().items()}


@pytest.fixture(scope="session")
def false_claims():
    return [name for name, (_, wanted) in _claims().items() if wanted == "refuted"]


@pytest.fixture(scope="session")
def attacked(statements):
    """The brief attack on a claim, and then, if it stands, the attack at this effort."""

    @cache
    def run(name, effort="normal"):
        first = attack(statements[name], seed=0, effort="quick", brief=True)
        is_over = first.witness or effort is None
        return first if is_over else attack(statements[name], seed=0, effort=effort)

    return run
