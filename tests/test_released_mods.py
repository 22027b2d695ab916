"""The examples and mods of the last release go on working, unchanged."""

import json
import re
import subprocess
import sys

import pytest

from support import ROOT, hardpoint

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


def documented_names(root):
    """The reference's calls as `world.unit`, its classes' members as `Host.open`, and its other names as they are."""
    names = set()
    for line in (root / "docs/reference.md").read_text(encoding="utf-8").splitlines():
        spans = [re.sub(r'^hp\.on\("|".*|\(.*', "", span) for span in re.findall(r"`([^`]+)`", line)]
        if re.match(r"\| `[A-Z]\w+` \|", line):
            spans[1:] = [f"{spans[0]}.{member}" for member in spans[1:]]
        elif line.startswith("| `hp.on("):
            del spans[1]  # its hook, which is named after it
        names.update(span for span in spans if not span.endswith(("_DIR", "://")))  # placeholders and examples
    return names


def test_each_name_in_its_reference_is_still_there_or_has_an_upgrade_step(released):
    before, changelog = documented_names(released.files), (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert {"world.unit", "Host.open", "unit_hit", "tick_rate", "--fast"} <= before
    assert [name for name in sorted(before - documented_names(ROOT)) if f"`{name}`" not in changelog] == []
