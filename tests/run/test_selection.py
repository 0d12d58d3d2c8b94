import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.run.errors import UsageError
from theorycheck.run.selection import matcher

IDS = ["a/rates.py::safe", "a/rates.py::safe_printed", "b/flow.py::rate_μ"]


@pytest.mark.parametrize(
    ("expression", "selected"),
    [
        ("", [0, 1, 2]),
        ("SAFE", [0, 1]),
        ("safe and not printed", [0]),
        ("flow or safe and printed", [1, 2]),
        ("not (flow or printed)", [0]),
        ("a/rates.py::safe", [0]),
        ("rates.py::", [0, 1]),
        ("\N{MICRO SIGN}", [2]),
        ("__import__", []),
    ],
)
def test_selection(expression, selected):
    assert list(filter(matcher(expression), IDS)) == [IDS[index] for index in selected]


@pytest.mark.parametrize("expression", ["a and", "a b", "(a", "()", "a (b)", "not", "(" * 999])
def test_a_malformed_expression_is_a_wrong_call(expression):
    with pytest.raises(UsageError):
        matcher(expression)


expressions = st.recursive(
    st.sampled_from(["yes", "absent"]),
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
)


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(expressions)
def test_the_operators_are_pythons(expression):
    assert matcher(expression)("f.py::yes") == eval(expression, {"yes": True, "absent": False})
