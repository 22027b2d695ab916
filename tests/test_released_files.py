"""What the last release wrote to disk goes on working: saved state, a DCS hook and the terrain cache."""

import os

import pytest

from dcs_server import DcsServer
from hardpoint_plugins.dcs.link.hook_file import HookFile
from support import Process, on_start

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path, released):
    """The stand-in game, with the hook that the released command writes."""
    server = DcsServer(tmp_path)
    hook = HookFile(server.folder)
    todays = hook.text()
    released.hardpoint("dcs", "install", server.folder, check=True)
    assert hook.text() != todays
    server.start()
    server.call("finish_loading")
    server.spawn("Hawk", y=600, side=2, category=1, type="OH-58D", player="Pilot")
    yield server
    server.stop()


def test_its_saved_state_comes_back_whole(rig, released):
    mods = {
        "lua/main.lua": r"""
            hp.migrate(3, function() error("already done") end)
            if hp.state.t then hp.log(hp.state.t[7] == "\255\0é" and hp.state.t.l[2] == 0.1) end
            hp.state.t = { [7] = "\255\0é", l = { false, 0.1 } }
        """,
        "py/main.py": on_start("hp.state.setdefault('runs', []).append({'é': None, 2: 2**53})"),
    }
    for name, source in mods.items():
        rig.mod(name, source).with_name("mod.toml").write_text("persist = true")
    released.hardpoint("run", rig.folder, "--for", 0, "--fast", check=True)
    assert rig.open().state("py") == {"runs": [{"é": None, 2: 2**53}] * 2}
    assert (rig.logs(), rig.failures(), rig.warnings()) == (["true"], [], [])


def test_its_hook_links_both_ways_and_an_upgrade_keeps_the_secret(rig, server):
    mod = """
        hp.use("ui").mark("a", { position = { x = 1, z = 2 }, text = "Here" })
        hp.use("ui").menu("Mine/Press", function() end)
        hp.use("designations").lase("Hawk", 1688, { x = 100, y = 0, z = 0 })
    """
    rig.mod("m.lua", mod)
    server.spawn("Truck")
    world = rig.open(settings=server.settings).use("world")
    rig.until(lambda: world.player("Pilot") and world.unit("Truck") and all(server.drawn()))
    server.call("chat", "Pilot", 2, "tally")
    server.call("kill", "Truck")
    rig.until(lambda: rig.events("unit_destroyed") and rig.events("chat"))
    assert [(event.unit, event.reason) for event in rig.events("unit_destroyed")] == [("Truck", "destroyed")]
    assert rig.failures() == []
    assert HookFile(server.folder).install(None) == (server.port, server.secret)


def test_the_ground_that_it_sampled_is_used_offline(rig, server, released, monkeypatch):
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "cache"))
    mod = """
        hp.every(0.1, function()
          if hp.use("world").height(-1010, 2020) > 0 and hp.use("world").height(4000, 4000) > 0 then hp.log("sampled") end
        end)
    """
    watcher = rig.mod("m.lua", mod)
    flags = [f"--set={key}={value}" for key, value in (server.settings | {"dcs.terrain_radius": 100}).items()]
    with Process(rig.folder, rig.folder, *flags, env=os.environ | released.env) as old:
        old.wait_for("log", text="sampled", seconds=90)
    watcher.unlink()
    world = rig.open(settings={"dcs.theatre": "Caucasus"}).use("world")
    assert [world.height(-1010, 2020), world.height(4000, 4000)] == pytest.approx([330.3, 420], abs=0.1)
