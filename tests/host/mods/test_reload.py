import sys

import pytest

from support import on_start, point, unit

COUNTERS = {
    "a.lua": 'hp.state.n = hp.state.n or 0\nhp.every(1, function() hp.state.n = hp.state.n + 1; hp.log("{}" .. hp.state.n) end)',
    "a.py": on_start("""
        hp.state.setdefault("n", 0)
        def tick():
            hp.state["n"] += 1
            hp.log("{}" + str(hp.state["n"]))
        hp.every(1, tick)
    """),
}


@pytest.mark.parametrize("name", COUNTERS)
def test_a_good_save_keeps_state_and_a_bad_one_changes_nothing(rig, name):
    rig.mod(name, COUNTERS[name].format("A"))
    host = rig.open()
    host.advance(1)
    rig.save(name, COUNTERS[name].format("B"))
    host.advance(1)
    rig.save(name, "this is not code")
    host.advance(1)
    assert rig.logs() == ["A1", "B2", "B3"]
    assert rig.failure().phase == "reload"
    assert "The old version of a is still running." in rig.failure().message


@pytest.mark.parametrize(
    ("main", "source", "helper", "template"),
    [
        ("main.lua", 'hp.log(require("lib.util"))', "lib/util.lua", "return {}"),
        ("main.py", "from lib import util\n" + on_start("hp.log(util.N)"), "lib/util.py", "N = {}"),
        ("main.py", "import lib.util\n" + on_start("hp.log(lib.util.N)"), "lib/util.py", "N = {}"),
        ("main.py", "from .lib.util import N\n" + on_start("hp.log(N)"), "lib/util.py", "N = {}"),
    ],
)
def test_a_helper_that_is_broken_then_mended_runs_mended(rig, main, source, helper, template):
    rig.mod(f"m/{main}", source)
    rig.write(f"mods/m/{helper}", template.format(1))
    host = rig.open()
    for value in (")", 2):
        rig.write(f"mods/m/{helper}", template.format(value))
        host.reload()
    assert rig.logs() == ["1", "2"]
    assert (rig.failure().file, rig.failure().line) == (str(rig.mods / "m" / helper), 1)


def test_a_failed_start_is_undone_and_sends_nothing(rig):
    rig.mod(
        "a.lua",
        """
        local d = hp.use("designations")
        hp.state.n = 1
        hp.provide("s", { get = function() return "old" end })
        hp.system("sys", function() hp.log("old system") end, { every = 1 })
        d.publish("kept", 1111, { x = 1, y = 1, z = 1 }); d.publish("removed", 1112)
    """,
    )
    host = rig.open()
    before, seen = host.use("designations").all(), len(rig.seen)
    rig.save(
        "a.lua",
        """
        local d = hp.use("designations")
        hp.state.n = 2
        hp.provide("s", { get = function() return "new" end })
        hp.system("sys", function() hp.log("new system") end)
        hp.every(1, function() hp.log("new timer") end)
        d.publish("kept", 1222); d.publish("kept", 1333); d.remove("removed"); d.publish("extra", 1444)
        hp.emit("a.hello"); hp.log("nearly there")
        error("late")
    """,
    )
    assert [each.event for each in rig.seen[seen:]] == ["mod_failed"]
    assert "nearly there" in rig.failure().message
    assert host.use("designations").all() == before
    assert host.use("designations").nearest(1111, point(0, 0, 0)).designator == "kept"
    assert (host.use("s").get(), host.state("a")) == ("old", {"n": 1})
    host.advance(1)
    assert rig.logs() == ["old system"]


def test_a_reload_passes_on_lases_and_does_not_call_stop(rig):
    path = rig.mod(
        "a.lua", 'hp.use("designations").lase("Hawk", 1688, "T"); hp.on("stop", function() hp.log("stop") end)'
    )
    host = rig.open([unit("T")])
    rig.save("a.lua", "-- lases nothing itself")
    host.advance(10)
    assert host.use("designations").get("Hawk").owner == "a"
    assert (rig.logs(), rig.events("designation_removed")) == ([], [])
    path.unlink()
    host.reload()
    assert [event.reason for event in rig.events("designation_removed")] == ["owner_stopped"]


def test_a_deleted_mod_is_stopped_and_keeps_its_state(rig):
    source = 'hp.state.n = (hp.state.n or 0) + 1; hp.on("stop", function() hp.state.n = hp.state.n + 10 end)'
    path = rig.mod("a.lua", source)
    host = rig.open()
    path.unlink()
    host.reload()
    rig.save("a.lua", source)
    assert host.state("a") == {"n": 12}


