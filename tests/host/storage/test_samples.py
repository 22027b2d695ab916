"""Files that 0.1.0 (`a469ed6`), 0.2.0 (`bae8156`) and 0.3.0 wrote go on opening. They are never written again."""

import shutil

import pytest

from ports import free_port
from python_bridge import SECRET, Bridge, only, player
from support import ROOT, hardpoint, on_start

SAMPLES = ROOT / "tests/samples/0.2.0"
LUA = r"""
    hp.migrate(3, function() error("done already") end)
    local t = hp.state.t
    hp.log(t[7] == "\255\0é" and t.list[1] == false and t.list[2] == 0.1 and t.list[3].n == 2 and next(t.empty) == nil)
"""


@pytest.fixture
def saved(rig):
    """The mission beside the sample had run for 40 s."""
    for name in ("mission.toml", ".hardpoint/state.sqlite"):
        rig.write(name, (SAMPLES / name.rpartition("/")[2]).read_bytes())
    return rig


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_its_saved_state_is_whole_as_it_is_and_once_it_has_been_saved_again(saved, release):
    saved.write(".hardpoint/state.sqlite", (SAMPLES.with_name(release) / "state.sqlite").read_bytes())
    for name, source in {"lua/main.lua": LUA, "py/main.py": on_start("hp.state['new'] = {1}")}.items():
        saved.mod(name, source).with_name("mod.toml").write_text("persist = true")
    before = {"runs": [{"é": None, 2: 2**53}], "gaps": [1, None, 3], "empty": [], "text": "\ud800"}
    for _ in range(2):
        with saved.open() as host:
            assert host.state("py") == before | {"new": {1}}
    assert (saved.logs("lua"), saved.failures(), saved.warnings()) == (["true", "true"], [], [])


def test_its_milestones_go_on_from_where_they_were(saved):
    saved.open().advance(65)
    reached = [(each.name, each.at, each.catch_up) for each in saved.events("milestone_reached")]
    assert reached == [("Dawn", 10, True), ("Patrol", pytest.approx(10), True), ("Dusk", 100, False)]
    assert [each.text for each in saved.events("message")] == ["Dusk"]


def test_its_journal_of_a_live_game_replays_with_no_difference(tmp_path):
    """It has saved state, chat, a reload, a kill, and a spawn that was not allowed."""
    journal = shutil.copy(SAMPLES / "night.journal", tmp_path)
    done = hardpoint("replay", journal, "--diff", "--trust")
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(text in done.stdout for text in ("['Pilot', 'Pilot']", "second version", "milestone 2: Truck down"))


def test_its_sampled_ground_is_used_offline(rig, monkeypatch):
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(shutil.copytree(SAMPLES.with_name("0.1.0"), rig.folder / "cache")))
    assert rig.open(settings={"dcs.theatre": "Caucasus"}).use("world").height(4000, 4000) == pytest.approx(420)


def test_its_checkpoint_and_switches_bring_back_the_round(rig):
    """Ann had died. A mod had then begun a lase, and ordered a tank that the game never answered for."""
    for name in ("mission.toml", ".hardpoint/state.sqlite", ".hardpoint/switches.json"):
        rig.write(name, (SAMPLES.with_name("0.3.0") / name.rpartition("/")[2]).read_bytes())
    rig.mod("off.lua", "")
    rig.mod("m.lua", "")
    port = free_port()
    rig.open(settings={"world.source": f"luanti://127.0.0.1:{port}", "luanti.secret": SECRET})
    bridge = Bridge(rig, port)
    commands = bridge.begin(player("Bob"), player("Cy"))
    assert [(each["id"], each["name"]) for each in only("order", commands)] == [("74dbd6e5549f-1", "Tank")]
    assert (rig.host.state("m"), rig.status()["off"]) == ({"gold": 7}, "disabled")
    assert rig.host.use("designations").get("Bob").code == 1511
    bridge.call({"is": "gone", "unit": "Bob", "reason": "destroyed"})
    assert ([each.name for each in rig.events("milestone_reached")], rig.warnings()) == (["Both down"], [])
