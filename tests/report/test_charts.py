import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.report import made_up
from theorycheck.evidence import Plot, Series
from theorycheck.report import lemma_map
from theorycheck.report.axes import Axis
from theorycheck.report.charts import chart


def coordinates(path):
    numbers = [float(number) for number in re.findall(r"[^ Mz]+", path)]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@pytest.mark.parametrize(
    ("values", "log", "labels"),
    [
        ([0, 1, 2], False, ["0", "1", "2"]),
        ([-0.25, 0.5], False, ["−0.2", "0", "0.2", "0.4"]),
        ([1e-20, 1], True, ["10⁻²⁰", "10⁻¹⁵", "10⁻¹⁰", "10⁻⁵", "1"]),
        ([16, 512], True, ["20", "50", "100", "200", "500"]),
        ([0, 4.5e7], False, ["0", "10⁷", "2·10⁷", "3·10⁷", "4·10⁷"]),
    ],
)
def test_ticks_are_round(values, log, labels):
    assert [label for _, label in Axis.around(values, log).ticks] == labels


def test_geometric_decay_is_a_falling_straight_line_under_its_bound():
    error, bound = (coordinates(curve.line) for curve in chart(made_up.DECAY).curves)
    (x0, y0), (x1, y1) = error[0], error[-1]
    assert y1 > y0  # SVG counts downwards
    assert all(abs(y - y0 - (y1 - y0) * (x - x0) / (x1 - x0)) < 0.2 for x, y in error)
    assert all(mine[1] >= limit[1] for mine, limit in zip(error, bound, strict=True))


def test_a_point_lies_on_the_ticks_of_its_values():
    drawn = chart(Plot("", "", "", [Series("", [16, 32, 64], [1, 10, 1000])], True, True))
    x, y = coordinates(drawn.curves[0].line)[1]
    assert (x, "32") in drawn.x_ticks and (y, "10") in drawn.y_ticks


def test_values_off_the_axis_break_the_line_and_are_counted():
    series = Series("", [0, 1, 2, 3, 4, 5], [1, 2, 0, None, 3, 4])
    drawn = chart(Plot("", "", "", [series], log_y=True))
    assert drawn.omitted == 2
    assert drawn.curves[0].line.count("M") == 2


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.floats(), max_size=4),
    st.lists(st.none() | st.floats(), max_size=4),
    st.booleans(),
    st.booleans(),
)
def test_any_numbers_stay_inside_the_frame(xs, ys, log_x, log_y):
    drawn = chart(Plot("", "", "", [Series("", xs, ys, low=ys, high=ys)], log_x, log_y))
    left, top, right, bottom = drawn.frame
    for x, y in coordinates(drawn.curves[0].line + drawn.curves[0].band):
        assert left <= x <= right and top <= y <= bottom


def maps_of(uses):
    results = [
        made_up.result(
            str(k), made_up.PROVED, "a.py", using=[f"a.py::{i}" for i, j in uses if j == k]
        )
        for k in range(8)
    ]
    return lemma_map.lemma_maps(results, {result.id: result for result in results})


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.sampled_from(list(combinations(range(8), 2))), max_size=12))
def test_each_lemma_stands_left_of_its_theorems_and_no_boxes_overlap(uses):
    maps = maps_of(uses)
    left = {int(box.result.name): box.x for each in maps for box in each.boxes}
    assert all(left[lemma] < left[theorem] for lemma, theorem in uses)
    assert sum(len(each.arrows) for each in maps) == len(uses)
    for each in maps:
        for one, other in combinations(each.boxes, 2):
            assert one.x != other.x or abs(one.y - other.y) >= lemma_map.BOX_HEIGHT


def test_a_cycle_and_a_lemma_that_was_not_checked_do_not_break_the_map():
    maps = maps_of([(0, 1), (1, 0), (1, 1), (99, 2), (3, 4), (4, 5), (5, 5)])
    assert {box.result.name for each in maps for box in each.boxes} == {"3", "4"}
