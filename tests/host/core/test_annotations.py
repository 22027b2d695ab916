import enum
import re
from typing import Annotated, NewType

import pytest
from msgspec import Meta

from hardpoint import BadValue, Event, Record, convert
from support import on_start


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1


@pytest.mark.parametrize(
    ("kind", "good", "result", "bad", "complaint"),
    [
        (Annotated[float, Meta(lt=1)], 0.5, 0.5, 1, "must be less than 1"),
        (Annotated[float, Meta(multiple_of=0.1)], 0.3, 0.3, 0.35, "must be a multiple of 0.1"),
        (Annotated[str, Meta(pattern="^[a-z]+$")], "ab", "ab", "A", "must match the pattern"),
        (Annotated[Annotated[int, Meta(ge=0)], Meta(le=5)], 5, 5, 6, "must be at most 5"),
        (Annotated[int | None, Meta(ge=0)], None, None, -1, "must be at least 0"),
        (Annotated[str | None, Meta(min_length=1)], None, None, "", "must not be empty"),
        (tuple[float, float], [1, 2], (1.0, 2.0), [1], "must be a list of 2 items, but has 1"),
        (tuple[float, str], [1, "a"], (1.0, "a"), [1, 2], "x[#2] must be text"),
        (set[str], ["a", "a"], {"a"}, [1], "x[#1] must be text"),
        (frozenset[int], {1}, frozenset({1}), 1, "must be a list"),
        (Colour, "red", Colour.RED, "rad", "Did you mean 'red'?"),
        (Level, 1.0, Level.LOW, 2, 'must be one of "1"'),
        (NewType("Code", int), 1, 1, "1", "must be a whole number"),
    ],
)
def test_an_annotation_is_checked(kind, good, result, bad, complaint):
    converted = convert(good, kind, "x")
    assert (converted, type(converted)) == (result, type(result))
    with pytest.raises(BadValue, match=re.escape(complaint)):
        convert(bad, kind, "x")


def test_sets_and_enums_cross_to_lua_and_back(rig):
    class Paint(Record, frozen=True):
        colour: Colour
        tags: set[str]

    def echo(paint: Paint) -> Paint:
        return paint

    class Painter:
        def __init__(self, hp):
            hp.provide("painter", {"echo": echo})

    rig.mod("m.lua", "local p = hp.use('painter').echo({colour = 'red', tags = {'b', 'a'}}); hp.log(p.colour .. table.concat(p.tags))")  # fmt: skip
    rig.open(plugins={"painter": Painter})
    assert (rig.logs(), rig.warnings()) == (["redab"], [])


def test_an_annotation_that_cannot_be_read_is_warned_of_and_the_others_are_checked(rig):
    source = 'def f(thing: "OnlyForMypy", count: "int", when: list[complex]):\n    return count\n'
    rig.mod("m.py", source + on_start("hp.provide('m', {'f': f})"))
    service = rig.open().use("m")
    assert service.f("anything", 2, [1]) == 2
    with pytest.raises(BadValue, match="count must be a whole number"):
        service.f("anything", "two", [])
    first, second = rig.warnings()
    assert "m.py:2: m.f: thing: the type OnlyForMypy cannot be checked" in first
    assert "when: the type complex" in second


def test_a_plugins_event_and_settings_are_warned_of_too(rig):
    class Odd(Event, frozen=True):
        value: complex | None = None

    class Plugin:
        events = (Odd,)

        def __init__(self, hp):
            hp.settings_as(Odd)
            hp.settings_as(Odd)

    rig.open(plugins={"odd": Plugin})
    assert [each.partition(" cannot")[0] for each in rig.warnings()] == [
        "the event 'odd': the type complex",
        "the settings Odd: the type complex",
    ]
