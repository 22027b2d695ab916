import numpy as np
import pytest

from hardpoint import HardpointError
from support import on_start


@pytest.fixture
def echo(rig, lua):
    lua('hp.provide("s", { echo = function(value) return value end })')
    return rig.open(settings={"host.limits.frame_ms": 5000}).use("s").echo


def test_plain_data_survives_a_trip_through_lua(echo):
    value = {"list": [1, 2.5, "é\0", True, False], "map": {7: "x", "y": {}}, "big": list(range(1, 20_000))}
    assert echo(value) == value
    assert (echo(None), echo(False), echo(())) == (None, False, [])
    assert echo([np.int64(3), np.float32(0.5), np.bool_(True)]) == [3, 0.5, True]


def test_a_list_that_appears_twice_is_copied_twice(echo):
    shared = [1]
    assert echo([shared, shared]) == [[1], [1]]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"a": [float("nan")]}, r"a\[#1\] is NaN"),
        ({"a": {1}}, "a is a Python set"),
        ({1.5: 1}, "the number 1.5 as a key"),
        (2**70, "too large"),
        ([[0] * 1000] * 1000, "more than 100,000 items"),
    ],
)
def test_python_values_that_cannot_cross_are_refused(echo, value, message):
    with pytest.raises(HardpointError, match=message):
        echo(value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("local t = { a = { f = print } }", "data.a.f is a function"),
        ("local t = { n = 0/0 }", "data.n is NaN"),
        ("local t = {}; t.me = t", "data.me is a table that contains itself"),
        ("local t = { [true] = 1 }", "a boolean as a key"),
        ("local t = { coroutine.create(function() end) }", "a coroutine"),
        ("local t = {}; for _ = 1, 500 do t = { t } end", "nested more than 100 deep"),
        ("local t = {}; for _ = 1, 40 do t = { t, t } end", "more than 100000 items"),
    ],
)
def test_lua_values_that_cannot_cross_are_errors_at_the_senders_line(rig, lua, source, message):
    lua(f'{source}\nhp.emit("m.x", t)')
    rig.open()
    assert rig.failure().line == 2
    assert message in rig.failure().message


def test_a_python_sender_gets_its_own_line(rig):
    rig.mod("a.py", on_start('hp.emit("a.x", {"when": object()})'))
    rig.open()
    assert "a.py:4: the event 'a.x': data.when is a Python object" in rig.failure().message


def test_a_declared_type_decides_what_an_empty_table_is(rig, lua):
    lua('hp.use("world").spawn({ name = "u", side = "Red", kind = "ship", position = { x = 1, z = 2 }, route = {} })')
    assert rig.open().use("world").unit("u").side == "red"


def test_an_unknown_field_is_an_error(rig):
    with pytest.raises(HardpointError, match=r"filter\.sied is not a known key\. Did you mean 'side'"):
        rig.open().use("world").units({"sied": "red"})
