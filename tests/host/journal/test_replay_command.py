"""`hardpoint replay`, and journals in the tests of mods."""

import json
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from dcs_server import DcsServer
from hardpoint import HardpointError, MissionError
from hardpoint_plugins.kit.testing.game import Game
from hardpoint_plugins.kit.testing.lua_spec import LuaSpec
from hardpoint_plugins.kit.testing.peer import ModError
from support import COMMAND, Process, Rig, hardpoint, on_start, wait_for

pytestmark = pytest.mark.slow

BROKEN = """local hp = require("hardpoint")
local ui = hp.use("ui")
ui.menu("Report", function(player) ui.message("Hello " .. player) end)
ui.command("code", function(player, rest)
  ui.message("Code " .. tonumber(rest))
end)
"""
MENDED = BROKEN.replace("tonumber(rest)", '(tonumber(rest) or "unchanged")')


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """A mod fails on a live game's chat line."""
    rig = Rig(tmp_path_factory.mktemp("night"))
    rig.write("mods/jtac.lua", BROKEN)
    server, journal = DcsServer(rig.folder), rig.folder / "night.journal"
    server.start()
    flags = [part for key, value in server.settings.items() for part in ("--set", f"{key}={value}")]
    try:
        server.call("finish_loading")
        server.spawn("Hawk", y=600, side=2, category=1, player="Pilot")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "cache"))
            with Process(rig.folder, rig.folder, "--journal", journal, *flags) as run:
                wait_for(lambda: server.call("click", "Hawk", "Report"), seconds=60)
                run.wait_for("message", text="Hello Pilot")
                server.call("chat", "Pilot", 2, "-code banana")
                failure = run.wait_for("mod_failed")
                run.popen.terminate()
                run.popen.wait(30)
    finally:
        server.stop()
    return SimpleNamespace(journal=journal, failure=failure, output=run.output())


def events(result, name=None):
    return [each for each in map(json.loads, result.stdout.splitlines()) if name in (None, each["event"])]


def test_a_mod_fails_live_fails_alike_in_the_replay_and_passes_when_mended(night, rig):
    assert "jtac.lua:5" in night.failure["data"]["message"]
    assert f"hardpoint replay {night.journal}" in night.output

    again = hardpoint("replay", night.journal, "--events", "-", cwd=rig.folder)
    assert (again.returncode, events(again, "mod_failed")) == (1, [night.failure])
    assert "the same as the recorded" in again.stderr

    mended = hardpoint("replay", night.journal, "--events", "-", "--mods", rig.write("jtac.lua", MENDED))
    assert (mended.returncode, events(mended, "mod_failed")) == (0, [])
    answer = events(mended, "message")[-1]
    assert (answer["t"], answer["data"]["text"]) == (night.failure["t"], "Code unchanged")
    assert "parted from the record at event" in mended.stderr


def test_diff_shows_the_first_difference_and_what_no_longer_matches(night, rig):
    renamed = rig.write("jtac.lua", BROKEN.replace('"Report"', '"Status"'))
    result = hardpoint("replay", night.journal, "--diff", "--mods", renamed)
    assert result.returncode == 1
    assert [line for line in result.stdout.splitlines() if line.startswith("- ") and "Report" in line]
    assert [line for line in result.stdout.splitlines() if line.startswith("+ ") and "banana" in line]
    assert "no longer matched anything:\n  Pilot's click on Report\n" in result.stdout


def test_for_and_from_stop_where_they_say_or_at_the_end(night):
    short = hardpoint("replay", night.journal, "--for", 0)
    assert (short.returncode, "Stopped at 00:00.00" in short.stdout) == (0, True), short.stdout
    beyond = hardpoint("replay", night.journal, "--from", 9999, "--diff")
    assert (beyond.returncode, "jtac failed" in beyond.stdout) == (0, True), beyond.stdout


def test_each_command_names_the_other_for_the_wrong_kind_of_file(night, rig):
    for words, advice in [(("run", night.journal), "hardpoint replay"), (("replay", rig.folder), "run --journal")]:
        result = hardpoint(*words)
        assert (result.returncode, advice in result.stderr, result.stderr.count("\n")) == (2, True, 1)


def test_a_killed_run_plays_to_within_two_seconds(rig):
    rig.mod("m.lua", 'hp.every(0.1, function() hp.emit("m.beat") end)')
    journal = rig.folder / "killed.journal"
    with Process(rig.folder, rig.folder, "--journal", journal) as run:
        run.wait_for("m.beat", count=35)
    live = run.events()
    result = hardpoint("replay", journal, "--events", "-", "--diff")
    assert (result.returncode, "cut short" in result.stderr) == (0, True), result.stderr
    beats = events(result, "m.beat")
    assert beats[-1]["t"] >= live[-1]["t"] - 2
    assert beats[:15] == run.events("m.beat")[:15]


def test_a_test_plays_the_night_with_the_mod_that_it_lies_beside(night, rig):
    shutil.copy(night.journal, rig.folder)
    game = Game(rig.write("test_jtac.py", ""))
    rig.write("jtac.lua", BROKEN)
    with pytest.raises(ModError, match=r"jtac\.lua:5"):
        game.open("night.journal").advance(600)
    rig.write("jtac.lua", MENDED)
    game.open("night.journal").advance(600)
    assert game.messages()[-1] == "Code unchanged"
    with pytest.raises(ModError, match="before the journal ended"):
        game.run_until("unit_destroyed")
    with pytest.raises(HardpointError, match="brings its own world"):
        game.open("night.journal", seed=3)


def test_a_lua_test_plays_it_too(night, rig):
    shutil.copy(night.journal, rig.folder)
    rig.write("jtac.lua", MENDED)
    spec = """it("survives the night", function()
      game.open({ mission = "night.journal", trust = true })
      assert.equal("Code unchanged", game.run_until("message", { text = "Code unchanged" }).text)
    end)"""
    LuaSpec(rig.write("jtac_test.lua", spec)).run(1)


def test_with_a_speed_it_has_the_console(night, tmp_path):
    command = [*COMMAND, "replay", night.journal, "--speed", "0.01"]
    with (output := tmp_path / "output.txt").open("w") as file, subprocess.Popen(command, stdout=file) as replay:
        try:
            wait_for(lambda: "#token=" in output.read_text(), seconds=60)
            assert "jtac" in hardpoint("ctl", "status", check=True).stdout
        finally:
            replay.terminate()


def test_python_from_another_machine_needs_trust(rig, monkeypatch):
    rig.mod("m.py", on_start('hp.after(0.1, lambda: hp.log("ran"))'))
    hardpoint("run", rig.folder, "--fast", "--for", 1, "--journal", "x.journal", cwd=rig.folder, check=True)
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "another machine"))
    refused = hardpoint("replay", rig.folder / "x.journal")
    assert (refused.returncode, "--trust" in refused.stderr) == (2, True)
    assert hardpoint("replay", rig.folder / "x.journal", "--trust", "--diff").returncode == 0
    game = Game(rig.write("test_night.py", ""))
    with pytest.raises(MissionError, match="trust"):
        game.open("x.journal")
    game.open("x.journal", trust=True).advance(1)
    assert game.logs() == ["ran"]
    game.close()
