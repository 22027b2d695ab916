import json

import pytest

from ports import free_port
from support import Process, hardpoint, wait_for

MISSION = """
[host]
tick_rate = 2

[[world.units]]
name = "Guard"
side = "red"
kind = "vehicle"
position = { x = 0, z = 0 }

[[milestones.entries]]
name = "Dawn"
at = 300
add_flag = { light = 2.5 }

[[milestones.entries]]
name = "Attack"
when = { after = "Dawn", seconds = 100 }

[[milestones.entries]]
name = "Bridge/taken"
when = { unit_dead = "Guard" }
"""


@pytest.fixture
def folder(rig):
    rig.write("mission.toml", MISSION)
    return rig.folder


@pytest.mark.parametrize(("start", "ends"), [("Dawn", 310), ("Attack", 410), ("50", 60)])
def test_for_counts_from_the_moment(rig, folder, start, ends):
    rig.mod("m.lua", 'hp.every(1, function() hp.log("tick") end)')
    output = hardpoint("run", folder, "--from", start, "--for", 10, "--speed", 50, "--events", "-", check=True).stdout
    assert json.loads(output.splitlines()[-1])["t"] == pytest.approx(ends, abs=1)


@pytest.mark.parametrize(
    ("start", "words"),
    [("Atack", ["'Attack'"]), ("-1", ["from 0 up"]), ("Bridge/taken", ["Guard", 'ctl milestone "Bridge/taken"'])],
)
def test_a_moment_that_cannot_be_had_is_explained(folder, start, words):
    result = hardpoint("run", folder, "--from", start, "--fast", "--for", 1)
    assert result.returncode == 2
    assert all(each in result.stderr for each in words), result.stderr


def test_a_live_game_is_not_hurried(rig):
    rig.write("mission.toml", f'world.source = "dcs://127.0.0.1:{free_port()}"\ndcs.secret = "secret"')
    result = hardpoint("run", rig.folder, "--from", 5, "--fast", "--for", 1)
    assert (result.returncode, "cannot hurry the live game" in result.stderr) == (2, True)


def test_the_console_starts_and_ctl_forces_what_still_waits(folder):
    with Process(folder, folder, "--from", "Attack", "--set", "console.port=0") as process:
        wait_for(lambda: "#token=" in process.output() and "milestone 2: Attack" in process.output(), seconds=60)
        assert "Bridge/taken waits for: " in hardpoint("ctl", "status", check=True).stdout
        assert hardpoint("ctl", "why", "Bridge/taken", check=True).stdout.startswith("Bridge/taken: Guard is alive")
        assert "  Bridge/taken: Guard is alive" in hardpoint("ctl", "why", check=True).stdout
        assert "Did you mean 'Dawn'?" in hardpoint("ctl", "why", "Dawm").stderr
        assert "flags: light = 2.5\n" in hardpoint("ctl", "status", check=True).stdout
        assert "Bridge/taken" in hardpoint("ctl", "milestone", "Bridge/taken", check=True).stdout
        for name, words in (("Bridge/taken", "already"), ("Dawm", "'Dawn'")):
            refused = hardpoint("ctl", "milestone", name)
            assert (refused.returncode, words in refused.stderr) == (1, True)
