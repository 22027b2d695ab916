import pytest

from hardpoint import HardpointError
from support import on_start


def test_lua_tables_reach_python_as_dicts_and_lists_and_come_back(rig, lua):
    rig.mod("a.py", "import json\n" + on_start('hp.provide("echo", {"echo": lambda v: hp.log(json.dumps(v)) or v})'))
    lua('hp.log(#hp.use("echo").echo({names = {"a", "b"}}).names)')
    rig.open()
    assert rig.logs() == ['{"names": ["a", "b"]}', "2"]


def test_a_handle_follows_its_provider_and_names_it_when_it_is_gone(rig):
    provider = rig.mod("a.py", on_start('hp.provide("s", {"get": lambda: 1})'))
    rig.mod("b.lua", 'local s = hp.use("s")\nhp.every(1, function() hp.log(s.get()) end)')
    host = rig.open()
    host.advance(1)
    rig.save("a.py", on_start('hp.provide("s", {"get": lambda: 2})'))
    host.advance(1)
    provider.unlink()
    host.reload()
    host.advance(1)
    assert rig.logs() == ["1", "2"]
    assert "b.lua:2: the service 's' is gone: a, which provided it" in rig.failure().message


def test_callbacks_run_as_their_writer_and_can_be_cancelled(rig, lua):
    lua(
        """
        local listeners = {}
        hp.provide("bell", {
          listen = function(f) listeners[#listeners + 1] = f end,
          ring = function() return listeners[1]({ n = 1 }) end,
        })
    """,
        id="a",
    )
    rig.mod(
        "b.py",
        on_start("""
        handle = hp.use("bell").listen(lambda data: hp.log(data) or "heard")
        hp.on("x.off", lambda _: handle.cancel())
    """),
    )
    host = rig.open()
    assert host.use("bell").ring() == "heard"
    host.emit("x.off")
    assert host.use("bell").ring() is None
    assert rig.logs("b") == ["{'n': 1}"]


def test_an_error_in_a_callback_is_its_writers(rig):
    rig.mod("a.py", on_start('hp.provide("s", {"run": lambda f: f() or "done"})'))
    rig.mod("b.lua", 'hp.after(1, function()\nhp.log(hp.use("s").run(function()\nerror("mine")\nend)) end)')
    rig.open().advance(1)
    assert (rig.failure().mod, rig.failure().line, rig.logs()) == ("b", 3, ["done"])


def test_an_error_in_a_service_names_both_lines(rig):
    rig.mod("a.lua", 'hp.provide("s", { f = function()\nerror("boom") end })')
    rig.mod("b.py", on_start('hp.use("s").f()'))
    rig.open()
    assert "b.py:4: s.f failed in a: " in rig.failure().message
    assert "a.lua:2: boom" in rig.failure().message


def test_caller_and_own_tie_an_undo_to_whoever_called(rig):
    rig.mod(
        "a.lua",
        """
        hp.provide("s", { join = function()
          local who = hp.caller()
          hp.own(function() hp.log("bye " .. who) end)
          return who
        end })
        hp.own(function() hp.log("bye me") end)
    """,
    )
    user = rig.mod("b.py", on_start('hp.use("s").join()'))
    host = rig.open()
    assert host.use("s").join() == "host"
    user.unlink()
    host.reload()
    assert rig.logs() == ["bye b"]
    host.close()
    assert rig.logs() == ["bye b", "bye me"]


def test_a_mod_that_gave_callbacks_reloads_after_their_holder(rig):
    holder = 'hp.provide("s", { keep = function(f) hp.every(1, function() f() end) end })'
    rig.mod("a.lua", holder)
    rig.mod("b.lua", 'hp.use("s").keep(function() hp.log("called") end)')
    host = rig.open()
    rig.save("a.lua", holder + " -- changed")
    host.advance(1)
    assert [event.mod for event in rig.events("mod_reloaded")] == ["a", "b"]
    assert rig.logs() == ["called"]


