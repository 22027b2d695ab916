"""The examples and mods of the last release go on working, unchanged."""

import json
import subprocess
import sys

import pytest

from support import hardpoint

pytestmark = pytest.mark.slow


def events(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_fixture_runs_the_released_program(released, rig):
    rig.mod("m.lua", 'hp.log("new: " .. tostring((pcall(function() return hp.empty_list() end))))')
    assert "new: false" in released.hardpoint("run", rig.folder, "--fast", "--for", 0.1).stdout


def test_its_mods_pass_their_own_tests(released):
    result = hardpoint("test", released.files / "mods")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("example", "seconds"), [("convoy", 60), ("carrier_group", 600)])
def test_its_missions_send_every_event_that_they_did(released, example, seconds):
    args = ("run", released.files / "examples" / example, "--fast", "--for", seconds, "--events", "-")
    before, now = events(released.hardpoint(*args)), events(hardpoint(*args))
    names = {each["event"] for each in before}
    now = [each for each in now if each["event"] in names]
    assert len(now) == len(before) > 10
    for old, new in zip(before, now, strict=True):
        assert {**new, "data": {key: new["data"][key] for key in old["data"]}} == old


def test_its_embedded_game_lands(released):
    game = released.files / "examples/embedded_game/game.py"
    assert "Touchdown" in subprocess.run([sys.executable, game], capture_output=True, text=True, timeout=120).stdout
