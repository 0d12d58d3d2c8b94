from pathlib import Path

import pytest

from theorycheck.language.loading.loader import load

CASES = Path(__file__).parent / "cases"


def claims_in(name):
    return load(CASES / f"{name}.py", CASES)


def pytest_generate_tests(metafunc):
    if "statement" in metafunc.fixturenames:
        claims = claims_in("statements")
        metafunc.parametrize("statement", claims.values(), ids=claims)
    if "late_failure" in metafunc.fixturenames:
        claims = claims_in("late_failures")
        metafunc.parametrize("late_failure", claims.values(), ids=claims)


@pytest.fixture(scope="session")
def methods():
    return claims_in("methods")


@pytest.fixture(scope="session")
def statements():
    return claims_in("statements")
