import json
import os
import shutil
import subprocess
import sys

from support import ROOT, hardpoint


def test_the_weather_plugin_installs_and_serves_a_lua_mod(tmp_path):
    source = shutil.copytree(ROOT / "examples/weather_plugin", tmp_path / "source")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*install, "--target", tmp_path / "site", source], check=True, timeout=120)
    shutil.rmtree(source / "src")
    (source / "mission/mods/gale.lua").write_text(
        'require("hardpoint").use("weather").set_wind({ speed = 30, direction = 450 })'
    )

    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    result = hardpoint("run", source / "mission", "--fast", "--for", 11, "--events", "-", env=env)

    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert [each["t"] for each in events if each["event"] == "wind_changed"] == [0, 5, 10]
    logs = [each["data"]["text"] for each in events if each["source"] == "windsock"]
    assert logs[0] == "Wind 090 at 30 m/s"
    assert len(logs) == 4


def play(game):
    return subprocess.run([sys.executable, game / "game.py"], capture_output=True, text=True, timeout=120)


def test_the_embedded_game_lands_with_its_mod_and_crashes_without(tmp_path):
    game = shutil.copytree(ROOT / "examples/embedded_game", tmp_path / "game")
    flown = play(game)
    assert (flown.returncode, flown.stderr) == (0, "")
    assert "autopilot: Touchdown" in flown.stdout

    (game / "mods/autopilot.lua").write_text("oops(")
    fallen = play(game)
    assert fallen.returncode == 1
    assert "autopilot.lua:1" in fallen.stdout
    assert "Crashed." in fallen.stdout
