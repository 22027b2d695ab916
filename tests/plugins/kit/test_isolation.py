"""Tests, `check` and `simulate` leave the outside alone, as real listeners on loopback confirm."""

import select
import socket
import subprocess

import pytest

from hardpoint import HardpointError, Host, MissionError, hookimpl
from hardpoint_plugins.world import Scenario
from support import COMMAND

LUA = 'hp.log("dry " .. tostring(hp.dry))'


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def called(listener, within=0.2):
    return bool(select.select([listener], [], [], within)[0])


def go_live(rig, listener, scheme):
    """The Tacview server is given the listener's port too, so an attempt to serve would fail the start."""
    port = listener.getsockname()[1]
    rig.mod("a.lua", LUA)
    rig.write(
        "mission.custom.toml",
        f"""
        world.source = "{scheme}://127.0.0.1:{port}"
        world.zones = [{{ name = "Near", follows = "A unit of the game", radius = 100 }}]
        dcs.secret = "0123456789abcdef0123456789abcdef"
        net.url = "nats://127.0.0.1:{port}"
        console.enabled = true
        tacview = {{ serve = {{ blue = "b" }}, port = {port}, record = "out.acmi" }}
        """,
    )


@pytest.mark.parametrize(("scheme", "peers"), [("dcs", ()), ("luanti", ()), ("tacview", ()), ("dcs", (1, 2))])
def test_a_game_reaches_nothing(rig, game, listener, scheme, peers):
    go_live(rig, listener, scheme)
    game.open(rig.folder, peers=peers).advance(2)
    assert "dry true" in game.logs()
    assert not game.use("world").names()
    assert game.use("net").peers() == (peers or (1,))
    assert not [each for each in game.host.systems() if "hand_over" in each.name]
    assert not called(listener)
    assert not list(rig.folder.glob("*.acmi"))


@pytest.mark.parametrize("command", [["check"], ["simulate", "--for", "2"]])
def test_commands_reach_nothing(rig, listener, command):
    go_live(rig, listener, "dcs")
    done = subprocess.run([*COMMAND, *command, rig.folder], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not called(listener)
    assert not list(rig.folder.glob("*.acmi"))


def test_a_test_can_ask_for_the_real_thing(rig, game, listener):
    source = f"tacview://127.0.0.1:{listener.getsockname()[1]}"
    game.open(mods=[rig.mod("a.lua", LUA)], settings={"world.source": source}, live=True)
    assert called(listener, within=20)
    assert "dry false" in game.logs()
    with pytest.raises(HardpointError, match="not both"):
        game.open(live=True, peers=[1, 2])


@pytest.mark.parametrize(("flags", "refused"), [(["--fast"], True), (["--speed", "2"], True), ([], False)])
def test_a_live_source_out_of_real_time_is_refused(rig, listener, flags, refused):
    source = f"world.source=tacview://127.0.0.1:{listener.getsockname()[1]}"
    command = [*COMMAND, "run", rig.folder, "--for", "0.1", "--no-console", "--set", source, "--events", "-", *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "cannot hurry the live game" in done.stderr) == (2 * refused, refused)


@pytest.mark.parametrize("nested", [False, True])
def test_a_test_gets_the_recording_that_it_asks_for(rig, game, nested):
    path = rig.folder / "asked.acmi"
    game.open(settings={"tacview": {"record": str(path)}} if nested else {"tacview.record": str(path)}).advance(1)
    game.close()
    assert path.stat().st_size


def test_a_plugins_own_scheme_opens_only_if_the_test_names_it(rig):
    opened = []

    class Mine:
        def __init__(self, hp):
            pass

        @hookimpl
        def open_world_source(self, source):
            opened.append(source)
            return Scenario()

    rig.write("mission.custom.toml", 'world.source = "mine://live"')
    for settings in ({}, {"world.source": "mine://asked"}):
        Host.open(rig.folder, settings=settings, plugins={"mine": Mine}, dry=True).close()
    assert opened == ["mine://asked"]
    zones = [{"name": "Near", "follows": "Nobody", "radius": 100}]
    with pytest.raises(MissionError, match="names no unit"):
        Host.open(rig.folder, settings={"world.zones": zones}, plugins={"mine": Mine})