def test_random_numbers_continue_through_good_and_bad_saves(rig):
    rig.mod("a.lua", "for _ = 1, 3 do hp.log(math.random(1e6)) end")
    rig.open(seed=5).close()
    expected, rig.seen = rig.logs(), []
    rig.mod("a.lua", "hp.log(math.random(1e6))")
    host = rig.open(seed=5)
    host.reload("a")
    rig.save("a.lua", "hp.random(); error('x')")
    rig.save("a.lua", "hp.log(math.random(1e6))")
    assert rig.logs() == expected
    assert len(set(expected)) == 3


def test_migrate_runs_once_and_never_on_new_state(rig):
    rig.mod("a.lua", "hp.migrate(1, function() hp.log('1') end); hp.migrate(2, function() hp.log('2') end)")
    host = rig.open()
    rig.save("a.lua", "hp.migrate(3, function() hp.state.x = 1 end); error('no')")
    rig.save("a.lua", "hp.migrate(2, function() hp.log('2') end); hp.migrate(3, function() hp.log('3') end)")
    host.reload("a")
    assert (rig.logs(), host.state("a")) == (["3"], {})


def test_state_that_is_not_plain_names_its_key_and_does_not_trap_the_author(rig):
    rig.mod("a.lua", "hp.state.n = 1; hp.after(1, function() hp.state.jobs = { run = print } end)")
    host = rig.open()
    host.advance(1)
    rig.save("a.lua", "hp.log('v2')")
    assert "state.jobs.run is a function" in rig.failure().message
    rig.save("a.lua", "hp.log('v3')")
    assert (rig.logs(), host.state("a")["n"]) == (["v3"], 1)


def test_a_mod_can_change_language_and_keep_its_state(rig):
    path = rig.mod("a.lua", "hp.state = { seen = { 'x' } }")
    rig.open()
    path.unlink()
    rig.save("a.py", on_start("hp.log(hp.state)"))
    assert rig.logs() == ["{'seen': ['x']}"]


def test_old_python_versions_leave_nothing_in_the_interpreter(rig):
    rig.mod("m/main.py", "from lib import util")
    rig.write("mods/m/lib/util.py", "")
    finders = len(sys.meta_path)
    host = rig.open()
    host.reload("m")
    rig.save("m/main.py", "from lib import util\n1 / 0")
    host.close()
    assert [name for name in sys.modules if name.startswith("hardpoint_mod_")] == []
    assert len(sys.meta_path) == finders


def test_a_one_file_mod_named_like_a_library_can_import_it(rig):
    rig.mod("json.py", "import json\n" + on_start("hp.log(json.dumps(1))"))
    rig.open()
    assert rig.logs() == ["1"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@hookimpl\ndef on_strat(hp): pass", "there is no hook 'on_strat'. Did you mean 'on_start'?"),
        ("@hookimpl\ndef on_start(host): pass", "on_start has no argument 'host'"),
        ("@hookimpl(tryfirst=True)\ndef on_log(hp): pass", "cannot use tryfirst"),
        ("@hookimpl(wrapper=True)\ndef on_log(hp): yield", "cannot use wrapper"),
        ("@hookimpl\nasync def on_start(hp): pass", "without async"),
        ("import sys; sys.exit(3)", "cannot exit the host"),
        ("import no_such_thing", "ModuleNotFoundError"),
    ],
)
def test_a_bad_python_mod_fails_alone_at_its_line(rig, source, message):
    path = rig.mod("a.py", source)
    rig.mod("b.py", on_start("hp.log('fine')"))
    rig.open()
    assert rig.failure().message.startswith(f"{path}:2: ")
    assert message in rig.failure().message
    assert rig.logs() == ["fine"]


def test_a_hook_without_its_decorator_warns(rig):
    rig.mod("a.py", "def on_start(hp): pass")
    rig.open()
    assert "on_start lacks @hookimpl" in rig.warnings()[0]


def test_what_a_failed_start_did_inside_another_mod_stands_and_the_world_is_put_back(rig):
    rig.mod("a.lua", 'hp.provide("s", { make = function() hp.system("late", print) end })')
    host = rig.open([unit("T")])
    rig.save("b.lua", 'hp.use("s").make(); hp.use("world").destroy("T"); error("no")')
    assert [system.name for system in host.systems()] == ["a.late"]
    assert (host.use("world").names(), rig.events("unit_destroyed")) == (("T",), [])


def test_a_dropped_state_value_leaves_no_key_behind(rig):
    rig.mod("a.py", on_start("hp.after(1, lambda: hp.state.update(seen=print, none=None))"))
    host = rig.open()
    host.advance(1)
    host.reload("a")
    host.reload("a")
    assert host.state("a") == {"none": None}
