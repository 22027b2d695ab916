"""The fixture and Lua tests, as an author meets them: through `hardpoint test` on real files."""

import subprocess

import pytest

from hardpoint import HardpointError
from hardpoint_plugins.kit.testing import ModError
from support import COMMAND, ROOT, hardpoint, unit, wait_for

HELPER = """
    local hp = require("hardpoint")
    hp.use("ui").menu("Help/Smoke", function(player)
      hp.state.count = (hp.state.count or 0) + 1
      hp.use("ui").mark("smoke", { position = hp.use("world").player(player).position, side = "blue" })
      hp.after(30, function() hp.use("ui").message("gone", { player = player }) end)
    end)
"""


def test_a_test_plays_the_game(game):
    game.open(
        units=[unit("Hawk", "blue"), unit("Rex", player="Red")],
        mods={"helper.lua": HELPER},
        settings={"recon.enabled": False},
    )
    game.join("Pilot", "Hawk")
    game.move("Hawk", {"x": 7, "z": 0})
    assert game.menu("Pilot") == ["Help/Smoke"]
    game.click("Pilot", "Help/Smoke")
    assert ([mark.position.x for mark in game.marks("Pilot")], game.marks("Red")) == ([7], [])
    assert (game.run_until("message", {"player": "Pilot"}).text, game.now()) == ("gone", 30)
    assert (game.messages("Pilot"), game.messages("Red")) == (["gone"], [])
    game.reload("helper", "require('hardpoint').log('new')")
    assert (game.state("helper"), game.logs()) == ({"count": 1}, ["new"])


def test_a_mission_opens_with_extra_units_and_no_port(game):
    game.open(
        ROOT / "examples/convoy",
        units=[unit("Extra")],
        settings={"console.enabled": True, "net.url": "nats://127.0.0.1:1"},
    )
    assert game.run_until("seeker.hit", lambda hit: "truck" in hit["unit"]) == {"unit": "Fuel truck"}
    assert [system.name for system in game.host.systems()] == ["seeker.flight"]


def test_several_peers_join_and_crash(game):
    game.open(ROOT / "examples/carrier_group", peers=[1, 5], loss=0.1, delay=0.05)
    game.advance(130)
    game.add_peer(3)
    game.drop_peer(5)
    game.run_until("commander_changed", {"commander": 3, "previous": 5})
    assert [event.catch_up for event in game.peer(3).events("milestone_reached")] == [True, True]
    assert [event.catch_up for event in game.events("milestone_reached")] == [False, False]


def test_slips_in_a_test_are_errors_not_silent_passes(game):
    game.open(units=[unit("Tank")])
    with pytest.raises(HardpointError, match="Did you mean 'unit_destroyed'"):
        game.events("unit_destoryed")
    with pytest.raises(HardpointError, match="Did you mean 'Tank'"):
        game.destroy("Tnak")
    with pytest.raises(ModError, match="no 'chat' event came in 5 s"):
        game.run_until("chat", timeout=5)


def test_expected_failures_can_be_allowed(game):
    game.open(mods={"bad.lua": "error('on purpose')"}, allow_failures=True)
    assert game.events("mod_failed")[0].line == 1


def test_any_mod_error_fails_a_python_test_with_the_traceback_and_last_events(rig):
    rig.mod(
        "m/main.lua",
        """
        local function inner() error("deep") end
        hp.after(1, function() hp.log("just before") end)
        hp.after(2, function() inner(); return 1 end)
        hp.on("stop", function() if hp.now() == 1 then error("at the end") end end)
    """,
    )
    rig.write(
        "mods/m/tests/test_m.py",
        "def test_late(game): game.advance(5)\ndef test_stop(game): game.advance(1)\ndef test_fine(game): game.advance(0.5)",
    )
    result = hardpoint("test", "mods/m", cwd=rig.folder)
    assert result.returncode == 1
    for text in (
        "2 failed, 1 passed",
        "main.lua:1: deep",
        "main.lua:3: in a function",
        "log  just before",
        "main.lua:4: at the end",
    ):
        assert text in result.stdout


SPEC = """
describe("outer", function()
  local order = ""
  before_each(function() order = order .. "a" end)
  describe("inner", function()
    before_each(function() order = order .. "b" end)
    it("passes", function()
      game.open({ peers = { 1, 2 }, mods = { ["x.py"] = "" } })
      game.run_until("commander_changed", function(event) return event.commander == 2 end)
      game.advance(1)
      assert.are.same({ true, "ab", 4 }, { game.peer(2).use("commander").is_me(), order, require("lib.double")(2) })
      assert.has_error(function() game.destroy("nobody") end, "no live unit")
    end)
  end)
  it("compares", function()
    assert.same({ a = { 1 } }, { a = { 2 } })
  end)
  it("asserts", function()
    assert(false, "plainly")
  end)
  it("meets a mod's error", function()
    game.advance(10)
  end)
  it("misspells", function()
    game.advanec(1)
  end)
end)
"""


@pytest.mark.parametrize("version", ["5.1", "5.4"])
def test_lua_tests_are_one_item_each_and_fail_at_their_line(rig, version):
    rig.write("mods/m/mod.toml", f'lua = "{version}"')
    rig.mod("m/main.lua", 'hp.after(5, function() error("the mod\'s own") end)')
    rig.write("mods/m/lib/double.lua", "return function(n) return 2 * n end")
    spec = rig.write("mods/m/main_test.lua", SPEC.lstrip())
    output = hardpoint("test", rig.folder, "-v").stdout
    assert "main_test.lua::outer inner passes PASSED" in output
    for text in (
        "4 failed, 1 passed",
        f"{spec}:15: expected {{a = {{1}}}}, but got {{a = {{2}}}}",
        f"{spec}:18: plainly",
        f"{spec}:21: m failed: ",
        "main.lua:1: the mod's own",
        "Last events:",
        f"{spec}:24: the game has no 'advanec'. Did you mean 'advance'?",
    ):
        assert text in output
    assert "hardpoint-test-" not in output


def test_a_test_file_that_does_not_compile_says_where(rig):
    spec = rig.write("a_test.lua", "\nit(")
    result = hardpoint("test", spec)
    assert (result.returncode, f"{spec}:2:" in result.stdout) == (1, True)


def test_a_one_file_mod_and_a_mission_each_find_their_subject(rig):
    mod = rig.mod("a.lua", "hp.log('a')")
    rig.mod("b.lua", "hp.log('b')")
    rig.write("mods/a_test.lua", 'it("alone", function() assert.same({ "a" }, game.logs()) end)')
    rig.write("whole_test.lua", 'it("whole", function() assert.same({ "a", "b" }, game.logs()) end)')
    assert "1 passed" in hardpoint("test", mod, check=True).stdout
    assert "2 passed" in hardpoint("test", rig.folder, check=True).stdout
    assert hardpoint("test", rig.mods / "b.lua").returncode == 2


@pytest.mark.slow
def test_watch_runs_again_at_a_save(rig):
    spec, log = rig.write("a_test.lua", 'it("x", function() assert(false) end)'), rig.folder / "log.txt"
    with log.open("w") as output, subprocess.Popen([*COMMAND, "test", rig.folder, "--watch"], stdout=output) as process:
        try:
            wait_for(lambda: "Watching" in log.read_text(), seconds=60)
            spec.write_text('it("x", function() assert(true) end)')
            wait_for(lambda: "1 passed" in log.read_text(), seconds=60)
        finally:
            process.kill()
    assert log.read_text().count("1 failed") == 1