def test_an_absent_service_is_an_error_or_nil(rig):
    rig.mod("a.lua", 'hp.log(hp.use("nope", { optional = true }))')
    host = rig.open()
    assert rig.logs() == ["nil"]
    with pytest.raises(HardpointError, match="Did you mean 'world'"):
        host.use("wrold")
    with pytest.raises(HardpointError, match="Did you mean 'spawn'"):
        host.use("world").spwan()


def test_a_service_name_cannot_be_taken_from_another_mod(rig):
    rig.mod("a.lua", 'hp.provide("world", { f = print })')
    rig.open()
    assert "already provided by world" in rig.failure().message


def test_an_objects_annotations_check_its_arguments(rig):
    rig.mod(
        "a.py",
        "class S:\n    def twice(self, n: int) -> int:\n        return 2 * n\n" + on_start('hp.provide("s", S())'),
    )
    service = rig.open().use("s")
    assert service.twice(2.0) == 4
    with pytest.raises(HardpointError, match=r"s\.twice: n must be a whole number, not the text 'x'"):
        service.twice("x")
    with pytest.raises(HardpointError, match=r"takes \(n\), but was given 2"):
        service.twice(1, 2)


def test_a_runaway_service_stops_its_provider_not_its_caller(rig):
    rig.mod("a.lua", 'hp.provide("s", { spin = function() while true do end end })')
    rig.mod("b.lua", 'hp.after(1, function() hp.log((pcall(hp.use("s").spin))) end)')
    rig.open().advance(1)
    assert rig.status() == {"a": "stopped", "b": "running"}
    assert rig.logs() == ["false"]


def test_calling_a_service_for_ever_stops_the_caller_not_the_provider(rig):
    rig.mod("a.lua", 'hp.provide("s", { work = function() for _ = 1, 1e5 do end end })')
    rig.mod("b.lua", 'hp.after(1, function() while true do hp.use("s").work() end end)')
    rig.open().advance(1)
    assert rig.status() == {"a": "running", "b": "stopped"}


@pytest.mark.parametrize("call", ['hp:log("x")', 'hp.use("world"):units()', 'hp.system("s", print):add(1)'])
def test_a_colon_call_says_to_use_a_dot(rig, call):
    rig.mod("a.lua", call)
    rig.open()
    assert "with a dot, not a colon" in rig.failure().message


REGISTER = """
    hp.state.names = hp.state.names or {}
    hp.provide("register", { add = function(name)
      hp.state.names[name] = true
      hp.own(function() hp.state.names[name] = nil end, { key = name })
    end })
"""


def test_a_keyed_undo_waits_for_the_callers_last_version(rig):
    rig.mod("a.lua", REGISTER)
    caller = rig.mod("b.lua", 'hp.use("register").add("x")')
    host = rig.open()
    host.reload("b")
    rig.save("b.lua", 'hp.use("register").add("x"); hp.use("register").add("y"); error("no")')
    host.reload("a")
    assert host.state("a") == {"names": {"x": True}}
    caller.unlink()
    host.reload()
    assert host.state("a") == {"names": {}}


def test_a_callback_that_was_passed_on_survives_its_last_holders_reload(rig):
    rig.mod("a.lua", 'hp.provide("bus", { keep = function(f) hp.every(1, function() f() end) end })')
    rig.mod("b.py", on_start('hp.provide("middle", {"keep": lambda f: hp.use("bus").keep(f)})'))
    rig.mod("c.lua", 'hp.use("middle").keep(function() hp.log("called") end)')
    host = rig.open()
    host.reload("a")
    host.advance(1)
    assert rig.logs() == ["called"]


def test_a_python_mod_that_uses_a_service_again_finds_that_it_has_gone(rig):
    provider = rig.mod("a.lua", 'hp.provide("s", { f = function() end })')
    rig.mod("b.py", on_start("hp.every(1, lambda: (hp.log(bool(hp.use('s', {'optional': True}))), hp.use('s')))"))
    host = rig.open()
    host.advance(1)
    provider.unlink()
    host.reload()
    host.advance(1)
    assert rig.logs() == ["True", "False"]
    assert "the service 's' is gone" in rig.failure().message
