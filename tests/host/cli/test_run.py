import json
import shutil
import signal
import sys

import pytest

from support import ROOT, Process, hardpoint, on_start, wait_for

CONVOY = ROOT / "examples/convoy"


def test_two_runs_with_one_seed_write_the_same_events(rig):
    rig.write("mods/dice/mod.toml", 'lua = "5.4"')
    rig.mod("dice/main.lua", 'hp.every(1, function() hp.emit("dice.roll", { a = math.random(), b = 1, c = 2 }) end)')
    files = [rig.folder / f"{name}.jsonl" for name in "abc"]
    for file, seed in zip(files, (1, 1, 2), strict=True):
        hardpoint(
            "run", CONVOY, "--mods", rig.mods, "--fast", "--for", 60, "--seed", seed, "--events", file, check=True
        )
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()


def test_events_on_standard_output_are_all_that_is_there(rig):
    rig.mod("a.py", on_start('print("noise")\nhp.after(1.5, lambda: hp.log("on station"))'))
    lines = hardpoint("run", rig.folder, "--fast", "--for", 2, "--events", "-").stdout.splitlines()
    assert (
        '{"t": 1.5, "peer": 1, "event": "log", "source": "a", "data": {"level": "info", "text": "on station"}}' in lines
    )
    assert all(json.loads(line) for line in lines)


def test_a_failed_mod_makes_the_status_one_without_a_host_traceback(rig):
    rig.mod("a.py", on_start("1 / 0"))
    result = hardpoint("run", rig.folder, "--speed", 100, "--for", 1)
    assert result.returncode == 1
    assert "a.py:4: ZeroDivisionError" in result.stdout
    assert "Traceback" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["examples/convy"], "Did you mean examples"),
        (["examples"], "has no mission.toml"),
        (["README.md"], "no plugin can open this"),
        ([CONVOY, "--set", "nonsense"], "write it as id.key=value"),
        ([CONVOY, "--set", "host.tick_rate=fast"], "--set host.tick_rate=fast: host.tick_rate must be a number"),
        ([CONVOY, "--set", "jtak.code=1"], "Did you mean 'jtac'?"),
        ([CONVOY, "--mods", "mods/jtak"], "no such file or folder"),
        ([CONVOY, "--events", "no/such/folder"], "cannot be written"),
        ([CONVOY, "--speed", "2", "--fast"], "not both"),
        ([CONVOY, "--speed", "nan"], "ordinary number"),
    ],
)
def test_unusable_arguments_make_the_status_two(args, message):
    result = hardpoint("run", *args, "--for", 0, cwd=ROOT)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert message in result.stderr


def test_systems_prints_the_running_order(rig):
    rig.mod(
        "a.lua",
        """
        hp.system("draw", print, { point = "frame" })
        hp.system("aim", print, { after = "move", every = 2 })
        hp.system("move", print, { diagnostics = function() return "all well" end })
    """,
    )
    output = hardpoint("run", rig.folder, "--systems").stdout
    places = [output.index(text) for text in ("fixed_frame", "a.move", "all well", "a.aim", "every 2 s", "a.draw")]
    assert places == sorted(places)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_run_cleanly(rig, stop):
    rig.mod("a.lua", 'hp.after(0.1, function() hp.log("up") end); hp.on("stop", function() hp.log("goodbye") end)')
    with Process(rig.folder, rig.folder) as process:
        process.wait_for("log", text="up")
        process.popen.send_signal(stop)
        assert process.popen.wait(20) == 0
        assert "goodbye" in process.output()


def test_saves_under_a_running_process_while_a_missile_flies(rig):
    shutil.copytree(ROOT / "mods/jtac", rig.mods / "jtac")
    shutil.copytree(ROOT / "mods/seeker", rig.mods / "seeker")
    rig.write(
        "mission.toml",
        """
        [seeker]
        speed = 1.0
        [[world.units]]
        name = "Hawk"
        side = "blue"
        kind = "helicopter"
        position = { x = 0, y = 300, z = 0 }
        [[world.units]]
        name = "Tank"
        side = "red"
        kind = "vehicle"
        position = { x = 3000, z = 0 }
    """,
    )
    jtac, seeker = rig.mods / "jtac/main.lua", rig.mods / "seeker/main.py"
    with Process(rig.folder, rig.folder, "--speed", 5) as process:
        wait_for(lambda: "Missile 1 away" in process.output())
        jtac.write_text(jtac.read_text().replace("Good effect", "Splendid effect"))
        process.wait_for("mod_reloaded", mod="jtac")
        jtac.write_text("this is not Lua")
        process.wait_for("mod_failed", mod="jtac", phase="reload")
        # The missile crawls until this save, so it is surely still in the air.
        seeker.write_text(seeker.read_text().replace('hp.settings["speed"]', "2000"))
        process.wait_for("designation_removed")
        assert [event["data"]["reason"] for event in process.events("designation_removed")] == ["target_dead"]
        assert len(process.events("designation_published")) == 1
        assert "Missile 1 hit Tank" in process.output()
        assert "Splendid effect on target" in process.output()
        assert "Missile 2" not in process.output()
