import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.report import made_up
from theorycheck.evidence import Plot, Series
from theorycheck.report import page, storage, terminal

STORED = Path(__file__).with_name("schema-1.json")
COURSE = storage.encode(made_up.course())


def edited(change):
    data = json.loads(COURSE)
    change(data)
    return json.dumps(data).encode()


def test_a_run_comes_back_as_it_was_written():
    assert storage.decode(COURSE) == made_up.course()


def test_the_fixed_fields_are_at_the_top_of_each_claim():
    data = json.loads(COURSE)
    wrong = next(claim for claim in data["claims"] if claim["name"] == "wrong")
    assert data["schema"] == 1
    assert wrong["id"] == "course/extras.py::wrong"
    assert (wrong["verdict"], wrong["passed"], wrong["seconds"]) == ("refuted", False, 0.5)
    assert wrong["witness"]["A"] == [["1", "0"], ["-1/2", "sqrt(2)"]]


def test_a_file_of_schema_1_still_opens():
    """Never write the stored file again: it stands for the files that users have kept."""
    run = storage.read(STORED)
    assert len({result.verdict for result in run.claims}) == 6
    assert "A course on optimization" in page.render(run)


def test_fields_of_a_later_release_and_a_byte_order_mark_are_ignored():
    content = edited(lambda data: data["claims"][0].update(added_later=[1]))
    assert storage.decode(b"\xef\xbb\xbf" + content) == made_up.course()


def test_numpy_numbers_infinities_and_broken_text_can_be_written():
    series = Series("\ud800", [np.float64(1), np.int64(2)], [math.inf, np.float32("nan")])
    evidence = replace(made_up.PROVED, plots=[Plot("", "", "", [series])])
    run = storage.decode(storage.encode(made_up.run_of(made_up.result("a", evidence))))
    assert run.claims[0].evidence.plots[0].series == [Series("?", [1, 2], [None, None])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a results file"),
        (b"<!doctype html>", "not a results file"),
        (b"[1]", "not a results file"),
        (b'{"schema": 1, "x": ' + b"[" * 100_000, "not a results file"),
        (COURSE[:5000], "truncated"),
        (COURSE.replace(b"Closed form", b"\xff\xfe"), "damaged"),
        (b'{"schema": 2, "claims": {}}', "schema 2.*Upgrade"),
        (edited(lambda data: data.update(schema=0)), "no schema 0"),
        (edited(lambda data: data["claims"][1].pop("title")), r"`title`.*claims\[1\]"),
        (edited(lambda data: data["claims"][0]["evidence"]["proof"].update(steps=[])), "one step"),
        (edited(lambda data: data["claims"][6].update(verdict="proved")), "marked proved"),
        (edited(lambda data: data["claims"][6].update(passed=True)), "marked as passed"),
        (edited(lambda data: data["claims"][2].update(expect=None)), "marked as passed"),
        (edited(lambda data: data["claims"].append(data["claims"][0])), "2 claims have the id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_flaw(content, message):
    with pytest.raises(storage.UnreadableResults, match=message):
        storage.decode(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(storage.UnreadableResults, match=r"gone\.json: No such file"):
        storage.read(tmp_path / "gone.json")


def places(value):
    """Every (container, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def replacements(old):
    """Mostly of the same type, since those get past the reader and reach the report."""
    if isinstance(old, str):
        return st.text("\\{}^_$&<>[]`/.: \n\0ax1", max_size=12) | st.just("course/extras.py::wrong")
    if isinstance(old, list):
        return st.sampled_from([[], old[:1], old[::-1], old * 2, [[]], None])
    return st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.just({})


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.data())
def test_a_damaged_file_is_refused_or_shown(data):
    document = json.loads(COURSE)
    document["claims"] = [data.draw(st.sampled_from(document["claims"]))]
    for _ in range(data.draw(st.integers(1, 4))):
        container, key = data.draw(st.sampled_from(list(places(document))))
        container[key] = data.draw(replacements(container[key]))
    try:
        run = storage.decode(json.dumps(document).encode())
    except storage.UnreadableResults as error:
        assert error.advice
        return
    assert page.render(run).count("<article") == len(run.claims)
    assert all("\0" not in terminal.result_text(result) for result in run.claims)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, len(COURSE)), st.integers(0, 40), st.binary(max_size=4))
def test_damaged_bytes_are_refused_or_read(start, length, noise):
    try:
        run = storage.decode(COURSE[:start] + noise + COURSE[start + length :])
    except storage.UnreadableResults as error:
        assert error.advice
    else:
        assert storage.decode(storage.encode(run)) == run
