import pytest

from hardpoint import HardpointError
from support import on_start, point


def test_a_handler_that_cancels_itself_does_not_disturb_the_next(rig, lua):
    lua("""
        local a
        a = hp.on("m.ping", function() hp.log("A"); a.cancel() end)
        hp.on("m.ping", function() hp.log("B") end)
        hp.emit("m.ping"); hp.emit("m.ping")
    """)
    rig.open()
    assert rig.logs() == ["A", "B", "B"]


def test_each_event_reaches_all_handlers_before_the_next(rig):
    rig.mod("a.lua", 'hp.on("x.one", function() hp.emit("x.two"); hp.log("a1") end)')
    rig.mod("b.py", on_start('hp.on("x.one", lambda _: hp.log("b1"))\nhp.on("x.two", lambda _: hp.log("b2"))'))
    rig.open().emit("x.one")
    assert rig.logs() == ["a1", "b1", "b2"]


def test_handlers_keep_load_order_through_a_reload(rig):
    for id in "abc":
        rig.mod(f"{id}.lua", 'hp.on("x.go", function() hp.log(hp.id) end)')
    host = rig.open()
    host.reload("a")
    host.emit("x.go")
    assert rig.logs() == ["a", "b", "c"]


def test_each_handler_gets_its_own_copy(rig):
    rig.mod("a.py", on_start('hp.on("x.go", lambda data: data["n"].append(2))'))
    rig.mod("b.py", on_start('hp.on("x.go", lambda data: hp.log(data))'))
    rig.open().emit("x.go", {"n": [1]})
    assert rig.logs() == ["{'n': [1]}"]
    assert rig.events("x.go") == [{"n": [1]}]


def test_an_unknown_event_suggests_the_nearest_at_the_mods_line(rig, lua):
    lua('\nlocal x\nhp.on("unit_destroyd", print)')
    rig.open()
    assert "main.lua:2: there is no event 'unit_destroyd'. Did you mean 'unit_destroyed'?" in rig.failure().message


def test_only_the_declarer_emits_a_declared_event(rig):
    with pytest.raises(HardpointError, match="only world may emit 'unit_spawned'"):
        rig.open().emit("unit_spawned", {})


def test_a_declared_event_has_the_same_fields_in_both_languages(rig, lua):
    lua('hp.on("designation_published", function(e) print(e.designator, e.code, e.position and e.position.z == 3) end)')
    rig.mod("p.py", "@hookimpl\ndef on_designation_published(event, hp):\n    hp.log(event.position)")
    designations = rig.open().use("designations")
    designations.publish("é", "1688", point(1, 2, 3))
    designations.publish("b", 1111)
    assert rig.logs("m") == ["é\t1688\ttrue", "b\t1111\tnil"]
    assert rig.logs("p") == ["Position(x=1.0, y=2.0, z=3.0)", "None"]


def test_a_callback_error_is_reported_once_and_the_mod_carries_on(rig):
    rig.mod("a.py", on_start('def tick():\n    hp.log("tick")\n    1 / 0\nhp.every(1, tick)'))
    host = rig.open()
    host.advance(3)
    failure = rig.failure()
    assert (failure.mod, failure.phase, failure.line) == ("a", "callback", 6)
    assert "a.py:6: ZeroDivisionError" in failure.message
    assert "hardpoint/core" not in failure.traceback
    assert rig.logs() == ["tick"] * 3
    host.close()
    assert "happened 3 times" in rig.warnings()[0]


def test_a_broken_mod_failed_handler_does_not_loop(rig):
    rig.mod("a.lua", 'hp.on("mod_failed", function() error("again") end)\nhp.after(1, function() error("x") end)')
    rig.open().advance(2)
    assert len(rig.failures()) == 2


def test_mods_that_answer_each_other_for_ever_are_stopped(rig):
    rig.mod("a.lua", 'hp.on("x.ping", function() hp.emit("x.pong") end)')
    rig.mod("b.py", on_start('hp.on("x.pong", lambda _: hp.emit("x.ping"))'))
    rig.open().emit("x.ping")
    assert rig.failure().phase == "limit"
